---
- name: Plan the add-ons without a cluster
  slipway.cluster.addons:
    kubeconfig: "{{ __bootstrap.host_dir }}/no-cluster-yet"
    allow_missing_cluster: true
    addons: "{{ bootstrap_declared }}"
  check_mode: true
  register: __bootstrap_addons

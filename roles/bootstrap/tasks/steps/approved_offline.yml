---
# A plan from before the cluster existed is comparable only with one that is made the same way.
- name: Compare the add-ons with the approved plan
  slipway.cluster.addons:
    kubeconfig: "{{ __bootstrap.host_dir }}/no-cluster-yet"
    allow_missing_cluster: true
    addons: "{{ bootstrap_declared }}"
    expected_plan: "{{ __bootstrap.expected.render }}"
  check_mode: true
  diff: false
  changed_when: false
  register: __bootstrap_interim

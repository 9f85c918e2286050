---
- name: Read the add-ons
  slipway.cluster.addons_info:
    kubeconfig: "{{ _bootstrap_connection.kubeconfig | default(omit) }}"
    context: "{{ _bootstrap_connection.context | default(omit) }}"
    names: "{{ __bootstrap.only or omit }}"
    record_namespace: "{{ __bootstrap.options.record_namespace }}"
  register: __bootstrap_info

- name: Check the cluster's name
  slipway.cluster.guard:
    target: "{{ __bootstrap }}"
    info: "{{ __bootstrap_info }}"

---
- name: Compare the nodes' taints
  slipway.cluster.node_taint:
    kubeconfig: "{{ _bootstrap_connection.kubeconfig | default(omit) }}"
    context: "{{ _bootstrap_connection.context | default(omit) }}"
    name: "{{ __bootstrap_taint.name | default(omit) }}"
    selector: "{{ __bootstrap_taint.selector | default(omit) }}"
    taints: "{{ __bootstrap_taint.taints | default(omit) }}"
    state: "{{ __bootstrap_taint.state | default(omit) }}"
    exclusive: "{{ __bootstrap_taint.exclusive | default(omit) }}"
    min_nodes: "{{ __bootstrap_taint.min_nodes | default(omit) }}"
    timeout: "{{ __bootstrap.options.timeout }}"
  loop: "{{ __bootstrap.taints }}"
  loop_control:
    loop_var: __bootstrap_taint
    label: "{{ __bootstrap_taint.name | default(__bootstrap_taint.selector) }}"
  check_mode: true
  diff: "{{ __bootstrap.check and ansible_diff_mode }}"
  changed_when: __bootstrap.check and __bootstrap.stage == "install" and __bootstrap_taints is changed
  register: __bootstrap_taints

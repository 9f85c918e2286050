---
- name: Compare the nodes' taints
  slipway.cluster.node_taint:
  module_defaults:
    slipway.cluster.node_taint: "{{ _bootstrap_taint_options }}"
  loop: "{{ __bootstrap.taints }}"
  loop_control:
    loop_var: __bootstrap_taint
    label: "{{ __bootstrap_taint.name | default(__bootstrap_taint.selector) }}"
  check_mode: true
  diff: "{{ __bootstrap.check and ansible_diff_mode }}"
  changed_when: __bootstrap.check and __bootstrap.stage == "install" and __bootstrap_taints is changed
  register: __bootstrap_taints

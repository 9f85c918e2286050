---
# Taints come before the add-ons, but are not part of their transaction. So whatever would refuse the add-ons
# (a typo, a missing program, another cluster's name, a stale plan) gets its turn first.
- name: Check the add-ons before anything is written
  slipway.cluster.addons:
    addons: "{{ bootstrap_declared }}"
  module_defaults:
    slipway.cluster.addons: "{{ _bootstrap_options }}"
  check_mode: true
  diff: false
  changed_when: false
  register: __bootstrap_interim

- name: Check the taints against the approved plan, if there is one
  slipway.cluster.guard:
    target: "{{ __bootstrap }}"
    taints: "{{ __bootstrap_taints.results }}"
  register: __bootstrap_interim

- name: Taint the nodes
  slipway.cluster.node_taint:
  module_defaults:
    slipway.cluster.node_taint: "{{ _bootstrap_taint_options }}"
  loop: "{{ __bootstrap.taints }}"
  loop_control:
    loop_var: __bootstrap_taint
    label: "{{ __bootstrap_taint.name | default(__bootstrap_taint.selector) }}"
  register: __bootstrap_interim

- name: Go on to the add-ons
  ansible.builtin.import_tasks: steps/addons.yml

---
- name: Read the outputs of other states
  slipway.cluster.terraform:
    state: outputs
  module_defaults:
    slipway.cluster.terraform: "{{ provision_upstream[__provision_name] }}"
  loop: "{{ provision_upstream | list }}"
  loop_control:
    loop_var: __provision_name
  register: __provision_upstream

- name: Keep the outputs of other states
  ansible.builtin.set_fact:
    provision_upstream_outputs: "{{ __provision_upstream.results | items2dict('__provision_name', 'outputs') }}"

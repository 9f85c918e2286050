---
- name: Read other states
  ansible.builtin.include_tasks: upstream.yml
  when: provision_upstream | default({}, true) | length > 0

- name: Run the stack
  slipway.cluster.terraform:
  module_defaults:
    slipway.cluster.terraform: "{{ lookup('slipway.cluster.provision_options', 'terraform') }}"
  register: __provision_result

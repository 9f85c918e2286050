---
- name: Run the stack
  slipway.cluster.terraform:
  module_defaults:
    slipway.cluster.terraform: "{{ lookup('slipway.cluster.provision_options', 'terraform') }}"
  register: __provision_result

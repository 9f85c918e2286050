---
- name: Run the units
  slipway.cluster.terragrunt:
  module_defaults:
    slipway.cluster.terragrunt: "{{ lookup('slipway.cluster.provision_options', 'terragrunt') }}"
  register: __provision_result

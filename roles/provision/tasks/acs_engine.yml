---
# Generating needs no cloud, so it comes first: a bad model is refused before anything exists.
- name: Generate the ARM template
  slipway.cluster.acs_engine:
  module_defaults:
    slipway.cluster.acs_engine: "{{ lookup('slipway.cluster.provision_options', 'acs_engine') }}"
  when: _provision_state == 'present'
  register: __provision_generated

- name: Run the resource group, the role grant and the deployment
  slipway.cluster.terraform:
    variables: "{{ _provision_options.variables | default({}) | combine(_provision_engine_variables) }}"
  module_defaults:
    slipway.cluster.terraform: "{{ _provision_options }}"
  vars:
    _provision_options: "{{ lookup('slipway.cluster.provision_options', 'terraform') }}"
    # To destroy, Terraform wants a value for each variable, but goes by its state.
    _provision_engine_variables:
      generated: "{{ __provision_generated.folder | default('unused') }}"
      location: "{{ __provision_generated.location | default('unused') }}"
  register: __provision_result

---
- name: Provision the sandbox
  ansible.builtin.import_role:
    name: slipway.cluster.sandbox
    rolespec_validate: false
  vars:
    sandbox_state: "{{ _provision_state }}"
    sandbox_expected_plan: "{{ _provision_expected_plan }}"

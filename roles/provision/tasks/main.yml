---
# A wrong setting on one host stops all of them, before anything is built.
- name: Show the target
  slipway.cluster.target:
    stage: provision
    state: "{{ provision_state | default('present', true) }}"
  register: __provision_target
  any_errors_fatal: true

- name: Choose the provisioner
  ansible.builtin.include_tasks: "{{ __provision_step }}.yml"
  loop: "{{ __provision_target.steps }}"
  loop_control:
    loop_var: __provision_step
    # Without this, Ansible merges the equal steps of hosts whose lists differ, and runs them out of order.
    extended: true
  vars:
    _provision_state: "{{ __provision_target.state }}"
    _provision_dir: "{{ __provision_target.host_dir }}"
    _provision_expected_plan: "{{ __provision_target.expected.infra }}"

- name: Keep the outputs
  ansible.builtin.set_fact:
    provision_result: "{{ _provision_result | combine({'check': __provision_target.check}) }}"
    provision_outputs: "{{ _provision_result.outputs | default({}) }}"

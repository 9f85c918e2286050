---
- name: Require health, and no drift
  ansible.builtin.import_tasks: status.yml
  vars:
    _bootstrap_stage: verify

- name: Run the checks in slipway_verify
  ansible.builtin.include_tasks: "{{ __bootstrap.own_checks or 'steps/nothing.yml' }}"

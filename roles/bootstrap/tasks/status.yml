---
- name: Check the settings
  slipway.cluster.target:
    stage: "{{ _bootstrap_stage | default('status') }}"
  register: __bootstrap

- name: Choose the steps
  ansible.builtin.include_tasks: steps/{{ __bootstrap_step }}.yml
  loop: "{{ __bootstrap.steps }}"
  loop_control:
    loop_var: __bootstrap_step
    # Without this, Ansible merges the equal steps of hosts whose lists differ, and runs them out of order.
    extended: true

- name: Summary
  slipway.cluster.summary:
    target: "{{ __bootstrap }}"
    taints: "{{ __bootstrap_taints.results | default([]) }}"
    info: "{{ __bootstrap_info }}"
  register: __bootstrap_status

# A task of its own, because Ansible drops the statistics of one that fails.
- name: Fail on drift, if that is asked for
  slipway.cluster.guard:
    target: "{{ __bootstrap }}"
    problems: "{{ __bootstrap_status.problems }}"

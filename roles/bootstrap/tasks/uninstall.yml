---
- name: Check the confirmation
  slipway.cluster.target:
    stage: uninstall
  register: __bootstrap
  any_errors_fatal: true

- name: Choose the steps
  ansible.builtin.include_tasks: steps/{{ __bootstrap.steps | first }}.yml
  register: __bootstrap_addons

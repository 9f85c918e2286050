---
- name: Deploy the web applications
  ansible.builtin.import_role:
    name: slipway.cluster.bootstrap
    tasks_from: install
    rolespec_validate: false
  vars:
    bootstrap_install: "{{ webapp_addons }}"

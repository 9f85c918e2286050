---
- name: Load the catalog's variables
  ansible.builtin.import_role:
    name: slipway.cluster.service_catalog
    tasks_from: declare
    rolespec_validate: false

- name: Install the broker
  ansible.builtin.import_role:
    name: slipway.cluster.bootstrap
    tasks_from: install
    rolespec_validate: false
  vars:
    bootstrap_install: "{{ osba_addons }}"

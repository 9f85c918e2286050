---
- name: Install Istio
  ansible.builtin.import_role:
    name: slipway.cluster.bootstrap
    tasks_from: install
    rolespec_validate: false
  vars:
    bootstrap_install: "{{ istio_addons }}"

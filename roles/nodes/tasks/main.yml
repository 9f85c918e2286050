---
- name: Taint the nodes and install their DaemonSets
  ansible.builtin.import_role:
    name: slipway.cluster.bootstrap
    tasks_from: install
    rolespec_validate: false
  vars:
    bootstrap_install: "{{ nodes_addons }}"
    bootstrap_taints: "{{ nodes_taint_tasks }}"

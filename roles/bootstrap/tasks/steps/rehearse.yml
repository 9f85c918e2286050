---
- name: Rehearse the change
  ansible.builtin.import_role:
    name: slipway.cluster.sandbox
    tasks_from: rehearse
    rolespec_validate: false
  vars:
    sandbox_rehearse_addons: "{{ bootstrap_declared }}"
    sandbox_rehearse_taints: "{{ bootstrap_declared_taints }}"

---
- name: Remove the add-ons and the sandbox
  ansible.builtin.import_playbook: ../../../playbooks/destroy.yml

---
- name: Run the main job
  ansible.builtin.import_playbook: ../../../playbooks/bootstrap.yml

---
- name: Take each cluster from nothing to ready
  ansible.builtin.import_playbook: playbooks/bootstrap.yml

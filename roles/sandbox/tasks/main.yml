---
- name: Create or remove the sandbox
  ansible.builtin.include_tasks: "{{ sandbox_state }}.yml"

---
- name: Declare the add-ons
  ansible.builtin.import_tasks: declare.yml

- name: Install the add-ons
  ansible.builtin.import_tasks: install.yml

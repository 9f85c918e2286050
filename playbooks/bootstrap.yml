---
# The roles check their variables themselves, which takes fewer tasks and lets survey blanks through.
- name: Take each cluster from nothing to ready
  hosts: "{{ groups | slipway.cluster.play_hosts }}"
  gather_facts: false
  vars_files:
    - vars/connection.yml
  tasks:
    - name: Build the infrastructure
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false

    - name: Prepare the cluster
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        rolespec_validate: false

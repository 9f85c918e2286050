---
- name: Build each cluster's infrastructure
  hosts: "{{ groups | slipway.cluster.play_hosts }}"
  gather_facts: false
  vars_files:
    - vars/connection.yml
  tasks:
    - name: Build the infrastructure
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false

    - name: Summary
      slipway.cluster.summary:
        target: "{{ __provision_target }}"
        provision: "{{ provision_result }}"

---
# For the first stage of a pipeline: it needs no cluster, no Terraform state and no network.
- name: Check each cluster's variables
  hosts: "{{ groups | slipway.cluster.play_hosts }}"
  gather_facts: false
  vars_files:
    - vars/connection.yml
  tasks:
    - name: Load the roles' variables
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        tasks_from: declare
        rolespec_validate: false

    - name: Check the variables
      slipway.cluster.target:
        stage: validate

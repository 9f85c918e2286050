---
- name: Install each cluster's add-ons
  hosts: "{{ groups | slipway.cluster.play_hosts }}"
  gather_facts: false
  vars_files:
    - vars/connection.yml
  tasks:
    - name: Find the cluster
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false
      vars:
        provision_state: outputs

    - name: Prepare the cluster
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        rolespec_validate: false

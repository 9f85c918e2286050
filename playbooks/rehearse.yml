---
- name: Rehearse each cluster's change on a throwaway copy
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

    - name: Declare the add-ons
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        tasks_from: declare
        rolespec_validate: false

    - name: Check the add-ons' settings
      slipway.cluster.target:
        stage: install

    - name: Rehearse the change
      ansible.builtin.import_role:
        name: slipway.cluster.sandbox
        tasks_from: rehearse
        rolespec_validate: false
      vars:
        sandbox_rehearse_addons: "{{ bootstrap_declared }}"
        sandbox_rehearse_taints: "{{ bootstrap_declared_taints }}"

---
# Releases the lock that provision_lock_id names, and no other. Use --limit to choose the cluster.
- name: Release a Terraform lock that a dead run has left
  hosts: "{{ groups | slipway.cluster.play_hosts }}"
  gather_facts: false
  vars_files:
    - vars/connection.yml
  tasks:
    - name: Release the lock
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false
      vars:
        provision_state: unlock

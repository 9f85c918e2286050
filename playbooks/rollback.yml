---
# -e slipway_rollback_to=RUN names the run, and -e slipway_only=NAMES the add-ons. status.yml lists both.
- name: Return add-ons to an earlier run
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

    - name: Roll back
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        tasks_from: rollback
        rolespec_validate: false

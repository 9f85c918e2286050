---
# -e slipway_fail_on_drift=true makes drift or bad health a failure, for a scheduled job.
- name: Show each cluster's add-ons, health and drift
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

    - name: Load the taints that the nodes should have
      ansible.builtin.import_role:
        name: slipway.cluster.nodes
        tasks_from: declare
        rolespec_validate: false

    - name: Read the cluster
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        tasks_from: status
        rolespec_validate: false

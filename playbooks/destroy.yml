---
# Add-ons go first: Terraform does not know their load balancers, which would keep it from deleting the network.
- name: Remove each cluster's add-ons, then its infrastructure
  hosts: "{{ groups | slipway.cluster.play_hosts }}"
  gather_facts: false
  vars_files:
    - vars/connection.yml
  tasks:
    # Otherwise a prevent_destroy or a held lock would leave the cluster standing without its add-ons.
    - name: Plan the destruction, before any add-on goes
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false
      vars:
        provision_state: absent
      check_mode: true
      diff: false

    - name: Find the cluster
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false
      vars:
        provision_state: outputs

    - name: Remove the add-ons
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        tasks_from: uninstall
        rolespec_validate: false

    - name: Destroy the infrastructure
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false
      vars:
        provision_state: absent

    - name: Summary
      slipway.cluster.summary:
        target: "{{ __provision_target }}"
        provision: "{{ provision_result }}"
        addons: "{{ __bootstrap_addons }}"

---
# -e switch_to=CLUSTER brings that cluster up, verifies it and moves the traffic to it. The other one is not touched.
- name: Check the switch
  hosts: "{{ 'all' if groups.all else 'localhost' }}"
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Check the inventory
      slipway.cluster.traffic:
        step: check
      run_once: true # noqa: run-once[task]

- name: Bring up the shared tier
  hosts: traffic
  gather_facts: false
  any_errors_fatal: true
  vars:
    switch_weights: "{{ __switch.weights | default({}) }}"
    switch_addresses: "{{ __switch.addresses | default({}) }}"
  vars_files:
    - vars/connection.yml
  tasks:
    - name: Read where the traffic goes
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false
      vars:
        provision_state: outputs

    - name: Keep the weights for now
      slipway.cluster.traffic:
        step: keep
      register: __switch

    - name: Apply the shared stack
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false

- name: Bring up the cluster
  hosts: "{{ switch_to | default | slipway.cluster.switch_hosts(switch_bootstrap | default) }}"
  gather_facts: false
  any_errors_fatal: true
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

- name: Verify the cluster
  hosts: "{{ switch_to | default | slipway.cluster.switch_hosts(not ansible_check_mode) }}"
  gather_facts: false
  any_errors_fatal: true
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

    - name: Verify the cluster
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        tasks_from: verify
        rolespec_validate: false

- name: Move the traffic
  hosts: traffic
  gather_facts: false
  any_errors_fatal: true
  vars:
    switch_weights: "{{ __switch.weights | default({}) }}"
    switch_addresses: "{{ __switch.addresses | default({}) }}"
  vars_files:
    - vars/connection.yml
  tasks:
    - name: Work out the new weights
      slipway.cluster.traffic:
        step: move
      register: __switch

    - name: Apply the shared stack
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false

    - name: Confirm the weights
      slipway.cluster.traffic:
        step: confirm

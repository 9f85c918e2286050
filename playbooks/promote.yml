---
# -e promote_stage=staging stops before production, and -e promote_stage=production goes on from there.
- name: Check the promotion
  hosts: "{{ groups | slipway.cluster.play_hosts }}"
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Check the inventory
      slipway.cluster.promotion:
        step: check
      run_once: true # noqa: run-once[task]

# Staging hides what only production has, such as longer names and other quotas.
- name: Plan production
  hosts: "{{ 'preview' | slipway.cluster.promotion_hosts(promote_stage | default, ansible_check_mode) }}"
  gather_facts: false
  any_errors_fatal: true
  check_mode: true
  vars_files:
    - vars/connection.yml
  tasks:
    - name: Plan the infrastructure
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false

    - name: Plan the add-ons
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        rolespec_validate: false

- name: Apply to staging
  hosts: "{{ 'stage' | slipway.cluster.promotion_hosts(promote_stage | default, ansible_check_mode) }}"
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

- name: Verify staging
  hosts: "{{ 'verify' | slipway.cluster.promotion_hosts(promote_stage | default, ansible_check_mode) }}"
  gather_facts: false
  any_errors_fatal: true
  vars_files:
    - vars/connection.yml
  tasks:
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

    - name: Record the release
      slipway.cluster.promotion:
        step: record
      run_once: true # noqa: run-once[task]

- name: Plan production with staging's versions
  hosts: "{{ 'plan' | slipway.cluster.promotion_hosts(promote_stage | default, ansible_check_mode) }}"
  gather_facts: false
  any_errors_fatal: true
  check_mode: true
  vars:
    bootstrap_release: "{{ __promote.release }}"
  vars_files:
    - vars/connection.yml
  tasks:
    - name: Load the release
      slipway.cluster.promotion:
        step: load
      register: __promote

    - name: Plan the infrastructure
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false

    - name: Plan the add-ons
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        rolespec_validate: false

- name: Apply that plan to production, batch by batch
  hosts: "{{ 'apply' | slipway.cluster.promotion_hosts(promote_stage | default, ansible_check_mode) }}"
  gather_facts: false
  any_errors_fatal: true
  serial: "{{ promote_batch | default(1, true) }}"
  vars:
    bootstrap_release: "{{ __promote.release }}"
    slipway_expected_plan: "{{ __bootstrap_summary.plan }}"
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
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        tasks_from: verify
        rolespec_validate: false

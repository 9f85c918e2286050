---
# Needs the chart repositories, but no cluster. See docs/air-gap.md.
- name: Mirror each cluster's charts, and list its images
  hosts: "{{ groups | slipway.cluster.play_hosts }}"
  gather_facts: false
  vars_files:
    - vars/connection.yml
  tasks:
    - name: Read the stack's outputs, which the add-ons' variables may use
      ansible.builtin.import_role:
        name: slipway.cluster.provision
        rolespec_validate: false
      vars:
        provision_state: outputs

    - name: Load the roles' variables
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        tasks_from: declare
        rolespec_validate: false

    - name: Pull the charts
      slipway.cluster.chart_mirror:
        addons: "{{ bootstrap_declared }}"
        dest: "{{ slipway_mirror_dir | default('mirror', true) }}"
      # The hosts add to one folder, on the controller.
      throttle: 1
      delegate_to: localhost
      vars:
        ansible_connection: local
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
        # The inventory says where a run finds charts and images afterwards. This task needs where they are now.
        slipway_charts: "{{ slipway_mirror_from | default('upstream', true) }}"
        slipway_image_registry: ""
        # No image depends on these, so whoever mirrors need not have them.
        osba_subscription_id: not-needed
        osba_tenant_id: not-needed
        osba_client_id: not-needed
        osba_client_secret: not-needed
      register: __mirror

    - name: Show what is mirrored
      ansible.builtin.debug:
        msg:
          folder: "{{ __mirror.dest }}"
          charts: "{{ __mirror.charts }}"
          images: "{{ __mirror.images }}"

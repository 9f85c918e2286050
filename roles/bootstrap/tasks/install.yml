---
- name: Check the add-ons' settings
  slipway.cluster.target:
    stage: install
  register: __bootstrap

- name: Prepare the cluster
  block:
    # Registering here clears the result of an earlier use of the role, which the summary would take for this one's.
    - name: Choose the steps
      ansible.builtin.include_tasks: steps/{{ __bootstrap_step }}.yml
      loop: "{{ __bootstrap.steps }}"
      loop_control:
        loop_var: __bootstrap_step
        # Without this, Ansible merges the equal steps of hosts whose lists differ, and runs them out of order.
        extended: true
      register: __bootstrap_addons
  always:
    - name: Summary
      slipway.cluster.summary:
        target: "{{ __bootstrap }}"
        provision: "{{ provision_result | default({}) }}"
        server: "{{ __bootstrap_server | default({}) }}"
        taints: "{{ __bootstrap_taints.results | default([]) }}"
        addons: "{{ __bootstrap_addons }}"
        interim: "{{ __bootstrap_interim | default({}) }}"
        strict_arp: "{{ __bootstrap_strict_arp | default({}) }}"
      register: __bootstrap_summary

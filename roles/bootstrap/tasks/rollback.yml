---
- name: Check the settings
  slipway.cluster.target:
    stage: rollback
  register: __bootstrap

- name: Read the cluster
  ansible.builtin.import_tasks: steps/read.yml

- name: Roll the add-ons back
  slipway.cluster.addons_rollback:
    kubeconfig: "{{ _bootstrap_connection.kubeconfig | default(omit) }}"
    context: "{{ _bootstrap_connection.context | default(omit) }}"
    names: "{{ __bootstrap.only or omit }}"
    to: "{{ slipway_rollback_to | default('', true) | trim or omit }}"
    record_namespace: "{{ __bootstrap.options.record_namespace }}"
    wait: "{{ __bootstrap.options.wait }}"
    timeout: "{{ __bootstrap.options.timeout }}"
  diff: "{{ __bootstrap.diff_mode }}"
  register: __bootstrap_addons

- name: Summary
  slipway.cluster.summary:
    target: "{{ __bootstrap }}"
    addons: "{{ __bootstrap_addons }}"

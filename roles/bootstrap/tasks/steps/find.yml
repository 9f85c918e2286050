---
# The next task tells a cluster that is gone from one that only refuses us.
- name: Read the add-ons
  slipway.cluster.addons_info:
    kubeconfig: "{{ _bootstrap_connection.kubeconfig | default(omit) }}"
    context: "{{ _bootstrap_connection.context | default(omit) }}"
    record_namespace: "{{ __bootstrap.options.record_namespace }}"
  register: __bootstrap_info
  failed_when: false

- name: Check the cluster's name and protection
  slipway.cluster.guard:
    target: "{{ __bootstrap }}"
    info: "{{ __bootstrap_info }}"
  register: __bootstrap_found

- name: Choose whether to uninstall
  ansible.builtin.include_tasks: steps/{{ 'remove' if __bootstrap_found.removals else 'nothing' }}.yml

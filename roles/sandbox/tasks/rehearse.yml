---
- name: Rehearse the change on a copy of the cluster
  slipway.cluster.rehearsal:
    kubeconfig: "{{ _sandbox_settings.connection.kubeconfig | default(omit) }}"
    context: "{{ _sandbox_settings.connection.context | default(omit) }}"
    addons: "{{ sandbox_rehearse_addons }}"
    taints: "{{ sandbox_rehearse_taints }}"
    adopt: "{{ _sandbox_settings.adopt }}"
    cluster_name: "{{ _sandbox_settings.name }}"
    rename_cluster: "{{ _sandbox_settings.rename }}"
    record_namespace: "{{ _sandbox_settings.record_namespace }}"
    timeout: "{{ sandbox_rehearse_timeout | default(omit, true) }}"
  register: __sandbox_rehearsal

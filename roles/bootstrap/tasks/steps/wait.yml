---
- name: Wait for the API server
  slipway.cluster.wait_apiserver:
    kubeconfig: "{{ _bootstrap_connection.kubeconfig | default(omit) }}"
    context: "{{ _bootstrap_connection.context | default(omit) }}"
    timeout: "{{ __bootstrap.options.timeout }}"
  register: __bootstrap_server

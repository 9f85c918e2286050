---
- name: Switch on kube-proxy's strictARP for MetalLB
  slipway.cluster.strict_arp:
    kubeconfig: "{{ _bootstrap_connection.kubeconfig | default(omit) }}"
    context: "{{ _bootstrap_connection.context | default(omit) }}"
  register: __bootstrap_strict_arp

---
# This follows the add-ons, so that whatever refuses those has had its turn before kube-proxy is touched.
- name: Switch on kube-proxy's strictARP
  slipway.cluster.strict_arp:
    kubeconfig: "{{ _metallb_connection.kubeconfig | default(omit) }}"
    context: "{{ _metallb_connection.context | default(omit) }}"
  vars:
    _metallb_connection: "{{ lookup('slipway.cluster.settings').connection }}"

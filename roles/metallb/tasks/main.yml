---
- name: Install MetalLB
  ansible.builtin.import_role:
    name: slipway.cluster.bootstrap
    tasks_from: install
    rolespec_validate: false
  vars:
    bootstrap_install: "{{ metallb_addons }}"

# This follows the add-ons, so that whatever refuses those has had its turn before kube-proxy is touched.
- name: Switch on kube-proxy's strictARP
  slipway.cluster.strict_arp:
    kubeconfig: "{{ _metallb_connection.kubeconfig | default(omit) }}"
    context: "{{ _metallb_connection.context | default(omit) }}"
  vars:
    _metallb_connection: "{{ lookup('slipway.cluster.settings').connection }}"
  when:
    - metallb_strict_arp == "set"
    - metallb_state != "absent"

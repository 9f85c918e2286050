---
# Your own checks, which run on each cluster once it is healthy. A request to the shop would go here.
- name: Read the shop
  slipway.cluster.addons_info:
    kubeconfig: "{{ lookup('slipway.cluster.settings').connection.kubeconfig | default(omit) }}"
    context: "{{ lookup('slipway.cluster.settings').connection.context | default(omit) }}"
    names: [shop]
  register: shop

- name: Refuse an image whose tag can move
  ansible.builtin.assert:
    that: shop.addons[0].images | select('search', ':latest$') | list == []
    fail_msg: The shop runs the tag latest, so production might not get what staging ran.
    quiet: true

---
DOCUMENTATION:
  name: metallb_addons
  short_description: The add-ons of the metallb role
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Gives one add-on for MetalLB, and one for its pools and peers.
  extends_documentation_fragment:
    - slipway.cluster.role_filter
    - slipway.cluster.role_filter.settings
  positional: settings

EXAMPLES: |
  - name: Declare MetalLB with one pool
    ansible.builtin.set_fact:
      addons: "{{ wanted | slipway.cluster.metallb_addons(lookup('slipway.cluster.settings')) }}"
    vars:
      wanted:
        metallb_pools:
          - name: lan
            addresses: [192.0.2.0/28]

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict

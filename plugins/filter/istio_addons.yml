---
DOCUMENTATION:
  name: istio_addons
  short_description: The add-ons of the istio role
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Gives Istio's CRDs, control plane, data plane and gateways, each as an add-on.
  extends_documentation_fragment:
    - slipway.cluster.role_filter
    - slipway.cluster.role_filter.settings
  positional: settings

EXAMPLES: |
  - name: Declare an ambient mesh
    ansible.builtin.set_fact:
      addons: "{{ wanted | slipway.cluster.istio_addons(lookup('slipway.cluster.settings')) }}"
    vars:
      wanted:
        istio_mode: ambient

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict

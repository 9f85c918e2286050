---
DOCUMENTATION:
  name: arrange_addons
  short_description: Order the add-ons of several roles
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Makes load balancers follow MetalLB's pools, web applications follow what routes to them,
      and add-ons in an enrolled namespace follow the mesh, where those are in the list.
    - Replaces a role's name in C(needs) with its add-ons, and gives each add-on C(slipway_image_registry).
  positional: settings
  options:
    _input:
      description: All add-ons of the run.
      type: list
      elements: dict
      required: true
    settings:
      description: The result of P(slipway.cluster.settings#lookup).
      type: dict
      required: true

EXAMPLES: |
  result: >-
    {{ (metallb_addons + traefik_addons)
       | slipway.cluster.arrange_addons(lookup('slipway.cluster.settings')) }}

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict

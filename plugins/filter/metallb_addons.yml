---
DOCUMENTATION:
  name: metallb_addons
  short_description: The add-ons of the metallb role
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Converts survey text, treats blanks as defaults and checks the input. The role's C(vars/main.yml) calls it.
  positional: settings
  options:
    _input:
      description: The role's variables, by their full names. Any may be left out.
      type: dict
      required: true
    settings:
      description: The result of P(slipway.cluster.settings#lookup).
      type: dict
      required: true

EXAMPLES: |
  result: >-
    {{ {'metallb_pools': [{'name': 'lan', 'addresses': ['192.0.2.0/28']}]}
       | slipway.cluster.metallb_addons(lookup('slipway.cluster.settings')) }}

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict

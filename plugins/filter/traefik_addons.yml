---
DOCUMENTATION:
  name: traefik_addons
  short_description: The add-ons of the traefik role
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
    {{ {'traefik_redirect': 'true'}
       | slipway.cluster.traefik_addons(lookup('slipway.cluster.settings')) }}

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict

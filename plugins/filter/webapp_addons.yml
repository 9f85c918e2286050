---
DOCUMENTATION:
  name: webapp_addons
  short_description: The add-ons of the webapp role
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Converts survey text, treats blanks as defaults and checks the input. The role's C(vars/main.yml) calls it.
  positional: variable
  options:
    _input:
      description: Items as in the role's C(webapp_apps).
      type: list
      elements: dict
      required: true
    variable:
      description: What error messages call the list.
      type: str
      default: webapp_apps

EXAMPLES: |
  result: >-
    {{ [{'name': 'shop', 'image': 'example.org/shop:1', 'host': 'shop.example.org'}]
       | slipway.cluster.webapp_addons('my_apps') }}

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict

---
DOCUMENTATION:
  name: osba_addons
  short_description: The add-ons of the osba role
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Converts survey text, treats blanks as defaults and checks the input. The role's C(vars/main.yml) calls it.
    - Off the sandbox, credentials that are not set come from the controller's environment.
  positional: settings, catalog
  options:
    _input:
      description: The role's variables, by their full names. Any may be left out.
      type: dict
      required: true
    settings:
      description: The result of P(slipway.cluster.settings#lookup).
      type: dict
      required: true
    catalog:
      description: The add-ons of the service_catalog role, which lead the result unless C(osba_install_catalog) is false.
      type: list
      elements: dict
      default: []

EXAMPLES: |
  result: >-
    {{ {'osba_image': 'example.org/osba:v1.8.4', 'osba_install_catalog': false}
       | slipway.cluster.osba_addons(lookup('slipway.cluster.settings')) }}

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict

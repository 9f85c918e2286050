---
DOCUMENTATION:
  name: service_catalog_addons
  short_description: The add-ons of the service_catalog role
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Gives the add-on C(service-catalog).
  extends_documentation_fragment:
    - slipway.cluster.role_filter
    - slipway.cluster.role_filter.settings
  positional: settings

EXAMPLES: |
  - name: Declare the catalog in a namespace of your choice
    ansible.builtin.set_fact:
      addons: "{{ wanted | slipway.cluster.service_catalog_addons(lookup('slipway.cluster.settings')) }}"
    vars:
      wanted:
        service_catalog_namespace: brokers

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict

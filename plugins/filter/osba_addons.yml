---
DOCUMENTATION:
  name: osba_addons
  short_description: The add-ons of the osba role
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Gives the add-on C(osba).
    - Off the sandbox, credentials that are not set come from the controller's environment.
  extends_documentation_fragment:
    - slipway.cluster.role_filter
    - slipway.cluster.role_filter.settings
  positional: settings, catalog
  options:
    catalog:
      description: The add-ons of the service_catalog role, which lead the result unless C(osba_install_catalog) is false.
      type: list
      elements: dict
      default: []

EXAMPLES: |
  # The result holds the Azure credentials, so it goes straight to the module.
  - name: Plan the broker, with its catalog
    slipway.cluster.addons:
      kubeconfig: "{{ slipway_kubeconfig }}"
      addons: "{{ wanted | slipway.cluster.osba_addons(settings, catalog) }}"
    check_mode: true
    vars:
      settings: "{{ lookup('slipway.cluster.settings') }}"
      catalog: "{{ {} | slipway.cluster.service_catalog_addons(settings) }}"
      wanted:
        osba_image: registry.example.org/osba:v1.8.4
    register: plan

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict

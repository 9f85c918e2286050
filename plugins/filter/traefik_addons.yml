---
DOCUMENTATION:
  name: traefik_addons
  short_description: The add-ons of the traefik role
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Gives the add-on C(traefik).
  extends_documentation_fragment:
    - slipway.cluster.role_filter
    - slipway.cluster.role_filter.settings
  positional: settings

EXAMPLES: |
  - name: Declare Traefik from a survey's answers
    ansible.builtin.set_fact:
      addons: "{{ wanted | slipway.cluster.traefik_addons(lookup('slipway.cluster.settings')) }}"
    vars:
      wanted:
        traefik_replicas: "3"
        traefik_namespace: ""

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict

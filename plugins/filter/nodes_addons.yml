---
DOCUMENTATION:
  name: nodes_addons
  short_description: The add-ons of the nodes role
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Gives one add-on for each item of C(nodes_daemonsets).
  extends_documentation_fragment:
    - slipway.cluster.role_filter
    - slipway.cluster.role_filter.settings
  positional: settings

EXAMPLES: |
  - name: Declare an agent for the GPU nodes
    ansible.builtin.set_fact:
      addons: "{{ wanted | slipway.cluster.nodes_addons(lookup('slipway.cluster.settings')) }}"
    vars:
      wanted:
        nodes_daemonsets:
          - name: agent
            image: registry.example.org/agent:1.0.0
            node_selector: {pool: gpu}

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict

---
DOCUMENTATION:
  name: changed_nodes
  short_description: The nodes whose taints a loop has changed
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description: Reads the registered results of M(slipway.cluster.node_taint), also from check mode.
  options:
    _input:
      description: The C(results) of the loop.
      type: list
      elements: dict
      required: true

EXAMPLES: |
  nodes: "{{ [{'nodes': [{'name': 'windows-1', 'changed': true}]}] | slipway.cluster.changed_nodes }}"

RETURN:
  _value:
    description: The nodes, as the module returns them.
    type: list
    elements: dict

---
DOCUMENTATION:
  name: nodes_taint_tasks
  short_description: The taints of the nodes role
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
    {{ {'nodes_taints': [{'selector': 'pool=gpu', 'taints': ['gpu=true:NoSchedule']}]}
       | slipway.cluster.nodes_taint_tasks(lookup('slipway.cluster.settings')) }}

RETURN:
  _value:
    description: The arguments of one M(slipway.cluster.node_taint) task for each item.
    type: list
    elements: dict

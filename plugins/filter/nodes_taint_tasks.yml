---
DOCUMENTATION:
  name: nodes_taint_tasks
  short_description: The taints of the nodes role
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Gives the items of C(nodes_taints), checked.
  extends_documentation_fragment:
    - slipway.cluster.role_filter
    - slipway.cluster.role_filter.settings
  positional: settings

EXAMPLES: |
  - name: Taint the Windows nodes
    slipway.cluster.node_taint:
      kubeconfig: "{{ slipway_kubeconfig }}"
      selector: "{{ item.selector }}"
      taints: "{{ item.taints }}"
    loop: "{{ wanted | slipway.cluster.nodes_taint_tasks(lookup('slipway.cluster.settings')) }}"
    vars:
      wanted:
        nodes_taints:
          - selector: kubernetes.io/os=windows
            taints: [os=windows:NoSchedule]

RETURN:
  _value:
    description: The arguments of one M(slipway.cluster.node_taint) task for each item.
    type: list
    elements: dict

---
nodes_addons: >-
  {{ _nodes_variables | slipway.cluster.nodes_addons(lookup('slipway.cluster.settings')) }}
nodes_taint_tasks: >-
  {{ _nodes_variables | slipway.cluster.nodes_taint_tasks(lookup('slipway.cluster.settings')) }}

_nodes_variables:
  nodes_taints: "{{ nodes_taints }}"
  nodes_daemonsets: "{{ nodes_daemonsets }}"

---
# `ansible-doc -t role slipway.cluster.nodes` describes each. A blank value means the default.
nodes_taints:
nodes_daemonsets:

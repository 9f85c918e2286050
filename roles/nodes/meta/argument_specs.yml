---
argument_specs:
  main:
    short_description: Taint nodes, and run DaemonSets on them
    description: Sets taints, then declares the add-on C(nodes-NAME) for each DaemonSet.
    author: The Slipway maintainers (@slipway)
    examples: |
      - name: Keep Linux pods off the Windows nodes, and ship those nodes' logs
        hosts: localhost
        gather_facts: false
        vars:
          slipway_context: dev
          nodes_taints:
            - selector: kubernetes.io/os=windows
              taints: [os=windows:NoSchedule]
          nodes_daemonsets:
            - name: log-shipper
              image: registry.example.org/log-shipper:3.1-windows
              node_selector: {kubernetes.io/os: windows}
        roles:
          - slipway.cluster.nodes
    options:
      nodes_taints:
        description: The taints. Unset on the sandbox, its Windows node gets C(os=windows:NoSchedule).
        type: list
        elements: dict
        options:
          name:
            description: One node's name.
            type: str
          selector:
            description: A label selector, as text or as a mapping of labels.
            type: raw
          taints:
            description: Each is C(key=value:Effect), or a mapping with C(key), C(value) and C(effect).
            type: list
            elements: raw
            required: true
          state:
            description: Whether the taints are added or removed.
            type: str
            choices: [present, absent]
            default: present
          exclusive:
            description: Remove the nodes' other taints, as M(slipway.cluster.node_taint) does.
            type: bool
            default: false
          min_nodes:
            description: Wait until this many nodes match.
            type: int
      nodes_daemonsets:
        description: DaemonSets for a pool of nodes. With both variables unset, the sandbox gets one on its Windows node.
        type: list
        elements: dict
        options:
          name:
            description: The DaemonSet's name.
            type: str
            required: true
          state:
            description: Whether it is installed or removed. V(absent) needs only the name.
            type: str
            choices: [present, absent]
            default: present
          image:
            description: The image.
            type: str
          node_selector:
            description: The pool's labels. The pods tolerate what O(nodes_taints) puts on nodes with these labels.
            type: dict
          tolerate:
            description: Other taints to tolerate, written as in O(nodes_taints).
            type: list
            elements: raw
            default: []
          namespace:
            description: The namespace, which is created if it is missing.
            type: str
            default: node-agents
          namespace_labels:
            description: Labels for the namespace, such as a Pod Security level.
            type: dict
            default: {}
          command:
            description: The container's command.
            type: list
            elements: str
          args:
            description: The container's arguments.
            type: list
            elements: str
          env:
            description: Environment variables, by name.
            type: dict
            default: {}
          container:
            description: More of the container's fields. They win over the role's.
            type: dict
            default: {}
          pod:
            description: More of the pod's spec. It wins over the role's.
            type: dict
            default: {}

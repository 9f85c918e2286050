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
  - name: See which nodes lack their taint
    slipway.cluster.node_taint:
      kubeconfig: "{{ kubeconfig }}"
      selector: kubernetes.io/os={{ item }}
      taints: ["pool={{ item }}:PreferNoSchedule"]
    loop: [linux, windows]
    check_mode: true
    register: compared

  - name: Keep their names
    ansible.builtin.set_fact:
      untainted: "{{ compared.results | slipway.cluster.changed_nodes | map(attribute='name') }}"

RETURN:
  _value:
    description: The nodes, as the module returns them.
    type: list
    elements: dict

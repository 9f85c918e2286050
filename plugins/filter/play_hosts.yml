---
DOCUMENTATION:
  name: play_hosts
  short_description: The hosts on which Slipway's playbooks run
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description: Gives the group C(clusters), or C(localhost) when the inventory is empty.
  options:
    _input:
      description: Ansible's C(groups).
      type: dict
      required: true

EXAMPLES: |
  - name: Visit the hosts that Slipway's playbooks visit
    hosts: "{{ groups | slipway.cluster.play_hosts }}"
    gather_facts: false
    tasks:
      - name: Show each one's cluster
        slipway.cluster.target:

RETURN:
  _value:
    description: A host pattern.
    type: str

---
DOCUMENTATION:
  name: switch_hosts
  short_description: The hosts of one play of switch.yml
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description: Gives the cluster that gets the traffic, or a pattern that matches no host.
  positional: wanted
  options:
    _input:
      description: The value of C(switch_to).
      type: str
      required: true
    wanted:
      description: Whether the play is to run. Blank means yes.
      type: raw
      required: true

EXAMPLES: |
  - name: Run on the cluster that gets the traffic, unless it is only to be verified
    hosts: "{{ switch_to | default | slipway.cluster.switch_hosts(switch_bootstrap | default) }}"
    gather_facts: false
    tasks:
      - name: Announce the change
        ansible.builtin.debug:
          msg: "{{ inventory_hostname }} is next"

RETURN:
  _value:
    description: A host pattern.
    type: str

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
  pattern: "{{ 'green' | slipway.cluster.switch_hosts('true') }}"

RETURN:
  _value:
    description: A host pattern.
    type: str

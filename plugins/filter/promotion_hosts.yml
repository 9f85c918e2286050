---
DOCUMENTATION:
  name: promotion_hosts
  short_description: The hosts of one play of promote.yml
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description: Gives C(staging) or C(production), or a pattern that matches no host if the run leaves that play out.
  positional: stage, check
  options:
    _input:
      description: The play, which is V(preview), V(stage), V(verify), V(plan) or V(apply).
      type: str
      required: true
    stage:
      description: The value of C(promote_stage).
      type: str
      required: true
    check:
      description: Whether the run is in check mode.
      type: bool
      required: true

EXAMPLES: |
  - name: Run only where this stage of the promotion applies something to production
    hosts: "{{ 'apply' | slipway.cluster.promotion_hosts(promote_stage | default, ansible_check_mode) }}"
    gather_facts: false
    tasks:
      - name: Announce the change
        ansible.builtin.debug:
          msg: "{{ inventory_hostname }} is next"

RETURN:
  _value:
    description: A host pattern.
    type: str

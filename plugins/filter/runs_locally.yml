---
DOCUMENTATION:
  name: runs_locally
  short_description: Whether a cluster's modules run on the controller
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description: They do, unless the host names a bastion with C(ansible_host) or C(ansible_connection).
  options:
    _input:
      description: The host's entry in C(hostvars).
      type: dict
      required: true

EXAMPLES: |
  - name: List the clusters that are reached through a bastion
    ansible.builtin.debug:
      msg: "{{ item }} has a bastion."
    loop: "{{ groups.clusters }}"
    when: not hostvars[item] | slipway.cluster.runs_locally

RETURN:
  _value:
    description: False for a bastion.
    type: bool

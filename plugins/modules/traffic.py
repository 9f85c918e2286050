#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: traffic
short_description: Work out the weights of a blue and a green cluster
version_added: 0.1.0
author: The Slipway maintainers (@slipway)
description:
  - Runs on the controller, as part of the playbook C(switch), and reads its C(switch_*) variables.
extends_documentation_fragment: slipway.cluster.attributes.controller
options:
  step:
    description:
      - V(check) checks the inventory's groups.
      - V(keep) returns the weights as they are. V(move) returns the new ones, if their cluster was just verified.
      - V(confirm) fails unless the stack's outputs show the new weights.
    type: str
    required: true
    choices: [check, keep, move, confirm]
"""

EXAMPLES = r"""
# The playbook slipway.cluster.switch starts like this, and then verifies the cluster and moves the traffic.
- name: Read where the traffic goes
  hosts: traffic
  gather_facts: false
  vars:
    switch_to: green
  tasks:
    - name: Check the inventory's groups
      slipway.cluster.traffic:
        step: check

    - name: Read the outputs of the shared stack
      ansible.builtin.import_role:
        name: slipway.cluster.provision
      vars:
        provision_state: outputs

    - name: Check that the switch is allowed, and return today's weights
      slipway.cluster.traffic:
        step: keep
      register: today
"""

RETURN = r"""
weights:
  description: Each cluster's share of the traffic, in percent.
  returned: with O(step=keep) or O(step=move)
  type: dict
addresses:
  description: For each cluster, the load balancer address of each add-on that has one.
  returned: with O(step=keep) or O(step=move)
  type: dict
"""

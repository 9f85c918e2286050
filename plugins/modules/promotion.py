#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: promotion
short_description: Carry what staging was verified with over to production
version_added: 0.1.0
author: The Slipway maintainers (@slipway)
description:
  - Runs on the controller, as part of the playbook C(promote), and reads its C(promote_*) variables.
extends_documentation_fragment: slipway.cluster.attributes.controller
options:
  step:
    description:
      - V(check) checks the inventory's groups.
      - V(record) writes staging's chart versions and images to the file C(promote_release), and to the statistics.
      - V(load) returns them, from this run or from C(promote_release).
    type: str
    required: true
    choices: [check, record, load]
"""

EXAMPLES = r"""
# The playbook slipway.cluster.promote does all of this, and applies the add-ons too.
- name: Record what staging runs
  hosts: staging
  gather_facts: false
  tasks:
    - name: Check the inventory's groups
      slipway.cluster.promotion:
        step: check

    - name: Verify the cluster
      ansible.builtin.import_role:
        name: slipway.cluster.bootstrap
        tasks_from: verify

    - name: Write its chart versions and images to release.json
      slipway.cluster.promotion:
        step: record

- name: Hand that to production
  hosts: production
  gather_facts: false
  tasks:
    - name: Load the release
      slipway.cluster.promotion:
        step: load
      register: promoted
"""

RETURN = r"""
release:
  description: The chart version and the images of each add-on.
  returned: with O(step=load)
  type: dict
"""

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
options:
  step:
    description:
      - V(check) checks the inventory's groups.
      - V(record) writes staging's chart versions and images to the file C(promote_release), and to the statistics.
      - V(load) returns them, from this run or from C(promote_release).
    type: str
    required: true
    choices: [check, record, load]
attributes:
  check_mode:
    description: It changes no cluster and no stack in any mode.
    support: full
  diff_mode:
    description: There is no change to show.
    support: none
"""

EXAMPLES = r"""
- name: Check the inventory
  slipway.cluster.promotion:
    step: check
"""

RETURN = r"""
release:
  description: The chart version and the images of each add-on.
  returned: with O(step=load)
  type: dict
"""

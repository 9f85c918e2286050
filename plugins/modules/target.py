#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: target
short_description: Print which cluster a run is about to touch, and check its settings
version_added: 0.1.0
author: The Slipway maintainers (@slipway)
description:
  - Runs on the controller, and contacts nothing.
  - Fails if the C(slipway_*) variables leave open which cluster is meant, or if a variable is misspelt.
extends_documentation_fragment: slipway.cluster.attributes.controller
options:
  stage:
    description: For the collection's roles. Also check what this stage needs, and return its steps.
    type: str
    choices: [validate, provision, install, status, verify, rollback, uninstall]
  state:
    description: With O(stage=provision), the value of C(provision_state).
    type: str
    default: present
"""

EXAMPLES = r"""
- name: Say which cluster is meant, and stop on a misspelt variable
  slipway.cluster.target:
  vars:
    slipway_name: shop-eu
    slipway_context: production
  register: target
"""

RETURN = r"""
name:
  description: The cluster's name.
  returned: success
  type: str
line:
  description: The line that was printed.
  returned: success
  type: str
host_dir:
  description: The host's folder in C(slipway_dir).
  returned: success
  type: str
"""

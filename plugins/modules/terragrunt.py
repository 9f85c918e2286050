#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: terragrunt
short_description: Plan, guard and apply Terragrunt units one by one
version_added: 0.1.0
description:
  - Each unit is planned only after those that it depends on are applied, so no mock output is ever applied.
    O(state=absent) takes them in reverse.
  - An address has its unit before it, as in V(network:aws_vpc.this).
  - In check mode, a unit that needs outputs which are still to change is listed in RV(unchecked).
  - If Ansible is interrupted or killed, the unit that is being applied finishes, and no other starts.
author: The Slipway maintainers (@slipway)
requirements:
  - Terragrunt 1.0 or later
  - OpenTofu or Terraform 1.6 or later
extends_documentation_fragment:
  - slipway.cluster.plan
options:
  path:
    description: A unit, or a folder of units, on the machine that runs the module.
    type: path
    required: true
  work_dir:
    description: A private folder for Terragrunt's cache.
    type: path
    required: true
  filters:
    description: Terragrunt filter queries that choose among the units. Dependencies outside them are only read.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Apply the layers of production
  slipway.cluster.terragrunt:
    path: live/production
    work_dir: .slipway/production/terragrunt
    allow_destroy:
      - cluster:module.workers
    kubeconfig_dest: .slipway/production/kubeconfig
"""

RETURN = r"""
changes:
  description: The resources that change, as M(slipway.cluster.terraform) lists them.
  returned: success
  type: list
  elements: dict
unchecked:
  description: The units that check mode could not plan, each with the reason.
  returned: success
  type: list
  elements: str
plan_digest:
  description: Identifies the plans that could be made, for O(expected_plan).
  returned: success
  type: str
outputs:
  description: The outputs of all units that are not sensitive. Of two with one name, the later unit's is given.
  returned: success
  type: dict
units:
  description: The same outputs, by unit.
  returned: success
  type: dict
kubeconfig:
  description: The path of a file that now holds the output C(kubeconfig), or null.
  returned: success
  type: str
"""

from ..module_utils._base.data import Json
from ..module_utils._base.module import SlipwayModule
from ..module_utils._terraform.options import PLAN_SPEC, Options
from ..module_utils._terraform.terragrunt import run_terragrunt


def work(module: SlipwayModule) -> Json:
    options = Options.of(module.params, check_mode=module.check_mode, diff=module._diff)
    return run_terragrunt(options, filters=module.params["filters"])


def main() -> None:
    spec = {
        **PLAN_SPEC,
        "path": {"type": "path", "required": True},
        "work_dir": {"type": "path", "required": True},
        "filters": {"type": "list", "elements": "str", "default": []},
    }
    SlipwayModule(argument_spec=spec, supports_check_mode=True).execute(work)


if __name__ == "__main__":
    main()

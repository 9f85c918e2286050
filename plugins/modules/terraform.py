#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: terraform
short_description: Plan, guard and apply a Terraform or OpenTofu stack
version_added: 0.1.0
description:
  - Runs C(init) when it is needed, saves a plan, judges the plan's JSON and applies that very file.
  - If Ansible is interrupted or killed, Terraform gets one interrupt, so that it saves its state and unlocks.
author: The Slipway maintainers (@slipway)
requirements:
  - OpenTofu or Terraform 1.6 or later
extends_documentation_fragment:
  - slipway.cluster.plan
  - slipway.cluster.plan.stack
options:
  path:
    description:
      - The stack's folder, or the name of a shipped stack (V(ibm-vpc), V(azure-aks), V(aws-kops), V(sandbox)).
      - A folder on the controller is carried to a bastion, along with what it names through C(../).
      - To read outputs or to unlock, a backend or O(state_file) is enough.
    type: path
  targets:
    description: Limit the plan to these addresses.
    type: list
    elements: str
    default: []
  work_dir:
    description:
      - A private folder for Terraform's data and for local state, so that one stack can serve many clusters.
      - Without it, both stay in the stack's folder, as when Terraform is run by hand.
    type: path
"""

EXAMPLES = r"""
- name: Build the cluster, and allow its worker pools to be replaced
  slipway.cluster.terraform:
    path: infrastructure
    variables:
      name: dev
    allow_destroy:
      - module.workers
    kubeconfig_dest: .slipway/dev/kubeconfig
  register: cluster

# The token is in GITLAB_TOKEN.
- name: Read the outputs of a state that another team keeps in GitLab
  slipway.cluster.terraform:
    state: outputs
    gitlab:
      url: "{{ gitlab_url }}"
      project: platform/network
      state: production
  register: network
"""

RETURN = r"""
changes:
  description:
    - The resources that change. C(action) is V(create), V(update), V(replace), V(delete) or V(retain).
    - C(fields) lists the attributes that differ, and C(reason) says why, where Terraform tells.
  returned: unless O(state=unlocked)
  type: list
  elements: dict
  sample: [{address: aws_vpc.this, action: update, fields: [tags.team]}]
output_changes:
  description: The outputs that change, in the form of RV(changes).
  returned: unless O(state=unlocked)
  type: list
  elements: dict
plan_digest:
  description: Identifies the plan, for O(expected_plan). Sensitive values count only as changed or unchanged.
  returned: unless O(state=unlocked)
  type: str
outputs:
  description: The outputs that are not sensitive, by name. In check mode, those that the plan already knows.
  returned: success
  type: dict
sensitive_outputs:
  description: The names of the other outputs. One called C(kubeconfig) always counts as sensitive.
  returned: success
  type: list
  elements: str
kubeconfig:
  description: The path of a file that now holds the output C(kubeconfig), or null.
  returned: success
  type: str
outputs_file:
  description: The path of a file that now holds every output, or null.
  returned: success
  type: str
completed:
  description: The addresses whose change was completed.
  returned: when an apply fails
  type: list
  elements: str
tainted:
  description: The addresses that are now tainted.
  returned: when an apply fails
  type: list
  elements: str
errored_state:
  description: The path of a state that the backend did not take, or null.
  returned: when an apply fails
  type: str
lock:
  description: The lock's C(id) and, where the backend tells, C(who) and C(created).
  returned: when a lock was met or released
  type: dict
"""

from ..module_utils._base.data import Json
from ..module_utils._base.module import SlipwayModule
from ..module_utils._terraform.options import PLAN_SPEC, STACK_SPEC, Options
from ..module_utils._terraform.stack import run_stack


def work(module: SlipwayModule) -> Json:
    return run_stack(Options.of(module.params, check_mode=module.check_mode, diff=module._diff))


def main() -> None:
    spec = {
        **PLAN_SPEC,
        **STACK_SPEC,
        "targets": {"type": "list", "elements": "str", "default": []},
        "work_dir": {"type": "path"},
    }
    SlipwayModule(argument_spec=spec, supports_check_mode=True).execute(work)


if __name__ == "__main__":
    main()

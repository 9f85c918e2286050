#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: kops
short_description: Build a kops cluster through Terraform, under the guard
version_added: 0.1.0
description:
  - Applies the network stack, renders the templates with its outputs, lets kops generate the cluster's stack,
    applies that, exports a kubeconfig and validates the cluster. It never touches your own kubeconfig.
  - The outputs win over O(values_files), and O(values) over the outputs.
  - An address has its stage before it, as in V(network:aws_vpc.this), V(kops:InstanceGroup/spot)
    and V(cluster:aws_autoscaling_group.spot-blue-k8s-local).
  - The options for variables, workspace and backend are those of the network stack.
author: The Slipway maintainers (@slipway)
requirements:
  - kops
  - OpenTofu or Terraform 1.10 or later
  - PyYAML and Jinja2
extends_documentation_fragment:
  - slipway.cluster.kops
  - slipway.cluster.plan
  - slipway.cluster.plan.stack
options:
  path:
    description: The network stack, as a folder or V(aws-kops). Without it, the values must describe the network.
    type: path
  work_dir:
    description: A private folder for the manifests, Terraform's data and local state.
    type: path
    required: true
  state_store:
    description: The kops state store. By default the value or output C(state_store), else E(KOPS_STATE_STORE).
    type: str
  out_dir:
    description:
      - The folder for the generated stack, on the machine that runs the module. By default it is in O(work_dir).
      - Your own files in it are kept and applied with it. Files that kops no longer generates are removed.
    type: path
  cluster_backend:
    description:
      - Backend settings for the generated stack.
      - Unless a file in O(out_dir) declares a backend, its state is C(terraform/NAME.tfstate) in an S3 state store,
        and local with any other.
    type: dict
    default: {}
  validate_timeout:
    description: Seconds to wait for C(kops validate cluster). V(0) skips it.
    type: int
    default: 900
  admin_hours:
    description: How long the exported credential lasts. A run renews it once half of that has passed.
    type: int
    default: 18
  rolling_update:
    description: Replace the instances that are out of date, those of the control plane first.
    type: bool
    default: false
"""

EXAMPLES = r"""
# The collection's examples/aws-kops has these templates, snippets and values.
- name: Build the green cluster in a network of its own
  slipway.cluster.kops:
    path: aws-kops
    variables:
      cluster_name: green.k8s.local
      region: eu-west-1
      zones: [eu-west-1a, eu-west-1b, eu-west-1c]
    templates: [templates]
    snippets: [snippets]
    values_files: [values/defaults.yml, values/green.yml]
    work_dir: .slipway/green/kops
    kubeconfig_dest: .slipway/green/kubeconfig
"""

RETURN = r"""
changes:
  description: What changes in all stages, as M(slipway.cluster.terraform) lists it.
  returned: success
  type: list
  elements: dict
unchecked:
  description: The stages that check mode could not plan, each with the reason.
  returned: success
  type: list
  elements: str
plan_digest:
  description: Identifies the plans that could be made, for O(expected_plan).
  returned: success
  type: str
outputs:
  description: The outputs of both stacks that are not sensitive. O(state=outputs) reads only the network stack's.
  returned: success
  type: dict
kubeconfig:
  description: The path of a file that now holds the cluster's kubeconfig, or null.
  returned: success
  type: str
"""

from dataclasses import fields

from ..module_utils._base.data import Json
from ..module_utils._base.module import SlipwayModule
from ..module_utils._kops.inputs import TEMPLATE_SPEC, Inputs
from ..module_utils._kops.provision import Settings, run_kops
from ..module_utils._terraform.options import PLAN_SPEC, STACK_SPEC, Options


def work(module: SlipwayModule) -> Json:
    options = Options.of(module.params, check_mode=module.check_mode, diff=module._diff)
    settings = Settings(**{option.name: module.params[option.name] for option in fields(Settings)})
    return run_kops(options, Inputs.of(module.params), settings)


def main() -> None:
    spec = {
        **PLAN_SPEC,
        **STACK_SPEC,
        **TEMPLATE_SPEC,
        "work_dir": {"type": "path", "required": True},
        "state_store": {"type": "str"},
        "out_dir": {"type": "path"},
        "cluster_backend": {"type": "dict", "default": {}},
        "validate_timeout": {"type": "int", "default": 900},
        "admin_hours": {"type": "int", "default": 18},
        "rolling_update": {"type": "bool", "default": False},
    }
    SlipwayModule(argument_spec=spec, supports_check_mode=True).execute(work)


if __name__ == "__main__":
    main()

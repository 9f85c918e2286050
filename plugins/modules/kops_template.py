#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: kops_template
short_description: Render and check kops manifests
version_added: 0.1.0
description:
  - Renders templates with layered values, and needs no cloud, state store or network.
  - Checks that there is one Cluster, that every group names it, that subnets and etcd members exist,
    and that CIDRs fit and do not overlap.
author: The Slipway maintainers (@slipway)
requirements:
  - PyYAML
  - Jinja2, for Jinja2 templates
  - kops, for Go templates
  - jsonschema, for O(crds)
extends_documentation_fragment:
  - slipway.cluster.kops
options:
  dest:
    description: The file for the manifests, mode 0600. It is replaced in one step, and only if it differs.
    type: path
attributes:
  check_mode:
    description: Renders and checks, but does not write O(dest).
    support: full
  diff_mode:
    description: Shows how O(dest) changes.
    support: full
"""

EXAMPLES = r"""
# The collection's examples/aws-kops has these templates, snippets and values.
- name: Read the outputs of the network's stack
  slipway.cluster.terraform:
    path: network
    state: outputs
  register: network

- name: Render the blue cluster from defaults, its overrides and Terraform's outputs
  slipway.cluster.kops_template:
    name: blue.k8s.local
    templates: [templates]
    snippets: [snippets]
    values_files: [values/defaults.yml, values/blue.yml]
    values: "{{ network.outputs }}"
    dest: blue.yaml
"""

RETURN = r"""
objects:
  description: The Cluster, its InstanceGroups and any SSHCredential.
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._base.data import Json
from ..module_utils._base.module import SlipwayModule
from ..module_utils._kops.inputs import TEMPLATE_SPEC, Inputs
from ..module_utils._kops.render import render_to


def work(module: SlipwayModule) -> Json:
    return render_to(Inputs.of(module.params), module.params["dest"], check_mode=module.check_mode, diff=module._diff)


def main() -> None:
    SlipwayModule(argument_spec={**TEMPLATE_SPEC, "dest": {"type": "path"}}, supports_check_mode=True).execute(work)


if __name__ == "__main__":
    main()

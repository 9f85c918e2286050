# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
# ruff: noqa: E402

from __future__ import annotations

DOCUMENTATION = r"""
name: provision_options
short_description: The arguments with which the provision role calls a module
version_added: 0.1.0
author: The Slipway maintainers (@slipway)
description:
  - Converts the C(provision_*) variables, and leaves out the blank ones. It is made for the provision role.
  - Refuses a host whose Terraform state is also that of another host in the group C(clusters).
options:
  _terms:
    description: The module, one of V(terraform), V(terragrunt), V(kops) and V(acs_engine).
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
# This is the provision role's own task. In a play of yours, use that role.
- name: Run the stack
  slipway.cluster.terraform:
  module_defaults:
    slipway.cluster.terraform: "{{ lookup('slipway.cluster.provision_options', 'terraform') }}"
  vars:
    provision_path: infrastructure
    provision_variables:
      name: dev
    # The role sets these three.
    _provision_dir: .slipway/dev
    _provision_state: present
    _provision_expected_plan: ""
"""

RETURN = r"""
_raw:
  description: For each module, its options by name.
  type: list
  elements: dict
"""

from typing import Any

from ansible.plugins.lookup import LookupBase

from ..module_utils._base.data import Json
from ..plugin_utils._provision import module_arguments, refuse_shared_state
from ..plugin_utils._variables import Variables


class LookupModule(LookupBase):  # type: ignore[misc]
    def run(self, terms: list[Any], variables: Any = None, **kwargs: Any) -> list[Json]:
        clusters = {name: Variables(variables["hostvars"][name]) for name in variables["groups"].get("clusters", ())}
        refuse_shared_state(variables["inventory_hostname"], clusters)
        return [module_arguments(module, Variables(variables, self._templar.template)) for module in terms]

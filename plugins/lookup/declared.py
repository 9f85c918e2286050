# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
# ruff: noqa: E402

from __future__ import annotations

DOCUMENTATION = r"""
name: declared
short_description: The add-ons or taints that the current host's variables ask for
version_added: 0.1.0
author: The Slipway maintainers (@slipway)
description:
  - Joins the add-ons of the roles in C(bootstrap_addons) with the user's own, and applies C(bootstrap_remove)
    and C(slipway_only).
  - The roles' variables must be loaded, which the C(bootstrap) role's entry point C(declare) does.
  - The add-ons can hold secrets, so pass them straight to a module.
options:
  _terms:
    description:
      - V(addons) gives items for M(slipway.cluster.addons), V(taints) arguments for M(slipway.cluster.node_taint).
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Load the variables of the add-on roles
  ansible.builtin.import_role:
    name: slipway.cluster.bootstrap
    tasks_from: declare

- name: List what a run would install
  ansible.builtin.set_fact:
    names: "{{ lookup('slipway.cluster.declared', 'addons') | map(attribute='name') }}"
  vars:
    slipway_context: dev
    bootstrap_addons: [traefik]
    bootstrap_webapps:
      - name: blog
        image: registry.example.org/blog:2.1.0
"""

RETURN = r"""
_raw:
  description: One list of mappings for each term.
  type: list
  elements: list
"""

import os
from typing import Any

from ansible.plugins.lookup import LookupBase

from ..module_utils._base.data import Json
from ..plugin_utils._convert import as_choice
from ..plugin_utils._run.declared import declared_addons, declared_taints
from ..plugin_utils._settings import resolve
from ..plugin_utils._variables import Variables


class LookupModule(LookupBase):  # type: ignore[misc]
    def run(self, terms: list[Any], variables: Any = None, **kwargs: Any) -> list[list[Json]]:
        known = Variables(variables, self._templar.template)
        settings = resolve(known, os.environ)
        wanted = [as_choice(term, "The term", ("addons", "taints")) for term in terms]
        return [(declared_taints if term == "taints" else declared_addons)(known, settings) for term in wanted]

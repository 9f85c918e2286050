#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: addons_info
short_description: Show installed add-ons with their runs, health and drift
version_added: 0.1.0
description:
  - Compares the live objects with the record in the cluster. It needs no chart, and writes nothing.
  - The comparison uses dry runs, so it needs the right to patch the objects that have changed since the last run.
author: The Slipway maintainers (@slipway)
extends_documentation_fragment:
  - slipway.cluster.attributes.no_diff
  - slipway.cluster.connection
  - slipway.cluster.run.record
options:
  names:
    description: Add-ons or roles. Without it, all.
    type: list
    elements: str
    default: []
  fail_on_drift:
    description: Fail if an object is missing or differs from the record.
    type: bool
    default: false
  removed:
    description: Also list add-ons that are not installed, but have a history.
    type: bool
    default: false
  objects:
    description: Also list the objects of each add-on.
    type: bool
    default: false
  timeout:
    description: Seconds for which failed requests are tried again.
    type: int
    default: 120
"""

EXAMPLES = r"""
- name: Fail a scheduled job if the cluster has drifted
  slipway.cluster.addons_info:
    kubeconfig: "{{ kubeconfig }}"
    fail_on_drift: true
"""

RETURN = r"""
addons:
  description:
    - The add-ons by name, each with C(name), C(role), C(namespace), C(needs), C(state), C(chart), C(version),
      C(images), C(addresses) and C(retained), and with the following.
  returned: always
  type: list
  elements: dict
  contains:
    healthy:
      description: Whether every object is ready, and no run is unfinished.
      type: bool
    problems:
      description: Why not.
      type: list
      elements: str
    drift:
      description: What a run would repair, as M(slipway.cluster.addons) returns changes.
      type: list
      elements: dict
    runs:
      description:
        - The last runs, oldest first, each with C(run_id), C(time), C(version) and C(outcome).
        - An outcome is V(installed), V(adopted), V(updated), V(repaired), V(removed), V(rolled back), V(failed) or
          V(interrupted).
      type: list
      elements: dict
    objects:
      description: Each object's C(api_version), C(kind), C(namespace) and C(name).
      returned: with O(objects)
      type: list
      elements: dict
cluster:
  description: The C(name) that the cluster remembers, or empty, and whether it is C(protected).
  returned: always
  type: dict
"""

from ..module_utils._addons.spec import RECORD_SPEC
from ..module_utils._addons.status import status
from ..module_utils._base.data import Json
from ..module_utils._base.module import SlipwayModule
from ..module_utils._kube.client import connect
from ..module_utils._kube.kubeconfig import CONNECTION_SPEC


def work(module: SlipwayModule) -> Json:
    with connect(module.params) as client:
        return status(client, module.params)


def main() -> None:
    SlipwayModule(
        argument_spec={
            **CONNECTION_SPEC,
            **RECORD_SPEC,
            "names": {"type": "list", "elements": "str", "default": []},
            "fail_on_drift": {"type": "bool", "default": False},
            "removed": {"type": "bool", "default": False},
            "objects": {"type": "bool", "default": False},
            "timeout": {"type": "int", "default": 120},
        },
        supports_check_mode=True,
    ).execute(work)


if __name__ == "__main__":
    main()

#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: addons_rollback
short_description: Return add-ons to an earlier run
version_added: 0.1.0
description:
  - Puts back what the record in the cluster holds for one of the last ten runs, without a chart or helm.
  - It is a run like any other, so it is checked first, recorded, and undone if it fails.
  - An add-on that was not installed then is removed. Namespaces, CRDs, volume claims and objects marked keep stay.
  - An adopted add-on is never removed. It goes back to what it was when it was adopted.
author: The Slipway maintainers (@slipway)
extends_documentation_fragment:
  - slipway.cluster.connection
  - slipway.cluster.run
  - slipway.cluster.run.record
options:
  names:
    description: Add-ons or roles. Without it, all.
    type: list
    elements: str
    default: []
  to:
    description:
      - A run id, as M(slipway.cluster.addons_info) lists them.
      - Without it, the run before the last one that changed any of O(names). Runs that only repaired drift do not
        count. After a run that was killed or kept, that is the last one that was completed.
    type: str
"""

EXAMPLES = r"""
- name: Undo the last change of one add-on
  slipway.cluster.addons_rollback:
    kubeconfig: "{{ kubeconfig }}"
    names: [shop]
"""

RETURN = r"""
changes:
  description: What was done, or in check mode would be, as M(slipway.cluster.addons) returns it.
  returned: success
  type: list
  elements: dict
addons:
  description: The add-ons that were not yet as in that run, as M(slipway.cluster.addons) returns them.
  returned: success
  type: list
  elements: dict
plan_digest:
  description: The plan's digest, for O(expected_plan).
  returned: success
  type: str
run_id:
  description: The id under which this rollback is recorded. Null in check mode, and if nothing was written.
  returned: success
  type: str
"""

from ..module_utils._addons.history import goals_as_of
from ..module_utils._addons.spec import RUN_SPEC
from ..module_utils._addons.transaction import Transaction
from ..module_utils._base.data import Json
from ..module_utils._base.module import SlipwayModule
from ..module_utils._kube.client import connect
from ..module_utils._kube.kubeconfig import CONNECTION_SPEC


def work(module: SlipwayModule) -> Json:
    goals = goals_as_of(module.params["to"] or "", module.params["names"])
    with connect(module.params) as client:
        transaction = Transaction(client, module.params, goals, diff=module._diff)
        return transaction.preview() if module.check_mode else transaction.run()


def main() -> None:
    SlipwayModule(
        argument_spec={
            **CONNECTION_SPEC,
            **RUN_SPEC,
            "names": {"type": "list", "elements": "str", "default": []},
            "to": {"type": "str"},
        },
        supports_check_mode=True,
    ).execute(work)


if __name__ == "__main__":
    main()

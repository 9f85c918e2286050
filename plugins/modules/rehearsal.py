#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rehearsal
short_description: Make a change on a throwaway copy of a cluster
version_added: 0.1.0
description:
  - Copies what decides the outcome from the cluster into a sandbox on the controller, then taints the nodes and
    applies the add-ons there. The task fails if that does. The cluster is only read, and the copy is removed.
  - It finds what no dry run can, such as a quota that the sum of a change passes, pods that no node takes or that
    Pod Security refuses, and objects that break the CEL rules of a new CRD.
  - No webhook is called and no container runs. RV(unseen) lists all that the rehearsal could not see.
author: The Slipway maintainers (@slipway)
extends_documentation_fragment:
  - slipway.cluster.connection
  - slipway.cluster.run.record
requirements:
  - Linux, with etcd, kube-apiserver, kube-controller-manager and kube-scheduler
  - those of M(slipway.cluster.addons)
options:
  addons:
    description: The items that M(slipway.cluster.addons) would be given.
    type: list
    elements: dict
    default: []
  taints:
    description: One item for each call of M(slipway.cluster.node_taint), which describes the options.
    type: list
    elements: dict
    default: []
    suboptions:
      name: {description: One node., type: str}
      selector: {description: A label selector for nodes., type: raw}
      taints: {description: The taints., type: list, elements: raw, required: true}
      state: {description: Whether they are added or removed., type: str, choices: [present, absent], default: present}
      exclusive: {description: Remove the nodes' other taints., type: bool, default: false}
      min_nodes: {description: "Ignored, because no node joins a copy.", type: int, default: 0}
  prune:
    description: As for M(slipway.cluster.addons).
    type: bool
    default: true
  adopt:
    description: As for M(slipway.cluster.addons).
    type: bool
    default: false
  cluster_name:
    description: Refuse a cluster that remembers another name.
    type: str
  rename_cluster:
    description: Accept such a cluster.
    type: bool
    default: false
  timeout:
    description:
      - Seconds for the change on the copy. Reading and copying do not count.
      - A pod that no node takes, or that is refused, is reported when they have passed.
    type: int
    default: 120
  sandbox_program:
    description: The folder of the sandbox program. The action plugin fills it in.
    type: path
attributes:
  check_mode:
    description: The rehearsal is the same, since it never writes to the cluster.
    support: full
  diff_mode:
    description: There is no diff. M(slipway.cluster.addons) gives one in check mode.
    support: none
"""

EXAMPLES = r"""
- name: Try more replicas on a copy of production
  slipway.cluster.rehearsal:
    context: production
    addons:
      - name: shop
        namespace: shop
        chart: charts/shop
        values:
          replicas: 12
  register: rehearsed
"""

RETURN = r"""
changes:
  description: What changed on the copy, as M(slipway.cluster.addons) returns it.
  returned: success
  type: list
  elements: dict
nodes:
  description: The nodes whose taints changed on the copy, as M(slipway.cluster.node_taint) returns them.
  returned: success
  type: list
  elements: dict
copied:
  description: The number of objects that were copied.
  returned: success
  type: int
unseen:
  description: What this rehearsal could not see.
  returned: when the copy was made
  type: list
  elements: str
"""

from ..module_utils._addons.spec import RECORD_SPEC, check_items
from ..module_utils._base.data import Json
from ..module_utils._base.errors import InputError
from ..module_utils._base.masking import remember
from ..module_utils._base.module import SlipwayModule
from ..module_utils._kube.kubeconfig import CONNECTION_SPEC
from ..module_utils._kube.node_taints import NODE_CHOICE, TAINT_SPEC
from ..module_utils._rehearsal.rehearse import rehearse


def work(module: SlipwayModule) -> Json:
    if not module.params["sandbox_program"]:
        raise InputError("sandbox_program is not set.", hint="Call the module as slipway.cluster.rehearsal.")
    remember([[item.get("secret_values"), item.get("password")] for item in module.params["addons"]])
    return rehearse({**module.params, "addons": check_items(module.params["addons"])})


def main() -> None:
    SlipwayModule(
        argument_spec={
            **CONNECTION_SPEC,
            **RECORD_SPEC,
            "addons": {"type": "list", "elements": "dict", "default": []},
            "taints": {"type": "list", "elements": "dict", "default": [], "options": TAINT_SPEC, **NODE_CHOICE},
            "prune": {"type": "bool", "default": True},
            "adopt": {"type": "bool", "default": False},
            "cluster_name": {"type": "str"},
            "rename_cluster": {"type": "bool", "default": False},
            "timeout": {"type": "int", "default": 120},
            "sandbox_program": {"type": "path"},
        },
        supports_check_mode=True,
    ).execute(work)


if __name__ == "__main__":
    main()

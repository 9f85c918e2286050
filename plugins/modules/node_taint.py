#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: node_taint
short_description: Add or remove taints of Kubernetes nodes
version_added: 0.1.0
description:
  - Sets taints on one node, or on every node that matches a selector.
  - A taint that somebody else writes at the same time is kept.
  - A selector that matches no node gives a warning. Set O(min_nodes) to wait, and then fail, instead.
author: The Slipway maintainers (@slipway)
extends_documentation_fragment:
  - slipway.cluster.attributes
  - slipway.cluster.connection
attributes:
  check_mode:
    details: It does not wait for O(min_nodes).
options:
  name:
    description: The node's name.
    type: str
  selector:
    description: A label selector, as text or a mapping.
    type: raw
  taints:
    description:
      - Taints, each as C(key=value:Effect) or a mapping with C(key), C(value) and C(effect).
      - For removal, a taint without effect or value stands for any.
    type: list
    elements: raw
    required: true
  state:
    description: Whether the nodes have the taints.
    type: str
    choices: [present, absent]
    default: present
  exclusive:
    description:
      - Remove all other taints.
      - Those of Kubernetes itself stay (C(node.kubernetes.io/), C(node-role.kubernetes.io/) and
        C(node.cloudprovider.kubernetes.io/)), and so do those of the cluster autoscaler and Karpenter.
    type: bool
    default: false
  min_nodes:
    description: Wait until this many nodes match.
    type: int
    default: 0
  timeout:
    description: Seconds to wait for nodes and for the API server.
    type: int
    default: 300
"""

EXAMPLES = r"""
- name: Keep Linux pods off the Windows nodes
  slipway.cluster.node_taint:
    kubeconfig: "{{ kubeconfig }}"
    selector: kubernetes.io/os=windows
    taints: [os=windows:NoSchedule]
    min_nodes: 1
"""

RETURN = r"""
nodes:
  description: The nodes that matched.
  returned: success
  type: list
  elements: dict
  contains:
    name:
      description: The node's name.
      type: str
    taints:
      description: All of its taints afterwards.
      type: list
      elements: dict
    changed:
      description: Whether they changed.
      type: bool
"""

from ..module_utils._base.data import Json
from ..module_utils._base.module import SlipwayModule
from ..module_utils._kube.client import connect
from ..module_utils._kube.kubeconfig import CONNECTION_SPEC
from ..module_utils._kube.node_taints import NODE_CHOICE, TAINT_SPEC, set_taints


def work(module: SlipwayModule) -> Json:
    with connect(module.params) as client:
        return set_taints(client, module.params, check=module.check_mode)


def main() -> None:
    SlipwayModule(
        argument_spec={
            **CONNECTION_SPEC,
            **TAINT_SPEC,
            "timeout": {"type": "int", "default": 300},
        },
        supports_check_mode=True,
        **NODE_CHOICE,
    ).execute(work)


if __name__ == "__main__":
    main()

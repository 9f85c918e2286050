#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: wait_apiserver
short_description: Wait until a Kubernetes API server is ready
version_added: 0.1.0
description:
  - Waits through a kubeconfig that does not exist yet, DNS failures, refused and hung connections and server errors.
  - The server is ready when C(/readyz) and an authenticated read succeed several times in a row.
  - A timeout names the last check that failed.
author: The Slipway maintainers (@slipway)
extends_documentation_fragment:
  - slipway.cluster.attributes.no_diff
  - slipway.cluster.connection
attributes:
  check_mode:
    details: It only reads, so it waits in check mode too.
options:
  timeout:
    description: Seconds to wait in all.
    type: int
    default: 600
  successes:
    description: Good answers needed in a row.
    type: int
    default: 3
  interval:
    description: Seconds between tries. A server that is ready at the first try is confirmed without pauses.
    type: float
    default: 1
  apis:
    description: APIs that must be served, each as C(group), C(group/version) or C(group/version/Kind).
    type: list
    elements: str
    default: []
  min_nodes:
    description: How many nodes must be ready.
    type: int
    default: 0
  node_selector:
    description: Count only the nodes that match this label selector, as text or a mapping. At least one must be ready.
    type: raw
"""

EXAMPLES = r"""
- name: Wait for the API server and a Windows node
  slipway.cluster.wait_apiserver:
    kubeconfig: "{{ kubeconfig }}"
    node_selector: kubernetes.io/os=windows
    min_nodes: 1
    timeout: 900
  register: server
"""

RETURN = r"""
version:
  description: The server's version.
  returned: success
  type: str
  sample: v1.34.3
cluster_uid:
  description: The uid of the namespace C(kube-system), which identifies the cluster. Empty if the user may not read it.
  returned: success
  type: str
server:
  description: The server's URL.
  returned: success
  type: str
elapsed:
  description: Seconds waited.
  returned: always
  type: float
"""

from ..module_utils._base.module import SlipwayModule
from ..module_utils._kube.apiserver import wait_until_ready
from ..module_utils._kube.kubeconfig import CONNECTION_SPEC


def main() -> None:
    SlipwayModule(
        argument_spec={
            **CONNECTION_SPEC,
            "timeout": {"type": "int", "default": 600},
            "successes": {"type": "int", "default": 3},
            "interval": {"type": "float", "default": 1},
            "apis": {"type": "list", "elements": "str", "default": []},
            "min_nodes": {"type": "int", "default": 0},
            "node_selector": {"type": "raw"},
        },
        supports_check_mode=True,
    ).execute(lambda module: {"changed": False, **wait_until_ready(module.params)})


if __name__ == "__main__":
    main()

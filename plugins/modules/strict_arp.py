#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: strict_arp
short_description: Switch on strictARP in a kube-proxy that uses IPVS
version_added: 0.1.0
description:
  - MetalLB's L2 mode needs this. The module edits the ConfigMap C(kube-system/kube-proxy), as kubeadm lays it out,
    and starts a rolling restart of the DaemonSet of that name. It does not wait for the restart.
  - It does nothing when kube-proxy uses another mode or has no such ConfigMap.
author: The Slipway maintainers (@slipway)
extends_documentation_fragment:
  - slipway.cluster.attributes
  - slipway.cluster.connection
"""

EXAMPLES = r"""
- name: Let only MetalLB answer ARP for its addresses
  slipway.cluster.strict_arp:
    kubeconfig: "{{ kubeconfig }}"
"""

RETURN = r"""
ipvs:
  description: Whether kube-proxy is set to use IPVS.
  returned: success
  type: bool
"""

from ..module_utils._base.data import Json
from ..module_utils._base.module import SlipwayModule
from ..module_utils._kube.client import connect
from ..module_utils._kube.kube_proxy import set_strict_arp
from ..module_utils._kube.kubeconfig import CONNECTION_SPEC


def work(module: SlipwayModule) -> Json:
    with connect(module.params) as client:
        return set_strict_arp(client, check=module.check_mode)


def main() -> None:
    SlipwayModule(argument_spec=CONNECTION_SPEC, supports_check_mode=True).execute(work)


if __name__ == "__main__":
    main()

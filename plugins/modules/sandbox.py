#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: sandbox
short_description: Start, revive or remove a sandbox cluster on the controller
version_added: 0.1.0
author: The Slipway maintainers (@slipway)
description:
  - A sandbox is a real Kubernetes control plane with simulated nodes, run as unprivileged local processes.
  - Most plays want the C(slipway.cluster.sandbox) role, which lets Terraform create it.
extends_documentation_fragment: slipway.cluster.attributes.no_diff
options:
  path:
    description: The sandbox's own folder, which must be new or empty at first.
    type: path
    required: true
  state:
    description:
      - V(started) creates the sandbox, or starts whatever of it is not running. Its data is kept.
      - V(revived) does the same for a sandbox that exists, and otherwise only checks that the programs are installed.
      - V(absent) ends its processes and deletes its folder.
    type: str
    choices: [started, revived, absent]
    default: started
  terraform_state:
    description:
      - A local Terraform state file. If it holds a resource, Terraform will not create the sandbox again,
        so O(state=revived) does when the folder is gone.
    type: path
attributes:
  check_mode:
    details: It says whether something would be started or removed.
requirements:
  - Linux
  - etcd, kube-apiserver, kube-controller-manager and kube-scheduler
"""

EXAMPLES = r"""
- name: Start a cluster to try things on
  slipway.cluster.sandbox:
    path: .slipway/scratch
  register: scratch

- name: Wait for its nodes
  slipway.cluster.wait_apiserver:
    kubeconfig: "{{ scratch.kubeconfig }}"
    min_nodes: 3

- name: End its processes and delete its data
  slipway.cluster.sandbox:
    path: .slipway/scratch
    state: absent
"""

RETURN = r"""
path:
  description: The sandbox's folder.
  returned: success
  type: str
exists:
  description: Whether the folder holds a sandbox now.
  returned: success
  type: bool
running:
  description: Whether all of it runs now.
  returned: success
  type: bool
kubeconfig:
  description: The path of the administrator's kubeconfig.
  returned: when the sandbox exists
  type: str
launcher:
  description: The C(python) and the C(program) that the Terraform stack needs.
  returned: success
  type: dict
"""

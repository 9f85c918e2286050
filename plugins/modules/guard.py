#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: guard
short_description: Stop a run on what was read from the cluster
version_added: 0.1.0
author: The Slipway maintainers (@slipway)
description:
  - Runs on the controller, as part of the C(bootstrap) role.
  - O(info) is refused if the cluster has another name, or is protected and about to be destroyed.
    O(taints) are refused if they are not the approved plan's,
    and O(problems) under C(slipway_fail_on_drift) or when a cluster is verified.
extends_documentation_fragment: slipway.cluster.attributes.controller
options:
  target:
    description: The result of M(slipway.cluster.target).
    type: dict
    required: true
  info:
    description: The result of M(slipway.cluster.addons_info).
    type: dict
  problems:
    description: What M(slipway.cluster.summary) found in a status.
    type: list
    elements: str
  taints:
    description: The results of a loop over M(slipway.cluster.node_taint).
    type: list
    elements: dict
"""

EXAMPLES = r"""
- name: Find out which cluster the slipway_* variables mean
  slipway.cluster.target:
  register: target

- name: Ask the cluster for its name
  slipway.cluster.addons_info:
    kubeconfig: "{{ slipway_kubeconfig }}"
  register: installed

- name: Stop if the kubeconfig leads to another cluster
  slipway.cluster.guard:
    target: "{{ target }}"
    info: "{{ installed }}"
"""

RETURN = r"""
removals:
  description: Items for M(slipway.cluster.addons) that uninstall everything.
  returned: when the cluster is to be destroyed
  type: list
  elements: dict
"""

#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: summary
short_description: Print the summary of a run, and write its reports
version_added: 0.1.0
author: The Slipway maintainers (@slipway)
description:
  - Runs on the controller. With C(slipway_report_dir) it writes C(<host>.md) and C(<host>.json) there.
  - Sets the run's statistics C(slipway_summary) and, in check mode, C(slipway_expected_plan), which AWX hands on
    to the next job of a workflow. Each is a mapping by host.
  - With O(info) it shows the status instead, as C(<host>.status.md) and C(slipway_status).
extends_documentation_fragment: slipway.cluster.attributes.controller
options:
  target:
    description: The result of M(slipway.cluster.target).
    type: dict
    required: true
  provision:
    description: The result of M(slipway.cluster.terraform).
    type: dict
    default: {}
  server:
    description: The result of M(slipway.cluster.wait_apiserver).
    type: dict
    default: {}
  taints:
    description: The results of a loop over M(slipway.cluster.node_taint).
    type: list
    elements: dict
    default: []
  addons:
    description: The result of M(slipway.cluster.addons).
    type: dict
    default: {}
  interim:
    description: The result of the last check or other task in between, which is shown if it failed.
    type: dict
    default: {}
  strict_arp:
    description: The result of M(slipway.cluster.strict_arp).
    type: dict
    default: {}
  info:
    description: The result of M(slipway.cluster.addons_info).
    type: dict
    default: {}
attributes:
  check_mode:
    details: The reports are written in check mode too. They are the plan.
"""

EXAMPLES = r"""
- name: Find out which cluster the slipway_* variables mean
  slipway.cluster.target:
  register: target

- name: Install an add-on
  slipway.cluster.addons:
    kubeconfig: "{{ slipway_kubeconfig }}"
    addons:
      - name: quotas
        namespace: team
        manifests: [quotas.yml]
  register: applied

- name: Print what changed, and write it to reports/
  slipway.cluster.summary:
    target: "{{ target }}"
    addons: "{{ applied }}"
  vars:
    slipway_report_dir: reports
"""

RETURN = r"""
problems:
  description: What has drifted or is not healthy.
  returned: with O(info)
  type: list
  elements: str
plan:
  description: In check mode, the value for C(slipway_expected_plan).
  returned: unless O(info) is given
  type: str
"""

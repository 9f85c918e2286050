# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Filters with which the playbooks choose hosts and tasks. Each is documented in the YAML file of its name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..plugin_utils._cluster_choice import play_hosts, runs_locally
from ..plugin_utils._run.approval import changed_nodes
from ..plugin_utils._run.plays import promotion_hosts, switch_hosts


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {
            "changed_nodes": changed_nodes,
            "play_hosts": play_hosts,
            "promotion_hosts": promotion_hosts,
            "runs_locally": runs_locally,
            "switch_hosts": switch_hosts,
        }

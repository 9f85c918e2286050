# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Filters for the head of a play. Each is documented in the YAML file of its name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..plugin_utils._cluster_choice import play_hosts, runs_locally


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"play_hosts": play_hosts, "runs_locally": runs_locally}

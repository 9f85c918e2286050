# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Filters that turn the roles' variables into add-ons. Each is documented in the YAML file of its name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..plugin_utils._roles.arrange import arrange_addons
from ..plugin_utils._roles.istio import istio_addons
from ..plugin_utils._roles.metallb import metallb_addons
from ..plugin_utils._roles.nodes import nodes_addons, nodes_taint_tasks
from ..plugin_utils._roles.osba import osba_addons
from ..plugin_utils._roles.service_catalog import service_catalog_addons
from ..plugin_utils._roles.traefik import traefik_addons
from ..plugin_utils._roles.webapp import webapp_addons


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {
            "arrange_addons": arrange_addons,
            "istio_addons": istio_addons,
            "metallb_addons": metallb_addons,
            "nodes_addons": nodes_addons,
            "nodes_taint_tasks": nodes_taint_tasks,
            "osba_addons": osba_addons,
            "service_catalog_addons": service_catalog_addons,
            "traefik_addons": traefik_addons,
            "webapp_addons": webapp_addons,
        }

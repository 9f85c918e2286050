# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils._action import CONNECTION_PATHS, SlipwayAction


class ActionModule(SlipwayAction):
    INPUTS = ("addons.chart", "addons.repo", "addons.values_files", "addons.manifests", "addons.ca_file")
    PLACES = CONNECTION_PATHS

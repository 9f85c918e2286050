# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..module_utils._base.data import Json
from ..plugin_utils._stack_action import StackAction


class ActionModule(StackAction):
    def arguments(self, given: Json, task_vars: Json) -> Json:
        given = super().arguments(given, task_vars)
        if given.get("path"):
            given["path"], copy = self.stack(str(given["path"]))
            given["copy"] = copy or given.get("copy", False)
        return given

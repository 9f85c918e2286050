# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..module_utils._base.data import Json
from ..plugin_utils._chart_action import ChartAction
from ..plugin_utils._sandbox import PROGRAM, require_controller


class ActionModule(ChartAction):
    def arguments(self, given: Json, task_vars: Json) -> Json:
        require_controller(self._connection.transport, "A rehearsal")
        return {"sandbox_program": str(PROGRAM), **super().arguments(given, task_vars)}

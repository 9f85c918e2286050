# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from typing import ClassVar

from ..module_utils._base.data import Json
from ..plugin_utils._run.action import ControllerAction
from ..plugin_utils._run.guards import check_name, check_status, check_taints, removals


class ActionModule(ControllerAction):
    SPEC: ClassVar[Json] = {
        "target": {"type": "dict", "required": True},
        "info": {"type": "dict"},
        "problems": {"type": "list", "elements": "str"},
        "taints": {"type": "list", "elements": "dict"},
    }

    def work(self, options: Json) -> Json:
        target = options["target"]
        if options["taints"] is not None:
            check_taints(target, options["taints"])
        if options["problems"]:
            check_status(target, options["problems"], self.variables)
        if target["stage"] == "uninstall":
            items = removals(target, options["info"], self.variables, self.settings())
            if "addons" not in options["info"]:
                self.show(f"{target['name']} is taken for gone: {options['info'].get('msg')}")
            return {"removals": items}
        if options["info"] is not None:
            check_name(options["info"], self.settings())
        return {}

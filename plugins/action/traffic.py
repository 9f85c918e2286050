# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from typing import ClassVar

from ..module_utils._base.data import Json, dig
from ..module_utils._base.errors import InputError
from ..plugin_utils._convert import as_bool
from ..plugin_utils._run.action import ControllerAction
from ..plugin_utils._run.weights import current_weights, wanted_weights


class ActionModule(ControllerAction):
    SPEC: ClassVar[Json] = {"step": {"required": True, "choices": ["check", "keep", "move", "confirm"]}}

    def work(self, options: Json) -> Json:
        steps = {"check": self._check, "keep": self._keep, "move": self._move, "confirm": self._confirm}
        return steps[options["step"]]()

    def _check(self) -> Json:
        groups = self.variables["groups"]
        shared = groups.get("traffic", [])
        if len(shared) != 1 or shared[0] in groups.get("clusters", ()):
            raise InputError(
                "A switch needs one host in the group `traffic`, for the stack with the shared tier and the weights.",
                hint="It must not be in `clusters`, so that destroying a cluster never takes the shared tier with it.",
            )
        if shared[0] not in self.variables["ansible_play_hosts_all"]:
            raise InputError(f"--limit leaves out {shared[0]}, which moves the traffic.")
        as_bool(self.variables.get("switch_bootstrap"), "switch_bootstrap")
        return {}

    def _keep(self) -> Json:
        wanted_weights(self.variables)
        addresses = dig(self.variables, "provision_outputs", "addresses", default={})
        return {"weights": current_weights(self.variables), "addresses": addresses}

    def _move(self) -> Json:
        weights, name = wanted_weights(self.variables), self.variables["switch_to"].strip()
        cluster = self.variables_of(name)
        if "__bootstrap_info" not in cluster and not self._task.check_mode:
            raise InputError(f"{name} was not verified in this run, so no traffic is moved.", hint="Widen --limit.")
        installed = dig(cluster, "__bootstrap_info", "addons", default=[])
        found = {addon["name"]: addon["addresses"][0]["address"] for addon in installed if addon.get("addresses")}
        before = self._keep()
        addresses = {**before["addresses"], **({name: found} if found else {})}
        return {"weights": weights, "addresses": addresses, "before": before["weights"]}

    def _confirm(self) -> Json:
        move, name = self.variables["__switch"], self.variables["switch_to"].strip()
        if not self._task.check_mode and current_weights(self.variables) != move["weights"]:
            raise InputError(
                "The stack's output `weights` does not show the new weights, so the traffic may not have moved.",
                hint="Pass switch_weights to the stack in provision_variables, and give the stack that output.",
            )
        shares = ", ".join(f"{cluster} {weight}%" for cluster, weight in move["weights"].items())
        lines = [f"Traffic {'is to be' if self._task.check_mode else 'is now'}: {shares}."]
        (other,) = set(move["weights"]) - {name}
        if move["before"][other]:
            lines.append(f"{other} is kept as it is. The way back: -e switch_to={other} -e switch_bootstrap=false")
        self.show("\n".join(lines))
        return {}

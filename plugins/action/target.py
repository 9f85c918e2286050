# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

import contextlib
import os
from typing import ClassVar

from ..module_utils._base.data import Json
from ..module_utils._base.errors import InputError
from ..plugin_utils._run.action import ControllerAction
from ..plugin_utils._run.spelling import check_spelling
from ..plugin_utils._run.stages import Stages
from ..plugin_utils._run.target_line import target_line
from ..plugin_utils._settings import Settings, resolve


class ActionModule(ControllerAction):
    SPEC: ClassVar[Json] = {
        "stage": {"choices": ["validate", "provision", "install", "status", "verify", "rollback", "uninstall"]},
        "state": {"default": "present"},
    }

    def work(self, options: Json) -> Json:
        settings, stage, check = self.settings(), options["stage"], bool(self._task.check_mode)
        line = target_line(settings, self.variables, os.environ, check=check)
        earlier = None if stage == "provision" else self.variables.get("__provision_target")
        if not earlier:
            self.show(line)
            check_spelling(self.variables)
            self._check_neighbours(settings)
        stages = Stages(self.variables, settings, check)
        result = (
            stages.provision(options["state"]) if stage == "provision" else getattr(stages, stage)() if stage else {}
        )
        provisioning = result if stage == "provision" else earlier or {}
        return {
            "stage": stage,
            "name": settings.name,
            "line": line,
            "host_dir": settings.host_dir,
            "only": settings.only,
            "check": check,
            "builds": provisioning.get("state") in ("present", "absent") and provisioning["provisioner"] != "existing",
            **result,
        }

    def _check_neighbours(self, settings: Settings) -> None:
        """Two hosts that name one cluster would race for it. One host looks for all, and its failure stops all."""
        if self.host != self.variables["ansible_play_batch"][0]:
            return
        seen: dict[str, Settings] = {}
        for host in self.variables["ansible_play_hosts_all"]:
            other = settings if host == self.host else self._settings_of(host)
            if other and other.local and other.provision_with == "existing":
                first = seen.setdefault(repr(sorted(other.connection.items())), other)
                if first.name != other.name:
                    raise InputError(
                        f"{first.name} and {other.name} name the same cluster.",
                        hint="Give each its own slipway_kubeconfig or slipway_context, or choose one with --limit.",
                    )

    def _settings_of(self, host: str) -> Settings | None:
        # That host's own task reports its mistakes.
        with contextlib.suppress(InputError):
            return resolve(self.variables_of(host), os.environ)
        return None

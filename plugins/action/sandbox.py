# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs the sandbox program on the controller, where it lies. No module is shipped, so a rerun is cheap."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..module_utils._base.data import Json
from ..module_utils._base.errors import SlipwayError
from ..module_utils._base.process import run
from ..module_utils._terraform.safeguards import in_use
from ..plugin_utils._paths import search_roots
from ..plugin_utils._sandbox import PROGRAM, require_controller

_SPEC = {
    "path": {"type": "path", "required": True},
    "state": {"choices": ["started", "revived", "absent"], "default": "started"},
    "terraform_state": {"type": "path"},
}


class ActionModule(ActionBase):  # type: ignore[misc]
    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        super().run(tmp, task_vars)
        options = self.validate_argument_spec(_SPEC)[1]
        root = search_roots((task_vars or {}).get("inventory_dir"))[0]
        self._folder = root / options["path"]
        try:
            require_controller(self._connection.transport, "A sandbox")
            result = self._remove() if options["state"] == "absent" else self._start(options, root)
        except SlipwayError as error:
            raise AnsibleActionFail(str(error)) from None
        launcher = {"python": sys.executable, "program": str(PROGRAM)}
        return {"exists": False, "running": False, **result, "path": str(self._folder), "launcher": launcher}

    def _call(self, command: str) -> Json:
        declared: Json = {}
        self._compute_environment_string(declared)
        env = {name: str(value) for name, value in declared.items()}
        done = run([sys.executable, PROGRAM, command, "--dir", self._folder], env=env)
        if done.code:
            raise SlipwayError(done.complaint)
        return dict(json.loads(done.stdout))

    def _exists(self) -> bool:
        return Path(self._folder, "sandbox.json").exists()

    def _remove(self) -> Json:
        if self._task.check_mode and self._exists():
            return {**self._call("status"), "changed": True}
        return self._call("down")

    def _start(self, options: Json, root: Path) -> Json:
        known = bool(options["terraform_state"]) and in_use(root / options["terraform_state"])
        wanted = options["state"] == "started" or self._exists() or known
        if self._task.check_mode or not wanted:
            status = self._call("status")
            return {**status, "changed": wanted and not status["running"]}
        return self._call("up")

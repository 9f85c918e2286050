# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs the sandbox program on the controller, where it lies. No module is shipped, so a rerun is cheap."""

from __future__ import annotations

import json
import os
import sys
import uuid
from pathlib import Path

from ansible import constants
from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..module_utils._base.data import Json
from ..module_utils._base.errors import InputError, SlipwayError
from ..module_utils._base.files import read_text
from ..module_utils._base.process import run
from ..plugin_utils._paths import search_roots
from ..plugin_utils._settings import COLLECTION

_PROGRAM = COLLECTION / "roles/sandbox/files/sandbox"
_SPEC = {
    "path": {"type": "path"},
    "state": {"choices": ["started", "revived", "absent"], "default": "started"},
    "mode": {"choices": ["full", "empty", "api"]},
    "terraform_state": {"type": "path"},
}


def _holds_resource(state_file: Path) -> bool:
    try:
        return state_file.exists() and bool(json.loads(read_text(state_file)).get("resources"))
    except ValueError:
        return False  # Terraform comes next, and says what is wrong with its state.


class ActionModule(ActionBase):  # type: ignore[misc]
    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        super().run(tmp, task_vars)
        options = self.validate_argument_spec(_SPEC)[1]
        root = search_roots((task_vars or {}).get("inventory_dir"))[0]
        throwaway = Path(constants.DEFAULT_LOCAL_TMP, f"sandbox-{uuid.uuid4().hex[:12]}")
        self._folder = root / (options["path"] or throwaway)
        try:
            if self._connection.transport.rpartition(".")[2] != "local":
                raise InputError(
                    "A sandbox, and so a rehearsal, runs on the controller, but this host is a bastion.",
                    hint="Use a host without ansible_host and ansible_connection.",
                )
            result = self._remove() if options["state"] == "absent" else self._start(options, root)
        except SlipwayError as error:
            raise AnsibleActionFail(str(error)) from None
        launcher = {"python": sys.executable, "program": str(_PROGRAM)}
        return {"exists": False, "running": False, **result, "path": str(self._folder), "launcher": launcher}

    def _call(self, command: str, *flags: str) -> Json:
        declared: Json = {}
        self._compute_environment_string(declared)
        env = {name: str(value) for name, value in declared.items()}
        done = run([sys.executable, _PROGRAM, command, "--dir", self._folder, *flags], env=env)
        if done.code:
            raise SlipwayError(done.complaint)
        return dict(json.loads(done.stdout))

    def _exists(self) -> bool:
        return (self._folder / "sandbox.json").exists()

    def _remove(self) -> Json:
        if self._task.check_mode and self._exists():
            return {**self._call("status"), "changed": True}
        return self._call("down")

    def _start(self, options: Json, root: Path) -> Json:
        known = bool(options["terraform_state"]) and _holds_resource(root / options["terraform_state"])
        wanted = options["state"] == "started" or self._exists() or known
        if self._task.check_mode or not wanted:
            status = self._call("status")
            as_asked = status["running"] and options["mode"] in (None, status["mode"])
            return {**status, "changed": wanted and not as_asked}
        # This is a worker process, and its parent is the run.
        owner = [] if options["path"] else ["--owner", str(os.getppid())]
        return self._call("up", *owner, *(["--mode", options["mode"]] if options["mode"] else []))

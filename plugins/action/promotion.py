# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

import json
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from ..module_utils._base.data import Json
from ..module_utils._base.errors import InputError
from ..module_utils._base.files import write_file
from ..plugin_utils._convert import as_text, as_texts
from ..plugin_utils._paths import search_roots
from ..plugin_utils._run.action import ControllerAction
from ..plugin_utils._run.files import checked, find_file, read_stored
from ..plugin_utils._run.plays import promotion_stage
from ..plugin_utils._run.release import release_of

_DEFAULT_FILE = "release.json"


class ActionModule(ControllerAction):
    SPEC: ClassVar[Json] = {"step": {"required": True, "choices": ["check", "record", "load"]}}

    def work(self, options: Json) -> Json:
        self._stage = promotion_stage(self.variables.get("promote_stage"))
        return {"check": self._check, "record": self._record, "load": self._load}[options["step"]]()

    def _check(self) -> Json:
        groups = self.variables["groups"]
        staging, production = (set(groups.get(name, ())) for name in ("staging", "production"))
        if (
            not staging
            or not production
            or staging & production
            or (staging | production) - set(groups.get("clusters", ()))
        ):
            raise InputError(
                "A promotion needs the groups `staging` and `production`, with no host in both.",
                hint="Make them children of the group `clusters`.",
            )
        if self._stage == "production":
            self._given()
        return {}

    def _record(self) -> Json:
        release, given = self._verified(), self.variables.get("promote_release")
        name = _DEFAULT_FILE if isinstance(given, Mapping) else as_text(given, "promote_release", _DEFAULT_FILE)
        file = search_roots(self.variables.get("inventory_dir"))[0] / Path(name).expanduser()
        write_file(file, json.dumps(release, indent=1) + "\n")
        self.show(f"Staging is verified, and its chart versions and images are in {file}.")
        if self._stage == "staging":
            self.show(f"To go on: -e promote_stage=production -e promote_release={shlex.quote(str(file))}")
        return {"ansible_stats": {"data": {"promote_release": release}, "per_host": False, "aggregate": False}}

    def _load(self) -> Json:
        release = self._given() if self._stage == "production" else self._verified()
        return {"release": {**release, "exempt": as_texts(self.variables.get("promote_exempt"), "promote_exempt")}}

    def _verified(self) -> Json:
        hosts = {host: self.variables_of(host) for host in self.variables["groups"]["staging"]}
        read = {
            host: known["__bootstrap_info"]["addons"] for host, known in hosts.items() if "__bootstrap_info" in known
        }
        if not read:
            raise InputError(
                "No staging host was verified in this run.",
                hint="Widen --limit, or go on from an earlier run: -e promote_stage=production -e promote_release=FILE",
            )
        return release_of(read)

    def _given(self) -> Json:
        """AWX hands the release on as a mapping, a pipeline as a file."""
        given = self.variables.get("promote_release")
        if isinstance(given, Mapping):
            release = checked(dict(given), "promote_release")
        else:
            release = read_stored(
                find_file(as_text(given, "promote_release", _DEFAULT_FILE), self.variables, "promote_release")
            )
        if not isinstance(release.get("addons"), Mapping) or not release.get("verified_on"):
            raise InputError(
                "promote_release is not a release.", hint="A run with -e promote_stage=staging writes one."
            )
        return release

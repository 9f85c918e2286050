# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from ..module_utils._base.data import Json
from ..module_utils._base.files import write_file
from ..module_utils._base.masking import scrub_all
from ..plugin_utils._run.action import ControllerAction
from ..plugin_utils._run.markdown import markdown_of, status_markdown
from ..plugin_utils._run.release import check_release
from ..plugin_utils._run.report import report_of
from ..plugin_utils._run.status import status_of, status_text
from ..plugin_utils._run.summary import summary_text


class ActionModule(ControllerAction):
    SPEC: ClassVar[Json] = {
        "target": {"type": "dict", "required": True},
        **{
            name: {"type": "dict", "default": {}}
            for name in ("provision", "server", "addons", "interim", "strict_arp", "info")
        },
        "taints": {"type": "list", "elements": "dict", "default": []},
    }

    def work(self, options: Json) -> Json:
        return self._status(options) if options["target"]["stage"] in ("status", "verify") else self._run(options)

    def _run(self, results: Json) -> Json:
        release = self.variables.get("bootstrap_release")
        if release and results["target"]["check"] and not results["addons"].get("failed"):
            check_release(results["addons"].get("addons", ()), release)
        report = scrub_all(report_of(results))
        text = summary_text(report, self.settings())
        self._publish(self.host, report, text, lambda: markdown_of(report))
        plan = {"slipway_expected_plan": report["plan"]} if report["check"] else {}
        return {"plan": report["plan"], **self._stats(slipway_summary=text, **plan)}

    def _status(self, results: Json) -> Json:
        status = scrub_all(status_of(results))
        text = status_text(status)
        self._publish(f"{self.host}.status", status, text, lambda: status_markdown(status, text))
        return {"problems": status["problems"], **self._stats(slipway_status=text)}

    def _publish(self, name: str, data: Json, text: str, markdown: Callable[[], str]) -> None:
        self.show(f"{text}\n")
        if folder := self.settings().report_dir:
            write_file(Path(folder, f"{name}.md"), markdown())
            write_file(Path(folder, f"{name}.json"), json.dumps(data, indent=1) + "\n")

    def _stats(self, **values: str) -> Json:
        """What set_stats would return. AWX hands on only run-wide data, so each value becomes a mapping by host."""
        data = {name: {self.host: value} for name, value in values.items()}
        return {"ansible_stats": {"data": data, "per_host": False, "aggregate": True}}

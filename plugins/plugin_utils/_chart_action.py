"""The controller's side of the modules that take charts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..module_utils._base.data import Json
from ._action import ClusterAction
from ._paths import rewrite

__all__ = ["ChartAction"]


class ChartAction(ClusterAction):
    """The chart options stand among the task's own, or in each item of its `addons`."""

    def arguments(self, given: Json, task_vars: Json) -> Json:
        given = dict(self._with_files(super().arguments(given, task_vars)))
        if isinstance(given.get("addons"), (list, tuple)):
            given["addons"] = list(map(self._with_files, given["addons"]))
        return given

    def _with_files(self, item: Any) -> Any:
        # A chart from a repository is no path, even if a folder here has its name.
        source = "repo" if isinstance(item, Mapping) and item.get("repo") else "chart"
        for option in (source, "values_files", "manifests", "ca_file"):
            item = rewrite(item, option, self.input)
        return item

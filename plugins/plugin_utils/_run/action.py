"""The base of the actions that run no module: they decide, refuse and report on the controller."""

from __future__ import annotations

import os
from typing import Any, ClassVar

from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ...module_utils._base.data import Json
from ...module_utils._base.errors import SlipwayError
from ...module_utils._base.masking import scrub
from .._settings import Settings, resolve
from .._variables import Variables

__all__ = ["ControllerAction"]


class ControllerAction(ActionBase):  # type: ignore[misc]
    SPEC: ClassVar[Json] = {}

    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        super().run(tmp, task_vars)
        self.variables = Variables(task_vars or {}, self._templar.template)
        self.host: str = self.variables["inventory_hostname"]
        self._hostvars: Any = (task_vars or {})["hostvars"]
        try:
            return {"changed": False, **self.work(self.validate_argument_spec(self.SPEC)[1])}
        except SlipwayError as error:
            return {"changed": False, **error.result, "failed": True, "msg": scrub(str(error))}

    def work(self, options: Json) -> Json:
        raise NotImplementedError

    def settings(self) -> Settings:
        return resolve(self.variables, os.environ)

    def variables_of(self, host: str) -> Variables:
        """Another host's inventory variables, facts and registered results."""
        return Variables(self._hostvars[host])

    def show(self, text: str) -> None:
        """Print text as it is. A task's result would be printed as JSON, with its line ends escaped."""
        Display().display(scrub(text))

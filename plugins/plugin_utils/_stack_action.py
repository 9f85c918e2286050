"""The controller's side of the modules that run Terraform: shipped stacks, and stacks on their way to a bastion."""

from __future__ import annotations

from pathlib import Path
from typing import ClassVar

from ansible import constants

from ..module_utils._base.data import Json, digest
from ..module_utils._terraform.sources import RECORD, configuration_files, copy_stack
from ._action import SlipwayAction
from ._paths import COLLECTION

__all__ = ["StackAction", "find_stack"]

_SHIPPED = COLLECTION / "terraform"


def find_stack(name: str, roots: list[Path]) -> tuple[Path | None, bool]:
    """A stack's folder on the controller, and whether it is a shipped one."""
    folders = [folder for root in roots if name and (folder := root / Path(name).expanduser()).is_dir()]
    # A folder of variables that is named after a shipped stack does not hide it.
    if name.replace("-", "").isalnum() and (_SHIPPED / name).is_dir():
        folders = [*filter(configuration_files, folders), _SHIPPED / name]
    return (folders[0].resolve(), folders[0].resolve().is_relative_to(_SHIPPED)) if folders else (None, False)


class StackAction(SlipwayAction):
    INPUTS: ClassVar[tuple[str, ...]] = ("variable_files", "backend_files")
    PLACES: ClassVar[tuple[str, ...]] = (
        "work_dir",
        "state_file",
        "plugin_dirs",
        "claims_dir",
        "check_dir",
        "kubeconfig_dest",
        "outputs_dest",
        "report_dest",
    )

    def arguments(self, given: Json, task_vars: Json) -> Json:
        given = super().arguments(given, task_vars)
        for program in ("binary", "kops_binary", "engine"):
            if "/" in str(given.get(program)):
                given[program] = self.place(given[program])
        if self._local and self._task.check_mode and not given.get("check_dir"):
            slot = digest(
                [task_vars.get("inventory_hostname"), given.get("kubeconfig_dest"), given.get("outputs_dest")]
            )
            given["check_dir"] = str(Path(constants.DEFAULT_LOCAL_TMP, slot[7:23]))
        return given

    def stack(self, name: str) -> tuple[str, bool]:
        """Where the module finds this stack, and whether it must work on a copy."""
        folder, shipped = find_stack(name, self._roots)
        if folder is None:
            return self.place(name), False
        if self._local:
            return str(folder), shipped
        bundle = self._scratch / "bundle" / "stack"
        inside = copy_stack(folder, bundle).relative_to(bundle)
        (bundle / RECORD).unlink()
        carried = f"{self._deliver(bundle, 'stack')}/{inside}"
        self._copies[str(folder)] = carried
        return carried, True

"""Mistakes that would otherwise show only after Terraform has spent half an hour on a cluster."""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Mapping
from typing import Any

from ...module_utils._addons.spec import check_items
from ...module_utils._base.data import Json
from ...module_utils._base.requirements import find_program, import_package
from .._settings import Settings

__all__ = ["check_addons"]


def check_addons(addons: list[Json], variables: Mapping[str, Any], settings: Settings) -> None:
    check_items(addons)
    # What is installed can be told only where the modules will run as this process does, with its Python and PATH.
    if not settings.local or variables.get("ansible_python_interpreter") != sys.executable:
        return
    # Importing it takes most of a second, so that is left to the case in which it gives the error.
    if importlib.util.find_spec("kubernetes") is None:
        import_package("kubernetes")
    if any(addon.get("chart") for addon in addons) and not variables.get("environment"):
        find_program("helm")

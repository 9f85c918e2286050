"""Finding the programs and Python packages that a task needs, with the remedy when one is missing."""

from __future__ import annotations

import importlib
import os
import shutil
import sys
from pathlib import Path
from types import ModuleType

from .errors import MissingRequirementError

__all__ = ["find_program", "import_package"]


def find_program(*names: str, remedy: str = "") -> str:
    """The absolute path of the first of `names` that is on PATH or beside the running Python."""
    search = os.pathsep.join([os.environ.get("PATH", os.defpath), str(Path(sys.executable).parent)])
    for name in names:
        if found := shutil.which(name, path=search):
            return str(Path(found).absolute())
    raise MissingRequirementError(
        f"The program {' or '.join(names)} was not found on PATH.",
        hint=remedy or "Install it, or run `make tools` in a Slipway checkout and put .tools/bin on PATH.",
    )


def import_package(module: str, *, package: str = "") -> ModuleType:
    """Import `module` on first use. `package` is its name for pip, where that differs."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        name = package or module.partition(".")[0]
        raise MissingRequirementError(
            f"The Python package {name} cannot be imported by {sys.executable}: {error}.",
            hint=f"Install it with `{sys.executable} -m pip install {name}`.",
        ) from error

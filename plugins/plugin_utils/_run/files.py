"""Files on the controller. Reports and releases pass to other jobs, which may run another version of Slipway."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...module_utils._base.data import Json
from ...module_utils._base.errors import InputError
from ...module_utils._base.stored import require_format
from ...module_utils._base.yaml_text import load_mapping
from .._paths import find_path, search_roots

__all__ = ["FORMAT", "checked", "find_file", "read_stored"]

FORMAT = 1


def find_file(name: str, variables: Mapping[str, Any], variable: str) -> Path:
    roots = search_roots(variables.get("inventory_dir"))
    if found := find_path(name, roots, Path.is_file):
        return found
    places = dict.fromkeys(str(root / name) for root in roots)
    raise InputError(f"{variable} names no file. Looked for: {', '.join(places)}.")


def checked(stored: Json, source: str) -> Json:
    require_format(stored.get("format"), FORMAT, source)
    return stored


def read_stored(path: Path) -> Json:
    return checked(load_mapping(path), str(path))

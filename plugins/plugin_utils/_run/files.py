"""Files on the controller. Reports and releases pass to other jobs, which may run another version of Slipway."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...module_utils._base.data import Json
from ...module_utils._base.errors import InputError
from ...module_utils._base.yaml_text import load_mapping
from .._paths import search_roots

__all__ = ["FORMAT", "checked", "find_file", "read_stored"]

FORMAT = 1


def find_file(name: str, variables: Mapping[str, Any], variable: str) -> Path:
    places = [root / Path(name).expanduser() for root in search_roots(variables.get("inventory_dir"))]
    if found := next((place for place in places if place.is_file()), None):
        return found
    raise InputError(f"{variable} names no file. Looked for: {', '.join(map(str, dict.fromkeys(places)))}.")


def checked(stored: Json, source: str) -> Json:
    found = stored.get("format")
    if not isinstance(found, int):
        raise InputError(f"{source} was not written by Slipway: it has no format number.")
    if found > FORMAT:
        raise InputError(
            f"{source} has format {found}, but this version of Slipway reads up to {FORMAT}.",
            hint="Update the collection.",
        )
    return stored


def read_stored(path: Path) -> Json:
    return checked(load_mapping(path), str(path))

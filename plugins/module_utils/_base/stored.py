"""What Slipway stores carries a format number. Working folders remember things in small JSON records."""

from __future__ import annotations

import json
from pathlib import Path

from .data import Json
from .errors import InputError
from .files import read_bytes, write_file

__all__ = ["read_record", "record_text", "require_format", "write_record"]

_RECORD_FORMAT = 1


def require_format(found: object, known: int, source: object) -> None:
    """Refuse what another program, or a later Slipway, has written."""
    if not str(found).isdecimal():
        raise InputError(f"{source} was not written by Slipway: it has no format number.")
    if str(found) != str(known):
        raise InputError(
            f"{source} has format {found}, and this Slipway reads format {known}.", hint="Update the collection."
        )


def read_record(path: Path) -> Json:
    """A missing or damaged record is empty: records spare work and add checks, but hold nothing irreplaceable."""
    try:
        record = json.loads(read_bytes(path)) if path.is_file() else {}
    except ValueError:
        return {}
    if not isinstance(record, dict):
        return {}
    require_format(record.pop("format", _RECORD_FORMAT), _RECORD_FORMAT, path)
    return record


def record_text(record: Json) -> str:
    return json.dumps({"format": _RECORD_FORMAT, **record}, indent=2, sort_keys=True) + "\n"


def write_record(path: Path, record: Json) -> None:
    write_file(path, record_text(record))

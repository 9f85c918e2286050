"""The small JSON files in which a working folder remembers things."""

from __future__ import annotations

import json
from pathlib import Path

from .._base.data import Json
from .._base.errors import SlipwayError
from .._base.files import read_bytes, write_file

__all__ = ["read_record", "record_text", "write_record"]

FORMAT = 1


def read_record(path: Path) -> Json:
    """A missing or damaged record is empty: records spare work and add checks, but hold nothing irreplaceable."""
    try:
        record = json.loads(read_bytes(path)) if path.is_file() else {}
    except ValueError:
        return {}
    if not isinstance(record, dict):
        return {}
    if (version := record.pop("format", FORMAT)) != FORMAT:
        raise SlipwayError(
            f"{path} has format {version}, and this Slipway reads format {FORMAT}.", hint="Update the collection."
        )
    return record


def record_text(record: Json) -> str:
    return json.dumps({"format": FORMAT, **record}, indent=2, sort_keys=True) + "\n"


def write_record(path: Path, record: Json) -> None:
    write_file(path, record_text(record))

"""The file in which a mirror lists its charts with their digests, and its images."""

from __future__ import annotations

from pathlib import Path

from .._base.data import Json, digest
from .._base.errors import InputError
from .._base.files import read_bytes
from .._base.stored import require_format
from .._base.yaml_text import load_mapping

__all__ = ["MIRROR_INDEX", "is_whole", "read_index"]

MIRROR_INDEX = "mirror.json"
_FORMAT = 1


def read_index(folder: Path) -> Json:
    """An empty one if `folder` has none."""
    file, empty = folder / MIRROR_INDEX, {"format": _FORMAT, "charts": {}, "origins": {}, "images": []}
    if not file.exists():
        return empty
    held = load_mapping(file)
    require_format(held.get("format"), _FORMAT, file)
    index = {**empty, **held}
    if wrong := [key for key, value in empty.items() if not isinstance(index[key], type(value))]:
        raise InputError(f"{file} is damaged: see {wrong[0]}.", hint="Delete it, and mirror again.")
    return index


def is_whole(archive: Path, index: Json) -> bool:
    return archive.is_file() and index["charts"].get(archive.name) == digest(read_bytes(archive))

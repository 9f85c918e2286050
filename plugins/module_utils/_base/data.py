"""Small operations on JSON-like data."""

from __future__ import annotations

import datetime
import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

__all__ = ["Json", "canonical", "dig", "digest", "label_text", "merge", "plain", "split_path", "version_numbers"]

Json = dict[str, Any]


def canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def digest(value: Any) -> str:
    """The SHA-256 of bytes, or of data whatever the order of its keys."""
    return "sha256:" + hashlib.sha256(value if isinstance(value, bytes) else canonical(value).encode()).hexdigest()


def dig(value: Any, *path: str, default: Any = None) -> Any:
    """The value at `path`, or `default` where a step is missing or null."""
    for key in path:
        value = value.get(key) if isinstance(value, Mapping) else None
    return default if value is None else value


def merge(*layers: Mapping[str, Any]) -> Json:
    """Later layers win. Mappings merge key by key; lists, scalars and null replace."""
    merged: Json = {}
    for layer in layers:
        for key, value in layer.items():
            if isinstance(value, Mapping):
                below = merged.get(key)
                merged[key] = merge(below if isinstance(below, Mapping) else {}, value)
            else:
                merged[key] = value
    return merged


def plain(value: Any) -> Any:
    """A copy made of JSON's types alone: without Ansible's lazy containers, vaulted text and dates."""
    if isinstance(value, Mapping):
        return {label_text(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, datetime.date):
        return value.isoformat().replace("+00:00", "Z")
    return value if value is None or isinstance(value, (str, int, float)) else str(value)


def label_text(value: object) -> str:
    """A scalar where only text is taken, spelt as in YAML and not as in Python."""
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def split_path(path: str) -> list[str]:
    """The keys of a dotted path, in which a backslash escapes a dot."""
    return [key.replace("\\.", ".") for key in re.split(r"(?<!\\)\.", path)]


def version_numbers(version: object) -> tuple[int, ...]:
    """The up to three numbers with which a version starts, for comparing."""
    match = re.match(r"v?([0-9]{1,18}(\.[0-9]{1,18}){0,2})", str(version))
    return tuple(map(int, match[1].split("."))) if match else ()

"""Small operations on JSON-like data."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

__all__ = ["Json", "canonical", "dig", "digest", "merge", "plain", "split_path"]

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
    """A copy made of JSON's types alone. Ansible's YAML reader turns some text into dates, which become text again."""
    return json.loads(json.dumps(value, default=lambda date: date.isoformat().replace("+00:00", "Z")))


def split_path(path: str) -> list[str]:
    """The keys of a dotted path, in which a backslash escapes a dot."""
    return [key.replace("\\.", ".") for key in re.split(r"(?<!\\)\.", path)]

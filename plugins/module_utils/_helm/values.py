"""A chart's values: files, then `values`, then `secret_values`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from .._base.data import Json, merge, plain, split_path
from .._base.errors import InputError
from .._base.files import read_text
from .._base.masking import is_placeholder, remember
from .._base.yaml_text import load

__all__ = ["as_helm_input", "layered_values", "nested"]

# JSON allows these characters as they are; helm's YAML parser refuses them or takes them for line breaks.
_NOT_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def nested(path: str, value: Any) -> Json:
    """{"a": {"b": value}} for the path "a.b"."""
    *parents, last = split_path(path)
    result = {last: value}
    for key in reversed(parents):
        result = {key: result}
    return result


def layered_values(options: Mapping[str, Any]) -> Json:
    layers = []
    for path in options.get("values_files") or ():
        for document in load(read_text(path), source=path):
            if not isinstance(document.value, dict):
                raise InputError(f"{path}, line {document.line}: a values file holds a mapping of keys to values.")
            layers.append(document.value)
    layers.append(plain(options.get("values") or {}))
    for path, secret in (options.get("secret_values") or {}).items():
        remember(secret)
        if isinstance(secret, bool) or not isinstance(secret, (str, int)):
            raise InputError(f"secret_values is flat: {path} must be a dotted path to text, as in auth.password.")
        if is_placeholder(secret):
            raise InputError(f"secret_values.{path} is a masked placeholder from a result, not the secret.")
        layers.append(nested(path, str(secret)))
    return merge(*layers)


def as_helm_input(values: Json) -> str:
    """JSON, so that text such as "731e4" or "y" stays text."""
    return _NOT_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(values, ensure_ascii=False))

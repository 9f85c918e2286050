"""The types that kubectl demands of a kubeconfig's fields. An error never quotes a value."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._base.errors import InputError

__all__ = ["CLUSTER", "USER", "check_shape"]

_ANY_KEY = "*"


def _texts(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), str)


CLUSTER = {
    **_texts("server proxy-url tls-server-name certificate-authority certificate-authority-data"),
    "insecure-skip-tls-verify": bool,
    "disable-compression": bool,
    "extensions": [{}],
}
USER = {
    **_texts("token tokenFile username password as as-uid"),
    **_texts("client-certificate client-certificate-data client-key client-key-data"),
    "as-groups": [str],
    "as-user-extra": {_ANY_KEY: [str]},
    "auth-provider": {"name": str, "config": {_ANY_KEY: str}},
    "exec": {**_texts("apiVersion command interactiveMode installHint"), "args": [str], "env": [_texts("name value")]},
}


def check_shape(value: Any, shape: Any, place: str) -> None:
    """A shape is a type, a list of one shape, or a mapping of shapes. A field that is null counts as not set."""
    if isinstance(shape, dict):
        if not isinstance(value, Mapping):
            raise InputError(f"{place} must be a mapping.")
        for key, item in value.items():
            if item is not None and (inner := shape.get(key, shape.get(_ANY_KEY))):
                check_shape(item, inner, f"{place}.{key}")
    elif isinstance(shape, list):
        if not isinstance(value, (list, tuple)):
            raise InputError(f"{place} must be a list.")
        for index, item in enumerate(value):
            check_shape(item, shape[0], f"{place}[{index}]")
    elif shape is bool and not isinstance(value, bool):
        raise InputError(f"{place} must be true or false, without quotes.")
    elif shape is str and (not isinstance(value, str) or "\0" in value):
        raise InputError(f"{place} must be text.", hint="If it looks like a number, put it in quotes.")

"""Pieces of Kubernetes objects, and checks of their fields, that several roles need."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ...module_utils._base.data import Json, label_text
from ...module_utils._base.errors import InputError
from ...module_utils._kube.objects import DNS_LABEL

__all__ = [
    "LINUX",
    "PRIVILEGED",
    "check_address",
    "check_image",
    "check_name",
    "check_port",
    "check_unique",
    "environment",
    "given",
    "manifest",
    "texts",
]

LINUX = {"kubernetes.io/os": "linux"}
PRIVILEGED = {f"pod-security.kubernetes.io/{mode}": "privileged" for mode in ("enforce", "audit", "warn")}

_IMAGE = re.compile(r"([\w.-]+(:\d+)?/)?[a-z0-9][a-z0-9._/-]*(:\w[\w.-]{0,127})?(@sha256:[0-9a-f]{64})?", re.ASCII)


def manifest(api_version: str, kind: str, name: str, **body: Any) -> Json:
    """An object that takes its namespace from its add-on."""
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **body}


def given(**fields: Any) -> Json:
    """The fields that hold something. False and 0 do."""
    return {key: value for key, value in fields.items() if value not in (None, "", [], {})}


def texts(mapping: Mapping[str, Any], variable: str) -> dict[str, str]:
    """Labels or environment variables, whose values Kubernetes takes only as text."""
    for key, value in mapping.items():
        if isinstance(value, (float, dict, list)):
            raise InputError(f"{variable}.{key} must be text.", hint="Put it in quotes.")
    return {key: label_text(value) for key, value in mapping.items()}


def environment(mapping: Mapping[str, Any], variable: str) -> list[Json]:
    return [{"name": key, **given(value=value)} for key, value in texts(mapping, variable).items()]


def check_name(name: str, variable: str, *, longest: int = 63) -> None:
    if len(name) > longest or not re.fullmatch(DNS_LABEL, name):
        raise InputError(
            f"{variable}: {name!r} is not a valid name.",
            hint=f"Use at most {longest} lower-case letters, digits and inner dashes.",
        )


def check_unique(names: Iterable[str], variable: str) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise InputError(f"{variable} names {name} twice.")
        seen.add(name)


def check_image(image: str, variable: str) -> None:
    if not _IMAGE.fullmatch(image):
        raise InputError(f"{variable} is not an image reference.", hint="Write it as registry/path:tag.")


def check_port(port: int, variable: str) -> None:
    if not 0 < port < 65536:
        raise InputError(f"{variable} must be between 1 and 65535, not {port}.")


def check_address(address: str, variable: str) -> None:
    try:
        ipaddress.ip_address(address)
    except ValueError:
        raise InputError(f"{variable}: {address!r} is not an IP address.") from None

"""Rules about a chart's version."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from .._base.errors import InputError

__all__ = ["check_step", "is_newer", "support_warnings"]


def _numbers(version: object) -> tuple[int, ...]:
    match = re.match(r"v?(\d+(\.\d+){0,2})", str(version))
    return tuple(map(int, match[1].split("."))) if match else ()


def is_newer(version: str, other: str) -> bool:
    return _numbers(version) > _numbers(other)


def check_step(installed: str, wanted: str, limit: int | None) -> None:
    old, new = _numbers(installed)[:2], _numbers(wanted)[:2]
    if limit is not None and len(old) == len(new) == 2 and (old[0] != new[0] or abs(new[1] - old[1]) > limit):
        raise InputError(
            f"Going from version {installed} to {wanted} skips too many minor versions: "
            f"at most {limit} a run is supported.",
            hint="Set the version to one in between, and go on from there.",
        )


def support_warnings(version: str, kubernetes: str, supported: Mapping[str, Any]) -> list[str]:
    """`supported` maps a chart's minor version to the first and last Kubernetes minors that it supports."""
    bounds = next((span for minor, span in supported.items() if _numbers(minor) == _numbers(version)[:2]), None)
    if not bounds or not kubernetes or _numbers(bounds[0]) <= _numbers(kubernetes)[:2] <= _numbers(bounds[-1]):
        return []
    return [f"version {version} supports Kubernetes {bounds[0]} to {bounds[-1]}, and the cluster runs {kubernetes}."]

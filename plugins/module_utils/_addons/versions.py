"""Rules about a chart's version."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._base.data import version_numbers
from .._base.errors import InputError

__all__ = ["check_step", "is_newer", "support_warnings"]


def is_newer(version: str, other: str) -> bool:
    return version_numbers(version) > version_numbers(other)


def check_step(installed: str, wanted: str, limit: int | None) -> None:
    old, new = version_numbers(installed)[:2], version_numbers(wanted)[:2]
    if limit is not None and len(old) == len(new) == 2 and (old[0] != new[0] or abs(new[1] - old[1]) > limit):
        raise InputError(
            f"Going from version {installed} to {wanted} skips too many minor versions: "
            f"at most {limit} a run is supported.",
            hint="Set the version to one in between, and go on from there.",
        )


def support_warnings(version: str, kubernetes: str, supported: Mapping[str, Any]) -> list[str]:
    """`supported` maps a chart's minor version to the first and last Kubernetes minors that it supports."""
    bounds = next(
        (span for minor, span in supported.items() if version_numbers(minor) == version_numbers(version)[:2]), None
    )
    if (
        not bounds
        or not kubernetes
        or version_numbers(bounds[0]) <= version_numbers(kubernetes)[:2] <= version_numbers(bounds[-1])
    ):
        return []
    return [f"version {version} supports Kubernetes {bounds[0]} to {bounds[-1]}, and the cluster runs {kubernetes}."]

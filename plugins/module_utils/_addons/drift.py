"""Drift in words. The controller uses this too, so it imports little."""

from __future__ import annotations

from .._base.data import Json
from .._kube.objects import Ref

__all__ = ["drift_text"]


def drift_text(change: Json) -> str:
    """`change` is the item of `changes` that would repair it."""
    what = "is missing" if change["action"] == "create" else f"was changed in {', '.join(change['fields'])}"
    return f"{Ref.from_result(change)} {what}"

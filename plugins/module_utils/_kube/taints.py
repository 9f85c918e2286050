"""Taints as users write them, and what a node's list becomes with them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .._base.data import Json, label_text
from .._base.errors import InputError

__all__ = ["Taint", "parse_taints", "wanted_taints"]

_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
_NAME = r"[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?"
_KEY = re.compile(rf"([a-z0-9]([-a-z0-9.]{{0,251}}[a-z0-9])?/)?{_NAME}", re.ASCII)
_VALUE = re.compile(rf"({_NAME})?", re.ASCII)
# Kubernetes and its autoscalers set these to report on a node. `exclusive` leaves them alone.
_SYSTEM = re.compile(
    r"node(-role|\.cloudprovider)?\.kubernetes\.io/|karpenter\.sh/|(ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler"
)


@dataclass(frozen=True)
class Taint:
    key: str
    value: str
    effect: str

    @classmethod
    def of(cls, entry: Mapping[str, Any]) -> Taint:
        return cls(str(entry.get("key") or ""), label_text(entry.get("value")), str(entry.get("effect") or ""))

    def names(self, other: Taint) -> bool:
        """A node holds one taint for each key and effect. No effect stands for all of them."""
        return self.key == other.key and self.effect in ("", other.effect)

    def __str__(self) -> str:
        return self.key + (f"={self.value}" if self.value else "") + (f":{self.effect}" if self.effect else "")


def parse_taints(entries: list[Any], *, present: bool = True) -> list[Taint]:
    taints: list[Taint] = []
    for entry in entries:
        if isinstance(entry, Mapping):
            if unknown := sorted(set(map(str, entry)) - {"key", "value", "effect"}):
                raise InputError(f"A taint has key, value and effect, but no {unknown[0]}.")
            taint = Taint.of(entry)
        else:
            pair, _colon, effect = str(entry).strip().partition(":")
            key, _equals, value = pair.partition("=")
            taint = Taint(key, value, effect)
        if not _KEY.fullmatch(taint.key) or not _VALUE.fullmatch(taint.value):
            raise InputError(f"The taint {taint} is not key=value:Effect, with a key and value as for a label.")
        if taint.effect not in _EFFECTS and (present or taint.effect):
            raise InputError(f"The taint {taint} needs one of the effects {', '.join(_EFFECTS)}.")
        if present and any(taint.names(other) and taint != other for other in taints):
            raise InputError(f"The taint {taint.key}:{taint.effect} is given twice, with different values.")
        taints += [] if taint in taints else [taint]
    return taints


def wanted_taints(current: list[Json], taints: list[Taint], *, present: bool, exclusive: bool) -> list[Json]:
    """The node's new list. Entries that stay are kept as they are, with their order and timeAdded."""

    def stays(held: Taint) -> bool:
        if not present:
            return not any(taint.names(held) and taint.value in ("", held.value) for taint in taints)
        replaced = any(taint.names(held) for taint in taints)
        return held in taints or not (replaced or (exclusive and not _SYSTEM.match(held.key)))

    kept = [entry for entry in current if stays(Taint.of(entry))]
    added = [taint for taint in taints if present and taint not in map(Taint.of, kept)]
    return kept + [{key: value for key, value in vars(taint).items() if value} for taint in added]

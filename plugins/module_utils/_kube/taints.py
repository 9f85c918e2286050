"""Setting node taints without losing those that others write at the same time."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from .._base.data import Json, dig
from .._base.errors import InputError, SlipwayError
from .._base.progress import report
from .client import MERGE_PATCH, Client, in_parallel
from .errors import ApiError
from .nodes import list_nodes, selector_text

__all__ = ["Taint", "parse_taints", "set_taints", "wanted_taints"]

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
        value = entry.get("value")
        text = str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
        return cls(str(entry.get("key") or ""), text, str(entry.get("effect") or ""))

    def names(self, other: Taint) -> bool:
        """A node holds one taint for each key and effect. No effect stands for all of them."""
        return self.key == other.key and self.effect in ("", other.effect)

    def __str__(self) -> str:
        return self.key + (f"={self.value}" if self.value else "") + (f":{self.effect}" if self.effect else "")


def parse_taints(entries: list[Any], *, present: bool = True) -> list[Taint]:
    taints: list[Taint] = []
    for entry in entries:
        if isinstance(entry, Mapping):
            if unknown := sorted(set(entry) - {"key", "value", "effect"}):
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


def set_taints(client: Client, params: Mapping[str, Any], *, check: bool) -> Json:
    present = params["state"] == "present"
    if params["exclusive"] and not present:
        raise InputError("exclusive goes with state: present. To remove all taints, give it an empty list of taints.")
    taints = parse_taints(params["taints"], present=present)
    nodes = _find(client, params, wait=not check)
    outcomes = in_parallel(lambda node: _update(client, node, taints, present, params["exclusive"], check), nodes)
    short = len(nodes) < max(1, params["min_nodes"])
    return {
        "changed": any(before != after for _name, before, after in outcomes),
        "nodes": [{"name": name, "taints": after, "changed": before != after} for name, before, after in outcomes],
        "warnings": [f"{_shortfall(params, len(nodes))}."] if short else [],
        "diff": [
            {"before_header": name, "after_header": name, "before": _lines(before), "after": _lines(after)}
            for name, before, after in outcomes
            if before != after
        ],
    }


def _lines(entries: list[Json]) -> str:
    return "".join(f"{Taint.of(entry)}\n" for entry in entries)


def _shortfall(params: Mapping[str, Any], count: int) -> str:
    wanted = f"the name {params['name']}" if params["name"] else f"the selector {selector_text(params['selector'])}"
    return f"Only {count} of {params['min_nodes']} nodes match {wanted}" if count else f"No node matches {wanted}"


def _path(name: str) -> str:
    return f"/api/v1/nodes/{quote(name, safe='')}"


def _find(client: Client, params: Mapping[str, Any], *, wait: bool) -> list[Json]:
    if not params["name"] and not selector_text(params["selector"]).strip():
        raise InputError("The selector is empty, which would match every node.", hint="For that, use kubernetes.io/os.")
    last = ""
    while True:
        nodes = [client.get(_path(params["name"]))] if params["name"] else list(list_nodes(client, params["selector"]))
        found = [node for node in nodes if node]
        if params["name"] and not found and not params["min_nodes"] and params["state"] == "present":
            raise InputError(f"{_shortfall(params, 0)}.", hint="Set min_nodes: 1 to wait for it.")
        if len(found) >= params["min_nodes"] or not wait:
            return found
        if last != (last := _shortfall(params, len(found))):
            report(f"waiting for nodes: {last}")
        if not client.deadline.pause(1):
            raise SlipwayError(f"{last} after {client.deadline.seconds:.0f} s.")


def _update(
    client: Client, first: Json, taints: list[Taint], present: bool, exclusive: bool, check: bool
) -> tuple[str, list[Json], list[Json]]:
    name, before = first["metadata"]["name"], dig(first, "spec", "taints", default=[])
    node: Json | None = first
    while node:
        current = dig(node, "spec", "taints", default=[])
        wanted = wanted_taints(current, taints, present=present, exclusive=exclusive)
        if wanted == current or check:
            return name, before, wanted
        # The list is replaced whole, so the write holds only if the node is still as we read it.
        patch = {"metadata": {"resourceVersion": node["metadata"]["resourceVersion"]}, "spec": {"taints": wanted}}
        try:
            client.request("PATCH", _path(name), patch, content_type=MERGE_PATCH)
            return name, before, wanted
        except ApiError as error:
            if error.code not in (404, 409) or not client.deadline.pause(0.02):
                raise SlipwayError(f"Cannot set the taints of node {name}: {error}") from error
        node = client.get(_path(name))
    return name, before, before

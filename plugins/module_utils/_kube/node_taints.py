"""Setting node taints without losing those that others write at the same time."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from .._base.data import Json, dig
from .._base.errors import InputError, SlipwayError
from .._base.progress import report
from .client import MERGE_PATCH, Client, in_parallel
from .errors import ApiError
from .nodes import list_nodes
from .objects import selector_text
from .taints import Taint, parse_taints, wanted_taints

__all__ = ["NODE_CHOICE", "TAINT_SPEC", "set_taints"]

TAINT_SPEC: Json = {
    "name": {"type": "str"},
    "selector": {"type": "raw"},
    "taints": {"type": "list", "elements": "raw", "required": True},
    "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
    "exclusive": {"type": "bool", "default": False},
    "min_nodes": {"type": "int", "default": 0},
}
NODE_CHOICE: Json = {"required_one_of": [("name", "selector")], "mutually_exclusive": [("name", "selector")]}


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

"""Who owns which fields of a live object, as its managedFields say."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import Any

from .._base.data import Json, dig, merge
from .._kube.errors import ApiError
from .._kube.objects import Ref

__all__ = [
    "MANAGER",
    "differences",
    "entries",
    "handed_over",
    "is_tool",
    "manager_for",
    "owned",
    "owners",
    "project",
    "stale_default",
]

MANAGER = "slipway"

_TOOLS = (
    *("kubectl", "helm", "before-first-apply", "kapp", "pulumi", "argocd", "kustomize-controller"),
    *("terraform-provider", "Terraform", "HashiCorp"),
    "OpenAPI-Generator",  # kubernetes.core, and other scripts on the Python client
)


def manager_for(addon: str, ref: Ref) -> str:
    """Add-ons share a Namespace, each with its own labels. All else has one manager, so that it can move among them."""
    return f"{MANAGER}-{addon}" if ref.is_namespace else MANAGER


def is_tool(manager: str) -> bool:
    """Whether this is a person's command or an installer, as opposed to a controller."""
    # A restart annotation must outlive us: dropping it would restart the pods again.
    return manager.startswith(_TOOLS) and manager != "kubectl-rollout"


def entries(live: Json | None) -> list[Json]:
    return list(dig(live, "metadata", "managedFields", default=[]))


def owned(live: Json | None, *managers: str) -> Json:
    """The tree of the fields that any of `managers` owns."""
    return merge(*(entry.get("fieldsV1") or {} for entry in entries(live) if entry.get("manager") in managers))


def owners(live: Json, path: Sequence[str]) -> set[str]:
    """The managers of the field at `path`, given as keys of a field tree."""
    return {entry.get("manager", "") for entry in entries(live) if dig(entry, "fieldsV1", *path) is not None}


def stale_default(error: ApiError, desired: Json) -> list[str]:
    """The path of a default that nobody owns, so that no apply drops it, and that the new strategy forbids."""
    paths = (str(cause.get("field", "")).split(".") for cause in error.causes)
    return next((path for path in paths if path[-1] == "rollingUpdate" and dig(desired, *path) is None), [])


def handed_over(live: Json, managers: Sequence[str], *, claimed: Sequence[str] = ()) -> list[Json]:
    """The managedFields of `live` with the fields of `managers` made ours, so that an apply can drop them."""
    taken = [
        entry
        for entry in entries(live)
        if entry.get("manager") in (MANAGER, *managers) and not entry.get("subresource")
    ]
    extra: Json = {".": {}, **{f"f:{key}": {} for key in dig(live, *claimed, default={})}} if claimed else {}
    for key in reversed(claimed):
        extra = {f"f:{key}": extra}
    tree = merge(extra, *(entry.get("fieldsV1") or {} for entry in taken))
    ours = {"manager": MANAGER, "operation": "Apply", "apiVersion": live["apiVersion"], "fieldsType": "FieldsV1"}
    return [{**ours, "fieldsV1": tree}, *(entry for entry in entries(live) if entry not in taken)]


def project(value: Any, tree: Json) -> Any:
    """The part of `value` that a field tree covers. A leaf stands for a whole value."""
    if not tree:
        return value
    if isinstance(value, dict):
        return {key: project(item, tree[f"f:{key}"]) for key, item in value.items() if f"f:{key}" in tree}
    if not isinstance(value, list):
        return value
    members = [json.loads(key[2:]) for key in tree if key.startswith("v:")]
    keyed = [(json.loads(key[2:]), inner) for key, inner in tree.items() if key.startswith("k:")]
    items = []
    for item in value:
        if item in members:
            items.append(item)
        for keys, inner in keyed:
            if isinstance(item, dict) and all(item.get(name, wanted) == wanted for name, wanted in keys.items()):
                items.append({**project(item, inner), **{name: item[name] for name in keys if name in item}})
                break
    return items


def differences(before: Any, after: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """The dotted path of each field that differs, with its value in `before`."""
    if before == after:
        return
    if all(isinstance(side, dict) or side is None for side in (before, after)) and (before or after):
        before, after = before or {}, after or {}
        for key in sorted(before.keys() | after.keys()):
            yield from differences(before.get(key), after.get(key), f"{path}.{key}" if path else key)
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    else:
        yield path, before

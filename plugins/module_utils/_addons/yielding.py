"""Leaving to controllers the fields that a chart renders but they own."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .._base.data import Json, canonical, dig, split_path
from .._kube.objects import Ref
from .fields import MANAGER, is_tool, owners

__all__ = ["yielded"]

_CONTROLLER_FIELDS = {
    # The webhook's server writes its CA, and istiod turns Ignore into Fail once it answers.
    "MutatingWebhookConfiguration": ("webhooks.clientConfig.caBundle", "webhooks.failurePolicy"),
    "ValidatingWebhookConfiguration": ("webhooks.clientConfig.caBundle", "webhooks.failurePolicy"),
    "CustomResourceDefinition": ("spec.conversion.webhook.clientConfig.caBundle",),
    "APIService": ("spec.caBundle",),
    # The aggregation controller fills these in.
    "ClusterRole": ("rules",),
}
_LEAVE_OUT = object()


def yielded(desired: Json, live: Json | None, rules: Sequence[Json], is_autoscaled: Callable[[Ref], bool]) -> Json:
    """`desired` without what must stay as it is in `live`. `desired` itself is returned if that is nothing."""
    if not live:
        return desired
    ref = Ref.of(desired)
    replicas, counted = dig(live, "spec", "replicas"), dig(desired, "spec", "replicas")
    if replicas not in (None, counted):
        scaled = _controller_owns(live, ("f:spec", "f:replicas"))
        # Until the autoscaler has written the count, leaving it out would reset it to 1.
        if not (scaled and counted is None) and "spec" in desired and is_autoscaled(ref):
            desired = _with(desired, ("spec", "replicas"), _LEAVE_OUT if scaled else replicas)
    chosen = [rule["path"] for rule in rules if rule["kind"] == ref.kind and rule.get("name") in (None, "", ref.name)]
    builtin = _CONTROLLER_FIELDS.get(ref.kind, ()) if ref.kind != "ClusterRole" or "aggregationRule" in desired else ()
    for path in (*builtin, *chosen):
        for place, tree_path, value in list(_places(desired, live, split_path(path), (), ())):
            if _controller_owns(live, tree_path):
                desired = _with(desired, place, _LEAVE_OUT)
            elif path in chosen:
                desired = _with(desired, place, value)
    return desired


def _controller_owns(live: Json, tree_path: tuple[str, ...]) -> bool:
    """A manager that changes a field takes it from all others. One that merely shares it has changed nothing."""
    managers = owners(live, tree_path)
    return MANAGER not in managers and not all(map(is_tool, managers))


def _places(
    desired: Any, live: Any, keys: list[str], place: tuple[Any, ...], tree_path: tuple[str, ...]
) -> Iterator[tuple[tuple[Any, ...], tuple[str, ...], Any]]:
    """Each field at `keys` that both objects have with different values. List items pair by name."""
    if not keys:
        if desired != live:
            yield place, tree_path, live
    elif isinstance(desired, list) and isinstance(live, list):
        for index, item in enumerate(desired):
            if name := dig(item, "name"):
                twin = next((other for other in live if dig(other, "name") == name), None)
            else:
                twin = live[index] if index < len(live) else None
            yield from _places(item, twin, keys, (*place, index), (*tree_path, f"k:{canonical({'name': name})}"))
    elif isinstance(desired, dict) and keys[0] in desired and dig(live, keys[0]) is not None:
        yield from _places(desired[keys[0]], live[keys[0]], keys[1:], (*place, keys[0]), (*tree_path, f"f:{keys[0]}"))


def _with(value: Any, place: tuple[Any, ...], new: Any) -> Any:
    copy = value.copy()
    copy[place[0]] = _with(value[place[0]], place[1:], new) if place[1:] else new
    if copy[place[0]] is _LEAVE_OUT:
        del copy[place[0]]
    return copy

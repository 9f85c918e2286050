"""What a saved plan would do, read from its JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from .._base.data import Json, dig
from .._base.masking import MASK, placeholder, remember, scrub, scrub_all

__all__ = ["Change", "Plan", "difference", "read_plan"]

_UNKNOWN = "(known after apply)"
_ACTIONS = {
    ("create",): "create",
    ("update",): "update",
    ("delete",): "delete",
    ("delete", "create"): "replace",
    ("create", "delete"): "replace",
    ("forget",): "retain",
    ("create", "forget"): "create",
    ("forget", "create"): "create",
}


@dataclass(frozen=True, kw_only=True)
class Change:
    address: str
    action: str
    reason: str = ""
    #: Attribute paths with their values, secrets masked.
    before: Json = field(default_factory=dict)
    after: Json = field(default_factory=dict)

    def summary(self) -> Json:
        summary: Json = {"address": self.address, "action": self.action}
        if self.action in ("update", "replace"):
            differing = (key for key in {**self.before, **self.after} if self.before.get(key) != self.after.get(key))
            summary["fields"] = sorted(key for key in differing if self.after.get(key) != _UNKNOWN)
        return {**summary, "reason": self.reason} if self.reason else summary

    def diff(self) -> Json:
        before, after = (
            "".join(f"{key} = {_show(value)}\n" for key, value in sorted(side.items()))
            for side in (self.before, self.after)
        )
        header = f"{self.address} ({', '.join(filter(None, (self.action, self.reason)))})"
        return {"before_header": self.address, "after_header": header, "before": before, "after": after}


@dataclass(frozen=True, kw_only=True)
class Plan:
    changes: list[Change] = field(default_factory=list)
    output_changes: list[Change] = field(default_factory=list)
    #: As `terraform output -json` gives them: those whose values the plan already knows, and those of the state.
    planned_outputs: Json = field(default_factory=dict)
    prior_outputs: Json = field(default_factory=dict)
    variables: frozenset[str] = frozenset()
    warnings: list[str] = field(default_factory=list)

    @property
    def pending(self) -> bool:
        return bool(self.changes or self.output_changes)

    def within(self, part: str) -> Plan:
        """This plan as one of several, with `part:` before each address."""

        def moved(changes: list[Change]) -> list[Change]:
            return [replace(change, address=f"{part}:{change.address}") for change in changes]

        return replace(self, changes=moved(self.changes), output_changes=moved(self.output_changes))


def _show(value: Any) -> str:
    if isinstance(value, str) and "\n" in value:
        return "|\n" + "\n".join(f"    {line}" for line in value.splitlines())
    return _UNKNOWN if value == _UNKNOWN else json.dumps(value, ensure_ascii=False)


def _child(value: Any, key: str | int) -> Any:
    if isinstance(value, dict):
        return value.get(key)
    return value[key] if isinstance(value, list) and isinstance(key, int) and key < len(value) else None


def _leaves(value: Any, secret: Any, unknown: Any, path: str = "") -> Iterator[tuple[str, Any, bool]]:
    """Each attribute's path, its value, and whether that is secret. `secret` and `unknown` mirror `value`."""
    if unknown is True:
        yield path, _UNKNOWN, False
    elif secret is True:
        if value is not None:
            yield path, value, True
    elif isinstance(value, dict):
        for key in {**value, **(unknown if isinstance(unknown, dict) else {})}:
            yield from _leaves(
                value.get(key), _child(secret, key), _child(unknown, key), f"{path}.{key}" if path else key
            )
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _leaves(item, _child(secret, index), _child(unknown, index), f"{path}[{index}]")
    elif value is not None:
        yield path, value, False


def _sides(change: Json, *, root: str = "", secret: bool = False) -> tuple[Json, Json]:
    """Both sides with marked values masked, which are remembered: providers copy them to unmarked attributes."""
    before = list(_leaves(change.get("before"), secret or change.get("before_sensitive"), None, root))
    after = list(
        _leaves(change.get("after"), secret or change.get("after_sensitive"), change.get("after_unknown"), root)
    )
    hidden = {path for path, _value, marked in (*before, *after) if marked}
    old, new = ({path: value for path, value, _marked in side} for side in (before, after))
    for path in hidden:
        same = old.get(path) == new.get(path)
        for side, note in ((old, "before"), (new, "after")):
            if side.get(path, _UNKNOWN) != _UNKNOWN:
                remember(side[path])
                side[path] = placeholder("" if same else note)
    for path in old.keys() & new.keys():
        if isinstance(old[path], str) and isinstance(new[path], str) and old[path] != new[path]:
            _remember_replaced(old[path], new[path])
            if scrub(old[path]) == scrub(new[path]):
                old[path], new[path] = placeholder("before"), placeholder("after")
    return old, new


def _remember_replaced(old: str, new: str) -> None:
    """What stood where a known secret now stands is its former value, which only the state still has."""
    around = scrub(new).split(MASK)
    if len(around) > len(scrub(old).split(MASK)):
        remember(old.removeprefix(around[0]).removesuffix(around[-1]))


def difference(address: str, before: Json | None, after: Json | None) -> Change | None:
    """A change to something that is not Terraform's, in the same form."""
    if before == after:
        return None
    old, new = _sides({"before": before, "after": after})
    action = "create" if before is None else "delete" if after is None else "update"
    return Change(address=address, action=action, before=scrub_all(old), after=scrub_all(new))


def _reason(resource: Json) -> str:
    if resource.get("action_reason") == "replace_because_tainted":
        return "tainted"
    if paths := dig(resource, "change", "replace_paths"):
        return "forced by " + ", ".join(".".join(map(str, path)) for path in paths)
    if "deposed" in resource:
        return "left over from a replacement"
    if resource.get("action_reason", "").startswith("delete_because"):
        return "no longer in the configuration"
    if resource.get("previous_address", resource["address"]) != resource["address"]:
        return f"moved from {resource['previous_address']}"
    return "imported" if "importing" in resource["change"] else ""


def read_plan(document: Json) -> Plan:
    declared = dig(document, "configuration", "root_module", "variables", default={})
    remember([dig(document, "variables", name, "value") for name, spec in declared.items() if spec.get("sensitive")])
    changes, output_changes = [], []
    for resource in document.get("resource_changes", ()):
        actions, reason = tuple(resource["change"]["actions"]), _reason(resource)
        before, after = _sides(resource["change"])
        if resource["mode"] != "managed" or (actions == ("no-op",) and not reason):
            continue
        # An action of a later Terraform is guarded like a replacement if any part of it deletes.
        action = _ACTIONS.get(actions, "replace" if "delete" in actions else "update")
        changes.append(Change(address=resource["address"], action=action, reason=reason, before=before, after=after))
    for name, change in document.get("output_changes", {}).items():
        before, after = _sides(change, root="value", secret=name == "kubeconfig")
        if change["actions"] != ["no-op"]:
            action = _ACTIONS.get(tuple(change["actions"]), "update")
            output_changes.append(Change(address=f"output.{name}", action=action, before=before, after=after))

    def scrubbed(items: list[Change]) -> list[Change]:
        return [replace(item, before=scrub_all(item.before), after=scrub_all(item.after)) for item in items]

    planned = dict(dig(document, "planned_values", "outputs", default={}))
    # Even if the plan knows a new kubeconfig, the cluster that it leads to is still to be built.
    if dig(document, "output_changes", "kubeconfig", "actions") == ["create"] and "kubeconfig" in planned:
        del planned["kubeconfig"]
    return Plan(
        changes=scrubbed(changes),
        output_changes=scrubbed(output_changes),
        planned_outputs={name: output for name, output in planned.items() if "value" in output},
        prior_outputs=dig(document, "prior_state", "values", "outputs", default={}),
        variables=frozenset(declared),
    )

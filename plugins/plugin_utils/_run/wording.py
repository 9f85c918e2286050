"""Changes in words, for the summary and the report alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...module_utils._base.data import Json
from ...module_utils._kube.objects import Ref
from ...module_utils._kube.taints import Taint

__all__ = ["columns", "counts", "headline", "subject", "taints_text", "verb"]

_VERBS = {
    "create": ("created", "to create"),
    "update": ("updated", "to update"),
    "replace": ("replaced", "to replace"),
    "delete": ("deleted", "to delete"),
    "retain": ("kept", "to keep"),
    "hook": ("run as a hook", "to run as a hook"),
}


def verb(action: str, *, check: bool) -> str:
    return _VERBS[action][check]


def subject(change: Json) -> str:
    return str(change.get("address") or Ref.from_result(change))


def counts(changes: Sequence[Json], *, check: bool) -> str:
    counted = Counter(change["action"] for change in changes)
    return (
        ", ".join(f"{counted[action]} {verb(action, check=check)}" for action in _VERBS if counted[action])
        or "unchanged"
    )


def taints_text(node: Json) -> str:
    return ", ".join(str(Taint.of(entry)) for entry in node["taints"]) or "no taints"


def headline(report: Json) -> str:
    name, changed = report["cluster"], report["changed"]
    if report["failed"]:
        return f"The run on {name} failed"
    if report["check"]:
        return f"Plan for {name}: " + ("changes are pending" if changed or report["later"] else "nothing to change")
    if report["job"] == "absent":
        what = "is destroyed" if report["infrastructure"] is not None else "is left without add-ons"
        return f"{name} {what}" if changed else f"{name}: there was nothing to destroy"
    if report["job"] == "provision" and report["infrastructure"] is None:
        return f"{name}: there was nothing to provision"
    if report["job"] == "rollback":
        return f"{name} is rolled back" if changed else f"{name}: there was nothing to roll back"
    if report["job"] == "provision" or report["later"]:
        state = "is built"
    else:
        state = "is ready" if report["waited"] else "is set up"
    return f"{name} {state}" + ("" if changed else ", and nothing changed")


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Indented lines in which all cells but the last are padded to one width."""
    widths = [max((len(row[index]) for row in rows if index < len(row) - 1), default=0) for index in range(8)]
    return [
        "  ".join(
            ["", *(cell.ljust(width) for cell, width in zip(row[:-1], widths, strict=False) if width), row[-1]]
        ).rstrip()
        for row in rows
    ]

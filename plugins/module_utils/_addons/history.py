"""Going back to an earlier run, from the record alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from .._base.data import Json, dig
from .._base.errors import InputError
from .plan import Goal, GoalSource
from .record import Head, Record

__all__ = ["goals_as_of", "select"]

_COMMITTED = ("installed", "updated", "removed")


def select(heads: Mapping[str, Head], names: Sequence[str]) -> tuple[list[Head], list[str]]:
    """The add-ons that `names` mean, as add-ons or as roles, and the names that mean none. No names mean all."""
    chosen = [head for name, head in sorted(heads.items()) if not names or name in names or head.role in names]
    return chosen, [name for name in names if not any(name in (head.name, head.role) for head in chosen)]


def _committed(head: Head) -> list[Json]:
    return [run for run in head.runs if run["outcome"] in _COMMITTED]


def goals_as_of(to: str, names: Sequence[str]) -> GoalSource:
    return lambda _cluster, record, heads, _findings: _earlier_goals(record, heads, names, to) if record else []


def _earlier_goals(record: Record, heads: Mapping[str, Head], names: Sequence[str], to: str) -> list[Goal]:
    chosen, unknown = select(heads, names)
    if unknown or not chosen:
        raise InputError(
            f"The record in the namespace {record.namespace} has no add-on {', '.join(unknown)}".strip() + ".",
            hint=f"It has {', '.join(sorted(heads))}." if heads else "",
        )
    if not to and (unfinished := [head for head in chosen if dig(head.journal, "phase") in ("applying", "deleting")]):
        # The last run never ended, so the run before it is the one that the record still calls current.
        return [_goal(record, head, head.current) for head in unfinished]
    known = sorted(
        {run["run_id"] for head in heads.values() for run in head.runs if run["outcome"] in (*_COMMITTED, "repaired")}
    )
    if to and to not in known:
        raise InputError(f"The record has no completed run {to}.", hint=f"It has {', '.join(known) or 'none'}.")
    own = sorted({run["run_id"] for head in chosen for run in _committed(head)})
    if not to and len(own) < 2:
        raise InputError(
            "There is no earlier run to go back to.",
            hint="To uninstall, use state: absent (-e bootstrap_remove=<name>).",
        )
    target = to or own[-2]
    goals = []
    for head in chosen:
        then = [run for run in _committed(head) if run["run_id"] <= target]
        if not then and head.trimmed:
            raise InputError(f"The record of {head.name} does not reach back to the run {target}.")
        pointer = then[-1]["revision"] if then else None
        if dig(pointer, "id") != dig(head.current, "id") or head.journal:
            goals.append(_goal(record, head, pointer))
    return goals


def _goal(record: Record, head: Head, pointer: Json | None) -> Goal:
    return Goal(head.name, record.revision(pointer) if pointer else None, pointer=pointer)

"""Going back to an earlier run, from the record alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from .._base.data import Json, dig
from .._base.errors import InputError
from .plan import Goal, GoalSource
from .record import CHANGING, Head, Record

__all__ = ["goals_as_of", "select"]


def select(heads: Mapping[str, Head], names: Sequence[str]) -> tuple[list[Head], list[str]]:
    """The add-ons that `names` mean, as add-ons or as roles, and the names that mean none. No names mean all."""
    chosen = [head for name, head in sorted(heads.items()) if not names or name in names or head.role in names]
    return chosen, [name for name in names if not any(name in (head.name, head.role) for head in chosen)]


def _changes(head: Head) -> list[Json]:
    return [run for run in head.runs if run["outcome"] in CHANGING]


def goals_as_of(to: str, names: Sequence[str]) -> GoalSource:
    return lambda _cluster, record, heads, _findings: _earlier_goals(record, heads, names, to) if record else []


def _earlier_goals(record: Record, heads: Mapping[str, Head], names: Sequence[str], to: str) -> list[Goal]:
    chosen, unknown = select(heads, names)
    if unknown or not chosen:
        raise InputError(
            f"The record in the namespace {record.namespace} has no add-on {', '.join(unknown)}".strip() + ".",
            hint=f"It has {', '.join(sorted(heads))}." if heads else "",
        )
    known = sorted(
        {run["run_id"] for head in heads.values() for run in head.runs if run["outcome"] in (*CHANGING, "repaired")}
    )
    if to and to not in known:
        raise InputError(f"The record has no completed run {to}.", hint=f"It has {', '.join(known) or 'none'}.")
    target = to or _run_before_the_last(chosen)
    pointers = [(head, _revision_as_of(head, target)) for head in chosen]
    return [
        Goal(head.name, record.revision(pointer) if pointer else None, pointer=pointer)
        for head, pointer in pointers
        if dig(pointer, "id") != dig(head.current, "id") or head.journal
    ]


def _run_before_the_last(heads: Sequence[Head]) -> str:
    """An unfinished run counts as the last. Empty stands for the time before an unfinished first run."""
    unfinished = {head.journal["run_id"] for head in heads if head.journal and head.journal["phase"] != "pruning"}
    runs = sorted({*unfinished, *(run["run_id"] for head in heads for run in _changes(head))})
    if len(runs) < 2 and not unfinished:
        raise InputError(
            "There is no earlier run to go back to.",
            hint="To uninstall, use state: absent (-e bootstrap_remove=<name>).",
        )
    return runs[-2] if len(runs) > 1 else ""


def _revision_as_of(head: Head, target: str) -> Json | None:
    """An add-on that was there before Slipway had it is never removed: it goes back only as far as its adoption."""
    earlier = [run for run in _changes(head) if run["run_id"] <= target]
    later = _changes(head)[len(earlier) :]
    if not earlier and head.trimmed:
        raise InputError(f"The record of {head.name} does not reach back to the run {target}.")
    pointer: Json | None = earlier[-1]["revision"] if earlier else None
    if not pointer and later and later[0]["outcome"] == "adopted":
        pointer = later[0]["revision"]
    if not pointer and not head.current and dig(head.journal, "event") in ("", "upgrade"):
        raise InputError(
            f"The adoption of {head.name} is unfinished, and there is no revision of it to go back to.",
            hint="Run it again. If it fails again, its own rollback returns the objects to what they were.",
        )
    return pointer

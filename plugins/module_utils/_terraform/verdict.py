"""Whether plans may be applied, and how they are reported."""

from __future__ import annotations

import json
import re
import shlex
from collections import Counter
from collections.abc import Sequence

from .._base.data import Json, digest
from .._base.errors import SlipwayError, bullet_list
from .._base.files import write_file
from .options import Options
from .plan import Change, Plan

__all__ = ["allowed", "describe", "guard", "hold_to_expected", "write_report"]


def allowed(address: str, patterns: Sequence[str]) -> bool:
    """`*` and `?` are wildcards, but brackets are part of addresses. A pattern covers the instances within it."""
    return any(
        re.fullmatch(re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".") + r"([.\[].*)?", address)
        for pattern in patterns
    )


def _everything(plans: Sequence[Plan]) -> list[Change]:
    return [change for plan in plans for change in (*plan.changes, *plan.output_changes)]


def describe(plans: Sequence[Plan], options: Options) -> Json:
    """The return values that tell what `plans` do."""
    everything = _everything(plans)
    result: Json = {
        "changed": bool(everything),
        "changes": [change.summary() for plan in plans for change in plan.changes],
        "output_changes": [change.summary() for plan in plans for change in plan.output_changes],
        "plan_digest": digest(
            sorted(digest([item.address, item.action, item.before, item.after]) for item in everything)
        ),
        "warnings": [warning for plan in plans for warning in plan.warnings],
    }
    return {**result, "diff": [change.diff() for change in everything]} if options.diff else result


def guard(plans: Sequence[Plan], options: Options) -> None:
    """Refuse a deletion or replacement that was not asked for, in check mode too."""
    doomed = [
        change
        for plan in plans
        for change in plan.changes
        if change.action in ("delete", "replace") and not allowed(change.address, options.allow_destroy)
    ]
    if not doomed or options.state == "absent":
        return
    wider = [*options.allow_destroy, *(change.address for change in doomed)]
    hint = f"If that is intended: {_flag('provision_allow_destroy', wider)}"
    if tainted := [change.address for change in doomed if change.reason == "tainted"]:
        hint += f"\nTo keep what is tainted but sound: {_flag('provision_untaint', tainted)}"
    lines = (f"{item.action} {item.address}" + (f" ({item.reason})" if item.reason else "") for item in doomed)
    raise SlipwayError(
        f"The plan destroys what allow_destroy does not name, so it was not applied:\n{bullet_list(lines)}",
        hint=hint,
        result={**describe(plans, options), "changed": False},
    )


def _flag(variable: str, addresses: list[str]) -> str:
    return "-e " + shlex.quote(json.dumps({variable: list(dict.fromkeys(addresses))}))


def hold_to_expected(plans: Sequence[Plan], options: Options) -> None:
    result = describe(plans, options)
    if options.expected_plan and options.expected_plan != result["plan_digest"]:
        lines = [f"{change.action} {change.address}" for change in _everything(plans)] or ["no change"]
        raise SlipwayError(
            f"The plan is no longer the expected one ({options.expected_plan}), so nothing was applied. "
            f"It is now {result['plan_digest']}:\n{bullet_list(lines)}",
            hint="Review it with --check --diff, and pass the digest that this prints.",
            result={**result, "changed": False},
        )


def write_report(plans: Sequence[Plan], options: Options) -> None:
    """GitLab's `artifacts:reports:terraform`. It has no word for a replacement, which counts twice."""
    if options.report_dest:
        count = Counter(change.action for plan in plans for change in plan.changes)
        report = {
            "create": count["create"] + count["replace"],
            "update": count["update"],
            "delete": count["delete"] + count["replace"],
        }
        write_file(options.report_dest, json.dumps(report) + "\n", mode=0o644)

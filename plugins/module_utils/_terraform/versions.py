"""Version constraints in Terraform's own notation."""

from __future__ import annotations

import operator
import re

from .._base.data import version_numbers
from .._base.errors import InputError, SlipwayError
from .._base.process import run

__all__ = ["require_version", "satisfies"]

_CONSTRAINT = re.compile(r"\s*(~>|>=|<=|!=|=|>|<)?\s*v?([0-9]{1,18}(?:\.[0-9]{1,18}){0,2})\s*")
_COMPARE = {
    "=": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}


def satisfies(version: str, constraints: str) -> bool:
    have, verdicts = version_numbers(version), []
    for constraint in constraints.split(","):
        if not (match := _CONSTRAINT.fullmatch(constraint)):
            raise InputError(
                f"required_version: cannot read {constraint.strip()!r}.", hint="Write it like `~> 1.11.0`."
            )
        given = version_numbers(match[2])
        want = (*given, 0, 0)[:3]
        if match[1] == "~>":
            verdicts.append(have >= want and have[: len(given) - 1] == given[:-1])
        else:
            verdicts.append(_COMPARE[match[1] or "="](have, want))
    return all(verdicts)


def require_version(binary: str, constraints: str | None) -> None:
    if not constraints:
        return
    done = run([binary, "version"], env={"CHECKPOINT_DISABLE": "1"}, timeout=120)
    if not (match := re.search(r" v(\d+\.\d+\.\d+)", done.stdout)):
        raise SlipwayError(f"{binary} did not tell its version: {done.complaint}")
    if not satisfies(match[1], constraints):
        raise SlipwayError(
            f"{binary} is version {match[1]}, but `{constraints}` is required.",
            hint=f"Name another program with `binary`, or accept this one: -e provision_required_version={match[1]}",
        )

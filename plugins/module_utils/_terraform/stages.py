"""A change made of several plans, each of which can be known only once the one before it is applied."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .._base.data import Json
from .._base.errors import SlipwayError
from .options import Options
from .plan import Plan
from .verdict import describe, guard, hold_to_expected, write_report

__all__ = ["Stages", "in_stages"]


class Stages:
    """The plans accepted so far. Addresses are those of their part, with the part's name and a colon before them."""

    def __init__(self, options: Options, *, previewed: dict[str, Plan] | None = None) -> None:
        self.options = options
        self.plans: dict[str, Plan] = {}
        self.unchecked: list[str] = []
        self.warnings: list[str] = []
        self._previewed = previewed or {}

    def accept(self, part: str, plan: Plan) -> None:
        """Judge the plan of `part`, which the caller may then apply."""
        plan = plan.within(part)
        if part in self._previewed:
            expected = describe([self._previewed[part]], self.options)["plan_digest"]
            hold_to_expected([plan], replace(self.options, expected_plan=expected))
        guard([plan], self.options)
        self.plans[part] = plan

    def defer(self, part: str, reason: str) -> None:
        """In check mode, say that `part` cannot be planned yet."""
        self.unchecked.append(f"{part}: {reason}")

    def untaint_in(self, part: str) -> list[str]:
        return [address.removeprefix(f"{part}:") for address in self.options.untaint if address.startswith(f"{part}:")]

    def result(self) -> Json:
        result = describe(list(self.plans.values()), self.options)
        deferred = [f"Not planned: {line}" for line in self.unchecked]
        return {
            **result,
            "changed": result["changed"] or bool(self.unchecked),
            "unchecked": self.unchecked,
            "warnings": [*result["warnings"], *self.warnings, *deferred],
        }


def in_stages(flow: Callable[[Stages], Json], options: Options) -> Json:
    """Run `flow`, which returns the module's result. With an expected plan, it is first run in check mode."""
    previewed = None
    if options.expected_plan and not options.check_mode and options.state in ("present", "absent"):
        preview = Stages(replace(options, check_mode=True, check_dir=None))
        flow(preview)
        hold_to_expected(list(preview.plans.values()), options)
        previewed = preview.plans
    stages = Stages(options, previewed=previewed)
    try:
        result = flow(stages)
    except SlipwayError as error:
        earlier = not options.check_mode and any(plan.pending for plan in stages.plans.values())
        error.result["changed"] = error.result.get("changed", False) or earlier
        raise
    if options.state in ("present", "absent"):
        write_report(list(stages.plans.values()), options)
        if options.check_mode:
            hold_to_expected(list(stages.plans.values()), options)
    return result

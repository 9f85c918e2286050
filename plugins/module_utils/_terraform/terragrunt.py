"""Terragrunt units, planned, judged and applied one by one.

`terragrunt run --all` plans every unit first, and a plan made before its dependency exists keeps the mock outputs.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .._base.data import Json, digest
from .._base.errors import InputError, SlipwayError, bullet_list
from .._base.files import scratch_dir
from .._base.progress import report
from .._base.stored import read_record
from .locks import unlock
from .options import Options
from .outputs import deliver
from .plan import Plan
from .program import LOCK_FILE
from .rescue import refuse_unsaved_state
from .safeguards import check_state, claim, in_use, note_state
from .sources import RECORD
from .stages import Stages, in_stages
from .steps import NotInitialisedError, apply_plan, make_plan, tainted, untaint
from .units import Terragrunt, Unit

__all__ = ["run_terragrunt"]


def run_terragrunt(options: Options, *, filters: list[str]) -> Json:
    """The result of the `terragrunt` module."""

    def flow(stages: Stages) -> Json:
        with scratch_dir() as scratch:
            units = Terragrunt(stages.options, filters=filters, scratch=scratch).units()
            if options.state in ("present", "absent") and not filters and not options.switch_state:
                _refuse_lost_units(units, options)
            with _without_new_lock_files(units if stages.options.check_mode else []):
                return _run(units, stages)

    return in_stages(flow, options)


@contextlib.contextmanager
def _without_new_lock_files(units: list[Unit]) -> Iterator[None]:
    """Terragrunt copies the lock file that `init` made back to the unit's folder, and no flag stops it."""
    new = [file for unit in units for one in (unit, *unit.needs) if not (file := one.folder / LOCK_FILE).exists()]
    try:
        yield
    finally:
        for file in new:
            file.unlink(missing_ok=True)


def _run(units: list[Unit], stages: Stages) -> Json:
    options = stages.options
    if options.state == "unlocked":
        ready = [unit for unit in units if all(need.outputs() for need in unit.needs)]
        return unlock([unit.program for unit in ready], options)
    if options.state == "present":
        unsettled: set[Unit] = set()
        for unit in units:
            if waits := [need.name for need in unit.needs if need in unsettled]:
                stages.defer(unit.name, f"it needs the new outputs of {', '.join(waits)}")
                unsettled.add(unit)
                unit.known_outputs = {}
            elif _change(unit, stages).output_changes and options.check_mode:
                unsettled.add(unit)
        declared = {name for plan in stages.plans.values() for name in plan.variables}
        if not stages.unchecked and (unknown := sorted({*options.variables, *options.secret_variables} - declared)):
            stages.warnings.append(f"No unit declares a variable called {', '.join(unknown)}.")
    elif options.state == "absent":
        _destroy(units, stages)
    outputs = {unit.name: unit.outputs() for unit in units}
    if len(givers := [name for name in outputs if "kubeconfig" in outputs[name]]) > 1 and options.kubeconfig_dest:
        raise InputError(
            f"The units {' and '.join(givers)} both have an output `kubeconfig`, but a host is one cluster.",
            hint="Narrow provision_path or provision_filters to one cluster's units.",
        )
    result = deliver(
        stages.result(), {name: item for found in outputs.values() for name, item in found.items()}, options
    )
    public = {name: deliver({}, found, Options())["outputs"] for name, found in outputs.items()}
    return {**result, "units": public}


def _is_protected(unit: Unit) -> bool:
    """Terragrunt sees only a plan and an apply, so it cannot know that they destroy."""
    exclude = unit.configuration.get("exclude") or {}
    excluded = exclude.get("if") and {"destroy", "all", "all_except_output"} & set(exclude.get("actions") or ())
    return bool(unit.configuration.get("prevent_destroy") or excluded)


def _refuse_lost_units(units: list[Unit], options: Options) -> None:
    homes = {_home(unit) for unit in units}
    for record in Path(options.work_dir or "", "units").glob(f"*/{RECORD}"):
        states = read_record(record).get("states", {}) if record.parent not in homes else {}
        if stranded := [
            name for name in states.values() if in_use(Path(name)) and Path(name).is_relative_to(options.work_dir or "")
        ]:
            raise SlipwayError(
                f"No unit uses {stranded[0]} any more, but it tracks resources. Was a unit renamed?",
                hint="Restore the unit, or leave that state behind: -e provision_switch_state=true",
            )


def _destroy(units: list[Unit], stages: Stages) -> None:
    if protected := [unit.name for unit in units if _is_protected(unit)]:
        raise SlipwayError(
            f"The unit {protected[0]} sets prevent_destroy or excludes itself from destroy, so nothing was destroyed.",
            hint="Leave it out with provision_filters, or remove that setting.",
        )
    for unit in reversed(units):
        try:
            _change(unit, stages)
        except SlipwayError as error:
            if not unit.lacks_inputs(error) or read_record(_home(unit) / RECORD).get("states"):
                raise
            stages.warnings.append(f"The unit {unit.name} was skipped: what it needs is gone, or was never applied.")
            unit.known_outputs = {}


def _home(unit: Unit) -> Path:
    return Path(unit.terragrunt.options.work_dir or "", "units", digest(unit.name)[7:23])


def _change(unit: Unit, stages: Stages) -> Plan:
    options = replace(stages.options, work_dir=str(_home(unit)))
    present = options.state == "present"
    report(f"unit {unit.name}")
    if present and (mocks := unit.mocked()):
        raise SlipwayError(
            f"The unit {unit.name} would be applied with mock values for:\n{bullet_list(mocks)}",
            hint="Apply the unit that it depends on, or let that unit give these outputs.",
        )
    refuse_unsaved_state(options.work_dir, unit.run_dir)
    try:
        plan = make_plan(unit.program, options)
    except NotInitialisedError:
        unit.program.read("init", "-no-color")
        plan = make_plan(unit.program, options)
    location = unit.location()
    cached = location.file and location.file.is_relative_to(unit.terragrunt.lasting_cache.resolve())
    if cached and in_use(old := unit.folder / "terraform.tfstate"):
        raise SlipwayError(
            f"Terragrunt would copy {old} over the newer state in its cache, whenever the unit's files change.",
            hint="Give the unit a backend that names this file.",
        )
    check_state(options, location)
    claim(options, location)
    if (wanted := stages.untaint_in(unit.name)) and (
        keep := [item for item in tainted(unit.program) if item in wanted]
    ):
        if options.check_mode:
            stages.defer(unit.name, f"{', '.join(keep)} must be untainted first")
            unit.known_outputs = plan.prior_outputs
            return plan
        kept = untaint(unit.program, keep, options)
        plan = make_plan(unit.program, options)
        plan = replace(plan, changes=[*kept, *plan.changes])
    stages.accept(unit.name, plan)
    if options.check_mode:
        unit.known_outputs = plan.planned_outputs if present else plan.prior_outputs
        return plan
    note_state(options, location, used=True)
    if plan.pending:
        apply_plan(unit.program, plan, options, run_dir=unit.run_dir, part=f"{unit.name}:")
    if not present:
        note_state(options, location, used=False)
    unit.known_outputs = {} if not present else None if plan.pending else plan.planned_outputs
    return plan

"""One stack from start to end: find its state, initialise, plan, judge, apply, read the outputs."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .._base.data import Json
from .._base.errors import InputError, SlipwayError
from .._base.files import read_text, scratch_dir
from .location import locate
from .locks import unlock
from .options import Options
from .outputs import deliver
from .plan import Plan
from .program import Program, find_binary
from .rescue import refuse_unsaved_state
from .safeguards import check_state, claim, note_state
from .sources import configuration_files
from .steps import NotInitialisedError, apply_plan, make_plan, refuse_undeclared, tainted, untaint
from .verdict import describe, guard, hold_to_expected, write_report
from .versions import require_version
from .workplace import Workplace

__all__ = ["Stack", "open_stack", "run_stack"]


class Stack:
    """Terraform is first run when it is needed, so a local state that does not exist costs nothing to read."""

    def __init__(self, options: Options, scratch: Path) -> None:
        self.options = options
        _check_input(options)
        binary = find_binary(options.binary, Path(options.path) if options.path else None)
        require_version(binary, options.required_version)
        self._location = locate(options)
        if options.state in ("present", "absent"):
            check_state(options, self._location)
            claim(options, self._location)
        # Reading leaves nothing in a folder that is not ours.
        lasting = not options.check_mode and (options.state in ("present", "absent") or bool(options.work_dir))
        self._workplace = Workplace(options, self._location, binary=binary, scratch=scratch, lasting=lasting)
        self._prepared = False

    @property
    def program(self) -> Program:
        if not self._prepared:
            self._workplace.prepare()
            self._prepared = True
        return self._workplace.program

    @property
    def _empty(self) -> bool:
        return bool(self._location.file and not self._location.file.exists())

    def plan(self, *, alone: bool = False) -> Plan:
        """`alone` says that this plan is all that the run's guard and expected digest cover."""
        options = self.options
        if options.state == "absent" and self._empty:
            return Plan()
        refuse_unsaved_state(options.work_dir, self.program.cwd)
        try:
            plan = make_plan(self.program, options)
        except NotInitialisedError:
            self._workplace.initialise()
            plan = make_plan(self.program, options)
        except SlipwayError as error:
            # A tainted resource with prevent_destroy cannot be planned until it has been untainted.
            if "prevent_destroy" not in error.message or not self._to_untaint():
                raise
            plan = Plan(variables=frozenset({*options.variables, *options.secret_variables}))
        refuse_undeclared([plan], options)
        if keep := self._to_untaint():
            if options.check_mode:
                file = self._location.file
                self._workplace.detach(read_text(file) if file else self.program.read("state", "pull"))
            elif alone:
                # Untainting writes to the state, so whatever would refuse the plan must do so first.
                run_stack(replace(options, check_mode=True, check_dir=None, report_dest=None, kubeconfig_dest=None))
            kept = untaint(self.program, keep, options)
            plan = make_plan(self.program, options)
            plan = replace(plan, changes=[*kept, *plan.changes])
        return plan

    def _to_untaint(self) -> list[str]:
        return (
            [address for address in tainted(self.program) if address in self.options.untaint]
            if self.options.untaint
            else []
        )

    def apply(self, plan: Plan, *, part: str = "") -> Json:
        """Carry out the plan last made, except in check mode, and return the outputs as far as they are known."""
        options = self.options
        if options.check_mode:
            return plan.prior_outputs if options.state == "absent" else plan.planned_outputs
        if options.state == "present":
            note_state(options, self._location, used=True)
        if plan.pending:
            apply_plan(self.program, plan, options, part=part)
        if options.state == "absent" and not options.targets:
            if not self._empty:
                note_state(options, self._location, used=False)
            return {}
        return self.outputs() if plan.pending or options.targets else plan.planned_outputs

    def outputs(self) -> Json:
        if self._empty:
            return {}
        return self.program.read_json("output", "-json", *self.program.state_flags)


def _check_input(options: Options) -> None:
    if not options.path:
        if options.state in ("present", "absent"):
            raise InputError("`path` is needed: the stack's folder.", hint="Pass -e provision_path=FOLDER")
    elif not Path(options.path).is_dir():
        raise InputError(f"The stack {options.path} is not a folder.")
    elif not configuration_files(Path(options.path)):
        raise InputError(f"The folder {options.path} holds no .tf file.")
    if both := sorted({*options.variables} & {*options.secret_variables}):
        raise InputError(f"{', '.join(both)}: given in both variables and secret_variables.")
    if options.lock_timeout < 0:
        raise InputError("lock_timeout cannot be negative.")
    for name in options.variable_files:
        if not Path(name).is_file():
            raise InputError(f"The variable file {name} does not exist.")


@contextlib.contextmanager
def open_stack(options: Options) -> Iterator[Stack]:
    with scratch_dir() as scratch:
        yield Stack(options, scratch)


def run_stack(options: Options) -> Json:
    """The result of the `terraform` module."""
    with open_stack(options) as stack:
        if options.state == "unlocked":
            return unlock([stack.program], options)
        if options.state == "outputs":
            return deliver(describe([], options), stack.outputs(), options)
        plan = stack.plan(alone=True)
        write_report([plan], options)
        hold_to_expected([plan], options)
        guard([plan], options)
        return deliver(describe([plan], options), stack.apply(plan), options)

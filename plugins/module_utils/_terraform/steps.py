"""The steps of one change: keep tainted resources, save a plan, apply that file."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .._base.data import Json, dig
from .._base.errors import InputError, SlipwayError, bullet_list
from .._base.files import private_dir, write_file
from .._base.masking import remember
from .locks import refuse_if_locked
from .options import Options
from .plan import Change, Plan, read_plan
from .program import Program
from .rescue import rescue, room_for_rescue
from .transcript import Transcript

__all__ = ["NotInitialisedError", "apply_plan", "make_plan", "refuse_undeclared", "tainted", "untaint"]


class NotInitialisedError(SlipwayError):
    """Terraform asks for `init`."""


def _lock_flag(options: Options) -> str:
    return "-lock=false" if options.check_mode else f"-lock-timeout={options.lock_timeout}s"


def _variable_flags(program: Program, options: Options) -> list[str]:
    remember(options.secret_variables)
    files = list(options.variable_files)
    if variables := {**options.variables, **options.secret_variables}:
        files.append(str(program.scratch / "given.tfvars.json"))
        write_file(files[-1], json.dumps(variables))
    return [f"-var-file={file}" for file in files]


def make_plan(program: Program, options: Options) -> Plan:
    """Save a plan in the program's scratch folder, and read it."""
    done = program.call(
        "plan",
        "-json",
        f"-out={program.scratch / 'plan'}",
        _lock_flag(options),
        *program.state_flags,
        *(["-destroy"] if options.state == "absent" else []),
        *_variable_flags(program, options),
        *(f"-target={target}" for target in options.targets),
    )
    if done.interrupted:
        raise SlipwayError(f"The plan of {program.label} was interrupted. Nothing was applied.")
    if done.code:
        refuse_if_locked(program, done)
        stale = any(sign in done.complaint for sign in (' init"', " init`", "terraform init", "tofu init"))
        raise (NotInitialisedError if stale else SlipwayError)(
            f"{program.name} plan failed for {program.label}:\n{done.complaint}"
        )
    return replace(read_plan(program.read_json("show", "-json", str(program.scratch / "plan"))), warnings=done.warnings)


def apply_plan(program: Program, plan: Plan, options: Options, *, run_dir: Path | None = None, part: str = "") -> None:
    """Apply the saved plan. `run_dir` is where a wrapper runs Terraform; `part` goes before addresses in an error."""
    command, saved = ["apply", "-json", _lock_flag(options), *program.state_flags], str(program.scratch / "plan")
    folder = private_dir(options.work_dir or options.path or program.cwd)
    with room_for_rescue(program, folder):
        # Ephemeral variables are not in the plan, and OpenTofu would hold a TF_VAR_ that we override against it.
        done = program.call(*command, *_variable_flags(program, options), saved)
        if done.code and "Can't set variables when applying a saved plan" in done.complaint:
            # So say the versions that came before ephemeral variables.
            done = program.call(*command, saved)
    if done.code or done.interrupted:
        refuse_if_locked(program, done)
        saving = rescue(program, done, run_dir=run_dir or program.cwd, folder=folder, lock_flag=_lock_flag(options))
        raise _explain(program, plan, done, part, saving)


def _explain(program: Program, plan: Plan, done: Transcript, part: str, saving: tuple[str | None, str]) -> SlipwayError:
    rescued, advice = saving
    try:
        damaged = tainted(program)
    except SlipwayError:
        damaged = []
    last_step = {change.address: "create" if change.action == "replace" else change.action for change in plan.changes}
    finished = [address for address, step in done.finished if last_step.get(address) == step and address not in damaged]
    left = [address for address in last_step if address not in (*finished, *damaged)]
    finished, damaged, left = ([part + address for address in group] for group in (finished, damaged, left))
    lines = [f"{program.name} apply {'was interrupted' if done.interrupted else 'failed'} for {program.label}:"]
    lines += [done.complaint] if done.code else []
    for title, addresses in (("Finished", finished), ("Tainted", damaged), ("Not done", left)):
        lines += [f"{title}:", bullet_list(addresses)] if addresses else []
    hint = "Mend the cause and run again: what finished is kept."
    if damaged:
        hint += (
            " A tainted resource is replaced if provision_allow_destroy names it, and kept if provision_untaint does."
        )
    return SlipwayError(
        "\n".join(lines),
        hint=advice or hint,
        result={
            "changed": bool(done.finished or damaged),
            "completed": finished,
            "tainted": damaged,
            "errored_state": rescued,
        },
    )


def _resources(module: Json) -> Iterator[Json]:
    yield from module.get("resources", ())
    for child in module.get("child_modules", ()):
        yield from _resources(child)


def tainted(program: Program) -> list[str]:
    if program.state_file and not (program.state_file.exists() and program.state_file.stat().st_size):
        return []
    state = program.read_json("show", "-json", *([str(program.state_file)] if program.state_file else []))
    return [
        item["address"] for item in _resources(dig(state, "values", "root_module", default={})) if item.get("tainted")
    ]


def untaint(program: Program, addresses: list[str], options: Options) -> list[Change]:
    for address in addresses:
        done = program.call("untaint", "-no-color", _lock_flag(options), *program.state_flags, address)
        if done.code:
            refuse_if_locked(program, done)
            raise SlipwayError(f"Cannot untaint {address}:\n{done.complaint}")
    return [Change(address=address, action="retain", reason="no longer tainted") for address in addresses]


def refuse_undeclared(plans: list[Plan], options: Options) -> None:
    """In a variable file Terraform only warns of these, so a misspelt name would silently get its default."""
    declared = {name for plan in plans for name in plan.variables}
    if unknown := sorted({*options.variables, *options.secret_variables} - declared):
        raise InputError(
            f"The stack declares no variable called {', '.join(unknown)}.",
            hint=f"It has: {', '.join(sorted(declared)) or 'none'}.",
        )

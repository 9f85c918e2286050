"""State locks: who holds one, and releasing exactly the one that was named."""

from __future__ import annotations

import re

from .._base.data import Json
from .._base.errors import InputError, SlipwayError
from .options import Options
from .program import Program
from .transcript import Transcript

__all__ = ["refuse_if_locked", "unlock"]

_FIELD = re.compile(r"^\s*(ID|Who|Created|Operation):[ \t]+(\S.*?)\s*$", re.MULTILINE)


def _holder(done: Transcript) -> Json | None:
    text = "\n".join([*done.errors, *done.plain])
    if "Error acquiring the state lock" not in text:
        return None
    lock = {name.lower(): value for name, value in _FIELD.findall(text)}
    # With the http backend some versions describe the caller, and give the holder's id in the first line only.
    if (stated := re.search(r"already locked:\s+ID=(\S+)", text)) and stated[1] != lock.get("id"):
        return {"id": stated[1]}
    if "resource temporarily unavailable" in text:
        return {"id": "unknown", **lock, "local": True}
    return lock if "id" in lock and "requires auth" not in text and "invalid auth" not in text else None


def _describe(lock: Json) -> str:
    return f"lock {lock['id']}" + (f", held by {lock['who']} since {lock.get('created')}" if "who" in lock else "")


def refuse_if_locked(program: Program, done: Transcript) -> None:
    if lock := _holder(done):
        release = f"ansible-playbook slipway.cluster.unlock -e provision_lock_id={lock['id']}"
        raise SlipwayError(
            f"The state of {program.label} is locked: {_describe(lock)}.",
            hint="Wait for that run, or raise provision_lock_timeout. "
            + ("A local lock ends with its process." if lock.get("local") else f"If that run is dead: {release}"),
            result={"lock": lock},
        )


def current_lock(program: Program) -> Json | None:
    """Found by trying to lock, with a command that then has nothing to do."""
    done = program.call(
        "untaint", "-no-color", "-allow-missing", "-lock-timeout=0s", *program.state_flags, "slipway_probe.lock"
    )
    lock = _holder(done)
    if not lock and "state lock" in done.complaint and done.code:
        raise SlipwayError(f"Cannot read the lock of {program.label}:\n{done.complaint}")
    return lock


def unlock(programs: list[Program], options: Options) -> Json:
    """Release the lock with the given id. The ids are compared here, as GitLab releases any lock when sent none."""
    if not options.lock_id:
        raise InputError(
            "The id of the lock is needed; the run that met it printed it.", hint="Pass -e provision_lock_id=ID"
        )
    held = [(program, lock) for program in programs if (lock := current_lock(program))]
    for program, lock in held:
        if lock["id"] != options.lock_id:
            continue
        if lock.get("local"):
            raise SlipwayError(f"The state of {program.label} has {_describe(lock)}, whose process is still running.")
        if not options.check_mode and (done := program.call("force-unlock", "-no-color", "-force", lock["id"])).code:
            raise SlipwayError(f"Cannot release {_describe(lock)}:\n{done.complaint}")
        return {"changed": True, "lock": lock}
    if held:
        raise SlipwayError(
            f"The state of {held[0][0].label} has {_describe(held[0][1])}, not {options.lock_id}. It was left alone.",
            result={"lock": held[0][1]},
        )
    return {"changed": False}

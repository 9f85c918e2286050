"""Refusals that keep a state from being lost, left behind or shared."""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import shlex
from pathlib import Path

from .._base.data import digest
from .._base.errors import SlipwayError
from .._base.files import private_dir
from .._base.stored import read_record, record_text, write_record
from .location import Location
from .options import Options
from .sources import RECORD

__all__ = ["check_state", "claim", "in_use", "note_state", "refuse_vanishing_state", "shared_state"]

# Stands for the working folder's own state in its record, so that the folder can be moved.
_PRIVATE = "."
_DISPOSABLE = ("AWX_PRIVATE_DATA_DIR", "AWX_ISOLATED_DATA_DIR", "AWX_HOST", "CI", "JENKINS_URL", "TF_BUILD")


def in_use(file: Path | None) -> bool:
    """Whether a local state tracks resources. One that cannot be read, such as an encrypted one, may."""
    if not file or not file.is_file() or not file.stat().st_size:
        return False
    try:
        return bool(json.loads(file.read_bytes()).get("resources", True))
    except (ValueError, AttributeError):
        return True


def refuse_vanishing_state(what: str, *, remedy: str) -> None:
    sign = next((name for name in _DISPOSABLE if os.environ.get(name, "").lower() not in ("", "0", "false")), None)
    if sign:
        raise SlipwayError(
            f"{what} would be kept on this disk only, and {sign} says that this is a job whose disk may vanish.",
            hint=f"{remedy} If the disk does last: -e provision_allow_local_state=true",
        )


def shared_state(name: str, hosts: list[str]) -> SlipwayError:
    return SlipwayError(
        f"The hosts {' and '.join(hosts)} resolve to one Terraform state ({name}), so each would undo the other.",
        hint="Give each its own provision_workspace, provision_gitlab_state or key in provision_backend.",
    )


def check_state(options: Options, location: Location) -> None:
    if location.file and not options.allow_local_state:
        remedy = "Use a remote backend (provision_backend_type, provision_gitlab_state)."
        refuse_vanishing_state(f"The state {location.file}", remedy=remedy)
    if location.file:
        _refuse_emptied(location.file, used=location.workspace in _recorded(options))
    if not options.switch_state:
        _refuse_leaving(options, location)


def _refuse_emptied(file: Path, *, used: bool) -> None:
    """A crash can leave a state of no bytes, which Terraform takes for a new one. So can a running apply."""
    backup = file.with_name(f"{file.name}.backup")
    if file.is_file() and not file.stat().st_size and (used or in_use(backup)) and not _is_locked(file):
        raise SlipwayError(
            f"The state {file} has been used, but is now empty, so its resources would be created again.",
            hint=f"Restore it, for example from {backup.name}. To start afresh, delete it.",
        )


def _is_locked(state: Path) -> bool:
    """Terraform's own lock, which ends with its process. The file that describes that lock outlives a crash."""
    with state.open("rb") as stream:
        try:
            fcntl.lockf(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError:
            return True
    return False


def _recorded(options: Options) -> dict[str, str]:
    """The states that the working folder goes with, by workspace."""
    return dict(read_record(Path(options.work_dir, RECORD)).get("states", {})) if options.work_dir else {}


def _refuse_leaving(options: Options, location: Location) -> None:
    lift = "Once it is moved, or to leave it behind on purpose: -e provision_switch_state=true"
    move = "Move it with `terraform state pull` and `state push`."
    known = _recorded(options)
    if known and not options.workspace and location.workspace not in known:
        raise SlipwayError(
            f"The last run used the workspace {', '.join(known)}, but {location.workspace} is now selected.",
            hint=f"Name the one that you mean: -e provision_workspace={next(iter(known))}",
        )
    last = known.get(location.workspace, _PRIVATE)
    moved = last.startswith("/") and not Path(last).exists()
    if (last == _portable(location) and last != _PRIVATE) or (moved and in_use(location.file)):
        return
    if last != _PRIVATE and (moved or not last.startswith("/") or in_use(Path(last))):
        raise SlipwayError(
            f"The last run used the state {last}, which tracks resources, but this one would use {location.name}.",
            hint=f"Restore the settings if that is a mistake. {move}\n{lift}",
        )
    for file in () if in_use(location.file) else filter(in_use, (location.private, location.beside)):
        keep = f"To go on with it: -e {shlex.quote(f'provision_state_file={file}')}"
        raise SlipwayError(
            f"{file} tracks resources, but this run would use {location.name} and create them again.",
            hint=f"{keep if location.file else move}\n{lift}",
        )


def _portable(location: Location) -> str:
    return _PRIVATE if location.file and location.file == location.private else location.name


def note_state(options: Options, location: Location, *, used: bool) -> None:
    """Remember which state this working folder goes with, for as long as that tracks resources."""
    if options.work_dir:
        states = {**_recorded(options), location.workspace: _portable(location)}
        if not used:
            del states[location.workspace]
        write_record(Path(options.work_dir, RECORD), {"states": states})
    if not used and (file := _claim_file(options, location)):
        file.unlink(missing_ok=True)


def _claim_file(options: Options, location: Location) -> Path | None:
    if not options.owner or not options.claims_dir or _portable(location) == _PRIVATE:
        return None
    return Path(options.claims_dir, digest(location.name)[7:39] + ".json")


def claim(options: Options, location: Location) -> None:
    """Refuse a state that another owner uses. Of two runs that start together, only one can create the link."""
    if not (file := _claim_file(options, location)):
        return
    if not options.check_mode and not file.exists():
        draft = private_dir(file.parent) / f".{os.getpid()}"
        draft.write_text(record_text({"owner": options.owner, "state": location.name}))
        with contextlib.suppress(FileExistsError):
            os.link(draft, file)
        draft.unlink()
    if (owner := read_record(file).get("owner", options.owner)) != options.owner:
        error = shared_state(location.name, [str(owner), str(options.owner)])
        raise SlipwayError(error.message, hint=f"{error.hint} If the host was only renamed, delete {file}.")

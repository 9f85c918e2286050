"""Keeping a state that Terraform could not save, because its backend was down or its disk was full."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .._base.errors import SlipwayError
from .._base.files import write_file
from .program import Program
from .supervise import MEMORY
from .transcript import Transcript

__all__ = ["refuse_unsaved_state", "rescue", "room_for_rescue"]

_ERRORED = "errored.tfstate"
_RESERVE_BYTES = 16 * 1024 * 1024


@contextlib.contextmanager
def room_for_rescue(program: Program, folder: Path) -> Iterator[None]:
    """Hold disk space in `folder` during an apply, to give it up for the state if the disk has filled meanwhile."""
    state = program.state_file or program.cwd / "terraform.tfstate"
    size = _RESERVE_BYTES + (state.stat().st_size if state.is_file() else 0)
    folder = folder if os.access(folder, os.W_OK) else program.scratch
    with contextlib.ExitStack() as held:
        try:
            reserve = held.enter_context(tempfile.TemporaryFile(dir=folder, buffering=0))
            while reserve.tell() < size:
                reserve.write(bytes(1024 * 1024))
        except OSError as error:
            raise SlipwayError(
                f"Cannot set aside {size >> 20} MiB for the state in {folder}: {error.strerror}. Nothing was applied."
            ) from error
        yield


def rescue(
    program: Program, done: Transcript, *, run_dir: Path, folder: Path, lock_flag: str
) -> tuple[str | None, str]:
    """Send the state, or else keep it in `folder`, where the next run stops for it. Gives that file, and a hint."""
    left, kept = run_dir / _ERRORED, folder / _ERRORED
    if done.dumped_state:
        # Terraform prints its state when it cannot even write that file, of which it leaves a part.
        left.unlink(missing_ok=True)
        left = kept = _saved(json.dumps(done.dumped_state), kept)
    if not left.exists():
        return None, ""
    if not left.stat().st_size:
        return None, f"The state could be saved nowhere. Import what this apply has made, then delete {left}."
    if not program.state_file and not program.call("state", "push", lock_flag, str(left)).code:
        for file in (left, folder / _ERRORED):
            file.unlink(missing_ok=True)
        return (
            None,
            f"The state could not be saved at first, but {_ERRORED} has now been sent to the backend. Run again.",
        )
    if kept != left:
        shutil.move(left, kept)
    return str(kept), f"The state could not be saved. Its only copy is {kept}. {_next_step(kept)}"


def _saved(state: str, file: Path) -> Path:
    """`file`, or else a file wherever there is room, to which `file` then links."""
    try:
        write_file(file, state)
    except SlipwayError:
        for place in (os.path.expanduser("~"), None, MEMORY):  # noqa: PTH111 - tolerates a user without a home
            with contextlib.suppress(OSError, SlipwayError):
                write_file(spare := Path(tempfile.mkdtemp(prefix="slipway-rescued-", dir=place), _ERRORED), state)
                with contextlib.suppress(OSError):
                    file.symlink_to(spare)
                return spare
        raise
    return file


def refuse_unsaved_state(*folders: str | Path | None) -> None:
    for file in (Path(folder, _ERRORED) for folder in folders if folder):
        if file.exists() or file.is_symlink():
            raise SlipwayError(
                f"An earlier run could not save its state and left it in {file.resolve()}. "
                "Resources would be made twice.",
                hint=_next_step(file),
            )


def _next_step(file: Path) -> str:
    return (
        f"Once the backend works, send it with `terraform state push {file}`, then delete it. "
        "If the state is local, move this file into its place."
    )

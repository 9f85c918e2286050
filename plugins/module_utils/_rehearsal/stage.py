"""A throwaway sandbox, which ends with this process even if that is killed."""

from __future__ import annotations

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .._base.errors import SlipwayError
from .._base.process import run

__all__ = ["Stage", "open_stage"]


@dataclass(frozen=True)
class Stage:
    program: str
    folder: Path

    @property
    def kubeconfig(self) -> str:
        return str(self.folder / "kubeconfig")

    def call(self, *arguments: str) -> None:
        done = run([sys.executable, self.program, *arguments, "--dir", self.folder])
        if done.code:
            raise SlipwayError(f"The rehearsal's sandbox failed: {done.complaint}")

    def start_controllers(self) -> None:
        """This also restarts the API server, so its admission plugins know every policy and kind from the start."""
        self.call("up", "--mode", "empty")


@contextlib.contextmanager
def open_stage(program: str) -> Iterator[Stage]:
    """An API server without nodes, and so far without controllers."""
    stage = Stage(program, Path(tempfile.mkdtemp(prefix="slipway-rehearsal-")))
    try:
        stage.call("up", "--mode", "api", "--owner", str(os.getpid()))
        yield stage
    finally:
        stage.call("down")
        with contextlib.suppress(FileNotFoundError):
            stage.folder.rmdir()

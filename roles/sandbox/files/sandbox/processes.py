"""Detached processes, known by more than their id, which the system hands out again."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from plugins.module_utils._base.deadline import Deadline
from plugins.module_utils._base.errors import SlipwayError

__all__ = ["Process", "await_reaping", "spawn"]

# etcd reads ETCD_* variables and Go programs obey proxy variables, so nothing else is inherited.
_INHERITED = ("PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE")


def _birth(pid: int) -> str | None:
    """The boot and the clock tick at which `pid` began, or None if it has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].decode().split()
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return None
    state, threads, tick = fields[0], fields[17], fields[19]
    # A zombie's other threads may still hold its port and its locks.
    return None if state in "ZX" and int(threads) <= 1 else f"{boot}/{tick}"


@dataclass(frozen=True)
class Process:
    pid: int
    birth: str

    @classmethod
    def of(cls, pid: int) -> Process:
        return cls(pid, _birth(pid) or "ended")

    @property
    def alive(self) -> bool:
        return _birth(self.pid) == self.birth

    def works_outside(self, folder: Path) -> bool:
        try:
            return not folder.samefile(f"/proc/{self.pid}/cwd")
        except OSError:
            return False

    def end(self) -> bool:
        """Kill the process and say whether it was running. Only etcd has data, and it syncs every write."""
        if not self.alive:
            return False
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGKILL)
        deadline = Deadline(60)
        while self.alive:
            if not deadline.pause(0.02):
                raise SlipwayError(f"The sandbox's process {self.pid} did not end within 60 s of being killed.")
        return True


def await_reaping(processes: Sequence[Process]) -> None:
    """Give init a moment to take ended processes out of `ps`. In a container it may never do so."""
    deadline = Deadline(3)
    while any(Path(f"/proc/{process.pid}").exists() for process in processes) and deadline.pause(0.05):
        pass


def spawn(argv: Sequence[str], *, cwd: Path, log: Path) -> Process:
    """Start a process that outlives this one and holds none of its streams."""
    log.parent.mkdir(mode=0o700, exist_ok=True)
    if log.exists():
        log.replace(log.with_suffix(".previous"))
    env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    with log.open("ab") as stream:
        child = subprocess.Popen(
            argv, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, start_new_session=True
        )
    return Process.of(child.pid)

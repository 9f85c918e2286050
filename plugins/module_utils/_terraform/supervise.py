"""Running Terraform so that it always gets to save its state and release its lock.

Terraform loses both on SIGHUP, SIGKILL, a closed output pipe or a second interrupt. So it runs in a session of its own
and writes to a file, and a watcher that outlives even a killed module sends it the one interrupt that it may get.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .._base.errors import SlipwayError
from .._base.process import environment

__all__ = ["MEMORY", "Ended", "supervise"]

MEMORY = "/dev/shm"
_LEAST_MEMORY_BYTES = 32 * 1024 * 1024
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass(frozen=True)
class Ended:
    code: int
    interrupted: bool


def supervise(
    argv: Sequence[str],
    *,
    cwd: Path,
    env: Mapping[str, str | None],
    scratch: Path,
    on_line: Callable[[str], None],
    interruptible: bool = True,
) -> Ended:
    """Run `argv` to its end. If this process is killed first, the watcher removes `scratch` once `argv` has ended.

    A program that is not `interruptible` is left to finish.
    """
    with _sink(scratch) as sink:
        try:
            child = subprocess.Popen(
                argv,
                cwd=cwd,
                env=environment(env),
                stdin=subprocess.DEVNULL,
                stdout=sink,
                stderr=sink,
                start_new_session=True,
                umask=0o077,
            )
        except OSError as error:
            raise SlipwayError(f"Cannot run {argv[0]}: {error.strerror}.") from error
        with _watched(child.pid, scratch, interruptible=interruptible) as signals:
            pending, offset, code = b"", 0, None
            while code is None:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    code = child.wait(0.05)
                new = os.pread(sink.fileno(), os.fstat(sink.fileno()).st_size - offset, offset)
                offset += len(new)
                *lines, pending = (pending + new + (b"" if code is None else b"\n")).split(b"\n")
                for line in filter(None, lines):
                    on_line(line.decode(errors="replace"))
        return Ended(code, interrupted=bool(signals))


def _sink(scratch: Path) -> IO[bytes]:
    """A nameless file, in memory where the system allows, since a full disk is when the output matters most."""
    with contextlib.suppress(OSError):
        if shutil.disk_usage(MEMORY).free > _LEAST_MEMORY_BYTES:
            return tempfile.TemporaryFile(dir=MEMORY)
    return tempfile.TemporaryFile(dir=scratch)


@contextlib.contextmanager
def _watched(pid: int, scratch: Path, *, interruptible: bool) -> Iterator[list[int]]:
    """Yield the stop signals received so far. Each is passed to the watcher as a byte; our death, as end of file."""
    listen, tell = os.pipe()
    watcher = os.fork()
    if not watcher:
        try:
            os.close(tell)
            _watch(listen, pid, scratch, interruptible=interruptible)
        finally:
            os._exit(0)
    received: list[int] = []

    def forward(number: int, _frame: object) -> None:
        received.append(number)
        os.write(tell, b"!")

    previous = {number: signal.signal(number, forward) for number in _STOP_SIGNALS}
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
        os.kill(watcher, signal.SIGKILL)
        os.waitpid(watcher, 0)
        os.close(listen)
        os.close(tell)


def _watch(listen: int, pid: int, scratch: Path, *, interruptible: bool) -> None:
    os.setsid()
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    # Ansible waits for the module's streams to close.
    os.closerange(0, 3)
    with contextlib.suppress(ProcessLookupError):
        alive = os.read(listen, 1)
        if interruptible:
            os.kill(pid, signal.SIGINT)
        while alive:
            alive = os.read(listen, 1)
        while _running(pid):
            time.sleep(0.2)
    shutil.rmtree(scratch, ignore_errors=True)


def _running(pid: int) -> bool:
    os.kill(pid, 0)
    # In a container whose first process reaps nothing, an orphan stays a zombie for ever.
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return True

"""Keeps a sandbox that nobody looks after from filling the disk, or from running for ever."""

from __future__ import annotations

import contextlib
import os
import shutil

from plugins.module_utils._base.deadline import Deadline
from plugins.module_utils._base.errors import InputError
from plugins.module_utils._base.files import locked

from ..components import ON_DUTY
from ..home import Home, Record

__all__ = ["Caretaker"]

_LOG_BYTES = 10 * 1024 * 1024


class Caretaker:
    def __init__(self, home: Home, record: Record) -> None:
        self._home = home
        self._record = record
        self._next = Deadline(0)
        print(ON_DUTY, flush=True)

    def wanted(self) -> bool:
        """False, after ending the other processes, once the folder was deleted or the owner has ended."""
        if self._next.remaining:
            return True
        self._next = Deadline(1)
        if not self._abandoned():
            self._trim_logs()
            return True
        # An `up` that has outlived the owner may still be writing into the folder.
        with locked(self._home.path):
            if not self._abandoned():
                return True
            for process in self._record.processes.values():
                if process.pid != os.getpid():
                    process.end()
            if self._home.record_file.exists():
                shutil.rmtree(self._home.path.resolve(), ignore_errors=True)
        return False

    def _abandoned(self) -> bool:
        with contextlib.suppress(InputError):
            self._record = self._home.read() or self._record
        owner = self._record.owner
        return not self._home.record_file.exists() or (owner is not None and not owner.alive)

    def _trim_logs(self) -> None:
        for log in map(self._home.log, self._record.processes):
            with contextlib.suppress(OSError):
                if log.stat().st_size > _LOG_BYTES:
                    os.truncate(log, 0)

"""Starting, reviving, stopping and removing a sandbox."""

from __future__ import annotations

import contextlib
import shutil
import socket
from collections.abc import Callable, Sequence

from plugins.module_utils._base.data import Json
from plugins.module_utils._base.deadline import Deadline
from plugins.module_utils._base.errors import InputError, SlipwayError
from plugins.module_utils._base.files import locked, private_dir

from . import components, credentials
from .api import Api, ApiError
from .components import APISERVER, ETCD, ON_DUTY
from .home import Home, Record
from .processes import Process, await_reaping, spawn
from .seed import seed

__all__ = ["down", "status", "stop", "up"]

_SIGN_OF_LIFE = "/api/v1/namespaces/kube-node-lease/serviceaccounts/default"


class _PortTakenError(SlipwayError):
    """Another program took the port between our look at it and the API server's start."""


def up(
    home: Home, *, mode: str | None = None, webhooks: bool | None = None, owner: int | None = None, timeout: float = 180
) -> Json:
    """Bring the sandbox to life. Options that are not given stay as they were."""
    if not home.record_file.exists():
        _require_programs(Record(mode=mode or "full"))
    if owner is not None and not Process.of(owner).alive:
        raise InputError(f"The owner, process {owner}, is not running.")
    private_dir(home.path)
    with locked(home.path):
        record = home.read() or home.create()
        wanted = (mode or record.mode, record.webhooks if webhooks is None else webhooks)
        if wanted != (record.mode, record.webhooks):
            record.mode, record.webhooks = wanted
            record.started = False
        if owner is not None:
            record.owner = Process.of(owner)
            home.write(record)
        needed = _needing_start(home, record)
        if needed:
            _require_programs(record)
            credentials.create(home)
            _start_or_stop(home, record, needed, Deadline(timeout))
        rewritten = credentials.write_kubeconfigs(home, record.port)
        return {**_describe(home, record), "changed": bool(needed) or rewritten, "running": True, "started": needed}


def stop(home: Home) -> Json:
    if not home.record_file.exists():
        return {"changed": False}
    with locked(home.path):
        record = home.read()
        return {"changed": record is not None and _end(record, list(record.processes))}


def down(home: Home) -> Json:
    """A folder that is not a sandbox is left alone."""
    if not home.record_file.exists():
        return {"changed": False}
    with locked(home.path):
        record = home.read()
        if record is not None:
            ended = list(record.processes.values())
            _end(record, list(record.processes))
            await_reaping(ended)
            # The record goes last, so that an interrupted removal can be repeated.
            for folder in (entry for entry in home.path.iterdir() if entry.is_dir() and not entry.is_symlink()):
                shutil.rmtree(folder)
            for file in sorted(home.path.iterdir(), key=home.record_file.__eq__):
                file.unlink()
            home.path.rmdir()
        return {"changed": record is not None}


def status(home: Home) -> Json:
    """Where there is no sandbox yet, this fails if none could be made."""
    record = home.read()
    if record is None:
        _require_programs(Record())
        return {"changed": False, "exists": False, "running": False}
    return {**_describe(home, record), "changed": False, "running": not _needing_start(home, record, patience=0)}


def _describe(home: Home, record: Record) -> Json:
    return {
        "exists": True,
        "mode": record.mode,
        "kubeconfig": str(home.kubeconfig),
        "server": f"https://127.0.0.1:{record.port}",
        "processes": {name: process.pid for name, process in record.processes.items() if process.alive},
    }


def _require_programs(record: Record) -> None:
    for name in components.names(record):
        components.command(name, record)


def _needing_start(home: Home, record: Record, *, patience: float = 20) -> list[str]:
    """The dead components, with those that depend on them: left alone, they would back off for up to a minute."""
    names = list(components.names(record))
    dead = [name for name in names if name not in record.processes or not record.processes[name].alive]
    if not record.started or record.folder != str(home.path) or ETCD in dead:
        return names
    if APISERVER in dead:
        return names[1:]
    api, deadline = Api(home, record.port), Deadline(patience)
    while not api.answers("/readyz"):
        if not deadline.pause(0.5):
            return names
    return dead


def _end(record: Record, names: Sequence[str]) -> bool:
    ended = [record.processes.pop(name).end() for name in reversed(names) if name in record.processes]
    return any(ended)


def _free_port(preferred: int) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", preferred))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _start_or_stop(home: Home, record: Record, needed: Sequence[str], deadline: Deadline) -> None:
    """A start that fails leaves the data, the logs and no process."""
    try:
        while True:
            try:
                return _start(home, record, needed, deadline)
            except _PortTakenError:
                if not deadline.remaining:
                    raise
    except BaseException:
        _end(record, list(record.processes))
        raise


def _start(home: Home, record: Record, needed: Sequence[str], deadline: Deadline) -> None:
    _end(record, [name for name in record.processes if name in needed or name not in components.names(record)])
    record.started, record.folder = False, str(home.path)
    if APISERVER in needed:
        record.port = _free_port(record.port)
    credentials.write_kubeconfigs(home, record.port)
    api = Api(home, record.port)

    def await_answer(path: str) -> None:
        _await(home, record, f"answer {path}", lambda: api.answers(path), deadline)

    for name in needed:
        components.prepare(name, home, record)
        record.processes[name] = spawn(components.command(name, record), cwd=home.path, log=home.log(name))
        home.write(record)
        if name == APISERVER:
            await_answer("/readyz")
            await_answer("/api/v1/namespaces/default")
            # The controllers make this account again, which shows that they have started. All else may be old.
            with contextlib.suppress(ApiError):
                api.send("DELETE", _SIGN_OF_LIFE)
    if record.mode == "full":
        try:
            seed(api)
        except ApiError as error:
            raise SlipwayError(f"Cannot create the sandbox's nodes: {error}") from error
    if record.mode != "api":
        # No pod is admitted before the controllers have made this account.
        await_answer("/api/v1/namespaces/default/serviceaccounts/default")
        # An admission policy may keep that account out, so this wait ends without a failure.
        patience = Deadline(min(45, deadline.remaining))
        while not api.answers(_SIGN_OF_LIFE) and patience.pause(0.15):
            pass
    # If the folder went before the caretaker had read the record, nothing would ever end the other processes.
    if (caretaker := components.names(record)[-1]) in needed:
        _await(home, record, f"start its {caretaker}", lambda: ON_DUTY in home.log(caretaker).read_text(), deadline)
    record.started = True
    home.write(record)


def _await(home: Home, record: Record, goal: str, reached: Callable[[], bool], deadline: Deadline) -> None:
    while True:
        for name, process in record.processes.items():
            if not process.alive:
                said = "\n".join(home.log(name).read_text(errors="replace").splitlines()[-5:])[-1500:]
                kind = _PortTakenError if name == APISERVER and "address already in use" in said else SlipwayError
                raise kind(f"The sandbox's {name} ended while starting:\n{said}", hint=f"See {home.log(name)}.")
        if reached():
            return
        if not deadline.pause(0.15):
            raise SlipwayError(
                f"The sandbox did not {goal} within {deadline.seconds:.0f} s.",
                hint=f"See the logs in {home.log(APISERVER).parent}.",
            )

"""A renewed Lease for each add-on, which keeps two runs apart and expires by itself."""

from __future__ import annotations

import contextlib
import os
import socket
import threading
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from .._base.data import Json, dig, digest
from .._base.deadline import Deadline
from .._base.errors import SlipwayError
from .._base.progress import report
from .._kube.client import Client, in_parallel
from .._kube.errors import ApiError
from .._kube.objects import annotation

__all__ = ["LEASE_SECONDS", "Locks", "LostLockError"]

LEASE_SECONDS = 20

_RENEW_SECONDS = 3
_CLOCK_SKEW_SECONDS = 120
_PROCESS = "slipway.dev/process"


class LostLockError(SlipwayError):
    """Another run holds the add-on now, so this one must not write again, not even to roll back."""


def _process_space() -> str:
    """What two processes share exactly if each can see the other's id. Empty where that cannot be known."""
    try:
        boot, namespace = Path("/proc/sys/kernel/random/boot_id").read_text(), Path("/proc/self/ns/pid").readlink()
        return digest([boot, str(namespace)])[-16:]
    except OSError:
        return ""


def _is_abandoned(lease: Json, unchanged_for: float) -> bool:
    spec = lease.get("spec") or {}
    duration = spec.get("leaseDurationSeconds") or LEASE_SECONDS
    # The holder's clock is trusted only far beyond any likely skew. Otherwise we watch for ourselves.
    age = time.time() - datetime.fromisoformat(spec["renewTime"]).timestamp() if spec.get("renewTime") else 0
    if not spec.get("holderIdentity") or unchanged_for > duration or age > duration + _CLOCK_SKEW_SECONDS:
        return True
    space, _slash, pid = annotation(lease, _PROCESS).partition("/")
    if space and space == _process_space() and pid.isdigit():
        try:
            os.kill(int(pid), 0)
        except OSError as error:
            return isinstance(error, ProcessLookupError)
    return False


class Locks:
    def __init__(self, client: Client, namespace: str, run_id: str) -> None:
        self._run = client
        self._client = client.within(client.deadline.remaining)
        self._path = f"/apis/coordination.k8s.io/v1/namespaces/{namespace}/leases"
        who = os.environ.get("USER") or f"uid {os.getuid()}"
        job = os.environ.get("JOB_ID") or os.environ.get("CI_JOB_ID") or os.environ.get("BUILD_TAG")
        self._holder = f"{who}@{socket.gethostname()}, {f'job {job}' if job else f'pid {os.getpid()}'}, run {run_id}"
        self._held: dict[str, tuple[Json, float]] = {}
        self._lost = ""
        self._renewing = threading.Lock()
        self._stop = threading.Event()

    def __enter__(self) -> Locks:
        threading.Thread(target=self._keep_renewing, daemon=True).start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._stop.set()
        self._lost = self._lost or "This run has ended."
        with self._renewing:
            in_parallel(self._release, list(self._held))

    def acquire(self, names: Iterable[str], *, timeout: float) -> None:
        """In name order, so that two runs cannot each hold what the other waits for."""
        deadline = Deadline(timeout)
        for name in sorted(names):
            self._acquire(name, deadline)

    def guard(self) -> None:
        """Raise unless every Lease is certainly still ours. It asks the server only after renewals have failed."""
        for name, (_lease, renewed) in list(self._held.items()):
            if not self._lost and time.monotonic() - renewed > LEASE_SECONDS / 2:
                with self._renewing:
                    self._renew(name, self._client.within(self._run.deadline.remaining))
        if self._lost:
            raise LostLockError(self._lost, hint="This run has stopped writing. The next run finishes its job.")

    def confirm(self, names: Iterable[str] = ()) -> None:
        """Ask the server whether the Leases, by default all, are still ours."""
        client = self._client.within(self._run.deadline.remaining)
        in_parallel(lambda name: self._read_own(name, client), list(names or self._held))
        self.guard()

    def _lease(self, name: str, held: Json | None) -> Json:
        metadata = {"name": f"slipway.{name}", "annotations": {_PROCESS: f"{_process_space()}/{os.getpid()}"}}
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        return {
            "metadata": {**metadata, "resourceVersion": dig(held, "metadata", "resourceVersion")},
            "spec": {"holderIdentity": self._holder, "leaseDurationSeconds": LEASE_SECONDS, "renewTime": now},
        }

    def _claim(self, name: str, held: Json | None, client: Client) -> bool:
        started = time.monotonic()
        try:
            target = ("PUT", f"{self._path}/slipway.{name}") if held else ("POST", self._path)
            self._held[name] = (client.request(*target, self._lease(name, held)), started)
        except ApiError as error:
            if error.code == 409 or (held and error.code == 404):
                return False
            raise SlipwayError(f"Cannot lock the add-on {name}: {error}") from error
        return True

    def _acquire(self, name: str, deadline: Deadline) -> None:
        lease: Json | None = None
        seen, since, told = "", time.monotonic(), ""
        while True:
            holder = dig(lease, "spec", "holderIdentity")
            if not lease or holder == self._holder or _is_abandoned(lease, time.monotonic() - since):
                if self._claim(name, lease, self._client):
                    return
            elif not deadline.pause(0.5):
                raise SlipwayError(
                    f"The add-on {name} is locked by another run: {holder}. Nothing was written.",
                    hint=f"Try again when that run has ended. "
                    f"If it has died, its lock expires within {LEASE_SECONDS} s.",
                )
            elif told != (told := holder):
                report(f"waiting for the lock of {name}, held by {holder}")
            lease = self._client.get(f"{self._path}/slipway.{name}")
            if seen != (seen := dig(lease, "metadata", "resourceVersion")):
                since = time.monotonic()

    def _read_own(self, name: str, client: Client) -> Json | None:
        lease = client.get(f"{self._path}/slipway.{name}")
        if (holder := dig(lease, "spec", "holderIdentity")) == self._holder:
            return lease
        self._lost = f"This run lost its lock on the add-on {name}" + (f" to {holder}." if holder else ".")
        return None

    def _renew(self, name: str, client: Client) -> None:
        lease: Json | None = self._held[name][0]
        while lease and not self._claim(name, lease, client):
            lease = self._read_own(name, client)

    def _keep_renewing(self) -> None:
        while not self._stop.wait(_RENEW_SECONDS) and not self._lost:
            with self._renewing, contextlib.suppress(SlipwayError):
                if not self._stop.is_set():
                    in_parallel(lambda name: self._renew(name, self._client.within(_RENEW_SECONDS)), list(self._held))

    def _release(self, name: str) -> None:
        """A Lease that cannot be deleted simply expires."""
        client = self._client.within(5)
        with contextlib.suppress(SlipwayError):
            if lease := self._read_own(name, client):
                precondition = {"preconditions": {"resourceVersion": lease["metadata"]["resourceVersion"]}}
                client.request("DELETE", f"{self._path}/slipway.{name}", precondition)

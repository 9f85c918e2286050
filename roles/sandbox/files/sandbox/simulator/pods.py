"""What a kubelet would report. A pod gets no address, so nothing ever dials one."""

from __future__ import annotations

import datetime
import math
from collections.abc import Iterator
from dataclasses import dataclass

from plugins.module_utils._base.data import Json, dig

from .world import Request, World, annotation, condition, path_of, warning

__all__ = ["SIMULATE", "run_pods"]

SIMULATE = "sandbox.slipway.dev/simulate"
_START_SECONDS = "sandbox.slipway.dev/start-seconds"


@dataclass(frozen=True)
class _Outcome:
    phase: str
    #: The containers' state: waiting, running or terminated.
    state: str
    reason: str = ""
    message: str = ""
    #: The reason of the Warning event that goes with it.
    event: str = ""


_READY = _Outcome("Running", "running")
_COMPLETED = _Outcome("Succeeded", "terminated", "Completed")
_STARTING = _Outcome("Pending", "waiting", "ContainerCreating")
_FAULTS = {
    "ImagePullBackOff": _Outcome(
        "Pending", "waiting", "ImagePullBackOff", 'Back-off pulling image "{image}": not found', "Failed"
    ),
    "InvalidImageName": _Outcome(
        "Pending", "waiting", "InvalidImageName", 'Image "{image}": invalid reference format', "InspectFailed"
    ),
    "CrashLoopBackOff": _Outcome(
        "Running", "waiting", "CrashLoopBackOff", "Back-off restarting failed container {name}", "BackOff"
    ),
    "Failed": _Outcome("Failed", "terminated", "Error", "Container {name} ended with exit code 1", "Failed"),
    "NotReady": _Outcome("Running", "running", "", "Readiness probe failed: connection refused", "Unhealthy"),
}
_MISREAD = _Outcome(
    "Pending",
    "waiting",
    "CreateContainerConfigError",
    f"{SIMULATE} takes one of {', '.join(_FAULTS)}, and {_START_SECONDS} a number",
    "Failed",
)


def _outcome(world: World, pod: Json) -> _Outcome:
    try:
        delay = float(annotation(pod, _START_SECONDS) or 0)
    except ValueError:
        return _MISREAD
    if not math.isfinite(delay):
        return _MISREAD
    # The creation time is rounded down to a second, and the delay is a minimum.
    start = datetime.datetime.fromisoformat(pod["metadata"]["creationTimestamp"]).timestamp() + 1 + delay
    if delay > 0 and world.now < start:
        world.alarms.append(start)
        return _STARTING
    if fault := annotation(pod, SIMULATE):
        return _FAULTS.get(fault, _MISREAD)
    return _READY if pod["spec"].get("restartPolicy", "Always") == "Always" else _COMPLETED


def _container(container: Json, outcome: _Outcome, now: str) -> Json:
    detail = {"reason": outcome.reason, "message": outcome.message.format(**container)}
    ended = {"exitCode": int(outcome != _COMPLETED), "startedAt": now, "finishedAt": now}
    states = {"waiting": detail, "running": {"startedAt": now}, "terminated": {**detail, **ended}}
    status = {
        "name": container["name"],
        "image": container["image"],
        "imageID": "",
        "ready": outcome == _READY,
        "started": outcome.state == "running",
        "restartCount": 0,
        "state": {outcome.state: states[outcome.state]},
    }
    if outcome.reason == "CrashLoopBackOff":
        status.update(restartCount=5, lastState={"terminated": {**ended, "reason": "Error"}})
    return status


def _status(pod: Json, outcome: _Outcome, now: str) -> Json:
    truths = {"Initialized": True, "ContainersReady": outcome == _READY, "Ready": outcome == _READY}
    return {
        "phase": outcome.phase,
        "startTime": dig(pod, "status", "startTime", default=now),
        "conditions": [{"type": kind, "status": str(true), "lastTransitionTime": now} for kind, true in truths.items()],
        "containerStatuses": [_container(container, outcome, now) for container in pod["spec"]["containers"]],
        "initContainerStatuses": [
            {**_container(container, _READY if container.get("restartPolicy") else _COMPLETED, now), "ready": True}
            for container in pod["spec"].get("initContainers", [])
        ],
    }


def _gist(status: Json) -> object:
    """A status less its times."""
    containers = [
        (entry["image"], [(state, detail.get("reason", "")) for state, detail in entry["state"].items()])
        for entry in status.get("containerStatuses", [])
    ]
    return status.get("phase"), condition({"status": status}, "Ready"), containers


def run_pods(world: World) -> Iterator[Request]:
    for pod in world.all("pods"):
        metadata, path = pod["metadata"], path_of("pods", pod)
        if metadata.get("deletionGracePeriodSeconds"):
            yield Request("DELETE", path, {"gracePeriodSeconds": 0, "preconditions": {"uid": metadata["uid"]}}, "")
        ended = "deletionTimestamp" in metadata or dig(pod, "status", "phase") in ("Succeeded", "Failed")
        if ended or not pod["spec"].get("nodeName"):
            continue
        outcome = _outcome(world, pod)
        status = _status(pod, outcome, world.timestamp)
        if _gist(status) == _gist(pod.get("status", {})):
            continue
        if outcome.event:
            message = outcome.message.format(**pod["spec"]["containers"][0])
            yield warning(world, "Pod", pod, reason=outcome.event, message=message, source="kubelet")
        body = {"metadata": {"uid": metadata["uid"]}, "status": status}
        yield Request("PATCH", f"{path}/status", body, "kubelet", "pods", strategic=True)

"""Why an object is not ready, from its pods and events, and whether waiting can help."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .._base.data import Json, dig
from .._base.errors import SlipwayError
from .._kube.client import Client
from .._kube.objects import annotation, condition, label, selector_text
from .readiness import is_observed

__all__ = ["Diagnosis", "diagnose", "is_outdated", "pods_of"]

_PULL_REASONS = ("ErrImagePull", "ImagePullBackOff")
_NO_SUCH_IMAGE = re.compile(r"not found|manifest unknown|does not exist|no match for platform", re.IGNORECASE)
# A registry or a pull secret may be late, and a pod may crash until what it needs is up.
_PULL_SECONDS = 90
_CRASHES = 5
_PODS_SHOWN = 3
_REVISION = "deployment.kubernetes.io/revision"


@dataclass
class Diagnosis:
    lines: list[str] = field(default_factory=list)
    hopeless: bool = False


def diagnose(client: Client, obj: Json, *, waited: float) -> Diagnosis:
    """What could be found out. A user who may not read pods or events gets less, not an error."""
    diagnosis = Diagnosis()
    try:
        owner = _newest_replica_set(client, obj) if obj["kind"] == "Deployment" else obj
        pods = [pod for pod in pods_of(client, owner) if _is_current(pod, obj)] if owner else []
        unready = [
            pod for pod in pods if condition(pod, "Ready").get("status") != "True" and _phase(pod) != "Succeeded"
        ]
        for pod in unready[:_PODS_SHOWN]:
            warning = _last_warning(client, pod)
            reason, hopeless = _pod_trouble(pod, warning, waited)
            diagnosis.hopeless |= hopeless
            diagnosis.lines.append(
                f"pod {pod['metadata']['name']}: {reason}" + (f"; last warning: {warning}" if warning else "")
            )
        if warning := obj["kind"] != "Pod" and _last_warning(client, owner or obj):
            diagnosis.lines.append(f"last warning: {warning}")
    except SlipwayError as error:
        diagnosis.lines.append(f"its pods and events could not be read: {error.message}")
    return diagnosis


def _children(client: Client, prefix: str, plural: str, obj: Json) -> list[Json]:
    labels = selector_text(dig(obj, "spec", "selector", "matchLabels"))
    found = client.items(f"{prefix}/namespaces/{obj['metadata']['namespace']}/{plural}", labels=labels)
    uid = obj["metadata"]["uid"]
    return [
        item for item in found if any(ref["uid"] == uid for ref in dig(item, "metadata", "ownerReferences", default=[]))
    ]


def _newest_replica_set(client: Client, deployment: Json) -> Json | None:
    if not is_observed(deployment):
        return None
    sets = _children(client, "/apis/apps/v1", "replicasets", deployment)
    return max(sets, key=lambda item: int(annotation(item, _REVISION) or 0), default=None)


def pods_of(client: Client, obj: Json) -> list[Json]:
    if obj.get("kind") == "Pod":
        return [obj]
    has_pods = obj.get("kind", "ReplicaSet") in ("ReplicaSet", "StatefulSet", "DaemonSet", "Job")
    pods = _children(client, "/api/v1", "pods", obj) if has_pods else []
    return [pod for pod in pods if not dig(pod, "metadata", "deletionTimestamp")]


def is_outdated(pod: Json, stateful_set: Json) -> bool:
    return bool(label(pod, "controller-revision-hash") != dig(stateful_set, "status", "updateRevision"))


def _is_current(pod: Json, workload: Json) -> bool:
    """A broken pod of the revision that is being replaced says nothing about the new one."""
    if workload["kind"] == "StatefulSet":
        return is_observed(workload) and not is_outdated(pod, workload)
    if workload["kind"] == "DaemonSet":
        return label(pod, "pod-template-generation") == annotation(workload, "deprecated.daemonset.template.generation")
    return True


def _phase(pod: Json) -> str:
    return str(dig(pod, "status", "phase", default="Pending"))


def _pod_trouble(pod: Json, warning: str, waited: float) -> tuple[str, bool]:
    statuses = [
        *dig(pod, "status", "initContainerStatuses", default=[]),
        *dig(pod, "status", "containerStatuses", default=[]),
    ]
    for status in statuses:
        waiting, ended = dig(status, "state", "waiting", default={}), dig(status, "state", "terminated", default={})
        reason, message = waiting.get("reason", ""), waiting.get("message", "")
        text = f"container {status['name']} is waiting: {reason}" + (f" ({message})" if message else "")
        if reason in _PULL_REASONS and re.fullmatch(r"(docker\.io/library/)?auto(:latest)?", status.get("image", "")):
            advice = "Istio did not inject it: istiod must be ready, and the namespace must not disable injection"
            return f"container {status['name']} still has the placeholder image auto. {advice}", True
        if reason in _PULL_REASONS:
            return text, waited > _PULL_SECONDS or bool(_NO_SUCH_IMAGE.search(f"{message} {warning}"))
        if reason == "CrashLoopBackOff":
            last = dig(status, "lastState", "terminated", default={})
            crashes = status.get("restartCount", 0)
            return (
                f"{text}, after {crashes} restarts, last {last.get('reason')} with exit code {last.get('exitCode')}",
                crashes >= _CRASHES,
            )
        if reason and reason != "PodInitializing":
            return text, reason in ("InvalidImageName", "ErrImageNeverPull")
        if ended.get("exitCode"):
            return f"container {status['name']} ended: {ended.get('reason')}, exit code {ended['exitCode']}", False
    if (scheduled := condition(pod, "PodScheduled")).get("status") == "False":
        return f"{scheduled.get('reason')}: {scheduled.get('message')}", False
    return f"{_phase(pod)}, not ready", False


def _last_warning(client: Client, obj: Json) -> str:
    path = f"/api/v1/namespaces/{obj['metadata'].get('namespace') or 'default'}/events"
    events = client.items(path, fields=f"type=Warning,involvedObject.uid={obj['metadata']['uid']}")
    # "Error: ImagePullBackOff" follows, and says less than, the warning that gives the cause.
    telling = [event for event in events if not re.fullmatch(r"Error: \w+", event.get("message", ""))] or events
    last = max(telling, key=lambda event: event.get("lastTimestamp") or event.get("eventTime") or "", default=None)
    return f"{last.get('reason')}: {last.get('message', '').strip()}" if last else ""

"""Whether one object is ready, from its own status. Pure rules, stricter than kstatus:

a Job must have completed, a LoadBalancer must have an address, and an APIService must be available.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from .._base.data import Json, dig
from .._kube.manifests import HOOK
from .._kube.objects import annotation, condition

__all__ = ["Verdict", "addresses", "is_observed", "verdict"]


@dataclass(frozen=True)
class Verdict:
    #: "ready", "waiting" or "failed".
    state: str
    #: Why it is not ready, or a warning about one that is.
    reason: str = ""


_READY = Verdict("ready")

# Kinds whose new objects have no status for a while, and so would pass by existing.
_EXPECTED_CONDITIONS = {"APIService": "Available", "ClusterServiceBroker": "Ready", "ServiceBroker": "Ready"}


def _waiting(reason: str) -> Verdict:
    return Verdict("waiting", reason)


def _is(obj: Json, name: str) -> bool:
    return condition(obj, name).get("status") == "True"


def _explain(obj: Json, name: str) -> str:
    found = condition(obj, name)
    detail = ": ".join(str(found[key]) for key in ("reason", "message") if found.get(key))
    return f"{name} is {found.get('status', 'not reported yet')}" + (f" ({detail})" if detail else "")


def is_observed(workload: Json) -> bool:
    """Whether its controller has seen its latest change."""
    return bool(dig(workload, "status", "observedGeneration") == workload["metadata"]["generation"])


def verdict(obj: Json | None, conditions: Mapping[str, str]) -> Verdict:
    """`conditions` maps a kind to the condition that must be true for it."""
    if obj is None:
        return _waiting("it does not exist")
    kind = obj["kind"]
    if dig(obj, "metadata", "deletionTimestamp"):
        return _waiting("it is being deleted")
    rule = _RULES.get((obj["apiVersion"].rpartition("/")[0], kind))
    observed = dig(obj, "status", "observedGeneration", default=0 if obj["apiVersion"] == "apps/v1" and rule else None)
    if isinstance(observed, int) and observed < dig(obj, "metadata", "generation", default=0):
        return _waiting("its controller has not seen the latest change")
    expected = conditions.get(kind) or _EXPECTED_CONDITIONS.get(kind)
    if expected == "caBundle":
        return _webhooks(obj, every=True)
    if not expected and rule:
        return rule(obj)
    if _is(obj, "Stalled"):
        return Verdict("failed", _explain(obj, "Stalled"))
    if _is(obj, "Reconciling"):
        return _waiting(_explain(obj, "Reconciling"))
    if expected or condition(obj, "Ready"):
        return _READY if _is(obj, expected or "Ready") else _waiting(_explain(obj, expected or "Ready"))
    return _READY


def _counts(obj: Json, wanted: int, **counters: str) -> Verdict:
    for word, counter in counters.items():
        if (count := dig(obj, "status", counter, default=0)) < wanted:
            return _waiting(f"{count} of {wanted} pods are {word}")
    return _READY


def _replicas(obj: Json) -> int:
    return int(dig(obj, "spec", "replicas", default=1))


def _deployment(obj: Json) -> Verdict:
    if dig(obj, "spec", "paused"):
        return Verdict("ready", "it is paused, so changes do not reach its pods")
    counted = _counts(
        obj, _replicas(obj), updated="updatedReplicas", ready="readyReplicas", available="availableReplicas"
    )
    running, updated = (dig(obj, "status", name, default=0) for name in ("replicas", "updatedReplicas"))
    if counted == _READY and running > updated:
        counted = _waiting("old pods still run, because the new ones are not available")
    if counted != _READY and condition(obj, "Progressing").get("reason") == "ProgressDeadlineExceeded":
        return Verdict("failed", f"{counted.reason}, and its progress deadline has passed")
    return _waiting(_explain(obj, "ReplicaFailure")) if counted != _READY and _is(obj, "ReplicaFailure") else counted


def _on_delete(obj: Json) -> bool:
    return bool(dig(obj, "spec", "updateStrategy", "type") == "OnDelete")


def _stateful_set(obj: Json) -> Verdict:
    held_back = dig(obj, "spec", "updateStrategy", "rollingUpdate", "partition", default=0)
    updated = _counts(obj, 0 if _on_delete(obj) else _replicas(obj) - held_back, updated="updatedReplicas")
    return updated if updated != _READY else _counts(obj, _replicas(obj), ready="readyReplicas")


def _daemon_set(obj: Json) -> Verdict:
    wanted = dig(obj, "status", "desiredNumberScheduled", default=0)
    if not wanted:
        return Verdict("ready", "no node matches its selector and tolerations, so it runs nowhere")
    updated = _counts(obj, 0 if _on_delete(obj) else wanted, updated="updatedNumberScheduled")
    return updated if updated != _READY else _counts(obj, wanted, ready="numberReady", available="numberAvailable")


def _job(obj: Json) -> Verdict:
    if _is(obj, "Failed"):
        return Verdict("failed", _explain(obj, "Failed"))
    return _READY if _is(obj, "Complete") or dig(obj, "spec", "suspend") else _waiting("it has not completed")


def _pod(obj: Json) -> Verdict:
    phase = dig(obj, "status", "phase", default="Pending")
    if phase == "Failed":
        return Verdict("failed", "it has failed")
    finishes = dig(obj, "spec", "restartPolicy", default="Always") != "Always" and annotation(obj, HOOK)
    return _READY if phase == "Succeeded" or (_is(obj, "Ready") and not finishes) else _waiting(f"it is {phase}")


def addresses(obj: Json | None) -> list[str]:
    listed = dig(obj, "status", "loadBalancer", "ingress", default=[])
    return [address for item in listed if (address := item.get("ip") or item.get("hostname"))]


def _service(obj: Json) -> Verdict:
    pending = dig(obj, "spec", "type") == "LoadBalancer" and not addresses(obj) and not dig(obj, "spec", "externalIPs")
    return _waiting("no load balancer has given it an address") if pending else _READY


def _definition(obj: Json) -> Verdict:
    if condition(obj, "NamesAccepted").get("status") == "False":
        return Verdict("failed", _explain(obj, "NamesAccepted"))
    return _READY if _is(obj, "Established") else _waiting(_explain(obj, "Established"))


def _claim(obj: Json) -> Verdict:
    phase = dig(obj, "status", "phase", default="Pending")
    return _READY if phase == "Bound" else Verdict("failed" if phase == "Lost" else "waiting", f"it is {phase}")


def _webhooks(obj: Json, *, every: bool = False) -> Verdict:
    """By default only Istio's injector is awaited: many charts get their bundle from a hook, after the wait."""
    for webhook in obj.get("webhooks") or ():
        awaited = every or webhook["name"].endswith("sidecar-injector.istio.io")
        if awaited and dig(webhook, "clientConfig", "service") and not dig(webhook, "clientConfig", "caBundle"):
            return _waiting(f"the webhook {webhook['name']} has no caBundle yet")
    return _READY


_RULES: dict[tuple[str, str], Callable[[Json], Verdict]] = {
    ("apps", "Deployment"): _deployment,
    ("apps", "StatefulSet"): _stateful_set,
    ("apps", "DaemonSet"): _daemon_set,
    ("apps", "ReplicaSet"): lambda obj: _counts(obj, _replicas(obj), available="availableReplicas"),
    ("batch", "Job"): _job,
    ("", "Pod"): _pod,
    ("", "Service"): _service,
    ("", "PersistentVolumeClaim"): _claim,
    ("apiextensions.k8s.io", "CustomResourceDefinition"): _definition,
    ("admissionregistration.k8s.io", "MutatingWebhookConfiguration"): _webhooks,
    # A budget's status follows its pods, and says nothing about the budget.
    ("policy", "PodDisruptionBudget"): lambda _obj: _READY,
    ("autoscaling", "HorizontalPodAutoscaler"): lambda _obj: _READY,
}

"""What is special about certain kinds: their order and their protection."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from itertools import groupby
from typing import TypeVar

from .._base.data import Json
from .._kube.builtin import CLUSTER_SCOPED
from .._kube.objects import Ref, annotation

__all__ = ["in_stages", "is_custom", "protection", "stage"]

_Item = TypeVar("_Item")

_STAGES = (
    ("Namespace",),
    ("CustomResourceDefinition",),
    # A role must exist before a user without the right to bind can bind it; quotas must precede what they count.
    ("ServiceAccount", "Role", "ClusterRole", "ResourceQuota", "LimitRange", "PriorityClass", "StorageClass"),
    (),  # every other kind of Kubernetes' own
    ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job", "CronJob", "Pod"),
    ("HorizontalPodAutoscaler", "Ingress"),
    # These reroute requests, so their backends come first. Custom resources follow, so that they are validated.
    (
        "MutatingWebhookConfiguration",
        "ValidatingWebhookConfiguration",
        "APIService",
        "ValidatingAdmissionPolicyBinding",
    ),
)
_STAGE_OF = {kind: number for number, kinds in enumerate(_STAGES) for kind in kinds}
_OTHERS = _STAGES.index(())
# Other groups under k8s.io, such as gateway.networking and servicecatalog, come from CRDs.
_BUILT_IN_GROUPS = {*CLUSTER_SCOPED, "apps", "autoscaling", "batch", "coordination.k8s.io", "discovery.k8s.io"}

# Deleting one of these takes along objects or data that no render brings back.
_CONTAINERS = ("Namespace", "CustomResourceDefinition", "PersistentVolumeClaim")
_KEEP_MARKS = ("helm.sh/resource-policy", "slipway.dev/resource-policy")


def is_custom(ref: Ref) -> bool:
    return ref.group not in _BUILT_IN_GROUPS


def stage(ref: Ref) -> int:
    return len(_STAGES) if is_custom(ref) else _STAGE_OF.get(ref.kind, _OTHERS)


def in_stages(items: Iterable[_Item], ref: Callable[[_Item], Ref]) -> list[list[_Item]]:
    """Groups in the order of applying. The items of one group can be written side by side."""
    ordered = sorted(items, key=lambda item: (stage(ref(item)), ref(item)))
    return [list(group) for _stage, group in groupby(ordered, key=lambda item: stage(ref(item)))]


def protection(live: Json, purge: Collection[str]) -> str:
    """Why `live` must not be deleted, or nothing. Naming its kind in `purge` also overrides its keep mark."""
    kind = live["kind"]
    if kind in _CONTAINERS:
        return "" if kind in purge else f"a {kind} is deleted only with purge: [{kind}]"
    if any(annotation(live, mark).strip() == "keep" for mark in _KEEP_MARKS) and "keep" not in purge:
        return "it is marked keep, and deleted only with purge: [keep]"
    return ""

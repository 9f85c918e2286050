"""What has to change about an object for another API server to take it. These functions are pure."""

from __future__ import annotations

import base64
import copy
from collections.abc import Callable

from .._base.data import Json, dig
from .._kube.objects import annotation
from .snapshot import Kind, kind_of

__all__ = ["portable", "without_conversion", "worth_copying"]

_KEPT_METADATA = ("name", "namespace", "labels", "annotations", "ownerReferences", "managedFields")
_JOB_LABELS = ("controller-uid", "batch.kubernetes.io/controller-uid")
_STAND_INS = {".dockerconfigjson": b"{}", ".dockercfg": b"{}"}


def worth_copying(obj: Json) -> bool:
    kind = kind_of(obj["apiVersion"], obj["kind"])
    if "deletionTimestamp" in obj["metadata"]:
        # A namespace that is going still holds its name, and its objects need it.
        return kind == ("", "Namespace")
    if kind == ("", "Pod"):
        return dig(obj, "status", "phase") not in ("Succeeded", "Failed")
    return not (kind == ("", "Secret") and annotation(obj, "kubernetes.io/service-account.name"))


def without_conversion(definition: Json) -> Json:
    """No webhook runs in the copy, so objects there convert by changing only their apiVersion."""
    if dig(definition, "spec", "conversion", "strategy") != "Webhook":
        return definition
    return {**definition, "spec": {**definition["spec"], "conversion": {"strategy": "None"}}}


def _definition(obj: Json) -> None:
    obj.update(without_conversion(obj))
    obj.pop("status", None)


def _node(obj: Json) -> None:
    obj["metadata"].pop("annotations", None)
    kept = ("capacity", "allocatable", "conditions", "nodeInfo")
    obj["status"] = {key: value for key, value in obj.get("status", {}).items() if key in kept}


def _pod(obj: Json) -> None:
    spec = obj["spec"]
    for key in ("ephemeralContainers", "activeDeadlineSeconds"):
        spec.pop(key, None)
    # The simulator completes any other pod at once, which would free the room that it takes.
    spec["restartPolicy"] = "Always"
    owners = obj["metadata"].get("ownerReferences", [])
    obj["metadata"]["ownerReferences"] = [owner for owner in owners if owner["kind"] != "Job"]
    obj["metadata"].pop("managedFields", None)
    obj.pop("status", None)


def _service(obj: Json) -> None:
    # The copy has one IPv4 range of its own. Node ports stay, because a clash of those is worth finding.
    headless = obj["spec"].get("clusterIP") == "None"
    for key in ("ipFamilies", "ipFamilyPolicy", *(() if headless else ("clusterIP", "clusterIPs"))):
        obj["spec"].pop(key, None)


def _job(obj: Json) -> None:
    # These hold the Job's uid, and the server writes them anew.
    if not obj["spec"].get("manualSelector"):
        obj["spec"].pop("selector", None)
        for metadata in (obj["metadata"], obj["spec"]["template"].get("metadata", {})):
            for name in _JOB_LABELS:
                metadata.get("labels", {}).pop(name, None)


def _without_status(obj: Json) -> None:
    obj.pop("status", None)


_ADJUSTMENTS: dict[Kind, Callable[[Json], None]] = {
    ("apiextensions.k8s.io", "CustomResourceDefinition"): _definition,
    ("", "Node"): _node,
    ("", "Pod"): _pod,
    ("", "Service"): _service,
    ("batch", "Job"): _job,
    # The copy's own controllers work these out.
    **dict.fromkeys(
        [("", "Namespace"), *(("apps", kind) for kind in ("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"))],
        _without_status,
    ),
}


def _blank(secret: Json) -> None:
    secret["data"] = {
        key: base64.b64encode(_STAND_INS.get(key, b"not-copied")).decode() for key in secret.get("data", {})
    }
    secret["metadata"].pop("annotations", None)
    secret.pop("immutable", None)


def portable(obj: Json, *, needed: Callable[[Json], bool]) -> Json:
    """A copy of `obj` to create. A Secret keeps its values only if it is `needed`."""
    made = copy.deepcopy(obj)
    made["metadata"] = {key: value for key, value in made["metadata"].items() if key in _KEPT_METADATA}
    kind = kind_of(obj["apiVersion"], obj["kind"])
    if kind in _ADJUSTMENTS:
        _ADJUSTMENTS[kind](made)
    elif kind == ("", "Secret") and not needed(obj):
        _blank(made)
    if isinstance(status := made.get("status"), dict):
        # The copy counts generations from 1, and has no controller that would catch up with the next.
        conditions = status.get("conditions")
        for part in (status, *(conditions if isinstance(conditions, list) else ())):
            if isinstance(part, dict):
                part.pop("observedGeneration", None)
    return made

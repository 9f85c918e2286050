"""What the simulator sees, and the requests with which its rules answer."""

from __future__ import annotations

import datetime
from dataclasses import dataclass, field

from plugins.module_utils._base.data import Json, dig, digest

__all__ = ["CRDS", "CUSTOM", "RESOURCES", "Request", "World", "annotation", "condition", "path_of", "warning"]

CRDS = "customresourcedefinitions"
#: The watched resources, each with the root of its API.
RESOURCES = {
    "pods": "/api/v1",
    "services": "/api/v1",
    "persistentvolumeclaims": "/api/v1",
    "persistentvolumes": "/api/v1",
    "mutatingwebhookconfigurations": "/apis/admissionregistration.k8s.io/v1",
    "validatingwebhookconfigurations": "/apis/admissionregistration.k8s.io/v1",
    CRDS: "/apis/apiextensions.k8s.io/v1",
    "ipaddresspools": "/apis/metallb.io/v1beta1",
    "clusterservicebrokers": "/apis/servicecatalog.k8s.io/v1beta1",
}
#: Those that exist only while their definition does.
CUSTOM = {
    "ipaddresspools": "ipaddresspools.metallb.io",
    "clusterservicebrokers": "clusterservicebrokers.servicecatalog.k8s.io",
}


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    body: Json
    #: The field manager: that of the real controller, so that ownership looks as it does on a real cluster.
    manager: str
    #: The watched resource to which the answer belongs, if any.
    resource: str = ""
    strategic: bool = False


@dataclass
class World:
    #: Resource, then uid, to object.
    objects: dict[str, dict[str, Json]] = field(default_factory=dict)
    now: float = 0
    #: The base64 text of a certificate, to stand in for a controller's own authority.
    ca_bundle: str = ""
    #: When a rule wants to be asked again although nothing has changed.
    alarms: list[float] = field(default_factory=list)

    @property
    def timestamp(self) -> str:
        return datetime.datetime.fromtimestamp(self.now, datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def all(self, resource: str) -> list[Json]:
        return list(self.objects.get(resource, {}).values())

    def find(self, resource: str, name: str, namespace: str | None = None) -> Json | None:
        for item in self.all(resource):
            if (item["metadata"]["name"], item["metadata"].get("namespace")) == (name, namespace):
                return item
        return None

    def serves(self, resource: str) -> bool:
        return resource not in CUSTOM or self.find(CRDS, CUSTOM[resource]) is not None

    def backed(self, name: str, namespace: str) -> bool:
        """Whether this Service selects a ready pod."""
        selector = dig(self.find("services", name, namespace), "spec", "selector")
        return bool(selector) and any(
            pod["metadata"]["namespace"] == namespace
            and selector.items() <= dig(pod, "metadata", "labels", default={}).items()
            and condition(pod, "Ready") == "True"
            for pod in self.all("pods")
        )


def annotation(item: Json, name: str) -> str:
    return str(dig(item, "metadata", "annotations", name, default=""))


def condition(item: Json, kind: str) -> str:
    entries = dig(item, "status", "conditions", default=[])
    return next((str(entry["status"]) for entry in entries if entry["type"] == kind), "")


def path_of(resource: str, item: Json) -> str:
    namespace = item["metadata"].get("namespace")
    scope = f"/namespaces/{namespace}" if namespace else ""
    return f"{RESOURCES[resource]}{scope}/{resource}/{item['metadata']['name']}"


def warning(world: World, kind: str, item: Json, *, reason: str, message: str, source: str) -> Request:
    """A Warning event. Its name follows from its content, so that it is recorded once."""
    subject = {key: item["metadata"][key] for key in ("name", "namespace", "uid")}
    event = {
        "metadata": {"name": f"{subject['name'][:200].rstrip('.-')}.{digest([subject, message])[-16:]}"},
        "involvedObject": {"apiVersion": "v1", "kind": kind, **subject},
        "type": "Warning",
        "reason": reason,
        "message": message,
        "source": {"component": source},
        "count": 1,
        "firstTimestamp": world.timestamp,
        "lastTimestamp": world.timestamp,
    }
    return Request("POST", f"/api/v1/namespaces/{subject['namespace']}/events", event, source)

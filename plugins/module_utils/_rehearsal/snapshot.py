"""Reading from a cluster what decides the outcome of a change. Nothing but GET is sent."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from .._base.data import Json, dig
from .._base.errors import SlipwayError
from .._kube.client import Client, in_parallel
from .._kube.discovery import Discovery, Resource
from .._kube.errors import ApiError

__all__ = ["Kind", "Snapshot", "kind_of", "take_snapshot"]

#: A group and a kind.
Kind = tuple[str, str]


def _kinds(table: dict[str, str]) -> frozenset[Kind]:
    return frozenset((group, kind) for group, kinds in table.items() for kind in kinds.split())


# Noise, questions that only look like objects, and what belongs to the target's own servers and drivers.
_NEVER = _kinds(
    {
        "": "Binding ComponentStatus Endpoints Event",
        "apiregistration.k8s.io": "APIService",
        # Compared byte for byte, so it does not survive a copy. The controllers make it again under the same name.
        "apps": "ControllerRevision",
        "certificates.k8s.io": "CertificateSigningRequest PodCertificateRequest",
        "coordination.k8s.io": "Lease LeaseCandidate",
        "discovery.k8s.io": "EndpointSlice",
        "events.k8s.io": "Event",
        "flowcontrol.apiserver.k8s.io": "FlowSchema PriorityLevelConfiguration",
        "networking.k8s.io": "IPAddress ServiceCIDR",
        "storage.k8s.io": "CSIDriver CSINode CSIStorageCapacity VolumeAttachment",
    }
)
_REVIEW_GROUPS = ("authentication.k8s.io", "authorization.k8s.io")
# These take room, ports and addresses that the change may want, whichever namespace they are in, or belong to such.
_EVERYWHERE = _kinds(
    {
        "": "LimitRange PersistentVolumeClaim Pod ResourceQuota Service ServiceAccount",
        "apps": "DaemonSet Deployment ReplicaSet StatefulSet",
        "metallb.io": "IPAddressPool",
    }
)
# Without one of these the verdict would mean little. Any other kind that cannot be read is only reported.
_ESSENTIAL = _kinds(
    {
        "": "ConfigMap LimitRange Namespace Node Pod ResourceQuota Secret",
        "admissionregistration.k8s.io": "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding",
        "apiextensions.k8s.io": "CustomResourceDefinition",
    }
)


def kind_of(api_version: str, kind: str) -> Kind:
    return api_version.rpartition("/")[0], kind


@dataclass
class Snapshot:
    version: str
    objects: list[Json] = field(default_factory=list)
    #: What could not be read, and why.
    gaps: list[str] = field(default_factory=list)


def _copyable(discovery: Discovery, aggregated: Collection[str]) -> list[Resource]:
    """Each kind once, in its preferred version, which discovery lists first."""
    preferred = {resource.group_kind: resource for resource in reversed(discovery.resources)}
    return [
        resource
        for kind, resource in preferred.items()
        if kind not in _NEVER and resource.group not in (*_REVIEW_GROUPS, *aggregated)
    ]


def _list(client: Client, resource: Resource, namespace: str, snapshot: Snapshot) -> list[Json]:
    try:
        items = client.items(resource.path(namespace), patient=lambda error: error.transient)
    except ApiError as error:
        what = f"{resource.kind} objects{f' in {namespace}' if namespace else ''}"
        if resource.group_kind in _ESSENTIAL:
            raise SlipwayError(
                f"Cannot read {what} for the rehearsal: {error.message}",
                hint="A rehearsal needs the right to list, across the cluster.",
            ) from error
        snapshot.gaps.append(f"{what} could not be read (HTTP {error.code})")
        return []
    return [{**item, "apiVersion": resource.api_version, "kind": resource.kind} for item in items]


def _parameter_kinds(objects: list[Json]) -> Iterator[Kind]:
    for obj in objects:
        if obj["kind"].endswith("AdmissionPolicy") and (wanted := dig(obj, "spec", "paramKind")):
            yield kind_of(wanted["apiVersion"], wanted["kind"])


def take_snapshot(client: Client, discovery: Discovery, *, namespaces: Collection[str], kinds: set[Kind]) -> Snapshot:
    """All that is cluster-wide or in `namespaces`; and, in any namespace, workloads and objects of `kinds`."""
    snapshot = Snapshot(discovery.version["gitVersion"])

    def read(places: list[tuple[Resource, str]]) -> None:
        for found in in_parallel(lambda place: _list(client, *place, snapshot), places):
            snapshot.objects += found

    services = _list(client, Resource("apiregistration.k8s.io/v1", "APIService", "apiservices", False), "", snapshot)
    aggregated = sorted({item["spec"]["group"] for item in services if item["spec"].get("service")})
    snapshot.gaps += [f"the aggregated API {group} does not run in the copy" for group in aggregated]
    resources = _copyable(discovery, aggregated)
    read([(resource, "") for resource in resources if not resource.namespaced])
    everywhere = {*_EVERYWHERE, *kinds, *_parameter_kinds(snapshot.objects)}
    present = [obj["metadata"]["name"] for obj in snapshot.objects if obj["kind"] == "Namespace"]
    near = [name for name in present if name in namespaces]
    read(
        [
            (resource, namespace)
            for resource in resources
            if resource.namespaced
            for namespace in ([""] if resource.group_kind in everywhere else near)
        ]
    )
    return snapshot

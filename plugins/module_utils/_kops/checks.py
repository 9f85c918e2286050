"""Mistakes in kops manifests that kops would find late, or pass over in silence."""

from __future__ import annotations

import ipaddress
import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Any

from .._base.data import Json, dig
from .._kube import schema

__all__ = ["CLUSTER_LABEL", "identity", "problems"]

CLUSTER_LABEL = "kops.k8s.io/cluster"
_KINDS = ("Cluster", "InstanceGroup", "SSHCredential")
_CONTROL_PLANE = ("Master", "ControlPlane")

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


def identity(obj: Json) -> str:
    return f"{obj.get('kind')}/{dig(obj, 'metadata', 'name', default='')}"


def problems(objects: list[Json], name: str, crds: list[Json]) -> list[str]:
    """One line for each, naming the object and the field."""
    found = [f"{key}: given {count} times" for key, count in Counter(map(identity, objects)).items() if count > 1]
    for obj in objects:
        found += [f"{identity(obj)}: {problem}" for problem in _of_any(obj, name, crds)]
    clusters = [obj for obj in objects if obj.get("kind") == "Cluster"]
    if len(clusters) != 1:
        return [*found, f"there must be one Cluster, and there are {len(clusters)}"]
    cluster, groups = clusters[0], [obj for obj in objects if obj.get("kind") == "InstanceGroup"]
    found += [f"{identity(cluster)}: {text}" for text in (*_of_cluster(cluster, groups), *_of_networks(cluster))]
    subnets = [dig(subnet, "name") for subnet in _items(cluster, "spec", "subnets")]
    for group in groups:
        found += [f"{identity(group)}: {problem}" for problem in _of_group(group, subnets)]
    return found


def _items(value: Any, *path: str) -> list[Any]:
    items = dig(value, *path, default=[])
    return items if isinstance(items, list) else [items]


def _of_any(obj: Json, name: str, crds: list[Json]) -> Iterator[str]:
    if obj.get("kind") not in _KINDS or not str(obj.get("apiVersion")).startswith(("kops.k8s.io/", "kops/")):
        yield f"`kops replace` takes only {', '.join(_KINDS)} of kops.k8s.io"
        return
    if not isinstance(dig(obj, "metadata", "name"), str) or not isinstance(obj.get("spec"), dict):
        yield "metadata.name and spec are required"
        return
    if obj["kind"] == "Cluster" and obj["metadata"]["name"] != name:
        yield f"metadata.name must be {name}"
    if obj["kind"] != "Cluster" and (label := dig(obj, "metadata", "labels", CLUSTER_LABEL)) != name:
        yield f"the label {CLUSTER_LABEL} must be {name}, and is {label or 'missing'}"
    for crd in crds:
        if dig(crd, "spec", "names", "kind") == obj["kind"]:
            yield from schema.problems(obj, crd)


def _of_cluster(cluster: Json, groups: list[Json]) -> Iterator[str]:
    if not isinstance(version := dig(cluster, "spec", "kubernetesVersion", default=""), str):
        yield f"spec.kubernetesVersion was read as the number {version}; quote it, and give the patch version too"
    roles = {str(dig(group, "metadata", "name")): dig(group, "spec", "role") for group in groups}
    for etcd in _items(cluster, "spec", "etcdClusters"):
        members = _items(etcd, "etcdMembers")
        if len(members) % 2 == 0:
            yield f"etcd cluster {dig(etcd, 'name')} has {len(members)} members, and needs an odd number"
        for member in members:
            group, subject = str(dig(member, "instanceGroup")), f"etcd member {dig(etcd, 'name')}/{dig(member, 'name')}"
            if group not in roles:
                yield f"{subject} is on the instance group {group}, which does not exist"
            elif roles[group] not in _CONTROL_PLANE:
                yield f"{subject} is on the instance group {group}, which is not of the control plane"
    names = Counter(str(dig(subnet, "name")) for subnet in _items(cluster, "spec", "subnets"))
    yield from (f"the subnet {name} is given {count} times" for name, count in names.items() if count > 1)


def _of_networks(cluster: Json) -> Iterator[str]:
    invalid: list[str] = []

    def parsed(named: list[tuple[str, Any]]) -> list[tuple[str, Network]]:
        networks = []
        for name, text in named:
            try:
                networks += [(f"{name} ({text})", ipaddress.ip_network(str(text)))] if text else []
            except ValueError as error:
                invalid.append(f"{name}: {error}")
        return networks

    def fields(*names: str) -> list[tuple[str, Network]]:
        return parsed([(f"spec.{name}", text) for name in names for text in _items(cluster, "spec", name)])

    wholes = fields("networkCIDR", "additionalNetworkCIDRs")
    subnets = parsed(
        [(f"the subnet {dig(item, 'name')}", dig(item, "cidr")) for item in _items(cluster, "spec", "subnets")]
    )
    inner = fields("podCIDR", "serviceClusterIPRange")
    yield from invalid
    for name, subnet in subnets if dig(cluster, "spec", "networkCIDR") and wholes else ():
        if not any(subnet[0] in whole and subnet[-1] in whole for _name, whole in wholes):
            yield f"{name} does not fit in {' or '.join(name for name, _whole in wholes)}"
    services = [item for item in inner if item[0].startswith("spec.service")]
    pairs = (
        *itertools.combinations(subnets, 2),
        *itertools.combinations(inner, 2),
        *itertools.product(services, subnets),
    )
    yield from (f"{one} overlaps {other}" for (one, first), (other, second) in pairs if first.overlaps(second))


def _of_group(group: Json, subnets: list[Any]) -> Iterator[str]:
    for subnet in _items(group, "spec", "subnets"):
        if subnet not in subnets:
            yield f"the subnet {subnet} is not among the cluster's: {', '.join(map(str, subnets)) or 'none'}"
    least, most = dig(group, "spec", "minSize"), dig(group, "spec", "maxSize")
    if isinstance(least, int) and isinstance(most, int) and least > most:
        yield f"minSize {least} is above maxSize {most}"

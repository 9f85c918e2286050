"""Which kinds a cluster serves, and where."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from .._base.data import Json, dig
from .._base.errors import SlipwayError
from .client import Client, in_parallel
from .errors import ApiError
from .objects import Ref

__all__ = ["Discovery", "Resource", "api_names", "resources_of"]

_AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json"


@dataclass(frozen=True)
class Resource:
    api_version: str
    kind: str
    plural: str
    namespaced: bool

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def group_kind(self) -> tuple[str, str]:
        return self.group, self.kind

    def path(self, namespace: str = "", name: str = "") -> str:
        scope = f"/namespaces/{quote(namespace, safe='')}" if self.namespaced and namespace else ""
        item = f"/{quote(name, safe=':')}" if name else ""
        return f"/{'apis' if self.group else 'api'}/{self.api_version}{scope}/{self.plural}{item}"


def resources_of(objects: Iterable[Json]) -> list[Resource]:
    """What the CustomResourceDefinitions among `objects` will serve."""
    resources = []
    for spec in (dig(obj, "spec") for obj in objects if obj["kind"] == "CustomResourceDefinition"):
        group, kind, plural = dig(spec, "group"), dig(spec, "names", "kind"), dig(spec, "names", "plural")
        # The server says what is wrong with any other CRD.
        if all(text and isinstance(text, str) for text in (group, kind, plural)) and isinstance(
            dig(spec, "versions"), list
        ):
            resources += [
                Resource(f"{group}/{version['name']}", kind, plural, spec.get("scope") != "Cluster")
                for version in spec["versions"]
                if dig(version, "served") and version.get("name")
            ]
    return resources


def api_names(resources: Iterable[Resource]) -> set[str]:
    """Both spellings that charts test for: group/version and group/version/Kind."""
    return {name for item in resources for name in (item.api_version, f"{item.api_version}/{item.kind}")}


class Discovery:
    """One dead aggregated API does not fail discovery. It is listed in `unavailable`, and fails only its own kinds."""

    def __init__(self, client: Client | None) -> None:
        self._client = client
        self._lock = threading.Lock()
        self._exact: dict[tuple[str, str], Resource] = {}
        self._preferred: dict[tuple[str, str], Resource] = {}
        self.unavailable: set[str] = set()
        self.version: Json = {}
        self.refresh()

    @property
    def resources(self) -> list[Resource]:
        return list(self._exact.values())

    def refresh(self) -> None:
        if not (client := self._client):
            return
        with self._lock:
            paths = ("/api", "/apis") if self.version else ("/api", "/apis", "/version")
            core, groups, *version = in_parallel(lambda path: client.request("GET", path, accept=_AGGREGATED), paths)
            served = {**_versions(client, core), **_versions(client, groups)}
            found = [resource for resources in served.values() for resource in resources or ()]
            self._exact = {(item.api_version, item.kind): item for item in found}
            self._preferred = {item.group_kind: item for item in reversed(found)}
            self.unavailable = {api_version for api_version, resources in served.items() if resources is None}
            self.version = version[0] if version else self.version

    def exact(self, ref: Ref) -> Resource | None:
        return self._exact.get((ref.api_version, ref.kind))

    def any_version(self, ref: Ref) -> Resource | None:
        return self.exact(ref) or self._preferred.get(ref.group_kind)

    def locate(self, ref: Ref) -> str | None:
        """The path at which `ref` can be read. None means that its kind, and so the object, does not exist."""
        if resource := self.any_version(ref):
            return resource.path(ref.namespace, ref.name)
        if ref.api_version in self.unavailable:
            raise SlipwayError(
                f"Cannot read {ref}: the API {ref.api_version} is registered but unavailable.",
                hint=f"See `kubectl describe apiservice {ref.version}.{ref.group}`.",
            )
        return None


def _versions(client: Client, document: Json) -> dict[str, list[Resource] | None]:
    """Each group version's resources, preferred version first. None stands for one that does not answer."""
    if document.get("kind") != "APIGroupDiscoveryList":
        grouped = [version["groupVersion"] for group in document.get("groups", ()) for version in group["versions"]]
        names = [*document.get("versions", ()), *grouped]
        return dict(zip(names, in_parallel(lambda name: _unaggregated(client, name), names), strict=True))
    served: dict[str, list[Resource] | None] = {}
    for group in document.get("items") or ():
        for version in group.get("versions") or ():
            name = f"{dig(group, 'metadata', 'name', default='')}/{version['version']}".lstrip("/")
            resources = [
                Resource(name, item["responseKind"]["kind"], item["resource"], item["scope"] == "Namespaced")
                for item in version.get("resources") or ()
                if dig(item, "responseKind", "kind")
            ]
            served[name] = None if version.get("freshness") == "Stale" else resources
    return served


def _unaggregated(client: Client, name: str) -> list[Resource] | None:
    try:
        listing = client.within(3).request("GET", f"/apis/{name}" if "/" in name else f"/api/{name}")
    except ApiError:
        return None
    resources = [item for item in listing.get("resources") or () if "/" not in item["name"]]
    return [Resource(name, item["kind"], item["name"], item["namespaced"]) for item in resources]

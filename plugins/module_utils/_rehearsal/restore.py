"""Writing a snapshot into an empty API server. Its controllers must not run yet: they would act on half a cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from .._base.data import Json, dig
from .._base.deadline import Deadline
from .._kube.client import JSON_PATCH, MERGE_PATCH, Client, in_parallel
from .._kube.discovery import Discovery, Resource, resources_of
from .._kube.errors import ApiError
from .._kube.objects import Ref
from .portable import portable, worth_copying

__all__ = ["restore"]

# What admits, or fills in, an object comes before that object. What could refuse it comes after it,
# because the target holds objects from before its rules were made.
_FIRST = ("CustomResourceDefinition", "Namespace", "PriorityClass", "RuntimeClass", "ServiceAccount")
_LAST = ("LimitRange", "ResourceQuota", "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicyBinding")


def _references(obj: Json) -> list[Json]:
    """The places in `obj` that name another object by its uid."""
    claim = dig(obj, "spec", "claimRef") if obj["kind"] == "PersistentVolume" else None
    return [*obj["metadata"].get("ownerReferences", ()), *([claim] if claim else ())]


def _waves(objects: list[Json]) -> Iterator[list[Json]]:
    """Groups that can be written side by side, each after those that its members refer to."""
    yield [obj for obj in objects if obj["kind"] in _FIRST[:2]]
    yield [obj for obj in objects if obj["kind"] in _FIRST[2:]]
    rest = [obj for obj in objects if obj["kind"] not in (*_FIRST, *_LAST)]
    while rest:
        waiting = {obj["metadata"]["uid"] for obj in rest}
        free = [obj for obj in rest if not any(link.get("uid") in waiting for link in _references(obj))] or rest
        yield free
        done = {obj["metadata"]["uid"] for obj in free}
        rest = [obj for obj in rest if obj["metadata"]["uid"] not in done]
    yield [obj for obj in objects if obj["kind"] in _LAST]


def _refusal(error: ApiError) -> str:
    """The server's own words quote values, and those of other people's objects may be secret."""
    fields = sorted({cause["field"] for cause in error.causes if cause.get("field")})
    return f"{error.reason or 'refused'} (HTTP {error.code})" + (f" in {', '.join(fields[:3])}" if fields else "")


class _Restorer:
    def __init__(self, client: Client, needed: Callable[[Json], bool]) -> None:
        self._client, self._needed = client, needed
        self._discovery = Discovery(client)
        self._uids: dict[str, str] = {}
        self._created: list[tuple[str, Json, Json]] = []
        self.failures: dict[Ref, str] = {}

    def await_kinds(self, resources: list[Resource]) -> None:
        deadline = Deadline(60)
        refs = [Ref.to(resource.api_version, resource.kind) for resource in resources]
        while not all(map(self._discovery.exact, refs)) and deadline.pause(0.2):
            self._discovery.refresh()

    def _body(self, original: Json) -> Json:
        obj = portable(original, needed=self._needed)
        owners = obj["metadata"].get("ownerReferences", [])
        # The garbage collector would delete an object whose owner was not copied.
        obj["metadata"]["ownerReferences"] = [owner for owner in owners if owner["uid"] in self._uids]
        for link in _references(obj):
            link["uid"] = self._uids.get(link.get("uid", ""), "")
            link.pop("resourceVersion", None)
        return obj

    def create(self, original: Json) -> None:
        ref = Ref.of(original)
        resource = self._discovery.exact(ref)
        if resource is None:
            self.failures[ref] = f"the sandbox does not serve {ref.api_version}"
            return
        obj, path = self._body(original), resource.path(ref.namespace, ref.name)
        # A namespace gets its labels at the end, since Pod Security would refuse the pods from before them.
        metadata = {"name": ref.name} if ref.is_namespace else {**obj["metadata"], "managedFields": None}
        try:
            live = self._client.request("POST", resource.path(ref.namespace), {**obj, "metadata": metadata})
        except ApiError as error:
            if error.reason != "AlreadyExists":
                self.failures[ref] = _refusal(error)
                return
            # Every API server makes some objects itself: namespaces, roles and priority classes.
            live = self._client.request("GET", path)
            if not ref.is_namespace:
                obj = {"metadata": {}}
        self._uids[original["metadata"]["uid"]] = live["metadata"]["uid"]
        self._created.append((path, obj, live))

    def _complete(self, path: str, obj: Json, live: Json) -> None:
        """Write what a create ignores or overwrites: the status, and who owns which field."""
        metadata = obj["metadata"]
        try:
            if live["kind"] == "Namespace":
                shown = {key: metadata[key] for key in ("labels", "annotations") if key in metadata}
                self._client.request("PATCH", path, {"metadata": shown}, content_type=MERGE_PATCH)
            if obj.get("status") and obj["status"] != live.get("status"):
                self._client.request("PATCH", f"{path}/status", {"status": obj["status"]}, content_type=MERGE_PATCH)
            if metadata.get("managedFields"):
                owners = [{"op": "add", "path": "/metadata/managedFields", "value": metadata["managedFields"]}]
                self._client.request("PATCH", path, owners, content_type=JSON_PATCH)
        except ApiError as error:
            self.failures[Ref.of(live)] = _refusal(error)

    def complete(self) -> None:
        created, self._created = self._created, []
        in_parallel(lambda entry: self._complete(*entry), created)


def restore(client: Client, objects: list[Json], *, needed: Callable[[Json], bool]) -> tuple[int, dict[Ref, str]]:
    """How many objects were copied, and why each of the others was not. Only `needed` Secrets keep their values."""
    wanted = [obj for obj in objects if worth_copying(obj)]
    restorer = _Restorer(client, needed)
    definitions, *others, rules = _waves(wanted)
    in_parallel(restorer.create, definitions)
    restorer.await_kinds(resources_of(obj for obj in definitions if Ref.of(obj) not in restorer.failures))
    for wave in others:
        in_parallel(restorer.create, wave)
    restorer.complete()
    in_parallel(restorer.create, rules)
    restorer.complete()
    return len(wanted) - len(restorer.failures), restorer.failures

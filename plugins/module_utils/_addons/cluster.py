"""The objects of one cluster, by reference: reading, applying and deleting them."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .._base.data import Json, dig
from .._base.deadline import Deadline
from .._base.errors import SlipwayError
from .._kube.client import APPLY, MERGE_PATCH, Client, in_parallel
from .._kube.discovery import Discovery, Resource
from .._kube.errors import ApiError
from .._kube.objects import Ref
from .fields import MANAGER, handed_over, stale_default

__all__ = ["Cluster"]

# For this long after a CRD has been written, a server may still judge its objects by the old schema.
_SCHEMA_SECONDS = 6


class Cluster:
    """Without a client it stands for a cluster that does not exist yet, in which nothing is found."""

    def __init__(self, client: Client | None) -> None:
        self._client = client
        self.discovery = Discovery(client)
        #: Called while waiting. It raises to end the wait.
        self.interrupt: Callable[[], None] = lambda: None
        self._seen: dict[tuple[Ref, str], Json | None] = {}
        self._autoscalers: dict[str, list[Json]] = {}
        self._new_schema = Deadline(0)

    @property
    def exists(self) -> bool:
        return self._client is not None

    @property
    def client(self) -> Client:
        if not self._client:
            raise SlipwayError("The cluster does not exist yet.")
        return self._client

    def pause(self, seconds: float) -> bool:
        self.interrupt()
        return self.client.deadline.pause(seconds)

    def forget(self) -> None:
        self._seen.clear()
        self._autoscalers.clear()
        self.discovery.refresh()

    def read(self, ref: Ref) -> Json | None:
        """The object as it is now. A dead conversion webhook is not waited for: the run may be what mends it."""
        path = self.discovery.locate(ref)
        live = self.client.get(path, patient=lambda error: error.transient) if path else None
        self._seen[ref, ref.version] = live
        return live

    def seen(self, ref: Ref) -> Json | None:
        """The object as it was last read or written."""
        return self._seen[ref, ref.version] if (ref, ref.version) in self._seen else self.read(ref)

    def prefetch(self, refs: Iterable[Ref]) -> None:
        """Read side by side what will be asked for. An error comes again when the object is."""

        def attempt(ref: Ref) -> None:
            with contextlib.suppress(ApiError):
                if self.discovery.any_version(ref):
                    self.read(ref)

        in_parallel(attempt, [ref for ref in refs if (ref, ref.version) not in self._seen])

    def find(
        self, api_version: str, kind: str, namespace: str = "", *, labels: str = "", fields: str = ""
    ) -> list[Json]:
        ref = Ref.to(api_version, kind, namespace)
        path = self.discovery.locate(ref)
        found = self.client.items(path, labels=labels, fields=fields) if path else []
        return [{"apiVersion": api_version, "kind": kind, **obj} for obj in found]

    def autoscalers(self, namespace: str) -> list[Json]:
        if namespace not in self._autoscalers:
            try:
                self._autoscalers[namespace] = self.find("autoscaling/v2", "HorizontalPodAutoscaler", namespace)
            except ApiError as error:
                if error.code != 403:
                    raise
                self._autoscalers[namespace] = []
        return self._autoscalers[namespace]

    def resource(self, ref: Ref) -> Resource:
        """Where `ref` is written. A kind that is still to come is waited for."""
        while not (found := self.discovery.exact(ref)):
            self.discovery.refresh()
            if not self.discovery.exact(ref) and not self.pause(0.25):
                raise SlipwayError(
                    f"The cluster still does not serve {ref.api_version} {ref.kind}, so {ref} cannot be applied."
                )
        return found

    def apply(self, obj: Json, *, manager: str = MANAGER, dry_run: bool = False, **options: Any) -> Json:
        ref = Ref.of(obj)
        query = {
            "fieldManager": manager,
            "force": "true",
            "fieldValidation": "Strict",
            "dryRun": "All" if dry_run else "",
        }
        path = self.resource(ref).path(ref.namespace, ref.name)
        options.setdefault("patient", self._worth_waiting)
        try:
            result = self.client.request("PATCH", path, obj, query=query, content_type=APPLY, **options)
        except ApiError as error:
            if dry_run or not (field := stale_default(error, obj)):
                raise
            self.set_managers(ref, lambda live: handed_over(live, (), claimed=field))
            result = self.client.request("PATCH", path, obj, query=query, content_type=APPLY, **options)
        if not dry_run:
            self._seen[ref, ref.version] = result
            self._new_schema = Deadline(_SCHEMA_SECONDS) if ref.is_crd else self._new_schema
        return result

    def _worth_waiting(self, error: ApiError) -> bool:
        self.interrupt()
        # Discovery can list a new kind a moment before every API server handles it.
        unhandled = error.code == 404 and "could not find the requested resource" in error.text
        outdated = bool(self._new_schema.remaining) and (error.breaks_schema or error.code == 422)
        return error.transient or bool(error.dead_webhook) or unhandled or outdated

    def set_managers(self, ref: Ref, choose: Callable[[Json], Sequence[Json]]) -> None:
        """Replace the object's managedFields with what `choose` makes of the object as it is at that moment."""
        while live := self.read(ref):
            patch = {
                "metadata": {
                    "resourceVersion": live["metadata"]["resourceVersion"],
                    "managedFields": choose(live) or [{}],
                }
            }
            try:
                path = self.discovery.locate(ref) or ""
                self.client.request("PATCH", path, patch, content_type=MERGE_PATCH, patient=self._worth_waiting)
                return
            except ApiError as error:
                if error.code != 409 or not self.pause(0.05):
                    raise

    def delete(self, live: Json, *, dry_run: bool = False) -> None:
        """Delete this very object, and not a later one of its name."""
        if path := self.discovery.locate(Ref.of(live)):
            self.client.delete(path, uid=live["metadata"]["uid"], dry_run=dry_run)

    def wait_until_gone(self, objects: Sequence[Json]) -> None:
        delay = 0.05
        while True:
            now = in_parallel(lambda obj: self.read(Ref.of(obj)), objects)
            objects = [
                live
                for obj, live in zip(objects, now, strict=True)
                if live and live["metadata"]["uid"] == obj["metadata"]["uid"]
            ]
            if not objects:
                return
            if not self.pause(delay := min(2 * delay, 1)):
                held = [
                    f"{Ref.of(obj)} (finalizers: {', '.join(dig(obj, 'metadata', 'finalizers', default=['none']))})"
                    for obj in objects
                ]
                raise SlipwayError(f"Timed out waiting for the deletion of {'; '.join(held)}.")

"""One state of one add-on: all that is needed to put it in place without its chart."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import Any

from .._base.data import Json, dig, digest, label_text, merge, plain
from .._base.masking import remember
from .._kube.images import containers, images_of, in_registry
from .._kube.manifests import Manifest

__all__ = ["OWNER_LABEL", "Policy", "RenderNote", "Revision"]

OWNER_LABEL = "slipway.dev/addon"

# A Job that vanished the moment it ended could have failed unseen.
_LEAST_JOB_SECONDS = 60


@dataclass(frozen=True)
class Policy:
    """The options that say how the objects are handled. They are recorded, so that a rollback has them too."""

    hooks: bool = True
    skip_crds: bool = False
    namespace_labels: Json = field(default_factory=dict)
    image_registry: str = ""
    recreate: list[str] = field(default_factory=list)
    prune_first: list[str] = field(default_factory=list)
    skip_dry_run: list[str] = field(default_factory=list)
    provides: list[str] = field(default_factory=list)
    ready_conditions: Json = field(default_factory=dict)
    yield_fields: list[Json] = field(default_factory=list)
    checks: list[Json] = field(default_factory=list)

    @classmethod
    def of(cls, item: Mapping[str, Any]) -> Policy:
        return cls(**plain({spec.name: item[spec.name] for spec in fields(cls) if item.get(spec.name) is not None}))


@dataclass(frozen=True)
class RenderNote:
    """What went into a render. While all of it holds, the recorded render is the one that helm would make."""

    inputs: str = ""
    is_upgrade: bool = False
    capabilities: str = ""
    lookups: dict[str, str] = field(default_factory=dict)
    #: A digest of the render without its generated fields.
    shape: str = ""
    random_names: bool = False
    tokens: list[str] = field(default_factory=list)
    expires: str = ""


@dataclass(frozen=True)
class Revision:
    name: str
    role: str = ""
    #: Empty if the item names none: its objects then go to `default`.
    namespace: str = ""
    needs: list[str] = field(default_factory=list)
    release_name: str = ""
    chart: str = ""
    version: str = ""
    policy: Policy = field(default_factory=Policy)
    note: RenderNote = field(default_factory=RenderNote)
    #: The secret values given, kept so that a later diff can still mask them.
    secrets: list[str] = field(default_factory=list)
    rendered: list[Manifest] = field(default_factory=list)
    given: list[Manifest] = field(default_factory=list)

    @cached_property
    def objects(self) -> list[Manifest]:
        """What is applied, with the add-on's namespace first."""
        own = [manifest for manifest in self._finished if not manifest.events]
        if not self.namespace:
            return own
        labels = {key: label_text(value) for key, value in self.policy.namespace_labels.items()}
        metadata = {"name": self.namespace, **({"labels": labels} if labels else {})}
        namespace = Manifest({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}, "")
        for manifest in (manifest for manifest in own if manifest.ref == namespace.ref):
            namespace = Manifest(merge(manifest.obj, namespace.obj), manifest.source)
        return [namespace, *(manifest for manifest in own if manifest.ref != namespace.ref)]

    @cached_property
    def hooks(self) -> list[Manifest]:
        return [manifest for manifest in self._finished if manifest.events]

    @cached_property
    def _finished(self) -> list[Manifest]:
        rendered = [manifest for manifest in self.rendered if not (self.policy.skip_crds and manifest.ref.is_crd)]
        return [self._finish(manifest) for manifest in (*rendered, *self.given)]

    def _finish(self, manifest: Manifest) -> Manifest:
        if manifest.ref.is_namespace:
            return manifest
        obj = manifest.obj
        if self.policy.image_registry and any(containers(obj)):
            for container in containers(obj := plain(obj)):
                container["image"] = in_registry(container["image"], self.policy.image_registry)
        ttl = dig(obj, "spec", "ttlSecondsAfterFinished")
        if manifest.ref.kind == "Job" and isinstance(ttl, int) and 0 <= ttl < _LEAST_JOB_SECONDS:
            obj = merge(obj, {"spec": {"ttlSecondsAfterFinished": _LEAST_JOB_SECONDS}})
        labels = {**(obj["metadata"].get("labels") or {}), OWNER_LABEL: self.name}
        return Manifest({**obj, "metadata": {**obj["metadata"], "labels": labels}}, manifest.source)

    @cached_property
    def images(self) -> list[str]:
        running = [*self.objects, *(hook for hook in self.hooks if self.policy.hooks and "test" not in hook.events)]
        return sorted(images_of(manifest.obj for manifest in running))

    @cached_property
    def content(self) -> str:
        """A digest of the objects and hooks."""
        return digest([manifest.obj for manifest in (*self.objects, *self.hooks)])

    @cached_property
    def inputs(self) -> str:
        """A digest of all that the user gave, which is the same on any machine."""
        given = [manifest.obj for manifest in self.given]
        return digest([self.namespace, self.role, sorted(self.needs), asdict(self.policy), self.note.inputs, given])

    @cached_property
    def id(self) -> str:
        return digest([self.inputs, self.content])

    def to_json(self) -> Json:
        stored = {spec.name: getattr(self, spec.name) for spec in fields(self)}
        listed = {key: [[item.source, item.obj] for item in stored[key]] for key in ("rendered", "given")}
        return {**stored, **listed, "policy": asdict(self.policy), "note": asdict(self.note)}

    @classmethod
    def from_json(cls, stored: Json) -> Revision:
        remember([stored["secrets"], stored["note"]["tokens"]])
        listed = {key: [Manifest(obj, source) for source, obj in stored[key]] for key in ("rendered", "given")}
        return cls(**{**stored, **listed, "policy": Policy(**stored["policy"]), "note": RenderNote(**stored["note"])})

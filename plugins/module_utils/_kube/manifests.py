"""From files, text and inline data to objects, each with the place that it came from."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .._base.data import Json, dig, digest, plain
from .._base.errors import InputError
from .._base.files import YAML_SUFFIXES, read_text, visible_files
from .._base.yaml_text import load
from .builtin import CLUSTER_SCOPED
from .discovery import Resource
from .objects import Ref, annotation, content, is_secret

__all__ = ["HOOK", "Manifest", "from_inputs", "from_value", "in_namespace", "normalised"]

HOOK = "helm.sh/hook"


@dataclass(frozen=True)
class Manifest:
    obj: Json
    source: str

    @cached_property
    def ref(self) -> Ref:
        return Ref.of(self.obj)

    @cached_property
    def events(self) -> frozenset[str]:
        """The Helm hook events of this object. Helm 2's crd-install marks an ordinary object."""
        return frozenset(event.strip() for event in annotation(self.obj, HOOK).lower().split(",")) - {"", "crd-install"}

    @property
    def is_static_crd(self) -> bool:
        """Whether this comes from a chart's crds/ folder, which Helm installs before all else."""
        return self.ref.is_crd and re.match(r"[^/]+/(charts/[^/]+/)*crds/", self.source) is not None


def from_value(value: Any, *, source: str) -> list[Manifest]:
    """The objects in one document, which may be a List."""
    if not isinstance(value, dict):
        raise InputError(f"{source}: an object with apiVersion and kind is expected, not a {type(value).__name__}.")
    kind = value.get("kind")
    if isinstance(kind, str) and kind.endswith("List") and isinstance(value.get("items", 0), (list, type(None))):
        implied = {"apiVersion": value.get("apiVersion"), "kind": kind[:-4]} if kind != "List" else {}
        items = [{**implied, **item} if isinstance(item, dict) else item for item in value["items"] or ()]
        return [manifest for item in items for manifest in from_value(item, source=source)]
    if annotation(value, HOOK) and not dig(value, "metadata", "name") and dig(value, "metadata", "generateName"):
        metadata = value["metadata"]
        metadata["name"] = f"{metadata.pop('generateName')}{digest(source)[-5:]}"
    for path in (("apiVersion",), ("kind",), ("metadata", "name")):
        if not (text := dig(value, *path, default="")) or not isinstance(text, str):
            lack = "must be text; quote it" if text != "" else "is missing"
            raise InputError(f"{source}: {'.'.join(path)} of {kind if isinstance(kind, str) else 'an object'} {lack}.")
    for key, expected in (("namespace", str), ("labels", dict), ("annotations", dict)):
        if not isinstance(dig(value, "metadata", key, default=expected()), expected):
            shape = "text; quote it" if expected is str else "a mapping"
            raise InputError(f"{source}: metadata.{key} of {kind} {value['metadata']['name']} must be {shape}.")
    return [Manifest(value, source)]


def from_inputs(inputs: Iterable[Any]) -> list[Manifest]:
    """The objects of a `manifests` option: files, folders of them, YAML text or objects."""
    manifests = []
    for index, item in enumerate(inputs):
        if isinstance(item, str) and "\n" in item:
            manifests += _from_text(item, f"manifests[{index}]")
        elif isinstance(item, str):
            path = Path(item).expanduser()
            for file in visible_files(path, YAML_SUFFIXES) if path.is_dir() else [path]:
                # A failed export leaves an empty file, and all that it held would be pruned.
                if not (text := read_text(file)).strip():
                    raise InputError(f"{file} is empty.", hint="If that is meant, remove it or put a comment in it.")
                manifests += _from_text(text, str(file))
        else:
            for value in item if isinstance(item, list) else [item]:
                manifests += from_value(plain(value), source=f"manifests[{index}]")
    return manifests


def _from_text(text: str, source: str) -> list[Manifest]:
    return [
        manifest
        for document in load(text, source=source)
        for manifest in from_value(document.value, source=f"{source}, line {document.line}")
    ]


def in_namespace(manifests: Iterable[Manifest], namespace: str, known: Iterable[Resource]) -> list[Manifest]:
    """Give `namespace` to namespaced objects that have none, and take it from the others."""
    scopes = {(group, kind): False for group, kinds in CLUSTER_SCOPED.items() for kind in kinds}
    scopes.update({resource.group_kind: resource.namespaced for resource in known})
    placed = []
    for manifest in manifests:
        metadata = {key: value for key, value in manifest.obj["metadata"].items() if key != "namespace"}
        if scopes.get(manifest.ref.group_kind, True):
            metadata["namespace"] = manifest.ref.namespace or namespace
        placed.append(Manifest({**manifest.obj, "metadata": metadata}, manifest.source))
    return placed


def normalised(manifest: Manifest) -> Manifest:
    """The object as it should be applied: without status and bookkeeping, and with stringData folded into data.

    The server never stores stringData, so it could not drop a key that is no longer applied there.
    """
    obj = content(manifest.obj)
    texts, data = obj.get("stringData") or {}, obj.get("data") or {}
    if is_secret(obj) and isinstance(texts, dict) and isinstance(data, dict):
        obj.pop("stringData", None)
        for key, text in texts.items():
            if not isinstance(text, (str, type(None))):
                raise InputError(f"{manifest.source}: stringData.{key} of {manifest.ref} must be text; quote it.")
            obj["data"] = data = {**data, key: base64.b64encode((text or "").encode()).decode()}
    return Manifest(obj, manifest.source)

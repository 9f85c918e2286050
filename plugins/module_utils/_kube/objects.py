"""The identity of a Kubernetes object, and what may be shown of it."""

from __future__ import annotations

import base64
import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .._base.data import Json, dig, label_text
from .._base.masking import placeholder, remember, scrub_all

__all__ = [
    "DNS_LABEL",
    "Ref",
    "annotation",
    "condition",
    "content",
    "is_secret",
    "label",
    "masked",
    "masked_pair",
    "remember_secrets",
    "selector_text",
]

#: The pattern of a namespace's name, and of each part of a host name.
DNS_LABEL = r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"
_BOOKKEEPING = ("managedFields", "resourceVersion", "generation", "uid", "creationTimestamp", "selfLink")
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


@dataclass(frozen=True, order=True)
class Ref:
    """Two refs are equal if they name one object, through whichever version of its API."""

    group: str
    kind: str
    namespace: str
    name: str
    version: str = field(compare=False)

    @classmethod
    def to(cls, api_version: str, kind: str, namespace: str = "", name: str = "") -> Ref:
        group, _slash, version = api_version.rpartition("/")
        return cls(group, kind, namespace, name, version)

    @classmethod
    def of(cls, obj: Json) -> Ref:
        metadata = obj["metadata"]
        return cls.to(obj["apiVersion"], obj["kind"], metadata.get("namespace") or "", metadata["name"])

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def group_kind(self) -> tuple[str, str]:
        return self.group, self.kind

    @property
    def is_namespace(self) -> bool:
        return self.group_kind == ("", "Namespace")

    @property
    def is_crd(self) -> bool:
        return self.group_kind == ("apiextensions.k8s.io", "CustomResourceDefinition")

    @classmethod
    def from_result(cls, entry: Json) -> Ref:
        return cls.to(entry.get("api_version", ""), entry["kind"], entry.get("namespace") or "", entry["name"])

    def as_result(self) -> Json:
        return {"api_version": self.api_version, "kind": self.kind, "namespace": self.namespace, "name": self.name}

    def __str__(self) -> str:
        return f"{self.kind} {self.namespace}/{self.name}" if self.namespace else f"{self.kind} {self.name}"


def label(obj: Json | None, name: str) -> str:
    return str(dig(obj, "metadata", "labels", name, default=""))


def annotation(obj: Json | None, name: str) -> str:
    return str(dig(obj, "metadata", "annotations", name, default=""))


def selector_text(selector: str | Mapping[str, object] | None) -> str:
    """A label selector as the API takes it, from that text or from a mapping of labels."""
    if isinstance(selector, Mapping):
        return ",".join(f"{key}={label_text(value)}" for key, value in selector.items())
    return str(selector or "")


def condition(obj: Json, name: str) -> Json:
    listed = dig(obj, "status", "conditions", default=[])
    return next((item for item in listed if dig(item, "type") == name), {}) if isinstance(listed, list) else {}


def content(obj: Json) -> Json:
    """`obj` without its status and the server's bookkeeping, which change without anybody's doing."""
    metadata = {key: value for key, value in obj["metadata"].items() if key not in _BOOKKEEPING}
    return {**{key: value for key, value in obj.items() if key != "status"}, "metadata": metadata}


def is_secret(obj: Json) -> bool:
    return obj.get("kind") == "Secret"


def remember_secrets(objects: Iterable[Json], *, public: str = "") -> None:
    """Keep the values of Secrets out of messages. One that is part of the `public` text is a name, not a secret."""
    for obj in filter(is_secret, objects):
        values: list[Any] = []
        for section in ("data", "stringData"):
            values += list(obj[section].values()) if isinstance(obj.get(section), dict) else [obj.get(section)]
        for value in list(values):
            with contextlib.suppress(ValueError, TypeError):
                values[values.index(value)] = base64.b64decode(value, validate=True).decode()
                values.append(value)
        remember([value for value in values if str(value) not in public])


def masked(obj: Json, other: Json | None = None, note: str = "") -> Json:
    """`obj` fit to be shown. A Secret's value that differs in `other` is marked with `note`."""
    shown: Json = scrub_all(obj)
    shown.update({key: obj[key] for key in ("apiVersion", "kind")})
    shown["metadata"].update({key: obj["metadata"][key] for key in ("name", "namespace") if key in obj["metadata"]})
    if annotation(shown, _LAST_APPLIED):
        shown["metadata"]["annotations"][_LAST_APPLIED] = placeholder()
    for section in ("data", "stringData") if is_secret(obj) else ():
        if isinstance(obj.get(section), dict):
            shown[section] = {
                key: placeholder(note if dig(other, section, key, default=value) != value else "")
                for key, value in obj[section].items()
            }
        elif obj.get(section):
            shown[section] = placeholder()
    return shown


def masked_pair(before: Json | None, after: Json | None) -> tuple[Json | None, Json | None]:
    return before and masked(before, after, "before"), after and masked(after, before, "after")

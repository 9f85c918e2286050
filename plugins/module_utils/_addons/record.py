"""The record in the cluster: for each add-on one head Secret, which points at blobs in further Secrets.

docs/record.md describes the format.
"""

from __future__ import annotations

import base64
import gzip
import json
import secrets
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from .._base.data import Json, dig
from .._base.errors import SlipwayError
from .._base.stored import require_format
from .._kube.client import Client, in_parallel
from .._kube.errors import ApiError
from .._kube.objects import Ref, annotation, label
from .revision import Revision

__all__ = [
    "CHANGING",
    "FORMAT",
    "FORMAT_MARK",
    "DamagedRecordError",
    "Head",
    "Record",
    "check_format",
    "pack_refs",
    "unpack_refs",
]

FORMAT = 1
FORMAT_MARK = "slipway.dev/format"
#: The outcomes of runs that gave an add-on another revision.
CHANGING = ("installed", "adopted", "updated", "removed")

_PART = "slipway.dev/record"
_OF = "slipway.dev/record-of"
_CHUNK_BYTES = 700_000
_KEPT_RUNS = 10
_METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"


class DamagedRecordError(SlipwayError):
    """A part of the record is missing or cannot be read."""


def pack_refs(refs: Iterable[Ref]) -> list[list[str]]:
    return [[ref.api_version, ref.kind, ref.namespace, ref.name] for ref in sorted(set(refs))]


def unpack_refs(packed: Iterable[list[str]]) -> list[Ref]:
    return [Ref.to(*entry) for entry in packed]


def check_format(obj: Json) -> None:
    metadata = obj["metadata"]
    require_format(annotation(obj, FORMAT_MARK), FORMAT, f"The record {metadata['namespace']}/{metadata['name']}")


@dataclass
class Head:
    name: str
    role: str = ""
    namespace: str = ""
    needs: list[str] = field(default_factory=list)
    #: The installed revision, as {"id", "blob", "chart", "version"}.
    current: Json | None = None
    #: The last revision of an add-on that left a volume behind, whose data needs its generated secrets.
    spare: Json | None = None
    #: Oldest first, each as {"run_id", "time", "outcome", "revision"}.
    runs: list[Json] = field(default_factory=list)
    #: Whether older runs have been forgotten.
    trimmed: bool = False
    #: The unfinished run, as {"run_id", "phase", "event", "pending", "undo", "leftovers"}.
    journal: Json | None = None
    #: Objects outside the current revision that may exist, and are due to be pruned.
    leftovers: list[list[str]] = field(default_factory=list)
    #: Objects that were dropped but are protected.
    retained: list[list[str]] = field(default_factory=list)
    #: The Helm release whose objects are among the leftovers.
    adopted: str = ""
    #: Fingerprints of pairs of a desired and a live object that the server has found equal.
    verified: list[str] = field(default_factory=list)
    resource_version: str = ""

    def log(self, run_id: str, time: str, outcome: str) -> None:
        """Failed runs are counted apart, so that they never push out the runs that one can go back to."""
        runs = [*self.runs, {"run_id": run_id, "time": time, "outcome": outcome, "revision": self.current}]
        good = [run for run in runs if run["outcome"] in CHANGING]
        kept = good[-_KEPT_RUNS:] + [run for run in runs if run not in good][-_KEPT_RUNS:]
        self.trimmed = self.trimmed or len(good) > _KEPT_RUNS
        self.runs = [run if run in good else {**run, "revision": None} for run in runs if run in kept]

    @property
    def blobs(self) -> set[str]:
        pointers = [self.current, self.spare, dig(self.journal, "pending"), *(run["revision"] for run in self.runs)]
        blobs = [dig(self.journal, "undo"), *(dig(pointer, "blob") for pointer in pointers)]
        return {name for blob in blobs for name in blob or ()}


def _encode(value: Any) -> bytes:
    return gzip.compress(json.dumps(value, separators=(",", ":")).encode(), compresslevel=4, mtime=0)


def _decode(secrets_: list[Json | None], what: str) -> Any:
    try:
        return json.loads(gzip.decompress(b"".join(base64.b64decode(dig(part, "data", "gz")) for part in secrets_)))
    except (TypeError, ValueError, OSError, EOFError, zlib.error):
        raise DamagedRecordError(f"The record {what} is missing or damaged.") from None


class Record:
    def __init__(self, client: Client, namespace: str) -> None:
        self.client = client
        self.namespace = namespace
        self.warnings: list[str] = []
        self._path = f"/api/v1/namespaces/{namespace}/secrets"
        self._revisions: dict[str, Revision] = {}

    def heads(self) -> dict[str, Head]:
        try:
            found = self.client.items(self._path, labels=f"{_PART}=head")
        except ApiError as error:
            hint = "Keep it in a namespace of your own: -e slipway_record_namespace=<name> (record_namespace)."
            message = f"Cannot read the record in the namespace {self.namespace}: {error}"
            raise SlipwayError(message, hint=hint if error.code == 403 else "") from error
        heads = {}
        for secret in found:
            check_format(secret)
            try:
                head = Head(**_decode([secret], secret["metadata"]["name"]))
            except DamagedRecordError as error:
                self.warnings.append(f"{error} Its history is lost.")
                head = Head(label(secret, _OF))
            head.resource_version = secret["metadata"]["resourceVersion"]
            heads[head.name] = head
        return heads

    def load(self, blob: list[str]) -> Any:
        return _decode(in_parallel(lambda name: self.client.get(f"{self._path}/{name}"), blob), blob[0])

    def revision(self, pointer: Json) -> Revision:
        if pointer["blob"][0] not in self._revisions:
            self._revisions[pointer["blob"][0]] = Revision.from_json(self.load(pointer["blob"]))
        return self._revisions[pointer["blob"][0]]

    def revision_if_whole(self, pointer: Json | None) -> Revision | None:
        try:
            return self.revision(pointer) if pointer else None
        except DamagedRecordError as error:
            self.warnings.append(f"{error} Objects that only it listed will not be pruned.")
            return None

    def ensure_namespace(self) -> None:
        try:
            if not self.client.get(f"/api/v1/namespaces/{self.namespace}"):
                self.client.request("POST", "/api/v1/namespaces", {"metadata": {"name": self.namespace}})
        except ApiError as error:
            # A user without cluster rights may not read the namespace that was made for them.
            if error.code not in (403, 409):
                raise

    def store(self, addon: str, value: Any) -> list[str]:
        """Write a blob, and return the names of its parts."""
        data, prefix = _encode(value), f"slipway.{addon}.{secrets.token_hex(5)}"
        chunks = {
            f"{prefix}.{start // _CHUNK_BYTES}": data[start : start + _CHUNK_BYTES]
            for start in range(0, len(data), _CHUNK_BYTES)
        }
        for name, chunk in chunks.items():
            self._write({**self._secret(name, addon, "blob", chunk), "immutable": True}, "")
        return list(chunks)

    def store_revision(self, revision: Revision) -> Json:
        blob = self.store(revision.name, revision.to_json())
        return {"id": revision.id, "blob": blob, "chart": revision.chart, "version": revision.version}

    def save(self, head: Head) -> None:
        """Write `head`, provided that nobody else has since it was read."""
        stored = {key: value for key, value in asdict(head).items() if key != "resource_version"}
        secret = self._secret(f"slipway.{head.name}", head.name, "head", _encode(stored))
        head.resource_version = self._write(secret, head.resource_version)

    def sweep(self, head: Head, *, whole: bool = False) -> None:
        """Delete the blobs that `head` no longer points at, or with `whole` the add-on's entire record."""
        if whole:
            self.client.delete(f"{self._path}/slipway.{head.name}")
        stored = self.client.items(self._path, labels=f"{_PART}=blob,{_OF}={head.name}", accept=_METADATA_ONLY)
        for name in {secret["metadata"]["name"] for secret in stored} - (set() if whole else head.blobs):
            self.client.delete(f"{self._path}/{name}")

    def _secret(self, name: str, addon: str, part: str, data: bytes) -> Json:
        metadata = {"name": name, "labels": {_PART: part, _OF: addon}, "annotations": {FORMAT_MARK: str(FORMAT)}}
        return {"metadata": metadata, "type": "slipway.dev/record", "data": {"gz": base64.b64encode(data).decode()}}

    def _write(self, secret: Json, resource_version: str) -> str:
        path = f"{self._path}/{secret['metadata']['name']}"
        try:
            if resource_version:
                secret["metadata"]["resourceVersion"] = resource_version
            written = self.client.request(*(("PUT", path) if resource_version else ("POST", self._path)), secret)
        except ApiError as error:
            if error.code == 404 and resource_version:
                del secret["metadata"]["resourceVersion"]
                return self._write(secret, "")
            # A conflict may be with our own first try, whose answer was lost.
            written = (error.code == 409 and self.client.get(path)) or {}
            if written.get("data") != secret["data"]:
                raise SlipwayError(
                    f"Cannot write the record {self.namespace}/{secret['metadata']['name']}: {error}"
                ) from error
        return str(written["metadata"]["resourceVersion"])

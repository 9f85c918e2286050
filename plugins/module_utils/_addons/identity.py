"""The name that a cluster remembers, and its protection against destroy."""

from __future__ import annotations

from dataclasses import dataclass

from .._base.data import dig
from .._base.errors import InputError
from .._kube.client import APPLY
from .._kube.errors import ApiError
from .record import FORMAT, FORMAT_MARK, Record, check_format

__all__ = ["Identity", "read_identity", "wanted_identity", "write_identity"]

_NAME = "slipway-cluster"


@dataclass(frozen=True)
class Identity:
    name: str = ""
    protected: bool = False


def _path(record: Record) -> str:
    # A Secret like the rest of the record, so that one right is enough for all of it.
    return f"/api/v1/namespaces/{record.namespace}/secrets/{_NAME}"


def read_identity(record: Record) -> Identity:
    try:
        stored = record.client.get(_path(record))
    except ApiError as error:
        if error.code != 403:
            raise
        return Identity()  # Reading the heads fails too, with advice.
    if not stored:
        return Identity()
    check_format(stored)
    marks = dig(stored, "metadata", "annotations", default={})
    return Identity(marks.get("slipway.dev/cluster-name", ""), marks.get("slipway.dev/protected") == "true")


def wanted_identity(held: Identity, *, name: str, rename: bool, protected: bool | None, server: str) -> Identity:
    if name and held.name and name != held.name and not rename:
        raise InputError(
            f"The cluster at {server} is {held.name}, but this run is for {name}. Nothing was written.",
            hint=f"Check the kubeconfig. If you meant that cluster: -e slipway_name={held.name} (cluster_name). "
            "To rename it: -e slipway_rename=true (rename_cluster).",
        )
    return Identity(name or held.name, held.protected if protected is None else protected)


def write_identity(record: Record, identity: Identity) -> None:
    marks = {
        FORMAT_MARK: str(FORMAT),
        "slipway.dev/cluster-name": identity.name,
        "slipway.dev/protected": str(identity.protected).lower(),
    }
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": _NAME, "annotations": marks}}
    query = {"fieldManager": "slipway", "force": "true"}
    record.client.request(
        "PATCH", _path(record), {**secret, "type": "slipway.dev/record"}, query=query, content_type=APPLY
    )

"""The cluster as the kops state store has it, and as it would be after `kops replace`.

kops has no dry run. So the manifests first go to a store in a scratch folder, where kops checks and completes them.
"""

from __future__ import annotations

import json
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from .._base.data import Json, dig
from .._base.errors import SlipwayError
from .._base.files import write_file
from .._base.yaml_text import dump
from .._terraform.plan import Plan, difference
from .checks import identity
from .program import Kops

__all__ = ["Revision", "has_keys", "revise", "stored"]

_OWN_METADATA = ("creationTimestamp", "generation")


def stored(kops: Kops) -> list[Json]:
    try:
        found = json.loads(kops.run("get", "all", "--output=json"))
    except SlipwayError as error:
        if f'"{kops.name}" not found' in error.message:
            return []
        raise
    return found if isinstance(found, list) else [found]


def _listed(kops: Kops, what: str) -> list[Json]:
    try:
        return json.loads(kops.run("get", what, "--output=json")) or []
    except SlipwayError as error:
        if " found" in error.message and "Error: no " in error.message:
            return []
        raise


def has_keys(kops: Kops) -> bool:
    """Whether `kops update` has ever run. Until then there is nothing that Terraform could have applied."""
    return any(keypair["name"] == "kubernetes-ca" for keypair in _listed(kops, "keypairs"))


def _scratch_store(kops: Kops, objects: list[Json]) -> Kops:
    root = Path(tempfile.mkdtemp(dir=kops.scratch))
    others = [obj for obj in objects if obj["kind"] not in ("Cluster", "InstanceGroup")]
    for obj in objects:
        if obj not in others:
            place = "config" if obj["kind"] == "Cluster" else f"instancegroup/{obj['metadata']['name']}"
            write_file(root / kops.name / place, dump([obj]))
    if others:
        write_file(root / kops.name / "clusteraddons/default", dump(others))
    return replace(kops, store=f"file://{root}")


def _replace(kops: Kops, objects: list[Json]) -> None:
    if objects:
        ordered = sorted(objects, key=lambda obj: obj["kind"] != "Cluster")
        kops.run("replace", "--force", "--filename=-", stdin=dump(ordered))


def _content(obj: Json | None) -> Json | None:
    return obj and {**obj, "metadata": {key: item for key, item in obj["metadata"].items() if key not in _OWN_METADATA}}


@dataclass(frozen=True)
class Revision:
    kops: Kops
    live: list[Json]
    #: The Cluster and InstanceGroups that are new or differ.
    written: list[Json]
    #: The names of the instance groups that the manifests no longer have.
    dropped: list[str]
    #: The SSHCredential, if it is new or differs.
    ssh: list[Json]
    had_ssh: bool
    plan: Plan

    def preview(self) -> Kops:
        """A store with this revision in it. The cluster's keys are still read from the real one."""
        if not self.written and not self.dropped:
            return self.kops
        kept = [
            obj for obj in self.live if obj["kind"] != "InstanceGroup" or obj["metadata"]["name"] not in self.dropped
        ]
        scratch = _scratch_store(self.kops, kept)
        _replace(scratch, self.written)
        return scratch

    def write(self) -> None:
        _replace(self.kops, self.written)

    def write_ssh(self) -> None:
        # On AWS a cluster has one key, and `replace` would add a second.
        if self.ssh and self.had_ssh:
            self.kops.run("delete", "sshpublickey")
        _replace(self.kops, self.ssh)

    def drop(self) -> None:
        for name in self.dropped:
            self.kops.run("delete", "instancegroup", name, "--yes")


def revise(kops: Kops, objects: list[Json], live: list[Json]) -> Revision:
    """Compare `objects` with `live`. Only scratch stores are written to."""
    # Without a configBase, kops would look for the keys in the scratch store.
    base = {"configBase": f"{kops.store.rstrip('/')}/{kops.name}"}
    given = [{**obj, "spec": {**base, **obj["spec"]}} if obj["kind"] == "Cluster" else obj for obj in objects]
    scratch = _scratch_store(kops, [])
    _replace(scratch, [obj for obj in given if obj["kind"] != "SSHCredential"])
    wanted = {identity(obj): obj for obj in stored(scratch)}
    present = {identity(obj): obj for obj in live if obj["kind"] in ("Cluster", "InstanceGroup")}
    changes = {
        key: difference(key, _content(present.get(key)), _content(wanted.get(key))) for key in {**wanted, **present}
    }
    written = []
    for key, obj in wanted.items():
        if changes[key]:
            # The time of creation ends up in files that Terraform manages, so it must be the same in both stores.
            own = {
                name: value
                for name, value in dig(present.get(key), "metadata", default={}).items()
                if name in _OWN_METADATA
            }
            written.append({**obj, "metadata": {**obj["metadata"], **own}})

    credentials = [obj for obj in given if obj["kind"] == "SSHCredential"]
    keys = [key["publicKey"].strip() for key in (_listed(kops, "sshpublickeys") if live and credentials else ())]
    ssh = [obj for obj in credentials if str(dig(obj, "spec", "publicKey")).strip() not in keys]
    for obj in ssh:
        changes[identity(obj)] = difference(identity(obj), {"publicKey": keys[0]} if keys else None, obj["spec"])
    return Revision(
        kops=kops,
        live=live,
        written=written,
        dropped=[obj["metadata"]["name"] for key, obj in present.items() if key not in wanted],
        ssh=ssh,
        had_ssh=bool(keys),
        plan=Plan(changes=[change for change in changes.values() if change]),
    )

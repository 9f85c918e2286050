"""Reading the Helm release that an add-on is to take over."""

from __future__ import annotations

import base64
import gzip
import json
import zlib
from dataclasses import dataclass

from .._base.data import Json, dig
from .._base.errors import InputError
from .._base.yaml_text import load
from .._kube.errors import ApiError
from .._kube.manifests import from_value, in_namespace
from .._kube.objects import Ref, annotation, label
from .cluster import Cluster

__all__ = ["HelmRelease", "find_release", "is_release_secret", "release_of"]


@dataclass(frozen=True)
class HelmRelease:
    #: "namespace/name".
    key: str
    version: str
    objects: list[Ref]
    #: Helm's own record. Once it is deleted, `helm uninstall` finds nothing to delete.
    secrets: list[Ref]


def is_release_secret(live: Json) -> bool:
    return live["kind"] == "Secret" and live.get("type") == "helm.sh/release.v1"


def release_of(live: Json) -> str:
    """The "namespace/name" of the release that `live` belongs to or records, or nothing."""
    if is_release_secret(live):
        return f"{live['metadata']['namespace']}/{label(live, 'name')}"
    name = annotation(live, "meta.helm.sh/release-name")
    return f"{annotation(live, 'meta.helm.sh/release-namespace')}/{name}" if name else ""


def find_release(cluster: Cluster, key: str) -> HelmRelease | None:
    namespace, _slash, name = key.partition("/")
    try:
        stored = cluster.find("v1", "Secret", namespace, labels=f"owner=helm,name={name}")
    except ApiError as error:
        if error.code != 403:
            raise
        return None
    stored.sort(key=lambda secret: int(label(secret, "version") or 0))
    if not stored or (status := label(stored[-1], "status")) == "uninstalled":
        return None
    if status.startswith("pending") or status == "uninstalling":
        raise InputError(
            f"The Helm release {key} is {status}.", hint="Let helm finish, or roll the release back, first."
        )
    # A failed upgrade leaves objects of both the revision that failed and the one before.
    deployed = max((index for index, secret in enumerate(stored) if label(secret, "status") == "deployed"), default=0)
    releases = [_decoded(secret, key) for secret in stored[deployed:]]
    manifests = [
        manifest
        for release in releases
        for document in load(release.get("manifest") or "", source=f"The Helm release {key}")
        for manifest in from_value(document.value, source=f"The Helm release {key}")
    ]
    refs = [manifest.ref for manifest in in_namespace(manifests, namespace, cluster.discovery.resources)]
    return HelmRelease(
        key, dig(releases[0], "chart", "metadata", "version", default=""), refs, list(map(Ref.of, stored))
    )


def _decoded(secret: Json, key: str) -> Json:
    try:
        return dict(json.loads(gzip.decompress(base64.b64decode(base64.b64decode(secret["data"]["release"])))))
    except (KeyError, ValueError, OSError, EOFError, zlib.error):
        raise InputError(f"The Helm release {key} cannot be read from {Ref.of(secret)}.") from None

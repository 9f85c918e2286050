"""A render for its own sake: what helm_render does."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from .._base.data import Json, digest
from .._base.errors import InputError
from .._base.files import holds, scratch_dir, write_file
from .._base.masking import remember
from .._base.yaml_text import dump
from .._kube.client import connect
from .._kube.discovery import Discovery
from .._kube.kubeconfig import NoKubeconfigError, given_options, resolve
from .._kube.manifests import Manifest, from_inputs
from .._kube.objects import masked, masked_pair, remember_secrets
from .fetch import fetch
from .generated import Earlier, blanked, keep_generated
from .render import Capabilities, Release, render
from .values import layered_values

__all__ = ["render_to_result"]


def _is_offline(params: Mapping[str, Any]) -> bool:
    if params["offline"] is not None:
        return bool(params["offline"])
    if given_options(params):
        return False
    if params["kube_version"]:
        return True
    try:
        resolve(params)
    except NoKubeconfigError:
        return True
    return False


@contextlib.contextmanager
def _capabilities(params: Mapping[str, Any]) -> Iterator[Capabilities]:
    given = {}
    if text := params["kube_version"]:
        major, minor = f"{text}.".removeprefix("v").split(".")[:2]
        given = {"gitVersion": f"v{text.removeprefix('v')}", "major": major, "minor": minor}
    if _is_offline(params):
        yield Capabilities(version=given, extra_apis=params["api_versions"])
        return
    with connect(params) as client:
        discovery = Discovery(client)
        yield Capabilities(client, given or discovery.version, discovery.resources, params["api_versions"])


def render_to_result(params: Mapping[str, Any], *, check: bool, diff: bool) -> Json:
    with scratch_dir() as folder, _capabilities(params) as capabilities:
        values = layered_values(params)
        release = Release(params["name"], params["namespace"] or "default", fetch(params, folder), values)
        rendering = render(release, capabilities, is_upgrade=params["is_upgrade"])
    dest = params["dest"]
    previous = _previous(Path(dest)) if dest else []
    held = {manifest.ref: manifest.obj for manifest in previous}
    kept = keep_generated(rendering.manifests, rendering.slots, Earlier(held.get, previous))

    event = "upgrade" if params["is_upgrade"] else "install"
    running = {f"pre-{event}", f"post-{event}"} if params["hooks"] else set()
    skipped = [manifest for manifest in kept.manifests if manifest.events and not manifest.events & running]
    manifests = [manifest for manifest in kept.manifests if manifest not in skipped]
    remember(kept.tokens)
    # Programs read the objects, so a word is not blanked there merely because some Secret holds it too.
    objects = [masked(manifest.obj) for manifest in manifests]
    names = " ".join(str(manifest.ref) for manifest in manifests)
    remember_secrets((manifest.obj for manifest in (*manifests, *previous)), public=names)

    text = dump(manifest.obj for manifest in manifests) if dest else ""
    blind = release.traits.looks_up and not capabilities.client
    result: Json = {
        "changed": bool(dest) and (not holds(dest, text) if check else write_file(dest, text)),
        "objects": objects,
        "digest": digest([manifest.obj for manifest in blanked(rendering.manifests, rendering.slots)]),
        "skipped_hooks": [{**manifest.ref.as_result(), "events": sorted(manifest.events)} for manifest in skipped],
        "chart": release.chart.name,
        "version": release.chart.version,
        "offline": not capabilities.client,
        "warnings": [f"The chart {release.chart.name} uses lookup, which finds nothing offline."] if blind else [],
    }
    if diff and result["changed"]:
        wanted = {manifest.ref: manifest.obj for manifest in manifests}
        pairs = [masked_pair(held.get(ref), wanted.get(ref)) for ref in {**held, **wanted}]
        before, after = (dump(filter(None, (pair[side] for pair in pairs))) for side in (0, 1))
        result["diff"] = {"before_header": dest, "after_header": dest, "before": before, "after": after}
    return result


def _previous(dest: Path) -> list[Manifest]:
    """What `dest` holds from an earlier render. Any other content is simply replaced."""
    with contextlib.suppress(InputError):
        return from_inputs([str(dest)]) if dest.is_file() else []
    return []

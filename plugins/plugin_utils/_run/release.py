"""A release: the chart versions and images that staging was verified with, which production must then match."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...module_utils._base.data import Json
from ...module_utils._base.errors import InputError, bullet_list
from ...module_utils._kube.images import without_registry
from .files import FORMAT

__all__ = ["check_release", "pinned", "release_of"]


def release_of(clusters: Mapping[str, Sequence[Json]]) -> Json:
    """`clusters` gives the add-ons of each staging host, as `addons_info` returns them."""
    addons: Json = {}
    for host, installed in clusters.items():
        for addon in installed:
            entry = addons.setdefault(addon["name"], {"version": addon.get("version") or "", "images": []})
            if entry["version"] != (addon.get("version") or ""):
                raise InputError(
                    f"Staging runs two versions of {addon['name']}: {entry['version']}, "
                    f"and {addon['version']} on {host}.",
                    hint="Set its version for all of staging.",
                )
            entry["images"] = sorted({*entry["images"], *addon.get("images", ())})
    return {"format": FORMAT, "verified_on": sorted(clusters), "addons": addons}


def pinned(addons: list[Json], release: Mapping[str, Any] | None) -> list[Json]:
    """Charts whose version the user left open get staging's. Any other difference is for `check_release`."""
    versions = {name: entry["version"] for name, entry in release["addons"].items()} if release else {}
    exempt = release.get("exempt", ()) if release else ()
    return [
        {**addon, "version": versions[addon["name"]]}
        if addon.get("chart")
        and not addon.get("version")
        and versions.get(addon["name"])
        and addon["name"] not in exempt
        else addon
        for addon in addons
    ]


def check_release(planned: Sequence[Json], release: Mapping[str, Any]) -> None:
    """`planned` is the `addons` module's account of each add-on, in check mode."""
    exempt = list(release.get("exempt", ()))
    found = [
        (addon["name"], difference)
        for addon in planned
        if addon.get("state") != "absent" and addon["name"] not in exempt
        for difference in _differences(addon, release["addons"].get(addon["name"]))
    ]
    if found:
        names = ",".join(dict.fromkeys([*exempt, *(name for name, _difference in found)]))
        raise InputError(
            f"This is not what was verified on {', '.join(release['verified_on'])}:\n"
            + bullet_list(f"{name}: {difference}" for name, difference in found),
            hint=f"Take it through staging, or let these differ: -e promote_exempt={names}",
        )


def _differences(addon: Json, verified: Json | None) -> Iterator[str]:
    if verified is None:
        if addon.get("version") or addon.get("images"):
            yield "staging does not have it"
        return
    if (addon.get("version") or "") != verified["version"]:
        yield f"chart version {addon.get('version') or 'none'}, but staging has {verified['version'] or 'none'}"
    known = {_comparable(image) for image in verified["images"]}
    for image in addon.get("images", ()):
        if _comparable(image) not in known:
            yield f"image {image}, but staging has {', '.join(verified['images']) or 'none'}"


def _comparable(image: str) -> str:
    """Each environment may pull the same image from a registry of its own."""
    return without_registry(image).removeprefix("library/")

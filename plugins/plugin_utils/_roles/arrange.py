"""What only the whole list of a run can tell: the order between roles. A role alone cannot know who else is there."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ...module_utils._base.data import Json, dig
from ...module_utils._base.errors import InputError
from ...module_utils._helm.mirror_index import MIRROR_INDEX
from .._convert import as_list
from .charts import Settings

__all__ = ["arrange_addons"]

# Where each add-on's values give the type of its Service. A load balancer is ready only once a pool gave it an address.
_SERVICE_TYPES = {"traefik": ("service", "spec", "type"), "istio-ingress": ("service", "type")}
_ROUTERS = {"Ingress": "traefik", "IngressRoute": "traefik", "VirtualService": "istio-ingress"}


def arrange_addons(addons: Any, settings: Settings) -> list[Json]:
    items = as_list(addons, "The list of add-ons")
    for position, item in enumerate(items, start=1):
        if not isinstance(item, Mapping) or not isinstance(item.get("name"), str):
            raise InputError(f"Add-on number {position} of the run must be a mapping with a name.")
    present = {item["name"]: item for item in items if item.get("state") != "absent"}
    return [dict(item) if item.get("state") == "absent" else _arranged(item, present, settings) for item in items]


def _arranged(addon: Mapping[str, Any], present: Json, settings: Settings) -> Json:
    declared = [
        name for need in as_list(addon.get("needs"), f"{addon['name']}: needs") for name in _named(need, present)
    ]
    needs = dict.fromkeys([*declared, *(name for name in _follows(addon, present) if name in present)])
    registry = {"image_registry": settings["image_registry"]} if settings.get("image_registry") else {}
    return {**registry, **addon, **_from_mirror(addon, Path(settings["charts"])), "needs": list(needs)}


def _from_mirror(addon: Mapping[str, Any], folder: Path) -> Json:
    """A run from a mirror needs no internet, so the user's own charts come from there as well."""
    chart, repo = str(addon.get("chart") or ""), str(addon.get("repo") or "")
    if ("://" in repo or chart.startswith("oci://")) and folder.is_absolute() and (folder / MIRROR_INDEX).is_file():
        name, _colon, tag = chart.rpartition("/")[2].partition("@")[0].partition(":")
        return {"chart": name, "repo": str(folder), **({"version": tag} if tag else {})}
    return {}


def _named(need: str, present: Json) -> list[str]:
    """A need may name a role, which stands for all of its add-ons."""
    of_role = [name for name, addon in present.items() if addon.get("role") == need]
    return [need] if need in present or not of_role else of_role


def _follows(addon: Mapping[str, Any], present: Json) -> Iterator[str]:
    path = _SERVICE_TYPES.get(addon["name"])
    if path and dig(addon.get("values"), *path) == "LoadBalancer":
        yield "metallb-pools" if "metallb-pools" in present else "metallb-controller"
    if addon.get("role") == "webapp":
        yield from (_ROUTERS[item["kind"]] for item in addon["manifests"] if item["kind"] in _ROUTERS)
    # Pods that start before their namespace has its label would stay outside the mesh.
    members = [
        item["metadata"]["name"]
        for item in dig(present, "istio-mesh", "manifests", default=[])
        if item["kind"] == "Namespace"
    ]
    if addon.get("namespace") in members and addon.get("role") != "istio":
        yield "istio-mesh"

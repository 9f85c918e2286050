"""Whose a live object is: whether an add-on may take it over, and whether it may delete it."""

from __future__ import annotations

from .._base.data import Json, dig
from .._kube.manifests import Manifest
from .._kube.objects import Ref, label
from .fields import entries, is_tool, manager_for, owned
from .plan import AddonPlan
from .record import unpack_refs
from .releases import find_release, release_of
from .revision import OWNER_LABEL
from .scope import Scope

__all__ = ["CREATED_MARK", "claim", "is_ours"]

#: On a Namespace that a run has created. No other is ever deleted.
CREATED_MARK = "slipway.dev/created"
_ADOPT = "To take such objects over: -e slipway_adopt=true (adopt: true)."


def claim(scope: Scope, addon: AddonPlan, manifest: Manifest, live: Json) -> list[str] | None:
    """The managers to take `live` over from, or None if it is not ours to take."""
    owner, release = label(live, OWNER_LABEL), release_of(live)
    if owner in scope.names or (not owner and manifest.ref in addon.recorded):
        return []
    if not owner and not release and manifest.ref in unpack_refs(addon.head.retained):
        return []
    managers = sorted({entry.get("manager", "") for entry in entries(live) if not entry.get("subresource")})
    if not scope.adopt:
        holder = f"the add-on {owner}" if owner else f"the Helm release {release}" if release else ", ".join(managers)
        scope.problem(addon.name, manifest, f"it exists, and belongs to {holder or 'another tool'}", hint=_ADOPT)
        return None
    adopted = {other.goal.release.key for other in scope.addons if other.goal.release}
    if release and release not in adopted and find_release(scope.cluster, release):
        namespace, _slash, name = release.partition("/")
        scope.problem(
            addon.name,
            manifest,
            f"it belongs to the Helm release {release}; "
            f"to adopt that, set release_name: {name} and namespace: {namespace}",
        )
        return None
    # Whoever set the release's marks is Helm, under whatever name its program had.
    marked = [
        entry["manager"]
        for entry in entries(live)
        if dig(entry, "fieldsV1", "f:metadata", "f:annotations", "f:meta.helm.sh/release-name") is not None
    ]
    tools = [manager for manager in managers if is_tool(manager) or manager in marked]
    if tools:
        scope.findings.unchecked.append(
            f"{addon.name}: fields that adoption drops go, but are not in the plan or the diff"
        )
    return tools


def is_ours(live: Json, addon: AddonPlan) -> bool:
    """A record alone never justifies a deletion: the object must still say that it is this add-on's."""
    if dig(live, "metadata", "ownerReferences") and not label(live, OWNER_LABEL):
        return False
    if Ref.of(live).is_namespace:
        return bool(owned(live, manager_for(addon.name, Ref.of(live))))
    adopted = addon.goal.release.key if addon.goal.release else addon.head.adopted
    return label(live, OWNER_LABEL) == addon.name or (
        not label(live, OWNER_LABEL) and release_of(live) == adopted != ""
    )

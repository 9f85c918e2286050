"""Deciding what happens to the objects that an add-on no longer wants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .._base.data import Json, dig
from .._base.errors import SlipwayError
from .._kube.errors import UnreachableError
from .._kube.objects import Ref, annotation
from .fields import entries, manager_for, owned
from .kinds import protection
from .ownership import CREATED_MARK, is_ours
from .plan import AddonPlan, Step
from .record import unpack_refs
from .releases import is_release_secret
from .scope import Scope

__all__ = ["PRUNE_OFF", "plan_removals"]

PRUNE_OFF = "prune is off"


def plan_removals(scope: Scope, addon: AddonPlan, *, prune: bool) -> list[Step]:
    goal, cluster = addon.goal, scope.cluster
    known = unpack_refs(addon.head.leftovers)
    known += [manifest.ref for manifest in (*addon.before.objects, *addon.before.hooks)] if addon.before else []
    known += [*goal.release.objects, *goal.release.secrets] if goal.release else []
    retained = unpack_refs(addon.head.retained) if goal.purge else []
    kept = {manifest.ref for manifest in (*goal.revision.objects, *goal.revision.hooks)} if goal.revision else set()
    dropped = sorted(
        ref
        for ref in {_scoped(scope, ref) for ref in (*known, *retained)} - kept
        if ref.is_namespace or ref not in scope.wanted
    )
    cluster.prefetch(dropped)
    steps = []
    for ref in dropped:
        try:
            live = cluster.seen(ref)
        except UnreachableError:
            raise
        except SlipwayError as error:
            if not ref.is_namespace:
                scope.findings.problems.append(
                    f"{addon.name}: {ref}: it is due to be pruned, but cannot be read: {error}"
                )
            continue
        if not live or not is_ours(live, addon):
            continue
        reason = protection(live, goal.purge) or _still_needed(scope, live, goal.purge)
        if not reason and not prune and goal.revision and not is_release_secret(live):
            reason = PRUNE_OFF
        if ref.is_namespace and reason:
            steps += _released(addon, live)
        if not reason or (ref in known and ref not in scope.wanted):
            steps.append(Step("retain" if reason else "delete", ref, live, reason=reason))
    return steps


def _scoped(scope: Scope, ref: Ref) -> Ref:
    """A kind that was unknown when it was recorded may have turned out to have no namespace."""
    resource = scope.cluster.discovery.any_version(ref)
    return replace(ref, namespace="") if resource and not resource.namespaced else ref


def _still_needed(scope: Scope, live: Json, purge: Sequence[str]) -> str:
    """Why even `purge` does not delete this Namespace or CRD."""
    ref = Ref.of(live)
    if ref.is_crd:
        served = (live["spec"]["group"], live["spec"]["names"]["kind"])
        used = any(item.group_kind == served for item in (*scope.wanted, *scope.elsewhere()))
        return "another add-on has objects of its kind" if used else ""
    if not ref.is_namespace:
        return ""
    if not annotation(live, CREATED_MARK):
        return "Slipway did not create it"
    if ref.name == scope.record_namespace or any(
        item == ref or item.namespace == ref.name for item in (*scope.wanted, *scope.elsewhere())
    ):
        return "it is still in use"
    held = [manifest.obj for addon in scope.addons if addon.before for manifest in addon.before.objects]
    held = [obj for obj in held if Ref.of(obj).namespace == ref.name and scope.cluster.seen(Ref.of(obj))]
    held += scope.cluster.find("v1", "PersistentVolumeClaim", ref.name)
    return next((f"it holds {Ref.of(obj)}, which is retained" for obj in held if protection(obj, purge)), "")


def _released(addon: AddonPlan, live: Json) -> list[Step]:
    """A Namespace that stays loses the labels that this add-on alone gave it."""
    ref, manager = Ref.of(live), manager_for(addon.name, Ref.of(live))
    others = owned(live, *({entry.get("manager", "") for entry in entries(live)} - {manager}))
    ours, theirs = (dig(tree, "f:metadata", "f:labels", default={}) for tree in (owned(live, manager), others))
    labels = {
        key: value
        for key, value in live["metadata"].get("labels", {}).items()
        if f"f:{key}" not in ours or f"f:{key}" in theirs or key == "kubernetes.io/metadata.name"
    }
    if labels == live["metadata"].get("labels", {}):
        return []
    marks = {"annotations": {CREATED_MARK: "true"}} if annotation(live, CREATED_MARK) else {}
    desired = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": ref.name, **marks}}
    return [Step("update", ref, live, desired, {**live, "metadata": {**live["metadata"], "labels": labels}})]

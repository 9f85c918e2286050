"""Deleting what an add-on no longer wants. This follows the commit, so it only rolls forward."""

from __future__ import annotations

from collections.abc import Sequence

from .._base.data import Json, dig
from .._base.errors import SlipwayError
from .._base.progress import report
from .._kube.client import in_parallel
from .._kube.errors import ApiError
from .apply import write_step
from .cluster import Cluster
from .kinds import in_stages, is_custom, protection
from .ownership import is_ours
from .plan import AddonPlan, Step

__all__ = ["prune", "prune_namespaces"]


def prune(cluster: Cluster, addon: AddonPlan, *, wait: bool) -> None:
    """In reverse order of applying. Custom resources are always awaited, since their controller is next to go."""
    steps = [step for step in addon.removals if step.action == "delete" and not step.ref.is_namespace]
    if steps:
        report(f"{addon.name}: deleting {len(steps)} object{'s' if len(steps) > 1 else ''}")
    for group in reversed(in_stages(steps, lambda step: step.ref)):
        deleted = [live for live in in_parallel(lambda step: _delete(cluster, addon, step), group) if live]
        if wait or is_custom(group[0].ref):
            cluster.wait_until_gone(deleted)


def prune_namespaces(cluster: Cluster, addons: Sequence[AddonPlan], *, wait: bool) -> None:
    """Last of all, since add-ons share them, and delete hooks need their labels."""
    deleted = []
    for addon in addons:
        for step in (step for step in addon.removals if step.ref.is_namespace):
            if step.action == "update" and cluster.read(step.ref):
                write_step(cluster, addon.name, step)
            elif step.action == "delete" and (live := _delete(cluster, addon, step)):
                deleted.append(live)
    cluster.wait_until_gone(deleted if wait else [])


def _delete(cluster: Cluster, addon: AddonPlan, step: Step) -> Json | None:
    try:
        # Much time may have passed since the plan: somebody may have taken the object, or marked it to be kept.
        live = cluster.read(step.ref)
        if not live or not is_ours(live, addon) or protection(live, addon.goal.purge):
            return None
        if not dig(live, "metadata", "deletionTimestamp"):
            cluster.delete(live)
    except ApiError as error:
        raise SlipwayError(f"The add-on {addon.name} could not delete {step.ref}: {error}") from error
    return live

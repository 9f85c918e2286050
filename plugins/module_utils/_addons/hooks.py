"""Running a chart's hooks of one phase, as Helm does."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from .._base.errors import SlipwayError
from .._base.progress import report
from .._kube.errors import ApiError
from .._kube.manifests import Manifest
from .._kube.objects import annotation
from .cluster import Cluster
from .fields import manager_for
from .kinds import stage
from .waiting import wait_until_ready

__all__ = ["in_hook_order", "run_hooks"]

_RUNS = ("Job", "Pod")


def in_hook_order(hooks: Sequence[Manifest]) -> list[Manifest]:
    def weight(hook: Manifest) -> int:
        try:
            return int(annotation(hook.obj, "helm.sh/hook-weight"))
        except ValueError:
            return 0

    return sorted(hooks, key=lambda hook: (weight(hook), stage(hook.ref), hook.ref.name))


def _policies(hook: Manifest) -> set[str]:
    listed = annotation(hook.obj, "helm.sh/hook-delete-policy") or "before-hook-creation"
    return {policy.strip() for policy in listed.split(",")}


def _remove(cluster: Cluster, hook: Manifest, *, wait: bool) -> None:
    if not hook.ref.is_crd and not hook.ref.is_namespace and (live := cluster.read(hook.ref)):
        cluster.delete(live)
        cluster.wait_until_gone([live] if wait else [])


def run_hooks(cluster: Cluster, addon: str, hooks: Sequence[Manifest], phase: str) -> None:
    """A hook that has succeeded is deleted only after the last one, which may need it."""
    done: list[Manifest] = []
    for hook in in_hook_order(hooks):
        report(f"{addon}: {phase} hook {hook.ref}")
        try:
            # A finished Job would not run again, so it goes whatever its policy says.
            if "before-hook-creation" in _policies(hook) or hook.ref.kind in _RUNS:
                _remove(cluster, hook, wait=True)
            cluster.apply(hook.obj, manager=manager_for(addon, hook.ref))
            if hook.ref.kind in _RUNS or hook.ref.is_crd:
                wait_until_ready(cluster, addon, {hook.ref: hook.obj}, {})
        except SlipwayError as error:
            with contextlib.suppress(SlipwayError):
                _clean_up(cluster, [hook], "hook-failed")
                _clean_up(cluster, done, "hook-succeeded")
            if type(error) not in (SlipwayError, ApiError):
                raise
            raise SlipwayError(f"The {phase} hook {hook.ref} ({hook.source}) of {addon} failed. {error}") from error
        done.append(hook)
    _clean_up(cluster, done, "hook-succeeded")


def _clean_up(cluster: Cluster, hooks: Sequence[Manifest], policy: str) -> None:
    for hook in reversed(hooks):
        if policy in _policies(hook):
            _remove(cluster, hook, wait=False)

"""Carrying out a plan's writes and waits: add-ons side by side, each after those that it needs."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from .._base.data import dig
from .._base.errors import SlipwayError
from .._base.progress import report
from .._kube.client import in_parallel
from .._kube.errors import ApiError
from .._kube.manifests import Manifest
from .cluster import Cluster
from .fields import handed_over, manager_for
from .hooks import run_hooks
from .kinds import in_stages
from .locks import LostLockError
from .plan import AddonPlan, Plan, Step, fingerprint
from .waiting import awaited, wait_until_ready

__all__ = ["Applier", "write_step"]

_WRITERS = 8


class _StoppedError(SlipwayError):
    """Another add-on of the run has failed."""


def write_step(cluster: Cluster, addon: str, step: Step) -> None:
    desired = step.desired or {}
    try:
        if step.action == "replace" and step.live:
            cluster.delete(step.live)
            cluster.wait_until_gone([step.live])
        elif step.action == "create" and dig(leaving := cluster.seen(step.ref), "metadata", "deletionTimestamp"):
            cluster.wait_until_gone([leaving or {}])
        elif step.takeover:
            cluster.set_managers(step.ref, lambda live: handed_over(live, step.takeover))
        step.verified = fingerprint(desired, cluster.apply(desired, manager=manager_for(addon, step.ref)))
    except ApiError as error:
        source = f" ({step.source})" if step.source else ""
        raise SlipwayError(f"The add-on {addon} could not {step.action} {step.ref}{source}: {error}") from error


class Applier:
    def __init__(self, cluster: Cluster, plan: Plan, *, wait: bool, confirm_lock: Callable[[list[str]], None]) -> None:
        self._cluster = cluster
        self._plan = plan
        self._wait = wait
        self._confirm_lock = confirm_lock
        self._failed = threading.Event()
        self._running: dict[str, Future[None]] = {}

    def run(self) -> None:
        """Raise what went wrong in every add-on, once all have stopped."""
        cluster, addons = self._cluster, [addon for addon in self._plan.addons if addon.goal.revision]
        # All namespaces come first, since an add-on may put objects into that of another.
        namespaces = [(addon.name, step) for addon in addons for step in addon.writes if step.ref.is_namespace]
        in_parallel(lambda pair: write_step(cluster, *pair), namespaces)
        cluster.interrupt = self._stop_if_failed
        try:
            with ThreadPoolExecutor(len(addons) or 1) as pool:
                for addon in addons:
                    self._running[addon.name] = pool.submit(self._attempt, addon)
        except KeyboardInterrupt:
            self._failed.set()
            raise
        cluster.interrupt = lambda: None
        raised = (future.exception() for future in self._running.values())
        errors = [error for error in raised if error and not isinstance(error, _StoppedError)]
        for error in errors:
            if isinstance(error, LostLockError) or not isinstance(error, SlipwayError):
                raise error
        if errors:
            raise SlipwayError("\n".join(map(str, errors)))

    def _stop_if_failed(self) -> None:
        self._cluster.client.before_write()
        if self._failed.is_set():
            raise _StoppedError("stopped")

    def _attempt(self, addon: AddonPlan) -> None:
        try:
            for need in addon.revision.needs:
                if need in self._running and self._running[need].exception():
                    raise _StoppedError("stopped")
            addon.started = self._cluster.client.deadline.elapsed
            self._install(addon)
            addon.finished = self._cluster.client.deadline.elapsed
        except BaseException:
            self._failed.set()
            raise

    def _install(self, addon: AddonPlan) -> None:
        cluster, revision = self._cluster, addon.revision
        steps = [step for step in addon.writes if not step.ref.is_namespace]
        if addon.has_work:
            self._confirm_lock([addon.name])
        if steps:
            report(f"{addon.name}: applying {len(steps)} object{'s' if len(steps) > 1 else ''}")
        first = [step for step in steps if Manifest(step.desired or {}, step.source).is_static_crd]
        self._write(addon, first)
        run_hooks(cluster, addon.name, addon.hooks("pre"), f"pre-{addon.event}")
        doomed = [step.live for step in addon.early_removals if step.live]
        in_parallel(cluster.delete, doomed)
        cluster.wait_until_gone(doomed)
        done = {step.ref for step in first}
        self._write(addon, [step for step in steps if step.ref not in done])
        if self._wait:
            written = {step.ref for step in steps}
            conditions = revision.policy.ready_conditions
            self._plan.findings.warnings += wait_until_ready(
                cluster, addon.name, awaited(revision), conditions, written=written
            )
            if steps:
                report(f"{addon.name}: ready")
        run_hooks(cluster, addon.name, addon.hooks("post"), f"post-{addon.event}")

    def _write(self, addon: AddonPlan, steps: Sequence[Step]) -> None:
        for group in in_stages(steps, lambda step: step.ref):
            self._stop_if_failed()
            in_parallel(lambda step: write_step(self._cluster, addon.name, step), group, width=_WRITERS)
            if group[0].ref.is_crd:
                wait_until_ready(self._cluster, addon.name, {step.ref: step.desired or {} for step in group}, {})

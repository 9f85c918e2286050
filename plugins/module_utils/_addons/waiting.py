"""Waiting until objects are ready."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from .._base.data import Json, dig
from .._base.deadline import Deadline
from .._base.errors import SlipwayError, bullet_list
from .._base.progress import report
from .._kube.client import in_parallel
from .._kube.errors import ApiError
from .._kube.objects import Ref
from .cluster import Cluster
from .diagnosis import Diagnosis, diagnose
from .readiness import Verdict, verdict
from .revision import Revision

__all__ = ["awaited", "health", "wait_until_ready"]

_INSPECT_SECONDS = 2
_REPORT_SECONDS = 15
_DIAGNOSIS_SECONDS = 10
_DIAGNOSED = 10


def awaited(revision: Revision) -> dict[Ref, Json]:
    """The objects that decide an add-on's health. Its Namespace is shared, and its user may not read it."""
    return {manifest.ref: manifest.obj for manifest in revision.objects if not manifest.ref.is_namespace}


def _verdict(cluster: Cluster, ref: Ref, desired: Json, conditions: Mapping[str, str], *, fresh: bool) -> Verdict:
    try:
        live = cluster.read(ref) if fresh else cluster.seen(ref)
    except ApiError as error:
        if not error.dead_webhook:
            raise SlipwayError(f"Cannot read {ref}: {error}") from error
        return Verdict("waiting", error.text)
    if not live and dig(desired, "spec", "ttlSecondsAfterFinished") is not None:
        return Verdict("ready")
    found = verdict(live, conditions)
    unused = live and ref.kind == "PersistentVolumeClaim" and found.state == "waiting" and _binds_late(cluster, live)
    return Verdict("ready") if unused else found


def _binds_late(cluster: Cluster, claim: Json) -> bool:
    """Such a claim stays Pending until a pod uses it, and then that pod is what is waited for."""
    name = dig(claim, "spec", "storageClassName")
    try:
        storage_class = name and cluster.seen(Ref.to("storage.k8s.io/v1", "StorageClass", "", name))
    except ApiError:
        return False
    return bool(dig(storage_class, "volumeBindingMode") == "WaitForFirstConsumer")


def _diagnoses(cluster: Cluster, refs: Iterable[Ref], waited: float) -> dict[Ref, Diagnosis]:
    client = cluster.client.within(_DIAGNOSIS_SECONDS)

    def one(ref: Ref) -> Diagnosis:
        try:
            live = cluster.seen(ref)
        except ApiError:
            live = None
        return diagnose(client, live, waited=waited) if live else Diagnosis()

    chosen = list(refs)[:_DIAGNOSED]
    return dict(zip(chosen, in_parallel(one, chosen), strict=True))


def _described(verdicts: Mapping[Ref, Verdict], diagnoses: Mapping[Ref, Diagnosis]) -> list[str]:
    return [
        "\n".join([f"{ref}: {found.reason}", *diagnoses.get(ref, Diagnosis()).lines]) for ref, found in verdicts.items()
    ]


def health(cluster: Cluster, revision: Revision) -> list[str]:
    """What is wrong with the add-on at this moment."""
    objects = awaited(revision)
    cluster.prefetch(objects)
    found = {
        ref: _verdict(cluster, ref, obj, revision.policy.ready_conditions, fresh=False) for ref, obj in objects.items()
    }
    unready = {ref: state for ref, state in found.items() if state.state != "ready"}
    return _described(unready, _diagnoses(cluster, unready, 0))


def wait_until_ready(
    cluster: Cluster,
    addon: str,
    objects: Mapping[Ref, Json],
    conditions: Mapping[str, str],
    *,
    written: Collection[Ref] = (),
) -> list[str]:
    """Return warnings about ready objects, or raise with the diagnosis of those that are not.

    The broken pods of a workload that was not `written` are given time, if something else was: that may be their cure.
    """
    clock, warnings = Deadline(0), []
    pending = dict.fromkeys(objects, Verdict("waiting"))
    fresh, delay, inspect_at, report_at = False, 0.05, 1.0, 3.0
    while True:
        refs = list(pending)

        def look(ref: Ref, fresh: bool = fresh) -> Verdict:
            return _verdict(cluster, ref, objects[ref], conditions, fresh=fresh)

        verdicts = dict(zip(refs, in_parallel(look, refs) if fresh else map(look, refs), strict=True))
        warnings += [
            f"{addon}: {ref}: {found.reason}."
            for ref, found in verdicts.items()
            if found.state == "ready" and found.reason
        ]
        pending = {ref: found for ref, found in verdicts.items() if found.state != "ready"}
        if not pending:
            return warnings
        failed = {ref: found for ref, found in pending.items() if found.state == "failed"}
        if not failed and clock.elapsed > inspect_at:
            inspect_at = clock.elapsed + _INSPECT_SECONDS
            suspects = [ref for ref in pending if ref in written or not written]
            hopeless = [ref for ref, found in _diagnoses(cluster, suspects, clock.elapsed).items() if found.hopeless]
            failed = {ref: replace(pending[ref], state="failed") for ref in hopeless}
        if clock.elapsed > report_at:
            report_at = clock.elapsed + _REPORT_SECONDS
            ref, found = next(iter(pending.items()))
            report(
                f"{addon}: waiting for {ref} ({found.reason})"
                + (f" and {len(pending) - 1} more" if len(pending) > 1 else "")
            )
        fresh, delay = True, min(1.5 * delay, 0.4)
        if failed or not cluster.pause(delay + len(pending) / 200):
            what = "cannot become ready" if failed else f"was not ready within {cluster.client.deadline.seconds:.0f} s"
            lines = _described(failed or pending, _diagnoses(cluster, failed or pending, clock.elapsed))
            raise SlipwayError(f"The add-on {addon} {what}:\n{bullet_list(lines)}")

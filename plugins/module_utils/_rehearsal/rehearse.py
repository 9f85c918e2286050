"""One rehearsal: read the target, copy it into a sandbox, and make the change there."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from .._addons.goals import goals_of
from .._addons.identity import read_identity, wanted_identity
from .._addons.plan import Goal
from .._addons.record import Record
from .._addons.releases import release_of
from .._addons.revision import OWNER_LABEL
from .._addons.transaction import Transaction
from .._base.data import Json
from .._base.errors import SlipwayError, bullet_list
from .._base.masking import scrub
from .._base.progress import report
from .._kube.client import connect
from .._kube.discovery import Discovery
from .._kube.manifests import from_inputs
from .._kube.node_taints import set_taints
from .._kube.objects import Ref, label
from .._kube.taints import parse_taints
from .portable import without_conversion
from .restore import restore
from .snapshot import Snapshot, kind_of, take_snapshot
from .stage import Stage, open_stage

__all__ = ["is_needed", "rehearse"]

_ALWAYS_UNSEEN = (
    "admission and conversion webhooks, and what they inject",
    "images: no container runs, so a pod that is admitted and placed counts as ready",
    "controllers other than Kubernetes' own, the cloud's limits, and nodes that an autoscaler would add",
    "the rights of your credentials, and the API server's own settings, such as a default Pod Security level",
)
_COPY_SECONDS = 1800
_FAILURES_SHOWN = 10
_SIMULATED_CONDITIONS = ("ClusterServiceBroker",)

Params = Mapping[str, Any]


def _namespaces(params: Params, record: Record) -> set[str]:
    """Where the add-ons are, or are to be."""
    present = [item for item in params["addons"] if item["state"] == "present"]
    manifests = [manifest for item in present for manifest in from_inputs(item["manifests"])]
    for head in record.heads().values():
        if revision := record.revision_if_whole(head.current):
            manifests += revision.objects
    return {
        record.namespace,
        *(item["namespace"] or "default" for item in present),
        *(manifest.ref.name if manifest.ref.is_namespace else manifest.ref.namespace for manifest in manifests),
    }


def _read_target(params: Params) -> Snapshot:
    with connect(params, timeout=_COPY_SECONDS) as client:
        record = Record(client, params["record_namespace"])
        name, rename = params["cluster_name"] or "", params["rename_cluster"]
        wanted_identity(read_identity(record), name=name, rename=rename, protected=None, server=client.transport.server)
        checks = [check for item in params["addons"] for check in item["checks"]]
        for head in record.heads().values():
            revision = record.revision_if_whole(head.current)
            checks += revision.policy.checks if revision else []
        # Secrets of other namespaces stay where they are, even if a check asks for them.
        kinds = {kind_of(check["api_version"], check["kind"]) for check in checks} - {("", "Secret")}
        return take_snapshot(client, Discovery(client), namespaces=_namespaces(params, record), kinds=kinds)


def is_needed(secret: Json) -> bool:
    """The record, the add-ons' own Secrets, and those of a Helm release that may be adopted."""
    return secret.get("type") == "slipway.dev/record" or bool(label(secret, OWNER_LABEL) or release_of(secret))


def _minor(version: str) -> list[str]:
    return version.split(".")[:2]


def _copy(snapshot: Snapshot, stage: Stage) -> tuple[int, list[str]]:
    """How many objects were copied, and how this copy falls short."""
    with connect({"kubeconfig": stage.kubeconfig}, timeout=_COPY_SECONDS) as client:
        count, failures = restore(client, snapshot.objects, needed=is_needed)
        version = client.request("GET", "/version")["gitVersion"]
    gaps = [*snapshot.gaps, *(f"{ref} was not copied: {failures[ref]}" for ref in sorted(failures)[:_FAILURES_SHOWN])]
    if len(failures) > _FAILURES_SHOWN:
        gaps.append(f"{len(failures) - _FAILURES_SHOWN} more objects were not copied")
    if _minor(version) != _minor(snapshot.version):
        gaps.insert(0, f"the target runs Kubernetes {snapshot.version}, and the copy {version}")
    return count, gaps


def _attainable(goal: Goal, gaps: list[str]) -> Goal:
    """`goal` without what only its own containers could serve."""
    if not (revision := goal.revision):
        return goal
    left_out: set[Ref] = {manifest.ref for manifest in revision.objects if manifest.ref.kind == "APIService"}
    conditions = revision.policy.ready_conditions
    kept = {kind: name for kind, name in conditions.items() if kind in _SIMULATED_CONDITIONS}
    gaps += [f"{goal.name}: {ref} was left out" for ref in sorted(left_out)]
    gaps += [f"{goal.name}: {kind} was not waited for" for kind in conditions if kind not in kept]
    rendered, given = (
        [
            replace(manifest, obj=without_conversion(manifest.obj)) if manifest.ref.is_crd else manifest
            for manifest in manifests
            if manifest.ref not in left_out
        ]
        for manifests in (revision.rendered, revision.given)
    )
    policy = replace(revision.policy, ready_conditions=kept)
    goal.revision = replace(revision, rendered=rendered, given=given, policy=policy)
    return goal


def _change(params: Params, stage: Stage, gaps: list[str]) -> Json:
    whole = goals_of(params["addons"], adopt=params["adopt"])

    def goals(*known: Any) -> list[Goal]:
        return [_attainable(goal, gaps) for goal in whole(*known)]

    run = {**params, "wait": True, "on_failure": "keep", "lock_timeout": None, "expected_plan": None}
    with connect({"kubeconfig": stage.kubeconfig}, timeout=params["timeout"]) as client:
        # No node joins a copy, so none is waited for.
        tainted = [set_taints(client, {**taints, "min_nodes": 0}, check=False) for taints in params["taints"]]
        result = Transaction(client, run, goals, diff=False).run()
    return {
        "changes": result["changes"],
        "nodes": [node for outcome in tainted for node in outcome["nodes"] if node["changed"]],
        "warnings": [warning for outcome in (*tainted, result) for warning in outcome["warnings"]],
    }


def _unseen(gaps: list[str]) -> list[str]:
    return [*map(scrub, dict.fromkeys(gaps)), *_ALWAYS_UNSEEN]


@contextlib.contextmanager
def _judged(gaps: list[str]) -> Iterator[None]:
    try:
        yield
    except SlipwayError as error:
        # The rest of a failed run's message is about resuming it, and the copy will be gone.
        cause = error.result.get("diagnosis") or str(error)
        doubts = f"\nThe copy differs from the target:\n{bullet_list(dict.fromkeys(gaps))}" if gaps else ""
        raise SlipwayError(
            f"The rehearsal failed. The target was only read.\n{cause}{doubts}",
            hint="To make the change without a rehearsal: -e slipway_rehearse=false",
            result={"changed": False, "unseen": _unseen(gaps)},
        ) from error


def rehearse(params: Params) -> Json:
    for taints in params["taints"]:
        parse_taints(taints["taints"], present=taints["state"] == "present")
    report("reading the target")
    snapshot = _read_target(params)
    with open_stage(params["sandbox_program"]) as stage:
        report(f"copying {len(snapshot.objects)} objects into a throwaway sandbox")
        copied, gaps = _copy(snapshot, stage)
        stage.start_controllers()
        report("making the change on the copy")
        with _judged(gaps):
            result = _change(params, stage, gaps)
    unseen = _unseen(gaps)
    report(f"The rehearsal passed. Changes: {len(result['changes'])} to objects, {len(result['nodes'])} to nodes.")
    report(f"It could not see:\n{bullet_list(unseen)}")
    return {**result, "changed": False, "copied": copied, "unseen": unseen}

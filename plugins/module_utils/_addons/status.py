"""What is installed, how it is doing, and whether it has drifted. Nothing here writes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from .._base.data import Json, dig
from .._base.errors import SlipwayError, bullet_list
from .._base.masking import scrub_all
from .._kube.client import Client
from .cluster import Cluster
from .drift import drift_text
from .history import select
from .identity import read_identity
from .plan import AddonPlan, Findings, Goal
from .planner import make_plan
from .record import Head, Record, unpack_refs
from .results import change, service_addresses
from .waiting import health

__all__ = ["status"]


def status(client: Client, params: Mapping[str, Any]) -> Json:
    record, cluster, findings = Record(client, params["record_namespace"]), Cluster(client), Findings()
    heads = record.heads()
    chosen, unknown = select(heads, params["names"])
    listed = [head for head in chosen if head.current or head.journal or params["removed"]]
    goals = [Goal(head.name, revision) for head in listed if (revision := record.revision_if_whole(head.current))]
    plans = {
        addon.name: addon for addon in make_plan(cluster, record, heads, goals, findings, only_compare=True).addons
    }
    addons = [_describe(cluster, head, plans.get(head.name), findings, objects=params["objects"]) for head in listed]
    result = {
        "changed": False,
        "addons": addons,
        "cluster": asdict(read_identity(record)),
        "warnings": [*record.warnings, *(f"No add-on or role named {name} is recorded." for name in unknown)],
    }
    drift = [f"{entry['addon']}: {drift_text(entry)}" for addon in addons for entry in addon["drift"]]
    if params["fail_on_drift"] and drift:
        raise SlipwayError(f"The cluster has drifted from its record:\n{bullet_list(drift)}", result=result)
    return result


def _describe(cluster: Cluster, head: Head, plan: AddonPlan | None, findings: Findings, *, objects: bool) -> Json:
    problems = [text.removeprefix(f"{head.name}: ") for text in findings.problems if text.startswith(f"{head.name}: ")]
    problems += health(cluster, plan.revision) if plan else ["its record is damaged"] if head.current else []
    problems += [f"the run {head.journal['run_id']} has not finished"] if head.journal else []
    steps = plan.steps if plan else []
    entry = {
        "name": head.name,
        "role": head.role,
        "namespace": head.namespace,
        "needs": head.needs,
        "state": "present" if head.current else "absent",
        "chart": dig(head.current, "chart", default=""),
        "version": dig(head.current, "version", default=""),
        "images": plan.revision.images if plan else [],
        "addresses": service_addresses(cluster, steps),
        "healthy": not problems,
        "problems": scrub_all(problems),
        "drift": [change(head.name, step) for step in steps if step.action != "none"],
        "retained": [ref.as_result() for ref in unpack_refs(head.retained)],
        "runs": [
            {key: run[key] for key in ("run_id", "time", "outcome")}
            | {"version": dig(run, "revision", "version", default="")}
            for run in head.runs
        ],
    }
    return {**entry, "objects": [step.ref.as_result() for step in steps]} if objects else entry

"""A plan as a module's return values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .._base.data import Json, dig
from .._base.masking import scrub
from .._base.yaml_text import dump
from .._kube.objects import Ref, content, masked_pair
from .cluster import Cluster
from .hooks import in_hook_order
from .kinds import in_stages, stage
from .plan import AddonPlan, Plan, Step
from .readiness import addresses
from .record import unpack_refs

__all__ = ["change", "describe", "refresh", "service_addresses"]

_FIELDS_SHOWN = 30


def change(addon: str, step: Step) -> Json:
    entry: Json = {"action": step.action, "addon": addon, **step.ref.as_result()}
    if step.action in ("update", "replace"):
        entry["fields"] = list(step.changed_fields)[:_FIELDS_SHOWN]
    return {**entry, "reason": step.reason} if step.reason else entry


def _steps(plan: Plan) -> Iterator[tuple[AddonPlan, Step]]:
    """In the order of the run, with hooks as steps. A namespace that add-ons share is created, or dropped, once."""
    listed: set[tuple[str, Ref]] = set()

    def hooks(addon: AddonPlan, moment: str) -> list[Step]:
        return [Step("hook", hook.ref, reason=f"{moment}-{addon.event}") for hook in in_hook_order(addon.hooks(moment))]

    def once(addon: AddonPlan, steps: list[Step]) -> Iterator[tuple[AddonPlan, Step]]:
        for step in steps:
            if not step.ref.is_namespace or step.action == "update" or (step.action, step.ref) not in listed:
                listed.add((step.action, step.ref))
                yield addon, step

    for addon in (addon for addon in plan.addons if addon.goal.revision):
        writes = [step for group in in_stages(addon.writes, lambda step: step.ref) for step in group]
        first = sum(step.ref.is_namespace for step in writes)
        yield from once(addon, [*writes[:first], *hooks(addon, "pre"), *writes[first:], *hooks(addon, "post")])
    for addon in reversed(plan.addons):
        removals = sorted(addon.removals, key=lambda step: -stage(step.ref))
        yield from once(
            addon, removals if addon.goal.revision else [*hooks(addon, "pre"), *removals, *hooks(addon, "post")]
        )


def _changes(plan: Plan) -> list[Json]:
    return [change(addon.name, step) for addon, step in _steps(plan)]


def _diff(addon: AddonPlan, step: Step) -> Json:
    sides = masked_pair(step.live and content(step.live), step.after and content(step.after))
    before, after = (dump([side]).removeprefix("---\n") if side else "" for side in sides)
    header = f"{addon.name}: {step.ref}"
    return {"before_header": header, "after_header": header, "before": before, "after": after}


def service_addresses(cluster: Cluster, steps: Iterable[Step]) -> list[Json]:
    return [
        {"namespace": step.ref.namespace, "name": step.ref.name, "address": address}
        for step in steps
        if step.ref.kind == "Service" and dig(step.desired, "spec", "type") == "LoadBalancer"
        for address in addresses(cluster.seen(step.ref))
    ]


def _summary(cluster: Cluster, addon: AddonPlan, changed: bool) -> Json:
    revision, present = addon.revision, addon.goal.revision is not None

    running = (*addon.hooks("pre"), *addon.hooks("post"))
    return {
        "name": addon.name,
        "role": revision.role,
        "namespace": revision.namespace,
        "state": "present" if present else "absent",
        "needs": revision.needs,
        "chart": revision.chart,
        "version": revision.version,
        "newer_version": addon.goal.newer_version,
        "changed": changed,
        "objects": len(addon.steps),
        "images": revision.images if present else [],
        "addresses": service_addresses(cluster, addon.steps),
        "skipped_hooks": [
            {**hook.ref.as_result(), "events": sorted(hook.events)} for hook in revision.hooks if hook not in running
        ],
        "retained": [ref.as_result() for ref in unpack_refs(addon.head.retained)],
        "started": round(addon.started, 2),
        "finished": round(addon.finished, 2),
    }


def describe(cluster: Cluster, plan: Plan, *, diff: bool) -> Json:
    """Call this before the plan is carried out, which changes what its record says."""
    listed = _changes(plan)
    busy = {addon.name for addon in plan.addons if addon.has_work}
    changed = {entry["addon"] for entry in listed if entry["addon"] in busy}
    named = {addon.name for addon in plan.addons}
    result: Json = {
        "changed": bool(changed),
        "changes": listed,
        "plan_digest": plan.digest,
        "run_id": None,
        "unchecked": sorted(set(map(scrub, plan.findings.unchecked))),
        "addons": [_summary(cluster, addon, addon.name in changed) for addon in plan.addons],
        "others": sorted(name for name, head in plan.heads.items() if head.current and name not in named),
    }
    if diff:
        result["diff"] = [_diff(addon, step) for addon, step in _steps(plan) if step.action not in ("hook", "retain")]
    return result


def refresh(cluster: Cluster, plan: Plan, result: Json) -> None:
    """Bring up to date what carrying out the plan has decided: addresses, times and retained objects."""
    for addon, entry in zip(plan.addons, result["addons"], strict=True):
        now = _summary(cluster, addon, entry["changed"])
        entry.update({key: now[key] for key in ("addresses", "retained", "started", "finished")})

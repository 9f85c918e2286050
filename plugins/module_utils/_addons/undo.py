"""Returning objects to what they were before a run."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from .._base.data import Json, dig, merge
from .._base.deadline import Deadline
from .._base.errors import SlipwayError
from .._base.progress import report
from .._kube.errors import ApiError
from .._kube.objects import Ref, condition, content, label
from .cluster import Cluster
from .diagnosis import is_outdated, pods_of
from .fields import entries, manager_for, owned, project
from .kinds import in_stages, is_custom, protection
from .locks import LostLockError
from .plan import AddonPlan, Step
from .readiness import is_observed
from .record import pack_refs, unpack_refs
from .revision import OWNER_LABEL
from .waiting import wait_until_ready

__all__ = ["Outcome", "undo", "undo_entries"]

_FIRST_PASS_SECONDS = 5
_FINALIZER_SECONDS = 30


def undo_entries(cluster: Cluster, addon: AddonPlan, earlier: Sequence[Json]) -> list[Json]:
    """Each object that the run will write, as it is now. The entries of an unfinished run before it win."""
    hooks = [Step("hook", hook.ref, cluster.seen(hook.ref)) for hook in (*addon.hooks("pre"), *addon.hooks("post"))]
    # A Job that was put back would run again. Other hook objects, such as a Secret, may be what the pods mount.
    hooks = [step for step in hooks if not step.live or step.ref.kind not in ("Job", "Pod")]
    steps = [*addon.writes, *addon.early_removals, *hooks] if addon.goal.revision else []
    found = {
        step.ref: {"ref": pack_refs([step.ref])[0], "before": step.live, "takeover": step.takeover} for step in steps
    }
    for entry in earlier:
        found[unpack_refs([entry["ref"]])[0]] = entry
    return list(found.values())


@dataclass
class Outcome:
    """What the rollback did to each add-on, and what it could not do."""

    steps: dict[str, list[Step]] = field(default_factory=dict)
    errors: dict[str, list[str]] = field(default_factory=dict)
    unready: list[str] = field(default_factory=list)


def undo(cluster: Cluster, addons: Sequence[AddonPlan], journals: Mapping[str, list[Json]], *, wait: bool) -> Outcome:
    """In reverse order. What a broken webhook refuses is tried again once its controller has been restored."""
    outcome, client = Outcome(), cluster.client
    whole = client.deadline
    work = [(addon, entry) for addon in reversed(addons) for entry in _in_order(journals.get(addon.name, []))]
    report("rolling back")
    for last_pass in (False, True):
        deferred = []
        for addon, entry in work:
            client.deadline = Deadline(
                max(whole.remaining, 1) if last_pass else min(whole.remaining, _FIRST_PASS_SECONDS)
            )
            ref = unpack_refs([entry["ref"]])[0]
            try:
                if step := _restore(cluster, addon, ref, entry) if entry["before"] else _remove(cluster, addon, ref):
                    outcome.steps.setdefault(addon.name, []).append(step)
            except LostLockError:
                raise
            except SlipwayError as error:
                deferred.append((addon, entry))
                if last_pass or not whole.remaining:
                    outcome.errors.setdefault(addon.name, []).append(f"{ref}: {error.message}")
                    if not isinstance(error, ApiError) and not whole.remaining:
                        # The server is gone. Each further object would only wait for it again.
                        outcome.errors.update(
                            {other.name: ["not tried"] for other, _entry in work if other.name not in outcome.errors}
                        )
                        return outcome
        work = deferred
        if outcome.errors:
            break
    client.deadline = whole
    for addon in (addon for addon in addons if wait and addon.before):
        restored = {
            step.ref: step.live or {}
            for step in outcome.steps.get(addon.name, ())
            if step.action in ("update", "create") and not step.ref.is_namespace
        }
        try:
            _unstick(cluster, list(restored))
            wait_until_ready(cluster, addon.name, restored, addon.revision.policy.ready_conditions)
        except SlipwayError as error:
            outcome.unready.append(str(error))
    return outcome


def _in_order(journal: Sequence[Json]) -> Iterator[Json]:
    """What is new goes first, last stage first. The rest is restored in the order of applying."""
    groups = in_stages(journal, lambda entry: unpack_refs([entry["ref"]])[0])
    yield from (entry for group in reversed(groups) for entry in group if not entry["before"])
    yield from (entry for group in groups for entry in group if entry["before"])


def _remove(cluster: Cluster, addon: AddonPlan, ref: Ref) -> Step | None:
    live = cluster.read(ref) if cluster.discovery.any_version(ref) else None
    ours = owned(live, manager_for(addon.name, ref)) if ref.is_namespace else label(live, OWNER_LABEL) == addon.name
    if not live or not ours:
        return None
    # `purge` was given for what an add-on drops. A namespace may hold more than this run has put there.
    if reason := protection(live, set(addon.goal.purge) - {"Namespace"}):
        return Step("retain", ref, live, reason=reason)
    cluster.delete(live)
    if is_custom(ref):
        cluster.client.deadline = Deadline(_FINALIZER_SECONDS)
        cluster.wait_until_gone([live])
    return Step("delete", ref, live)


def _restore(cluster: Cluster, addon: AddonPlan, ref: Ref, entry: Json) -> Step | None:
    """Apply the earlier values of the fields that were or are ours. What controllers have written meanwhile stays."""
    before, manager = entry["before"], manager_for(addon.name, ref)
    live = cluster.read(ref)
    if live and content(live) == content(before) and owned(live, manager) == owned(before, manager):
        return None
    tree = merge(owned(before, manager, *entry["takeover"]), owned(live, manager))
    earlier = project(content(before), tree) if entries(before) else content(before)
    identity = {key: before["metadata"][key] for key in ("name", "namespace") if key in before["metadata"]}
    obj = merge(
        earlier if tree or not entries(before) else {},
        {"apiVersion": before["apiVersion"], "kind": before["kind"], "metadata": identity},
    )
    replaced = (
        live and live["metadata"]["uid"] != before["metadata"].get("uid") and ref.kind in addon.revision.policy.recreate
    )
    if live and (replaced or dig(live, "metadata", "deletionTimestamp")):
        cluster.delete(live)
        cluster.wait_until_gone([live])
    result = cluster.apply(obj, manager=manager)
    if (
        entries(before)
        and result["metadata"]["uid"] == before["metadata"]["uid"]
        and owned(result, manager) != owned(before, manager)
    ):
        known = {manager, *(item.get("manager") for item in entries(before))}
        cluster.set_managers(
            ref, lambda now: [*entries(before), *(item for item in entries(now) if item.get("manager") not in known)]
        )
    return Step("update" if live else "create", ref, live, obj, result)


def _unstick(cluster: Cluster, refs: Sequence[Ref]) -> None:
    """A StatefulSet waits for a broken pod for ever, even after its template has been put back."""
    for ref in (ref for ref in refs if ref.group_kind == ("apps", "StatefulSet")):
        while (live := cluster.read(ref)) and not is_observed(live):
            if not cluster.pause(0.2):
                return
        if not live:
            continue
        with contextlib.suppress(ApiError):
            for pod in pods_of(cluster.client, live):
                if is_outdated(pod, live) and condition(pod, "Ready").get("status") != "True":
                    cluster.delete({"apiVersion": "v1", "kind": "Pod", **pod})

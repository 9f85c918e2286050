"""From goals to a plan that has been checked as a whole. Nothing here writes."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Mapping

from .._base.data import dig
from .._base.errors import InputError, bullet_list
from .._kube.client import in_parallel
from .._kube.errors import ApiError
from .._kube.manifests import Manifest
from .._kube.objects import Ref, remember_secrets
from .checks import run_checks
from .cluster import Cluster
from .compare import Judge
from .kinds import protection
from .permissions import check_permissions
from .plan import AddonPlan, Findings, Goal, Plan
from .record import Head, Record
from .removal import plan_removals
from .revision import OWNER_LABEL, Revision
from .scope import Scope
from .spec import dependency_order

__all__ = ["make_plan", "refuse_problems"]


def make_plan(
    cluster: Cluster,
    record: Record | None,
    heads: dict[str, Head],
    goals: list[Goal],
    findings: Findings,
    *,
    adopt: bool = False,
    prune: bool = True,
    only_compare: bool = False,
) -> Plan:
    def start(goal: Goal) -> AddonPlan:
        head = heads.get(goal.name) or Head(goal.name)
        return AddonPlan(goal, head, record.revision_if_whole(head.current) if record else None)

    named = {addon.name: addon for addon in in_parallel(start, goals)}
    # An add-on that stays cannot need one that goes, so the recorded needs add no cycle.
    addons = [named[name] for name in dependency_order({name: addon.revision.needs for name, addon in named.items()})]

    @functools.cache
    def elsewhere() -> list[Ref]:
        others = (
            record.revision_if_whole(head.current) for head in heads.values() if record and head.name not in named
        )
        return [manifest.ref for revision in others if revision for manifest in revision.objects]

    scope = Scope(cluster, addons, findings, record.namespace if record else "", adopt, elsewhere)
    plan = Plan(addons, heads, findings)
    cluster.prefetch(scope.wanted)
    _remember_secrets(scope)
    for addon in addons:
        addon.removals = plan_removals(scope, addon, prune=prune)
    judges = {addon.name: Judge(scope, addon) for addon in addons}
    _compare(scope, judges, lambda ref: ref.is_namespace or ref.is_crd)
    _note_what_is_to_come(scope)
    _compare(scope, judges, lambda ref: not ref.is_namespace and not ref.is_crd)
    if only_compare:
        return plan

    for addon in addons:
        addon.event = _event(addon)
        _check_adoption(scope, addon)
    hooks = [(addon.name, hook) for addon in addons for hook in (*addon.hooks("pre"), *addon.hooks("post"))]
    in_parallel(lambda pair: judges[pair[0]].check_hook(pair[1]), hooks)
    if record:
        in_parallel(lambda addon: run_checks(scope, addon), addons)
        if any(addon.has_work for addon in addons):
            check_permissions(scope)
    else:
        findings.unchecked.append("the cluster does not exist yet, so no object was checked by a server")
    plan.outside = _outside_needs(scope, record, heads)
    return plan


def refuse_problems(findings: Findings) -> None:
    if problems := sorted(set(findings.problems)):
        count = "1 problem was" if len(problems) == 1 else f"{len(problems)} problems were"
        raise InputError(
            f"{count} found, and nothing was written:\n{bullet_list(problems)}",
            hint="\n".join(dict.fromkeys(findings.hints)),
            result={"problems": problems, "unchecked": sorted(set(findings.unchecked)), "changes": []},
        )


def _remember_secrets(scope: Scope) -> None:
    revisions = [revision for addon in scope.addons for revision in (addon.goal.revision, addon.before) if revision]
    images = [image for revision in revisions for image in revision.images]
    public = " ".join([*map(str, scope.wanted), *images, *scope.findings.failed])
    known = [manifest.obj for revision in revisions for manifest in (*revision.objects, *revision.hooks)]
    for secret in scope.of_kind("Secret"):
        with contextlib.suppress(ApiError):
            known += filter(None, [scope.cluster.seen(secret.ref)])
    remember_secrets(known, public=public)


def _compare(scope: Scope, judges: Mapping[str, Judge], chosen: Callable[[Ref], bool]) -> None:
    work: list[tuple[AddonPlan, Manifest]] = []
    for addon in scope.addons:
        objects = {manifest.ref: manifest for manifest in addon.goal.revision.objects} if addon.goal.revision else {}
        work += [(addon, manifest) for ref, manifest in objects.items() if chosen(ref)]
    for (addon, _manifest), step in zip(
        work, in_parallel(lambda pair: judges[pair[0].name].step(pair[1]), work), strict=True
    ):
        addon.steps.append(step)


def _note_what_is_to_come(scope: Scope) -> None:
    for step in (step for addon in scope.addons for step in addon.writes):
        if step.ref.is_namespace and step.action == "create":
            scope.new_namespaces.add(step.ref.name)
        elif step.ref.is_crd and dig(step.live, "spec") != dig(step.after, "spec"):
            scope.redefined |= {key for key, crd in scope.definitions.items() if crd.ref == step.ref}
    if scope.new_namespaces and scope.cluster.exists:
        names = ", ".join(sorted(scope.new_namespaces))
        scope.findings.unchecked.append(
            f"quotas, Pod Security and policies of namespaces that are still to come: {names}"
        )


def _event(addon: AddonPlan) -> str:
    revision, head = addon.goal.revision, addon.head
    if not revision:
        return "delete" if head.current else ""
    if addon.before:
        return "" if revision.content == addon.before.content else "rollback" if addon.goal.pointer else "upgrade"
    found = [step for step in addon.steps if step.live and not protection(step.live, ())]
    if dig(head.journal, "event") == "install" or not (found or addon.goal.release):
        return "install"
    # Adopted, or its record was lost. Our label alone is no reason to run hooks.
    label_only = {f"metadata.labels.{OWNER_LABEL}"}
    changes = [step for step in addon.writes if not step.ref.is_namespace]
    return "upgrade" if any(not step.live or step.changed_fields.keys() - label_only for step in changes) else ""


def _check_adoption(scope: Scope, addon: AddonPlan) -> None:
    release = addon.goal.release
    if release and release.objects and not any(ref in scope.wanted for ref in release.objects):
        scope.findings.problems.append(
            f"{addon.name}: it has no object in common with the Helm release {release.key}, "
            "so adopting would delete that "
            "release. Give it another release_name, or the values that the release has"
        )


def _outside_needs(scope: Scope, record: Record | None, heads: Mapping[str, Head]) -> dict[str, Revision]:
    outside, findings = {}, scope.findings
    failed = findings.failed
    leaving = {addon.name for addon in scope.addons if not addon.goal.revision}
    for addon in (addon for addon in scope.addons if addon.goal.revision):
        for need in (need for need in addon.revision.needs if need not in scope.names - leaving and need not in failed):
            pointer = heads[need].current if need in heads and need not in leaving else None
            if not pointer:
                findings.problems.append(
                    f"{addon.name}: it needs {need}, which is neither installed nor added by this run"
                )
            elif record and (revision := record.revision_if_whole(pointer)):
                outside[need] = revision
    for head in (head for head in heads.values() if head.current and head.name not in scope.names):
        gone = [need for need in head.needs if need in leaving and need in heads and heads[need].current]
        findings.warnings += [
            f"{head.name} stays installed, but needs {need}, which this run removes." for need in gone
        ]
    return outside

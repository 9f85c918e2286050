"""The rights that a run needs and that no dry run has shown it to have."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.data import dig
from .._kube.client import in_parallel
from .._kube.discovery import resources_of
from .._kube.objects import Ref
from .scope import Scope

__all__ = ["check_permissions"]

# Verb, group, resource, namespace.
Right = tuple[str, str, str, str]


def _allowed(scope: Scope, right: Right) -> bool:
    attributes = dict(zip(("verb", "group", "resource", "namespace"), right, strict=True))
    path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
    review = scope.cluster.client.request(
        "POST", path, {"spec": {"resourceAttributes": attributes}}, query={"dryRun": "All"}
    )
    return bool(dig(review, "status", "allowed"))


def check_permissions(scope: Scope) -> None:
    if _allowed(scope, ("*", "*", "*", "")):
        return
    needed = dict(_needed(scope))
    for (right, (who, required)), allowed in zip(
        needed.items(), in_parallel(lambda right: _allowed(scope, right), needed), strict=True
    ):
        verb, group, resource, namespace = right
        text = f"{who}: no permission to {verb} {resource}{'.' + group if group else ''}" + (
            f" in {namespace}" if namespace else ""
        )
        if not allowed and required:
            scope.findings.problems.append(text)
        elif not allowed:
            scope.findings.warnings.append(f"{text}, which a rollback would need.")


def _needed(scope: Scope) -> Iterator[tuple[Right, tuple[str, bool]]]:
    coming = {item.group_kind: item for item in resources_of(crd.obj for crd in scope.definitions.values())}

    def rights(who: str, ref: Ref, *verbs: str, required: bool = True) -> Iterator[tuple[Right, tuple[str, bool]]]:
        if resource := scope.cluster.discovery.any_version(ref) or coming.get(ref.group_kind):
            yield from (
                ((verb, ref.group, resource.plural, ref.namespace), (f"{who}: {ref}", required)) for verb in verbs
            )

    # What only a rollback needs comes first, so that a later entry for the same right makes it required.
    for addon in scope.addons:
        for step in (step for step in addon.writes if step.action == "create" and not step.ref.is_namespace):
            yield from rights(addon.name, step.ref, "delete", required=False)
    for addon in scope.addons:
        for step in addon.writes:
            tried = step.ref.namespace not in scope.new_namespaces and step.ref.group_kind not in scope.redefined
            yield from rights(addon.name, step.ref, *(() if tried else ("get", "create", "patch")))
            yield from rights(addon.name, step.ref, *(("delete",) if step.action == "replace" else ()))
        for step in (step for step in addon.removals if step.action == "delete"):
            yield from rights(addon.name, step.ref, "delete")
        for hook in (*addon.hooks("pre"), *addon.hooks("post")):
            yield from rights(addon.name, hook.ref, "patch", "delete")
    for group, resource in (("", "secrets"), ("coordination.k8s.io", "leases")):
        for verb in ("get", "create", "update", "delete"):
            yield (verb, group, resource, scope.record_namespace), ("the record (see record_namespace)", True)

"""Deciding for one object what must be done, from the live object and the server's dry run."""

from __future__ import annotations

import difflib

from .._base.data import Json, dig, merge
from .._base.errors import MissingRequirementError, SlipwayError
from .._kube import schema
from .._kube.builtin import removal_notice
from .._kube.errors import ApiError, UnreachableError
from .._kube.manifests import HOOK, Manifest
from .._kube.objects import Ref, annotation, content, label
from .dry_run import Answer, DryRun
from .fields import MANAGER, entries, is_tool, manager_for, owned
from .ownership import CREATED_MARK, claim
from .plan import AddonPlan, Step, fingerprint
from .revision import OWNER_LABEL
from .scope import Scope
from .yielding import yielded

__all__ = ["Judge"]


_BUILT_IN_NAMESPACES = ("default", "kube-system", "kube-public", "kube-node-lease")


class Judge:
    def __init__(self, scope: Scope, addon: AddonPlan) -> None:
        self._scope = scope
        self._cluster = scope.cluster
        self._addon = addon
        self._policy = addon.revision.policy
        self._dry_run = DryRun(scope, addon)
        self._verified = set(addon.head.verified)
        self._recorded = addon.recorded

    def step(self, manifest: Manifest) -> Step:
        """What cannot be done is added to the findings."""
        try:
            return self._namespace(manifest) if manifest.ref.is_namespace else self._object(manifest)
        except (UnreachableError, MissingRequirementError):
            raise
        except SlipwayError as error:
            self._problem(manifest, str(error))
            return Step("none", manifest.ref)

    def check_hook(self, hook: Manifest) -> None:
        try:
            live = self._cluster.seen(hook.ref)
            owner = self._scope.wanted[hook.ref][0] if hook.ref in self._scope.wanted else label(live, OWNER_LABEL)
            ordinary = hook.ref in self._scope.wanted or (live and not annotation(live, HOOK))
            if ordinary and owner != self._addon.name and not hook.ref.is_namespace:
                self._problem(hook, "running this hook would replace an object that is no hook")
            elif self._is_known(hook):
                self._report(hook, self._ask(hook, hook.obj, None, as_new=True))
        except ApiError as error:
            self._problem(hook, str(error))

    def _problem(self, manifest: Manifest, text: str) -> None:
        self._scope.problem(self._addon.name, manifest, text)

    def _report(self, manifest: Manifest, answer: Answer) -> None:
        for text in answer.problems:
            self._problem(manifest, text)
        if answer.unchecked:
            self._scope.unchecked(self._addon.name, manifest.ref, answer.unchecked)

    def _namespace(self, manifest: Manifest) -> Step:
        ref, desired = manifest.ref, manifest.obj
        bare = desired["metadata"].keys() <= {"name"}
        try:
            live = self._cluster.seen(ref)
        except ApiError as error:
            if error.code != 403 or not bare:
                raise
            return Step("none", ref)
        if not self._cluster.exists and ref.name in _BUILT_IN_NAMESPACES:
            return Step("none", ref)
        ours = owned(live, manager_for(self._addon.name, ref))
        if live and bare and not dig(ours, "f:metadata", "f:labels"):
            return Step("none", ref, live)
        if not live or _is_leaving(live) or dig(ours, "f:metadata", "f:annotations", f"f:{CREATED_MARK}") is not None:
            desired = merge(desired, {"metadata": {"annotations": {CREATED_MARK: "true"}}})
        return self._compared(manifest, desired, live, [])

    def _object(self, manifest: Manifest) -> Step:
        ref = manifest.ref
        if not self._is_known(manifest) or not self._has_namespace(manifest):
            return Step("create", ref)
        try:
            live = self._cluster.seen(ref)
        except ApiError as error:
            if not self._scope.brings_webhook(error.dead_webhook) or ref not in self._recorded:
                raise
            # It exists, or there would be nothing to convert. What was last applied is the best picture of it.
            self._scope.unchecked(self._addon.name, ref, "it cannot be read until its conversion webhook answers")
            recorded, desired = self._recorded[ref], manifest.obj
            return Step("none" if recorded == desired else "update", ref, recorded, desired, desired, manifest.source)
        expires = ref.kind == "Job" and dig(manifest.obj, "spec", "ttlSecondsAfterFinished") is not None
        if not live and expires and self._recorded.get(ref) == manifest.obj:
            return Step("none", ref)
        takeover = claim(self._scope, self._addon, manifest, live) if live and not _is_leaving(live) else []
        if takeover is None:
            return Step("update", ref, live, after=merge(live or {}, manifest.obj))
        desired = yielded(manifest.obj, live, self._policy.yield_fields, self._scope.is_autoscaled)
        return self._compared(manifest, desired, live, takeover)

    def _is_known(self, manifest: Manifest) -> bool:
        ref, discovery = manifest.ref, self._cluster.discovery
        if ref.group_kind in self._scope.definitions or not self._cluster.exists or discovery.exact(ref):
            return True
        if self._scope.is_provided(ref) and not discovery.any_version(ref):
            return True
        discovery.locate(ref)
        if other := discovery.any_version(ref):
            text = f"apiVersion: the cluster serves {ref.kind} as {other.api_version}, not as {ref.api_version}"
        else:
            kinds = {item.kind for item in discovery.resources if item.group == ref.group}
            kinds |= {kind for group, kind in self._scope.definitions if group == ref.group}
            close = difflib.get_close_matches(ref.kind, kinds, n=1)
            advice = (
                f"Did you mean {close[0]}?" if close else "If an operator creates the CRD, list its group in provides."
            )
            text = (
                f"kind: the cluster does not serve {ref.api_version} {ref.kind}, and no add-on brings its CRD. {advice}"
            )
        self._problem(manifest, removal_notice(ref) or text)
        return False

    def _has_namespace(self, manifest: Manifest) -> bool:
        name = manifest.ref.namespace
        namespace = Ref.to("v1", "Namespace", "", name)
        if not name or namespace in self._scope.wanted or not self._cluster.exists:
            return True
        try:
            if self._cluster.seen(namespace):
                return True
        except ApiError:
            return True  # A user who may not read it learns from the dry run whether it exists.
        self._problem(manifest, f"metadata.namespace: {name} does not exist, and no add-on creates it")
        return False

    def _compared(self, manifest: Manifest, desired: Json, live: Json | None, takeover: list[str]) -> Step:
        ref = manifest.ref
        if not live or _is_leaving(live):
            self._report(manifest, self._ask(manifest, desired, None, as_new=bool(live)))
            return Step("create", ref, None, desired, desired, manifest.source)
        step = Step("none", ref, live, desired, live, manifest.source, takeover, verified=fingerprint(desired, live))
        if step.verified in self._verified and ref.group_kind not in self._scope.redefined:
            return step
        answer = self._ask(manifest, desired, live)
        if answer.immutable and ref.kind in self._policy.recreate:
            self._report(manifest, self._ask(manifest, desired, None, as_new=True))
            return Step("replace", ref, live, desired, merge(live, desired), manifest.source)
        if answer.immutable:
            self._scope.findings.hints.append(
                f"To delete and recreate such an object, give its add-on recreate: [{ref.kind}]."
            )
        self._report(manifest, answer)
        step.takeover = sorted({*takeover, *answer.takeover})
        step.after = answer.result or merge(live, desired)
        if answer.result:
            differs = content(answer.result) != content(live)
            self._name_other_managers(live, answer.result)
        else:
            step.verified = ""
            differs = self._recorded.get(ref) != manifest.obj or not _contains(live, desired)
        step.action = "update" if differs or step.takeover else "none"
        return step

    def _ask(self, manifest: Manifest, desired: Json, live: Json | None, *, as_new: bool = False) -> Answer:
        ref, scope = manifest.ref, self._scope
        definition = scope.definitions.get(ref.group_kind)
        if definition and (ref.group_kind in scope.redefined or not self._cluster.discovery.exact(ref)):
            rules = "its CEL rules and " if schema.has_rules(desired, definition.obj) else ""
            unchecked = (
                f"checked against the schema of a CRD that is still to come, but not by {rules}the server's admission"
            )
            return Answer(problems=schema.problems(desired, definition.obj), unchecked=unchecked)
        if not self._cluster.exists:
            return Answer()
        if not self._cluster.discovery.exact(ref):
            return Answer(unchecked="its kind is still to come")
        if ref.kind in self._policy.skip_dry_run:
            return Answer(unchecked="skip_dry_run names its kind")
        return self._dry_run.create(desired) if as_new else self._dry_run.apply(desired, live)

    def _name_other_managers(self, live: Json, result: Json) -> None:
        for manager in sorted({entry.get("manager", "") for entry in entries(live)}):
            if (
                not manager.startswith(MANAGER)
                and not is_tool(manager)
                and (lost := _lost(owned(live, manager), owned(result, manager)))
            ):
                self._scope.findings.warnings.append(
                    f"{self._addon.name}: {Ref.of(live)}: {', '.join(lost)} was set by {manager} and is taken back. "
                    "If that is a controller, list the field in yield_fields."
                )


def _is_leaving(live: Json) -> bool:
    return bool(dig(live, "metadata", "deletionTimestamp"))


def _lost(before: Json, after: Json, path: str = "") -> list[str]:
    lost = []
    for key, inner in before.items():
        here = f"{path}.{key[2:]}".lstrip(".")
        if key != ".":
            lost += _lost(inner, after.get(key, {}), here) if inner else [] if key in after else [here]
    return lost


def _contains(live: object, desired: object) -> bool:
    """Whether `live` has all that `desired` asks for. It stands in for a dry run that cannot be had."""
    if isinstance(desired, dict):
        return all(_contains(dig(live, key), value) for key, value in desired.items())
    if isinstance(desired, list) and isinstance(live, list):
        return len(live) == len(desired) and all(map(_contains, live, desired))
    return live == desired or (live is None and not desired) or desired is None

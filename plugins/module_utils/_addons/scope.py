"""What the whole run brings, against which each of its objects is judged."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from .._base.data import Json, dig
from .._kube.manifests import Manifest
from .._kube.objects import Ref, label
from .cluster import Cluster
from .plan import AddonPlan, Findings
from .revision import OWNER_LABEL

__all__ = ["Scope"]


@dataclass
class Scope:
    cluster: Cluster
    addons: list[AddonPlan]
    findings: Findings
    record_namespace: str
    adopt: bool
    #: Reads the objects of the installed add-ons that the run does not name.
    elsewhere: Callable[[], list[Ref]]
    #: Each object that the run wants, with the name of the first add-on that does.
    wanted: dict[Ref, tuple[str, Manifest]] = field(default_factory=dict)
    #: The CRDs among them, by group and kind.
    definitions: dict[tuple[str, str], Manifest] = field(default_factory=dict)
    #: The groups and kinds whose CRD is new or gets another spec, so that the server cannot judge their objects yet.
    redefined: set[tuple[str, str]] = field(default_factory=set)
    new_namespaces: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        for addon in self.addons:
            for manifest in addon.goal.revision.objects if addon.goal.revision else ():
                self._claim(addon.name, manifest)
        for manifest in self.of_kind("CustomResourceDefinition"):
            group, kind = dig(manifest.obj, "spec", "group"), dig(manifest.obj, "spec", "names", "kind")
            self.definitions[str(group), str(kind)] = manifest

    def _claim(self, addon: str, manifest: Manifest) -> None:
        other, first = self.wanted.setdefault(manifest.ref, (addon, manifest))
        if manifest.ref.is_namespace:
            ours, theirs = (dig(side.obj, "metadata", "labels", default={}) for side in (manifest, first))
            for key in (key for key in ours if theirs.get(key, ours[key]) != ours[key]):
                self.problem(addon, manifest, f"metadata.labels.{key} has another value in the add-on {other}")
        elif other != addon:
            hint = "To share a chart's CRDs, give all but one add-on skip_crds: true." if manifest.ref.is_crd else ""
            self.problem(addon, manifest, f"the add-on {other} claims it too ({first.source})", hint=hint)
        elif first.obj != manifest.obj:
            self.problem(addon, manifest, f"it is defined a second time, differently ({first.source})")

    def of_kind(self, *kinds: str) -> list[Manifest]:
        return [manifest for ref, (_addon, manifest) in self.wanted.items() if ref.kind in kinds]

    @property
    def names(self) -> set[str]:
        return {addon.name for addon in self.addons}

    def problem(self, addon: str, manifest: Manifest, text: str, *, hint: str = "") -> None:
        source = f" ({manifest.source})" if manifest.source else ""
        self.findings.problems.append(f"{addon}: {manifest.ref}{source}: {text}")
        self.findings.hints += [hint] if hint else []

    def unchecked(self, addon: str, ref: Ref, text: str) -> None:
        self.findings.unchecked.append(f"{addon}: {ref}: {text}")

    def is_provided(self, ref: Ref) -> bool:
        """Whether something in the run will serve this kind, though it brings no CRD for it."""
        declared = {name for addon in self.addons if addon.goal.revision for name in addon.revision.policy.provides}
        aggregated = {dig(manifest.obj, "spec", "group") for manifest in self.of_kind("APIService")}
        return bool({ref.group, f"{ref.kind}.{ref.group}"} & declared) or ref.group in aggregated

    def brings_webhook(self, name: str) -> bool:
        """Whether the admission webhook, or the conversion webhook of the kind, `name` is part of the run."""
        configurations = self.of_kind("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
        hooks = [dig(hook, "name") for manifest in configurations for hook in manifest.obj.get("webhooks") or ()]
        return name in hooks or any(kind == name for _group, kind in self.definitions)

    def is_autoscaled(self, ref: Ref) -> bool:
        def targets(autoscalers: Iterable[Json]) -> bool:
            goals = (dig(obj, "spec", "scaleTargetRef", default={}) for obj in autoscalers)
            return any((goal.get("kind"), goal.get("name")) == (ref.kind, ref.name) for goal in goals)

        coming = [item.obj for item in self.of_kind("HorizontalPodAutoscaler") if item.ref.namespace == ref.namespace]
        staying = (obj for obj in self.cluster.autoscalers(ref.namespace) if label(obj, OWNER_LABEL) not in self.names)
        return targets(coming) or targets(staying)

"""What a run wants, and what it will do to get there."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from .._base.data import Json, digest
from .._kube.manifests import Manifest
from .._kube.objects import Ref, content
from .cluster import Cluster
from .fields import differences
from .record import Head, Record
from .releases import HelmRelease
from .revision import Revision

__all__ = ["AddonPlan", "Findings", "Goal", "GoalSource", "Plan", "Step", "fingerprint"]


def fingerprint(desired: Json, live: Json) -> str:
    """The same pair needs no second dry run. Any edit of either side gives another fingerprint."""
    return digest([desired, content(live)])[-20:]


@dataclass
class Goal:
    name: str
    #: None removes the add-on.
    revision: Revision | None
    purge: list[str] = field(default_factory=list)
    release: HelmRelease | None = None
    newer_version: str = ""
    #: Where the revision is recorded already, as for a rollback.
    pointer: Json | None = None
    #: False spares a removal the delete hooks that its recorded policy would run.
    hooks: bool = True
    #: For a removal, checks beside the recorded ones.
    checks: list[Json] = field(default_factory=list)


@dataclass
class Findings:
    problems: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)

    @property
    def failed(self) -> set[str]:
        """The add-ons that have a problem."""
        return {problem.partition(":")[0] for problem in self.problems}


#: Makes a run's goals. It is called again if another run gets in between.
GoalSource = Callable[[Cluster, Record | None, Mapping[str, Head], Findings], list[Goal]]


@dataclass
class Step:
    #: "create", "update", "replace", "delete", "retain", or "none" for an object that is as it should be.
    action: str
    ref: Ref
    live: Json | None = None
    #: What is sent.
    desired: Json | None = None
    #: What the object will be, as far as is known.
    after: Json | None = None
    source: str = ""
    #: The managers whose fields become ours first.
    takeover: list[str] = field(default_factory=list)
    #: Why an object is retained.
    reason: str = ""
    verified: str = ""

    @property
    def changed_fields(self) -> dict[str, object]:
        """Each field that an update changes, with its present value."""
        return dict(differences(content(self.live), content(self.after))) if self.live and self.after else {}


@dataclass
class AddonPlan:
    goal: Goal
    head: Head
    before: Revision | None
    steps: list[Step] = field(default_factory=list)
    #: What happens to the objects that are no longer wanted.
    removals: list[Step] = field(default_factory=list)
    #: "install", "upgrade", "rollback", "delete", or empty when only drift is repaired.
    event: str = ""
    started: float = 0.0
    finished: float = 0.0

    @property
    def name(self) -> str:
        return self.goal.name

    @property
    def revision(self) -> Revision:
        """The revision whose policy and hooks apply: the new one, else the one being removed."""
        return (
            self.goal.revision
            or self.before
            or Revision(self.name, self.head.role, self.head.namespace, self.head.needs)
        )

    @cached_property
    def recorded(self) -> dict[Ref, Json]:
        """The objects as they were last applied."""
        return {manifest.ref: manifest.obj for manifest in self.before.objects} if self.before else {}

    @property
    def writes(self) -> list[Step]:
        return [step for step in self.steps if step.action != "none"]

    @property
    def early_removals(self) -> list[Step]:
        kinds = self.revision.policy.prune_first if self.goal.revision else []
        return [step for step in self.removals if step.action == "delete" and step.ref.kind in kinds]

    def hooks(self, moment: str) -> list[Manifest]:
        """The hooks to run at `moment`, "pre" or "post"."""
        done = self.event == "delete" and moment == "pre" and (self.head.journal or {}).get("phase") == "deleting"
        wanted = self.event and self.revision.policy.hooks and self.goal.hooks and not done
        return [hook for hook in self.revision.hooks if f"{moment}-{self.event}" in hook.events] if wanted else []

    @property
    def is_new_revision(self) -> bool:
        if not self.goal.revision:
            return self.head.current is not None
        return not self.before or self.goal.revision.id != (self.head.current or {}).get("id")

    @property
    def has_work(self) -> bool:
        removes = any(step.action != "retain" for step in self.removals)
        forgets = "history" in self.goal.purge and not self.goal.revision and self.head.resource_version
        return bool(self.writes or removes or self.is_new_revision or self.head.journal or forgets)


@dataclass
class Plan:
    #: Each after those that it needs.
    addons: list[AddonPlan]
    heads: dict[str, Head]
    findings: Findings
    #: The installed add-ons that this run needs but does not name.
    outside: dict[str, Revision] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        return digest(sorted(entry for addon in self.addons for entry in _identity(addon)))


def _identity(addon: AddonPlan) -> Iterator[str]:
    """What makes this plan the one that was reviewed. It holds no path, time or generated value."""
    revision, note = addon.revision, addon.revision.note
    own = [step for step in addon.steps if not step.ref.is_namespace]
    if addon.event == "install" and not addon.removals and all(step.action == "create" for step in own):
        # The inputs alone, so that a plan made before the cluster exists still holds once it does.
        yield digest([addon.name, revision.inputs, note.shape if any(note.lookups.values()) else ""])
        return
    for step in (*addon.writes, *addon.removals):
        name = step.source if note.random_names and step.action == "create" else str(step.ref)
        yield digest([addon.name, step.action, step.ref.group, name, step.changed_fields, revision.inputs, note.shape])
    if addon.hooks("pre") or addon.hooks("post"):
        yield digest([addon.name, addon.event, revision.inputs, note.shape])

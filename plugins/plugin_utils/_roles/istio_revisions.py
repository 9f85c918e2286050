"""The control planes of one mesh, and which of them is the default."""

from __future__ import annotations

from dataclasses import dataclass

from ...module_utils._base.data import Json
from ...module_utils._base.errors import InputError
from .charts import version_of
from .objects import check_name, check_unique

__all__ = ["CANARY_MINORS", "Revision", "Revisions", "revisions_of"]

#: How many minor versions Istio lets two control planes of one mesh be apart.
CANARY_MINORS = 2


@dataclass(frozen=True)
class Revision:
    name: str
    version: str | None
    tags: list[str]
    values: Json

    @property
    def label(self) -> str:
        """The charts' `revision` value. Istio calls the control plane without one "default"."""
        return "" if self.name == "default" else self.name

    def named(self, stem: str) -> str:
        return f"{stem}-{self.label}" if self.label else stem


@dataclass(frozen=True)
class Revisions:
    present: list[Revision]
    absent: list[Revision]
    #: The one that injects by default, and that the gateways and node agents follow.
    active: Revision

    @property
    def newest_version(self) -> str | None:
        versions = [revision.version for revision in self.present if revision.version]
        return max(versions, key=lambda text: version_of(text, "istio_revisions"), default=None)

    @property
    def targets(self) -> list[str]:
        """What a namespace's istio.io/rev label may say."""
        return [name for revision in self.present for name in (revision.name, *revision.tags)]


def revisions_of(istio: Json) -> Revisions:
    items = istio["revisions"] or [{"name": "default", "version": None, "tags": [], "values": {}, "state": "present"}]
    check_unique((item["name"] for item in items), "istio_revisions")
    states: dict[str, list[Revision]] = {"present": [], "absent": []}
    for item in items:
        for name in (item["name"], *item["tags"]):
            check_name(name, "istio_revisions", longest=30)
        revision = Revision(item["name"], item["version"] or istio["version"], item["tags"], item["values"])
        states[item["state"]].append(revision)
    present = states["present"]
    _check_tags(present)
    _check_versions(present)
    active = _active(present)
    if active.label and "default" not in active.tags:
        active.tags.append("default")
    return Revisions(present, states["absent"], active)


def _check_tags(present: list[Revision]) -> None:
    check_unique((f"the tag {tag}" for revision in present for tag in revision.tags), "istio_revisions")
    names = {revision.label for revision in present}
    if clashes := sorted(names.intersection(tag for revision in present for tag in revision.tags)):
        raise InputError(f"istio_revisions: {clashes[0]} is the name of both a revision and a tag.")


def _check_versions(present: list[Revision]) -> None:
    if len(present) > 1 and (unversioned := [item.name for item in present if item.label and not item.version]):
        raise InputError(
            f"istio_revisions: revision {unversioned[0]} needs a version.",
            hint="Beside another revision, it decides which version of the CRDs both get.",
        )
    minors = sorted((version_of(item.version, "istio_revisions")[1], item.name) for item in present if item.version)
    if minors and minors[-1][0] - minors[0][0] > CANARY_MINORS:
        raise InputError(
            f"istio_revisions: {minors[0][1]} and {minors[-1][1]} are more than {CANARY_MINORS} minor versions apart.",
            hint="Upgrade through a version in between.",
        )


def _active(present: list[Revision]) -> Revision:
    tagged = [revision for revision in present if "default" in revision.tags]
    candidates = tagged or [revision for revision in present if not revision.label] or present
    if not candidates:
        raise InputError("istio_revisions leaves no control plane.", hint="To uninstall Istio: -e istio_state=absent")
    if len(candidates) > 1:
        raise InputError("istio_revisions does not say which one is the default.", hint="Give one `tags: [default]`.")
    return candidates[0]

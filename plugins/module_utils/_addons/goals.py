"""From the items of `addons` to revisions: choosing versions, rendering, and keeping generated secrets."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from .._base.data import Json, dig, digest, merge
from .._base.errors import InputError, MissingRequirementError, SlipwayError
from .._base.files import private_dir, scratch_dir
from .._base.masking import is_placeholder, remember
from .._helm.certificates import expiry
from .._helm.fetch import fetch, same_version
from .._helm.generated import Earlier, blanked, keep_generated
from .._helm.render import Capabilities, Release, lookups_hold, render
from .._helm.values import layered_values, nested
from .._kube.discovery import Resource, resources_of
from .._kube.errors import UnreachableError
from .._kube.manifests import Manifest, from_inputs, in_namespace, normalised
from .._kube.objects import Ref, is_secret, label
from .cluster import Cluster
from .plan import Findings, Goal, GoalSource
from .record import Head, Record
from .releases import find_release
from .revision import Policy, RenderNote, Revision
from .spec import dependency_order
from .versions import check_step, is_newer, support_warnings

__all__ = ["goals_of"]

Item = Mapping[str, Any]

_EXPIRY_NOTICE = timedelta(days=30)
_MASKED_BASE64 = "PG1hc2tlZD4="


def goals_of(items: Sequence[Item], *, adopt: bool) -> GoalSource:
    return lambda cluster, record, heads, findings: _Maker(cluster, record, heads, findings, adopt=adopt).make(items)


class _Maker:
    def __init__(
        self, cluster: Cluster, record: Record | None, heads: Mapping[str, Head], findings: Findings, *, adopt: bool
    ) -> None:
        self._cluster = cluster
        self._record = record
        self._heads = heads
        self._findings = findings
        self._adopt = adopt
        self._futures: dict[str, Future[Goal | None]] = {}
        self._needs: dict[str, list[str]] = {}

    def make(self, items: Sequence[Item]) -> list[Goal]:
        """The goals that could be made. What is wrong with the others is added to the findings."""
        present = {item["name"]: item for item in items if item["state"] == "present"}
        self._needs = {name: item["needs"] for name, item in present.items()}
        with scratch_dir() as folder, ThreadPoolExecutor(len(present) or 1) as pool:
            for name in dependency_order(self._needs):
                self._futures[name] = pool.submit(self._attempt, present[name], private_dir(folder / name))
            goals = [goal for future in self._futures.values() if (goal := future.result())]
        return [*self._placed(goals, present), *self._removals(items)]

    def _removals(self, items: Sequence[Item]) -> Iterator[Goal]:
        """An absent item names an add-on, or else all of a role that the run does not name otherwise."""
        named = {item["name"] for item in items}
        for item in (item for item in items if item["state"] == "absent"):
            name = item["name"]
            of_role = [head.name for head in self._heads.values() if head.role == name and head.name not in named]
            yield from (
                Goal(each, None, item["purge"], hooks=item["hooks"], checks=item["checks"])
                for each in ([name] if name in self._heads else of_role or [name])
            )

    def _placed(self, goals: list[Goal], items: Mapping[str, Item]) -> list[Goal]:
        """Namespaces are settled last, because any add-on of the run may bring the CRD that gives a kind's scope."""
        revisions = [goal.revision for goal in goals if goal.revision]
        known = [
            *self._cluster.discovery.resources,
            *(resource for revision in revisions for resource in _brings(revision)),
        ]
        for goal, revision in zip(goals, revisions, strict=True):
            rendered, given = (
                in_namespace(part, revision.namespace or "default", known)
                for part in (revision.rendered, revision.given)
            )
            goal.revision = replace(revision, rendered=rendered, given=given)
            if all(manifest.events for manifest in (*rendered, *given)) and not items[goal.name]["allow_empty"]:
                self._findings.problems.append(
                    f"{goal.name}: it has no object. To uninstall it use state: absent; "
                    "if that is meant, set allow_empty: true"
                )
        return goals

    def _attempt(self, item: Item, folder: Path) -> Goal | None:
        try:
            return self._goal(item, folder)
        except (MissingRequirementError, UnreachableError):
            raise
        except SlipwayError as error:
            self._findings.problems.append(f"{item['name']}: {error}")
            return None

    def _goal(self, item: Item, folder: Path) -> Goal:
        name, namespace = item["name"], item["namespace"] or ""
        head = self._heads.get(name) or Head(name)
        if head.current and item["chart"] and (head.namespace or "default") != (namespace or "default"):
            raise InputError(
                f"it is installed in the namespace {head.namespace or 'default'}, "
                "and moving it would leave its data behind.",
                hint=f"Keep that namespace, or remove it first: -e bootstrap_remove={name} (state: absent).",
            )
        given = [normalised(manifest) for manifest in from_inputs(item["manifests"])]
        _refuse_placeholders(given)
        release_name = item["release_name"] or name
        revision = Revision(
            name, item["role"] or "", namespace, item["needs"], release_name, policy=Policy.of(item), given=given
        )
        goal = Goal(name, revision, item["purge"])
        if self._adopt and self._cluster.exists:
            goal.release = find_release(self._cluster, f"{namespace or 'default'}/{release_name}")
        if item["chart"]:
            goal.revision = self._with_chart(item, goal, revision, head, folder)
        return goal

    def _with_chart(self, item: Item, goal: Goal, revision: Revision, head: Head, folder: Path) -> Revision:
        pointer = dig(head.journal, "pending") or head.current or head.spare
        earlier = self._record.revision_if_whole(pointer) if self._record else None
        if earlier and self._cluster.exists:
            self._cluster.prefetch(manifest.ref for manifest in earlier.objects)
        installed = dig(head.current, "version") or (goal.release.version if goal.release else "")
        leader = dig(getattr(self._heads.get(item["version_from"]), "current", None), "version")
        options = (item, revision, earlier, bool(head.current or goal.release))
        made = self._render(*options, private_dir(folder / "chosen"), installed or leader or "")
        if not installed and (installed := self._labelled_version(made)) and not item["version"]:
            made = self._render(*options, private_dir(folder / "found"), installed)
        check_step(installed, made.version, item["max_minor_step"])

        notes = support_warnings(
            made.version, self._cluster.discovery.version.get("gitVersion", ""), item["kubernetes_versions"]
        )
        if made.note.expires and made.note.expires < (datetime.now(UTC) + _EXPIRY_NOTICE).date().isoformat():
            notes.append(f"a generated certificate expires on {made.note.expires}; run once with rotate_secrets: true.")
        self._findings.warnings += [f"{goal.name}: {note}" for note in notes]
        follows_pin = not item["version"] and not Path(item["chart"]).is_absolute()
        if installed and follows_pin and is_newer(item["default_version"] or "", made.version):
            goal.newer_version = item["default_version"]
        return made

    def _labelled_version(self, revision: Revision) -> str:
        """Another version of the chart than the one rendered, if the labels of unrecorded live objects show one."""
        lasting = [
            manifest
            for manifest in revision.rendered
            if label(manifest.obj, "helm.sh/chart") and not manifest.ref.is_crd
        ]
        self._cluster.prefetch(manifest.ref for manifest in lasting)
        for manifest in lasting:
            found = label(self._live(manifest.ref), "helm.sh/chart")
            match = re.fullmatch(rf"{re.escape(revision.chart)}-(v?\d+\.\d+\.\d+.*)", found)
            if match and not same_version(version := match[1].replace("_", "+"), revision.version):
                return version
        return ""

    def _live(self, ref: Ref) -> Json | None:
        try:
            return self._cluster.seen(ref)
        except UnreachableError:
            raise
        except SlipwayError:
            return None  # The comparison reports it.

    def _render(
        self, item: Item, revision: Revision, earlier: Revision | None, exists: bool, folder: Path, installed: str
    ) -> Revision:
        values = layered_values(item)
        chart = fetch(item, folder, installed=installed, pinned=item["default_version"] or "")
        values = merge(*(nested(path, chart.version) for path in item["version_values"]), values)
        release = Release(revision.release_name, revision.namespace or "default", chart, values)
        discovery, online = self._cluster.discovery, self._cluster.exists
        capabilities = Capabilities(self._cluster.client if online else None, discovery.version, discovery.resources)
        if release.traits.tests_apis:
            capabilities = capabilities.plus([*self._brought_by_needs(revision.name), *_brings(revision)])
        if release.traits.looks_up and not online:
            self._findings.unchecked.append(
                f"{revision.name}: its chart uses lookup, which finds nothing without a cluster"
            )
        secrets = sorted(map(str, item["secret_values"].values()))
        revision = replace(revision, chart=chart.name, version=chart.version, secrets=secrets)

        same_inputs = earlier is not None and earlier.note.inputs == release.inputs
        if earlier and same_inputs and not item["rotate_secrets"] and self._still_holds(earlier, release, capabilities):
            return replace(revision, rendered=earlier.rendered, note=earlier.note)
        is_upgrade = exists and (earlier.note.is_upgrade if earlier and same_inputs else True)
        rendering = render(release, capabilities, is_upgrade=is_upgrade)
        sources = (
            Earlier(self._live, earlier.rendered, earlier.note.tokens, same_inputs) if earlier else Earlier(self._live)
        )
        kept = keep_generated(rendering.manifests, rendering.slots, Earlier() if item["rotate_secrets"] else sources)
        remember(kept.tokens)
        if item["rotate_secrets"] and not rendering.slots:
            self._findings.warnings.append(
                f"{revision.name}: rotate_secrets found nothing to rotate. "
                "A chart that reads its Secret back with lookup generates a new one only once that is deleted."
            )
        if kept.renewed:
            self._findings.warnings.append(
                f"{revision.name}: the earlier generated values are incomplete or no longer fit, "
                f"so they are replaced together in {', '.join(map(str, kept.renewed))}."
            )
        note = RenderNote(
            inputs=release.inputs,
            is_upgrade=is_upgrade,
            capabilities=capabilities.plus(resources_of(manifest.obj for manifest in kept.manifests)).seen_by(release),
            lookups=rendering.lookups,
            shape=digest([manifest.obj for manifest in blanked(rendering.manifests, rendering.slots)]),
            random_names=any(slot.path == ("metadata", "name") for slot in rendering.slots),
            tokens=kept.tokens,
            expires=expiry(kept.tokens),
        )
        return replace(revision, rendered=kept.manifests, note=note)

    def _still_holds(self, earlier: Revision, release: Release, capabilities: Capabilities) -> bool:
        """Whether helm would render what was recorded, given the same inputs."""
        own = resources_of(manifest.obj for manifest in earlier.rendered)
        secrets = [manifest for manifest in earlier.rendered if is_secret(manifest.obj) and earlier.note.tokens]
        edited = any(
            dig(self._live(secret.ref), "data", key, default=value) != value
            for secret in secrets
            for key, value in (secret.obj.get("data") or {}).items()
        )
        same_cluster = capabilities.plus(own).seen_by(release) == earlier.note.capabilities
        return same_cluster and not edited and lookups_hold(self._cluster.client, earlier.note.lookups)

    def _brought_by_needs(self, name: str) -> Iterator[Resource]:
        for need in (need for need in self._needs[name] if need in self._needs):
            if (goal := self._futures[need].result()) and goal.revision:
                yield from _brings(goal.revision)
            yield from self._brought_by_needs(need)


def _brings(revision: Revision) -> list[Resource]:
    return resources_of(manifest.obj for manifest in (*revision.rendered, *revision.given))


def _refuse_placeholders(manifests: Sequence[Manifest]) -> None:
    for manifest in (manifest for manifest in manifests if is_secret(manifest.obj)):
        data = manifest.obj.get("data")
        for key, value in data.items() if isinstance(data, dict) else ():
            if is_placeholder(value) or value == _MASKED_BASE64:
                raise InputError(
                    f"{manifest.source}: {manifest.ref} has a masked placeholder for {key}.",
                    hint="The objects that helm_render returns are masked. Pass its dest file, or the chart itself.",
                )

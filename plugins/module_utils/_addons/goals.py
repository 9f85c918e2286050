"""From the items of `addons` to goals: their manifests and charts side by side, and what is to be removed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from .._base.errors import InputError, MissingRequirementError, SlipwayError
from .._base.files import private_dir, scratch_dir
from .._base.masking import is_placeholder
from .._kube.discovery import Resource, resources_of
from .._kube.errors import UnreachableError
from .._kube.manifests import Manifest, from_inputs, in_namespace, normalised
from .._kube.objects import is_secret
from .charts import ChartMaker, Item
from .cluster import Cluster
from .plan import Findings, Goal, GoalSource
from .record import Head, Record
from .releases import find_release
from .revision import Policy, Revision
from .spec import dependency_order

__all__ = ["goals_of"]


_MASKED_BASE64 = "PG1hc2tlZD4="


def goals_of(items: Sequence[Item], *, adopt: bool) -> GoalSource:
    return lambda cluster, record, heads, findings: _Maker(cluster, record, heads, findings, adopt=adopt).make(items)


class _Maker:
    def __init__(
        self, cluster: Cluster, record: Record | None, heads: Mapping[str, Head], findings: Findings, *, adopt: bool
    ) -> None:
        self._cluster = cluster
        self._charts = ChartMaker(cluster, record, heads, findings, self._coming)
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
            goal.revision = self._charts.with_chart(item, goal, revision, head, folder)
        return goal

    def _coming(self, revision: Revision) -> list[Resource]:
        return [*self._brought_by_needs(revision.name), *_brings(revision)]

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

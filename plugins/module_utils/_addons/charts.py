"""An add-on's chart as a revision: choosing its version, rendering it, and keeping what it generated."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from .._base.data import Json, dig, digest, merge
from .._base.errors import SlipwayError
from .._base.files import private_dir
from .._base.masking import remember
from .._helm.certificates import expiry
from .._helm.chart import Chart
from .._helm.fetch import fetch, same_version
from .._helm.generated import Earlier, blanked, keep_generated
from .._helm.render import Capabilities, Release, lookups_hold, render
from .._helm.values import layered_values, nested
from .._kube.discovery import Resource, resources_of
from .._kube.errors import UnreachableError
from .._kube.objects import Ref, is_secret, label
from .cluster import Cluster
from .plan import Findings, Goal
from .record import Head, Record
from .revision import RenderNote, Revision
from .versions import check_step, is_newer, support_warnings

__all__ = ["ChartMaker", "Item", "release_for"]

#: An item of the `addons` option, with its defaults.
Item = Mapping[str, Any]

_EXPIRY_NOTICE = timedelta(days=30)


def release_for(item: Item, chart: Chart, values: Json) -> Release:
    values = merge(*(nested(path, chart.version) for path in item["version_values"]), values)
    return Release(item["release_name"] or item["name"], item["namespace"] or "default", chart, values)


@dataclass(frozen=True)
class ChartMaker:
    cluster: Cluster
    record: Record | None
    heads: Mapping[str, Head]
    findings: Findings
    #: Gives the kinds that an add-on's manifests and needs bring. It waits for the renders of those needs.
    coming: Callable[[Revision], list[Resource]]

    def with_chart(self, item: Item, goal: Goal, revision: Revision, head: Head, folder: Path) -> Revision:
        pointer = dig(head.journal, "pending") or head.current or head.spare
        earlier = self.record.revision_if_whole(pointer) if self.record else None
        if earlier and self.cluster.exists:
            self.cluster.prefetch(manifest.ref for manifest in earlier.objects)
        installed = dig(head.current, "version") or (goal.release.version if goal.release else "")
        leader = self.heads.get(item["version_from"])
        options = (item, revision, earlier, bool(head.current or goal.release))
        made = self._render(
            *options, private_dir(folder / "chosen"), installed or dig(leader and leader.current, "version", default="")
        )
        if not installed and (installed := self._labelled_version(made)) and not item["version"]:
            made = self._render(*options, private_dir(folder / "found"), installed)
        check_step(installed, made.version, item["max_minor_step"])

        notes = support_warnings(
            made.version, self.cluster.discovery.version.get("gitVersion", ""), item["kubernetes_versions"]
        )
        if made.note.expires and made.note.expires < (datetime.now(UTC) + _EXPIRY_NOTICE).date().isoformat():
            notes.append(f"a generated certificate expires on {made.note.expires}; run once with rotate_secrets: true.")
        self.findings.warnings += [f"{goal.name}: {note}" for note in notes]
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
        self.cluster.prefetch(manifest.ref for manifest in lasting)
        for manifest in lasting:
            found = label(self._live(manifest.ref), "helm.sh/chart")
            match = re.fullmatch(rf"{re.escape(revision.chart)}-(v?\d+\.\d+\.\d+.*)", found)
            if match and not same_version(version := match[1].replace("_", "+"), revision.version):
                return version
        return ""

    def _live(self, ref: Ref) -> Json | None:
        try:
            return self.cluster.seen(ref)
        except UnreachableError:
            raise
        except SlipwayError:
            return None  # The comparison reports it.

    def _render(
        self, item: Item, revision: Revision, earlier: Revision | None, exists: bool, folder: Path, installed: str
    ) -> Revision:
        values = layered_values(item)
        chart = fetch(item, folder, installed=installed, pinned=item["default_version"] or "")
        release = release_for(item, chart, values)
        discovery, online = self.cluster.discovery, self.cluster.exists
        capabilities = Capabilities(self.cluster.client if online else None, discovery.version, discovery.resources)
        if release.traits.tests_apis:
            capabilities = capabilities.plus(self.coming(revision))
        if release.traits.looks_up and not online:
            self.findings.unchecked.append(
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
            self.findings.warnings.append(
                f"{revision.name}: rotate_secrets found nothing to rotate. "
                "A chart that reads its Secret back with lookup generates a new one only once that is deleted."
            )
        if kept.renewed:
            self.findings.warnings.append(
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
        return same_cluster and not edited and lookups_hold(self.cluster.client, earlier.note.lookups)

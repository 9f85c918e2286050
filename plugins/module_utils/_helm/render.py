"""The one renderer: `helm template`, with a cluster's real capabilities or given ones."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from .._base.data import Json, digest
from .._base.errors import InputError
from .._base.files import scratch_dir
from .._base.process import Finished
from .._base.yaml_text import load
from .._kube.builtin import removal_notice
from .._kube.client import Client, in_parallel
from .._kube.discovery import Resource, api_names, resources_of
from .._kube.manifests import Manifest, from_value, in_namespace, normalised
from .._kube.objects import Ref
from .chart import Chart, Traits
from .program import helm, server_flags
from .slots import Slot, find_slots
from .values import as_helm_input
from .window import Window, answer_digest

__all__ = ["Capabilities", "Release", "Rendering", "lookups_hold", "render"]

_SOURCE = re.compile(r"^# Source: (.+)$", re.MULTILINE)
_REGISTRY_CHATTER = re.compile(r"\A((Pulled|Digest): .*\n)+")
_UNMAPPED = re.compile(r'no matches for kind "([^"]+)" in version "([^"]+)"')


@dataclass(frozen=True)
class Release:
    name: str
    namespace: str
    chart: Chart
    values: Json

    @cached_property
    def values_text(self) -> str:
        return as_helm_input(self.values)

    @cached_property
    def traits(self) -> Traits:
        return self.chart.traits(self.values_text)

    @cached_property
    def inputs(self) -> str:
        return digest([self.name, self.namespace, self.chart.digest, self.values])


@dataclass(frozen=True)
class Capabilities:
    """What a chart is told of the cluster. Without a `client` the render is offline."""

    client: Client | None = None
    version: Json = field(default_factory=dict)
    resources: Sequence[Resource] = ()
    extra_apis: Sequence[str] = ()

    def plus(self, resources: Iterable[Resource]) -> Capabilities:
        return Capabilities(self.client, self.version, [*self.resources, *resources], self.extra_apis)

    @property
    def apis(self) -> set[str]:
        return api_names(self.resources) | set(self.extra_apis)

    def seen_by(self, release: Release) -> str:
        """A digest of the part that can change the render of `release`."""
        return digest([self.version.get("gitVersion"), release.traits.relevant(self.apis)])


@dataclass(frozen=True)
class Rendering:
    manifests: list[Manifest]
    #: The places that differ from one render to the next.
    slots: list[Slot]
    #: The paths that `lookup` read, each with a digest of what it found.
    lookups: dict[str, str]


def lookups_hold(client: Client, lookups: dict[str, str]) -> bool:
    return in_parallel(lambda path: answer_digest(client.get(path)), lookups) == list(lookups.values())


def render(release: Release, capabilities: Capabilities, *, is_upgrade: bool) -> Rendering:
    """The chart's own CRDs count as served, so that the render before their installation equals the one after."""
    renderer = _Renderer(release, capabilities, is_upgrade)
    try:
        first = renderer.sample()
    except InputError:
        if not renderer.learn(release.chart.static_crds()):
            raise
        first = renderer.sample()
    if not renderer.learn(first.manifests):
        return first
    second = renderer.sample()
    # A chart may render a CRD only while the cluster lacks it.
    refs = {manifest.ref for manifest in second.manifests}
    lost = [manifest for manifest in first.manifests if manifest.ref.is_crd and manifest.ref not in refs]
    return Rendering([*second.manifests, *lost], second.slots, second.lookups)


class _Renderer:
    def __init__(self, release: Release, capabilities: Capabilities, is_upgrade: bool) -> None:
        self._release = release
        self._capabilities = capabilities
        self._is_upgrade = is_upgrade
        #: Kinds that the chart renders and the cluster lacks. Helm prints nothing unless it can place each.
        self._stand_ins: list[Resource] = []

    def learn(self, manifests: list[Manifest]) -> bool:
        """Count the CRDs among `manifests` as served, and say whether the chart could notice."""
        before = self._capabilities.seen_by(self._release)
        self._capabilities = self._capabilities.plus(resources_of(manifest.obj for manifest in manifests))
        return self._capabilities.seen_by(self._release) != before

    def sample(self) -> Rendering:
        """One render, or two at once for a chart that may generate values."""
        first, *others = in_parallel(lambda _turn: self._once(), range(1 + self._release.traits.generates))
        slots = find_slots(first.manifests, others[0].manifests) if others else []
        return Rendering(first.manifests, slots, first.lookups)

    def _once(self) -> Rendering:
        release, traits = self._release, self._release.traits
        reads: list[tuple[str, str]] = []
        if self._capabilities.client and (traits.looks_up or traits.tests_apis):
            done, reads = self._through_window()
        else:
            version = self._capabilities.version.get("gitVersion")
            flags = [f"--api-versions={name}" for name in traits.relevant(self._capabilities.apis)]
            done = self._template([*flags, f"--kube-version={version}"] if version else flags)
        if done.code:
            cause = re.sub(r"^Error: |\s*Use --debug flag.*", "", done.complaint)
            raise InputError(f"Cannot render the chart {release.chart.name} {release.chart.version}: {cause}")
        manifests = _parse(done.stdout, release.chart.name)
        known = [*self._capabilities.resources, *resources_of(manifest.obj for manifest in manifests)]
        manifests = [normalised(manifest) for manifest in in_namespace(manifests, release.namespace, known)]
        return Rendering(manifests, [], self._lookups(reads, manifests))

    def _template(self, flags: list[str], env: dict[str, str] | None = None) -> Finished:
        release = self._release
        flags = [*flags, "--include-crds", f"--namespace={release.namespace}", "--values=-"]
        flags += ["--is-upgrade"] if self._is_upgrade else []
        return helm(
            "template", *flags, "--", release.name, release.chart.path.absolute(), stdin=release.values_text, env=env
        )

    def _through_window(self) -> tuple[Finished, list[tuple[str, str]]]:
        capabilities = self._capabilities
        client = capabilities.client if self._release.traits.looks_up else None
        while True:
            resources = [*self._stand_ins, *capabilities.resources, *map(_stand_in, capabilities.extra_apis)]
            window = Window(client, capabilities.version, resources)
            with scratch_dir() as folder, window.opened(folder) as env:
                done = self._template([*server_flags(), "--take-ownership", "--disable-openapi-validation"], env)
            unmapped = [Ref.to(api_version, kind) for kind, api_version in _UNMAPPED.findall(done.stderr)]
            if notice := next(filter(None, map(removal_notice, unmapped)), ""):
                raise InputError(f"The chart {self._release.chart.name} does not fit this cluster: {notice}.")
            new = {_stand_in(f"{ref.api_version}/{ref.kind}") for ref in unmapped} - set(resources)
            if not done.code or not new:
                return done, window.reads
            self._stand_ins += new

    def _lookups(self, reads: list[tuple[str, str]], manifests: list[Manifest]) -> dict[str, str]:
        """Helm reads the CRDs of crds/, and after rendering an installation each object once. Those are no lookups."""
        known = {(item.api_version, item.kind): item for item in (*self._stand_ins, *self._capabilities.resources)}
        paths = {
            known[key].path(manifest.ref.namespace or self._release.namespace, manifest.ref.name): manifest
            for manifest in manifests
            if (key := (manifest.ref.api_version, manifest.ref.kind)) in known and not manifest.events
        }
        reads = [read for read in reads if read[0] not in paths or not paths[read[0]].is_static_crd]
        while reads and not self._is_upgrade and reads[-1][0] in paths:
            del paths[reads.pop()[0]]
        return dict(reads)


def _stand_in(api: str) -> Resource:
    """A resource for "group/version/Kind" or "group/version"."""
    api_version, _slash, kind = api.rpartition("/")
    if not kind[:1].isupper():
        api_version, kind = api, "Placeholder"
    return Resource(api_version, kind, f"{kind.lower()}s", True)


def _parse(output: str, chart: str) -> list[Manifest]:
    text = _REGISTRY_CHATTER.sub("", output)
    lines, sources, line, position = [0], [chart], 1, 0
    for match in _SOURCE.finditer(text):
        line, position = line + text.count("\n", position, match.start()), match.start()
        lines.append(line)
        sources.append(match[1].strip())
    return [
        manifest
        for document in load(text, source=f"The render of the chart {chart}")
        for manifest in from_value(document.value, source=sources[bisect.bisect(lines, document.line) - 1])
    ]

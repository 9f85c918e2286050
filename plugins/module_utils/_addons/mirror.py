"""A folder with every chart of some add-ons, their digests and the list of their images."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._base.data import Json, dig, digest
from .._base.errors import InputError, SlipwayError
from .._base.files import holds, private_dir, read_bytes, scratch_dir, write_file
from .._base.masking import scrub
from .._base.progress import report
from .._helm.chart import Chart
from .._helm.fetch import fetch
from .._helm.mirror_index import MIRROR_INDEX, is_whole, read_index
from .._helm.program import helm
from .._helm.render import Capabilities, render
from .._helm.values import layered_values
from .._kube.client import in_parallel
from .._kube.images import images_of
from .._kube.manifests import from_inputs
from .charts import Item, release_for
from .spec import check_items

__all__ = ["mirror"]


_IMAGE_LIST = "images.txt"
_PUBLIC = 0o644


@dataclass(frozen=True)
class _Found:
    addon: str
    images: set[str]
    #: The archive to keep. None for an add-on without a chart, or with one that is among the user's own files.
    archive: Chart | None = None
    origin: str = ""

    @property
    def file(self) -> str:
        return f"{self.archive.name}-{self.archive.version}.tgz" if self.archive else ""


def mirror(params: Mapping[str, Any], *, check: bool) -> Json:
    """A mirror only grows, so that several clusters can share it and an older version stays at hand."""
    dest = Path(params["dest"])
    index = read_index(dest)
    items = [item for item in check_items(params["addons"]) if item["state"] == "present"]
    if moved := [item["name"] for item in items if item["image_registry"]]:
        raise InputError(
            f"{moved[0]} has an image_registry, but the mirror must list the images where they are now.",
            hint="Set slipway_image_registry in the inventory, where the mirror playbook ignores it, and not with -e.",
        )
    version = {"gitVersion": f"v{params['kube_version'].removeprefix('v')}"}
    capabilities = Capabilities(version=version, extra_apis=params["api_versions"])
    with scratch_dir() as folder:
        found = in_parallel(
            lambda item: _find(item, dest, index, private_dir(folder / item["name"]), capabilities), items
        )
        files = _new_archives(found, dest, index)
    images = sorted({image for one in found for image in one.images})
    index["images"] = sorted({*index["images"], *images})
    # The index goes last: until then an archive that it does not list is refused, never trusted.
    files[_IMAGE_LIST] = "".join(f"{image}\n" for image in index["images"]).encode()
    files[MIRROR_INDEX] = (json.dumps(index, indent=2, sort_keys=True) + "\n").encode()
    written = [name for name, data in files.items() if not holds(dest / name, data, mode=_PUBLIC)]
    if written and not check:
        dest.mkdir(parents=True, exist_ok=True)
        for name in written:
            write_file(dest / name, files[name], mode=_PUBLIC)
    charts = {one.file: index["charts"][one.file] for one in found if one.archive}
    return {"changed": bool(written), "dest": str(dest), "charts": charts, "images": images, "written": written}


def _find(item: Item, dest: Path, index: Json, folder: Path, capabilities: Capabilities) -> _Found:
    try:
        objects = [manifest.obj for manifest in from_inputs(item["manifests"])]
        if not item["chart"]:
            return _Found(item["name"], set(_images(objects)))
        origin = scrub("/".join(filter(None, (item["repo"], item["chart"]))))
        remote = "://" in origin
        file = f"{item['chart'].rpartition('/')[2]}-{item['version'] or item['default_version']}.tgz"
        if index["origins"].get(file) == origin and is_whole(dest / file, index):
            chart = Chart(dest / file)
        else:
            report(f"{item['name']}: reading {origin}")
            chart = fetch(item, folder, pinned=item["default_version"] or "")
        kept = bool(item["repo"] or item["default_version"]) or not Path(item["chart"]).exists()
        if kept and chart.path.is_dir():
            chart = _packed(chart, folder, version=item["default_version"] if not item["repo"] else None)
        objects += _rendered(item, chart, capabilities)
        return _Found(item["name"], set(_images(objects)), chart if kept else None, origin if remote else "")
    except SlipwayError as error:
        raise type(error)(f"{item['name']}: {error.message}", hint=error.hint) from None


def _packed(chart: Chart, folder: Path, *, version: str | None) -> Chart:
    """`version` is for a chart from git, whose Chart.yaml gets the real one only when it is published."""
    packed = private_dir(folder / "packed")
    done = helm("package", f"--destination={packed}", f"--version={version or chart.version}", "--", chart.path)
    if done.code:
        raise InputError(f"Cannot pack {chart.path}: {done.complaint}")
    return Chart(next(packed.iterdir()))


def _rendered(item: Item, chart: Chart, capabilities: Capabilities) -> list[Json]:
    manifests = render(release_for(item, chart, layered_values(item)), capabilities, is_upgrade=False).manifests
    return [
        manifest.obj for manifest in manifests if not manifest.events or (item["hooks"] and manifest.events != {"test"})
    ]


def _images(objects: Sequence[Json]) -> Iterator[str]:
    yield from images_of(objects)
    for obj in objects:
        # Istio's proxy is in no pod template: the injector adds it, and puts it in place of a gateway's `auto`.
        if obj["kind"] == "ConfigMap" and obj["metadata"]["name"].startswith("istio-sidecar-injector"):
            shared = dig(json.loads(dig(obj, "data", "values", default="{}")), "global", default={})
            name = dig(shared, "proxy", "image", default="proxyv2")
            tag = "-".join(str(shared[key]) for key in ("tag", "variant") if shared.get(key))
            yield name if "/" in name else f"{shared.get('hub')}/{name}:{tag}"


def _new_archives(found: Sequence[_Found], dest: Path, index: Json) -> dict[str, bytes]:
    """The archives that `dest` lacks, which are also entered in `index`. A version that is there never changes."""
    files: dict[str, bytes] = {}
    contents: dict[str, str] = {}
    for one in found:
        if not one.archive:
            continue
        if one.file not in contents and is_whole(dest / one.file, index):
            contents[one.file] = Chart(dest / one.file).digest
        data = read_bytes(one.archive.path)
        if one.file in contents:
            same = contents[one.file] == one.archive.digest
        else:
            # A damaged download must come back as it was. Packing a folder again gives other bytes each time.
            same = not one.origin or index["charts"].get(one.file, digest(data)) == digest(data)
            files[one.file], contents[one.file], index["charts"][one.file] = data, one.archive.digest, digest(data)
        if not same:
            raise InputError(
                f"{one.addon}: its chart is not the {one.file} that the mirror or another add-on already has.",
                hint=f"If the new one is right, delete that file and its lines in {dest / MIRROR_INDEX}.",
            )
        if one.origin:
            index["origins"].setdefault(one.file, one.origin)
    return files

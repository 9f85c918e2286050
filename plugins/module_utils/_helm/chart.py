"""A chart on disk: its identity, and what outside its values its templates can depend on."""

from __future__ import annotations

import gzip
import io
import os
import re
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from .._base.data import digest
from .._base.errors import InputError
from .._base.files import YAML_SUFFIXES, decode, read_bytes
from .._base.yaml_text import load
from .._kube.manifests import Manifest, from_value

__all__ = ["MAX_CHART_BYTES", "MAX_CHART_FILES", "Chart", "Traits"]

MAX_CHART_BYTES = 100 * 1024 * 1024
MAX_CHART_FILES = 20_000

_LOOKUP = re.compile(r"\blookup\s+[\"`$(.]|\|\s*lookup\b")
_RANDOM = re.compile(
    r"\b(rand[A-Z]\w+|gen(CA|SelfSignedCert|SignedCert|PrivateKey)\w*|uuidv4|htpasswd|bcrypt|encryptAES|shuffle)\b"
    r"|(\{\{-?|\(|=|\")\s*now\b"
)
_API_TEST = re.compile(r"APIVersions\b(?:\.Has\s+\"([^\"%]+)\")?")
_VERSION_LINE = re.compile(r"""^version:\s*["']?([^\s"']+)""", re.MULTILINE)


@dataclass(frozen=True)
class Traits:
    """Found by searching the text, so each may be true of a chart that never runs that code, but not the reverse."""

    looks_up: bool
    generates: bool
    #: The APIs that it tests for. None means that it computes their names.
    api_tests: frozenset[str] | None
    text: str

    @classmethod
    def of(cls, text: str) -> Traits:
        tests = frozenset(_API_TEST.findall(text))
        generates = bool(_RANDOM.search(text))
        return cls("lookup" in text and bool(_LOOKUP.search(text)), generates, None if "" in tests else tests, text)

    @property
    def tests_apis(self) -> bool:
        return self.api_tests != frozenset()

    def relevant(self, apis: Iterable[str]) -> list[str]:
        """Those of `apis` whose presence can change the render."""
        if self.api_tests is not None:
            return sorted(self.api_tests.intersection(apis))
        names = sorted(apis)
        mentioned = {group for group in {name.partition("/")[0] for name in names} if group in self.text}
        return [name for name in names if name.partition("/")[0] in mentioned]


class Chart:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._files = dict(_unpacked(path))
        if "Chart.yaml" not in self._files:
            raise InputError(f"{path} is not a chart: it has no Chart.yaml.")
        source = f"{path}/Chart.yaml"
        text = decode(self._files["Chart.yaml"], source=source)
        documents = load(text, source=source)
        if not documents or not isinstance(documents[0].value, dict) or not (version := _VERSION_LINE.search(text)):
            raise InputError(f"{source} needs a name and a version.")
        self.name = str(documents[0].value.get("name", ""))
        self.version = version[1]
        #: Of the content, so that an edit without a new version is seen, and repacking is not.
        self.digest = digest({name: digest(data) for name, data in self._files.items()})

    def traits(self, values_text: str) -> Traits:
        """Any file or value with `{{` in it may be run as a template, through `tpl`."""
        texts = [
            data.decode(errors="replace")
            for name, data in self._files.items()
            if b"{{" in data and not name.endswith(".md") and not _in_crds(name)
        ]
        return Traits.of("\n".join([*texts, values_text.replace('\\"', '"') if "{{" in values_text else ""]))

    def static_crds(self) -> list[Manifest]:
        return [
            manifest
            for name, data in self._files.items()
            if _in_crds(name) and name.endswith(YAML_SUFFIXES)
            for document in load(decode(data, source=name), source=name)
            if isinstance(document.value, dict) and document.value.get("kind") == "CustomResourceDefinition"
            for manifest in from_value(document.value, source=name)
        ]


def _in_crds(name: str) -> bool:
    return re.match(r"(charts/[^/]+/)*crds/", name) is not None and "/templates/" not in name


def _unpacked(path: Path) -> Iterator[tuple[str, bytes]]:
    """Every file of the chart and its packed subcharts, within the limits."""
    pending = [("", _walk(path) if path.is_dir() else _members(read_bytes(path), str(path)))]
    size = count = 0
    while pending:
        prefix, files = pending.pop()
        for name, data in files:
            size, count = size + len(data), count + 1
            if size > MAX_CHART_BYTES or count > MAX_CHART_FILES:
                raise _too_large(str(path))
            if name.endswith(".tgz") and PurePosixPath(name).parent.name == "charts":
                pending.append((f"{prefix}{name}/", _members(data, f"{path}/{prefix}{name}")))
            else:
                yield prefix + name, data


def _too_large(source: str) -> InputError:
    return InputError(
        f"{source} unpacks to more than the limit of {MAX_CHART_BYTES >> 20} MiB or {MAX_CHART_FILES:,} files."
    )


def _walk(root: Path) -> Iterator[tuple[str, bytes]]:
    if not (root / "Chart.yaml").is_file():
        return
    for folder, folders, names in os.walk(root, followlinks=True):
        folders[:] = sorted(name for name in folders if name not in (".git", ".slipway"))
        for file in (Path(folder, name) for name in sorted(names)):
            if file.is_file():
                yield file.relative_to(root).as_posix(), read_bytes(file)


def _members(archive: bytes, source: str) -> Iterator[tuple[str, bytes]]:
    try:
        with gzip.open(io.BytesIO(archive)) as packed, tarfile.open(fileobj=packed, mode="r:") as tar:
            for count, member in enumerate(tar):
                name = PurePosixPath(member.name)
                if name.is_absolute() or ".." in name.parts:
                    raise InputError(f"{source} holds the path {member.name}, which leads out of the chart.")
                if member.size > MAX_CHART_BYTES or count > MAX_CHART_FILES:
                    raise _too_large(source)
                if member.isfile() and (stream := tar.extractfile(member)):
                    yield "/".join(name.parts[1:]), stream.read()
            # The checksum is compared only at the very end.
            packed.read(MAX_CHART_BYTES)
    except (tarfile.TarError, EOFError, OSError, zlib.error) as error:
        raise InputError(f"{source} is not a whole chart archive: {error}.") from None

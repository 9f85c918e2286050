"""YAML and JSON text, read as kubectl reads it and written so that every reader agrees."""

from __future__ import annotations

import base64
import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .data import Json
from .errors import InputError
from .files import read_text
from .requirements import import_package
from .scalars import Scalar, resolve

__all__ = ["MAX_ALIASED_NODES", "MAX_DEPTH", "Document", "dump", "events", "load", "load_mapping"]

MAX_DEPTH = 150
MAX_ALIASED_NODES = 1_000_000

_TAG = "tag:yaml.org,2002:"
_USUAL_SUSPECTS = {
    "\t": "Indent with spaces, not tabs.",
    "\u00a0": "There is a no-break space here, as pasted from a web page.",
    "```": "Remove the Markdown fence.",
}
_NO_KEY = object()
_MERGE = object()


@dataclass(frozen=True)
class Document:
    value: Any
    line: int


@dataclass
class _Open:
    """A mapping or list whose end has not been read yet."""

    value: Any
    anchor: str | None
    nodes_before: int
    key: Any = _NO_KEY
    height: int = 1


class _Builder:
    """Builds values from parser events without recursion, so that limits apply before memory is spent."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._stack: list[_Open] = []
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._nodes = 0
        self._aliased = 0
        self._line = 0
        self._first_line = 0
        self.documents: list[Document] = []

    def feed(self, event: Any) -> None:
        kind = type(event).__name__
        self._line = event.start_mark.line + 1
        if not self._stack:
            self._first_line = self._line
        if kind == "ScalarEvent":
            self._nodes += 1
            self._finish(self._scalar(event), event.anchor, size=1 + len(event.value) // 64, height=0)
        elif kind in ("MappingStartEvent", "SequenceStartEvent"):
            self._check_depth(1)
            self._stack.append(_Open({} if kind == "MappingStartEvent" else [], event.anchor, self._nodes))
            self._nodes += 1
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            done = self._stack.pop()
            self._finish(done.value, done.anchor, size=self._nodes - done.nodes_before, height=done.height)
        elif kind == "AliasEvent":
            self._alias(event.anchor)
        elif kind == "DocumentStartEvent":
            self._anchors.clear()

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self._source}, line {self._line}: {cause}.")

    def _check_depth(self, more: int) -> None:
        if len(self._stack) + more > MAX_DEPTH:
            raise self._error(f"nesting is deeper than the limit of {MAX_DEPTH} levels")

    def _scalar(self, event: Any) -> Any:
        text: str = event.value
        if event.tag is None and not event.style:
            if text == "<<" and self._stack and isinstance(self._stack[-1].value, dict):
                return _MERGE if self._stack[-1].key is _NO_KEY else text
            value = resolve(text)
        elif event.tag in (_TAG + "int", _TAG + "float", _TAG + "bool", _TAG + "null"):
            value = resolve(text)
        elif event.tag == _TAG + "binary":
            try:
                return base64.b64decode(text).decode(errors="replace")
            except ValueError:
                raise self._error("a !!binary value is not base64") from None
        elif event.tag == "!vault":
            raise self._error("a !vault value can be decrypted only in a file that is on the controller")
        else:
            return text
        if isinstance(value, float) and not math.isfinite(value):
            raise self._error(f"{text} has no JSON form; quote it if it is text")
        return value

    def _alias(self, name: str) -> None:
        if name not in self._anchors:
            raise self._error("an alias names no anchor above it; quote text that starts with *")
        value, size, height = self._anchors[name]
        self._nodes += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_NODES:
            raise self._error(f"aliases expand to more than the limit of {MAX_ALIASED_NODES:,} values")
        self._check_depth(height)
        self._finish(json.loads(json.dumps(value)), None, size=size, height=height)

    def _finish(self, value: Any, anchor: str | None, *, size: int, height: int) -> None:
        if anchor and value is not _MERGE:
            self._anchors[anchor] = (value, size, height)
        if not self._stack:
            if value is not None:
                self.documents.append(Document(value, self._first_line))
            return
        parent = self._stack[-1]
        if height >= parent.height:
            parent.height = height + 1
        if isinstance(parent.value, list):
            parent.value.append(value)
        elif parent.key is _NO_KEY:
            parent.key = value if value is _MERGE or isinstance(value, str) else self._key(value)
        else:
            if parent.key is _MERGE:
                self._merge(parent.value, value)
            else:
                parent.value[parent.key] = value
            parent.key = _NO_KEY

    def _key(self, value: Scalar | Json | list[Any]) -> str:
        if value is None or isinstance(value, (dict, list)):
            raise self._error("a key must be text or a number; quote a value that starts with {{")
        return json.dumps(value)

    def _merge(self, target: Json, value: Any) -> None:
        # Unlike the YAML specification, kubectl lets a merge override the keys above it.
        for layer in reversed(value) if isinstance(value, list) else [value]:
            if not isinstance(layer, dict):
                raise self._error("<< takes a mapping or a list of mappings")
            target.update(layer)


def events(text: str, *, source: str) -> Iterator[Any]:
    """PyYAML's parser events. An error gives the place but never quotes the text, which may be secret."""
    yaml = import_package("yaml", package="PyYAML")
    try:
        yield from yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        near = "".join(text.split("\n")[max(0, mark.line - 1) : mark.line + 1])
        raise InputError(
            f"{source}, line {mark.line + 1}: invalid YAML: {' '.join(filter(None, (error.problem, error.context)))}.",
            hint=" ".join(hint for sign, hint in _USUAL_SUSPECTS.items() if sign in near),
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise InputError(f"{source}, line {line}: invalid YAML: {error.reason}.") from None


def _json_stream(text: str) -> list[Document] | None:
    """The values of one or more JSON texts, which may hold tabs and escapes that YAML refuses."""
    decoder = json.JSONDecoder(parse_float=resolve, parse_constant=int)
    documents, rest = [], text.lstrip()
    try:
        while rest:
            value, end = decoder.raw_decode(rest)
            documents.append(Document(value, text.count("\n", 0, len(text) - len(rest)) + 1))
            rest = rest[end:].lstrip()
    except (ValueError, RecursionError):
        return None
    level = [document.value for document in documents]
    for _depth in range(MAX_DEPTH + 1):
        nested = [item for item in level if isinstance(item, (dict, list))]
        if not nested:
            return documents
        level = [child for item in nested for child in (item.values() if isinstance(item, dict) else item)]
    return None


def load(text: str, *, source: str) -> list[Document]:
    """The documents of `text` that are not empty."""
    if text.lstrip().startswith("{") and (documents := _json_stream(text)) is not None:
        return documents
    builder = _Builder(source)
    for event in events(text, source=source):
        builder.feed(event)
    return builder.documents


def load_mapping(path: str | Path) -> Json:
    """A file that holds one mapping, or nothing."""
    documents = load(read_text(path), source=str(path))
    if len(documents) > 1:
        raise InputError(f"{path}, line {documents[1].line}: a second document begins, but one mapping is expected.")
    if documents and not isinstance(documents[0].value, dict):
        raise InputError(f"{path}, line {documents[0].line}: a mapping of keys to values is expected.")
    return documents[0].value if documents else {}


def dump(values: Iterable[Any]) -> str:
    """YAML documents in which text that any reader could take for something else is quoted."""
    yaml = import_package("yaml", package="PyYAML")

    def represent_text(dumper: Any, text: str) -> Any:
        style = "|" if "\n" in text else None if isinstance(resolve(text), str) else '"'
        return dumper.represent_scalar(_TAG + "str", text, style=style)

    dumper: Any = type("Dumper", (getattr(yaml, "CSafeDumper", yaml.SafeDumper),), {})
    dumper.add_representer(str, represent_text)
    # Passing through JSON drops shared references, which would be written as anchors.
    unshared = json.loads(json.dumps(list(values)))
    return str(yaml.dump_all(unshared, Dumper=dumper, explicit_start=True, allow_unicode=True, width=10**6))

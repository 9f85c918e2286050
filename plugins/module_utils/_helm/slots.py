"""Finding what a chart generates (passwords, certificates, their checksums) by comparing two renders."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import Any

from .._base.data import Json, plain
from .._kube.manifests import Manifest
from .certificates import is_pem

__all__ = ["BCRYPT", "Slot", "filled", "find_slots"]

FieldPath = tuple[str | int, ...]

BCRYPT = r"\$2[abxy]\$\d\d\$[./A-Za-z0-9]{53}"
_PEM = r"-----BEGIN [A-Z ]+-----.*?-----END [A-Z ]+-----"
_WORD = rf"{_PEM}|{BCRYPT}|[0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}|[A-Za-z0-9]+|."
# Two random texts may share a few characters by chance, but hardly a word of this length.
_ANCHOR_LENGTH = 3
_SHORTEST_TOKEN = 6


@dataclass(frozen=True)
class Slot:
    """One field of one object, as fixed `literals` with generated `tokens` between them."""

    index: int
    path: FieldPath
    #: How the field holds its text: "text", "base64" or "json".
    encoding: str
    literals: list[str]
    tokens: list[str]

    def value(self, tokens: Sequence[str]) -> Any:
        text = "".join(literal + token for literal, token in zip(self.literals, [*tokens, ""], strict=True))
        if self.encoding == "base64":
            return base64.b64encode(text.encode("latin-1", "replace")).decode()
        return json.loads(text) if self.encoding == "json" else text

    def text_in(self, other: Any, own: Json) -> str | None:
        """The text of this field in `other`, a version of the object `own`. List items pair by name."""
        mine: Any = own
        for step in self.path:
            mine = mine[step]
            if isinstance(step, str):
                other = other.get(step) if isinstance(other, dict) else None
            elif not isinstance(other, list):
                return None
            elif isinstance(mine, dict) and "name" in mine:
                other = next(
                    (item for item in other if isinstance(item, dict) and item.get("name") == mine["name"]), None
                )
            else:
                other = other[step] if step < len(other) else None
        return _decode(other, self.encoding)

    def tokens_in(self, text: str, known: Sequence[str]) -> list[str] | None:
        """The tokens of an earlier `text`. If its literals were others, only `known` tokens can be told from them."""
        pattern = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
        parts = re.split(f"({pattern})", text) if known else []
        # A token that may hold punctuation fits only if both texts were cut at the same punctuation.
        alphanumeric = all(map(str.isalnum, [*parts[1::2], *self.tokens])) and len(parts[::2]) == len(self.literals)
        if alphanumeric or _borders(parts[::2]) == _borders(self.literals):
            return parts[1::2]
        spans_lines = not any(self.literals) or any("\n" in token for token in self.tokens)
        match = re.fullmatch("(.+?)".join(map(re.escape, self.literals)), text, re.DOTALL if spans_lines else 0)
        return list(match.groups()) if match else None


def _borders(literals: Sequence[str]) -> list[str]:
    """The punctuation on either side of each token."""
    return [re.sub(r"\w", "", f"{left[-1:]}|{right[:1]}") for left, right in pairwise(literals)]


def _decode(value: Any, encoding: str) -> str | None:
    if encoding == "json":
        return json.dumps(value) if isinstance(value, (int, float)) else None
    if not isinstance(value, str) or not value:
        return None
    try:
        return base64.b64decode(value, validate=True).decode("latin-1") if encoding == "base64" else value
    except ValueError:
        return None


def _differences(one: Any, other: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Any, Any]]:
    if one == other:
        return
    if isinstance(one, dict) and isinstance(other, dict):
        for key in (key for key in one if key in other):
            yield from _differences(one[key], other[key], (*path, key))
    elif isinstance(one, list) and isinstance(other, list):
        for index, pair in enumerate(zip(one, other, strict=False)):
            yield from _differences(*pair, (*path, index))
    else:
        yield path, one, other


def find_slots(first: Sequence[Manifest], second: Sequence[Manifest]) -> list[Slot]:
    fields = []
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        for path, left, right in _differences(one.obj, other.obj, ()):
            packed = (
                (one.ref.kind, path[0]) == ("Secret", "data") or path[0] == "binaryData" or str(left).startswith("LS0t")
            )
            for encoding in ("base64", "text", "json")[0 if packed else 1 :]:
                if (text := _decode(left, encoding)) and (again := _decode(right, encoding)):
                    fields.append((index, path, encoding, text, again))
                    break
    # Shortest first: a password that has a field of its own is then known wherever a longer text embeds it.
    slots: list[Slot] = []
    known: list[str] = []
    known_again: list[str] = []
    for index, path, encoding, text, again in sorted(fields, key=lambda field: len(field[3])):
        words, others = _words(text, known), _words(again, known_again)
        slots.append(Slot(index, path, encoding, *_split(words, others)))
        known += slots[-1].tokens
        known_again += _split(others, words)[1]
    return slots


def _words(text: str, tokens: Sequence[str]) -> list[str]:
    embedded = [token for token in tokens if len(token) >= _SHORTEST_TOKEN and not token.isalnum() and token in text]
    return re.findall("|".join([*map(re.escape, embedded), _WORD]), text, re.DOTALL)


def _split(words: list[str], others: list[str]) -> tuple[list[str], list[str]]:
    """The literals that both texts share, and the tokens of the first between them."""
    lines, other_lines = _lines(words), _lines(others)
    pairs = zip(lines, other_lines, strict=True) if len(lines) == len(other_lines) else [(words, others)]
    literals, tokens = [""], []
    for shared, text in (piece for pair in pairs for piece in _pieces(*pair)):
        if shared:
            literals[-1] += text
        elif text:
            tokens.append(text)
            literals.append("")
    return literals, tokens


def _lines(words: list[str]) -> list[list[str]]:
    return [list(group) for _is_break, group in groupby(words, key=lambda word: word == "\n")]


def _pieces(words: list[str], others: list[str]) -> Iterator[tuple[bool, str]]:
    """The first text in pieces, each marked as shared or not."""
    pairs = list(zip(words, others, strict=False))
    aligned = len(words) == len(others) and all(a == b or min(len(a), len(b)) >= _SHORTEST_TOKEN for a, b in pairs)
    # Shared punctuation alone may be chance, as with two base64 texts.
    telling = any((a == b and a.isalnum()) or is_pem(a) for a, b in pairs)
    if words == others or (aligned and telling):
        yield from ((a == b, a) for a, b in pairs)
        return
    # The generated text holds punctuation, so it cannot be cut at words. It runs from one anchor to the next.
    position = 0
    for start, other_start, size in SequenceMatcher(None, words, others, autojunk=False).get_matching_blocks():
        if anchors := [index for index in range(start, start + size) if len(words[index]) >= _ANCHOR_LENGTH]:
            first = 0 if start == other_start == 0 else anchors[0]
            last = len(words) if (start + size, other_start + size) == (len(words), len(others)) else anchors[-1] + 1
            yield False, "".join(words[position:first])
            yield True, "".join(words[first:last])
            position = last
    yield False, "".join(words[position:])


def filled(manifests: Sequence[Manifest], values: Sequence[tuple[Slot, Any]]) -> list[Manifest]:
    """Copies of `manifests` with each slot set to its value."""
    objects = {slot.index: plain(manifests[slot.index].obj) for slot, _value in values}
    for slot, value in values:
        parent = objects[slot.index]
        for step in slot.path[:-1]:
            parent = parent[step]
        parent[slot.path[-1]] = value
    return [Manifest(objects[i], manifest.source) if i in objects else manifest for i, manifest in enumerate(manifests)]

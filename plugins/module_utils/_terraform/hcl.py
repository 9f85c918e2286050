"""As much of Terraform's language as must be read before Terraform runs. Nothing is evaluated or refused."""

from __future__ import annotations

import re
from collections.abc import Iterator

__all__ = ["backend", "settings", "strings"]

_IN_CODE = re.compile(r"<<-?(?P<tag>[\w-]+)\r?\n|(?:#|//)[^\n]*|/\*|[\w.-]+|[^ \t\r]")
_IN_STRING = re.compile(r'\\.|\$\$\{|%%\{|[$%]\{|["\n]')

Header = tuple[str, ...]


def _tokens(text: str) -> Iterator[str]:
    """Words, signs, line ends and strings, without comments and here-documents. A string includes what it embeds."""
    position = start = 0
    #: The quotes and braces that are open within the present string.
    inside: list[str] = []
    while match := (_IN_STRING if inside[-1:] == ['"'] else _IN_CODE).search(text, position):
        piece, position = match[0], match.end()
        if match.re is _IN_STRING:
            if piece in ("${", "%{"):
                inside.append("{")
            elif piece in ('"', "\n") and inside.pop() and not inside:
                yield text[start:position]
        elif piece == "/*" or match["tag"]:
            closing = rf"(?m)^[ \t]*{match['tag']}[ \t\r]*$" if match["tag"] else r"\*/"
            position = end.end() if (end := re.compile(closing).search(text, position)) else len(text)
        elif piece == '"' or (inside and piece == "{"):
            start = start if inside else match.start()
            inside.append(piece)
        elif inside and piece == "}":
            inside.pop()
        elif not inside and not piece.startswith(("#", "//")):
            yield piece


def _statements(text: str) -> Iterator[tuple[list[Header], Header]]:
    """The words of each line, with the first lines of the blocks around it. A block opens with a line of no words."""
    blocks: list[Header] = []
    words: list[str] = []
    for token in (*_tokens(text), "\n"):
        if token not in ("{", "}", "\n", ","):
            words.append(token[1:-1] if token.startswith('"') else token)
            continue
        if token == "{":
            blocks.append(tuple(words))
        yield blocks, () if token == "{" else tuple(words)
        if token == "}":
            del blocks[-1:]
        words = []


def _setting(words: Header) -> dict[str, str]:
    return {words[0]: "".join(words[2:])} if words[1:2] == ("=",) and words[2:3] not in ((), ("[",)) else {}


def strings(text: str) -> list[str]:
    """Each with its quotes."""
    return [token for token in _tokens(text) if token.startswith('"')]


def settings(text: str) -> dict[str, str]:
    """Each `name = value` at any depth, but for lists."""
    return {name: value for _blocks, words in _statements(text) for name, value in _setting(words).items()}


def backend(text: str) -> tuple[str, dict[str, str]] | None:
    """The kind and the settings of the `backend` or `cloud` block."""
    kind, found = "", {}
    for blocks, words in _statements(text):
        match blocks[:2]:
            case [("terraform",), ("backend", name) | ("cloud" as name,)]:
                kind = name
                found.update(_setting(words))
    return (kind, found) if kind else None

"""The secrets that this process has seen, and their removal from text."""

from __future__ import annotations

import base64
import json
import re
import threading
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

__all__ = ["MASK", "SECRET_NAME", "is_placeholder", "placeholder", "remember", "scrub", "scrub_all"]

MASK = "********"
#: Of settings and environment variables whose values are secrets.
SECRET_NAME = re.compile(
    r"secret(?!_suffix)|pass(word|wd|phrase|code)|(?<![a-z])pass(?![a-z])|token|(access|api|private|encryption)_?key|conn_str",
    re.I,
)

# Blanking "1" or "yes" everywhere would garble messages, and tell a reader what the secret is.
_SHORTEST = 5
_PLACEHOLDER = re.compile(r"<masked(: [a-z]+)?>|VALUE_SPECIFIED_IN_NO_LOG_PARAMETER|\$REDACTED\$|\*{8}")
_URL_PASSWORD = re.compile(r"(?<=://)([^/\s:@]*):[^/\s@]+@")

_lock = threading.Lock()
_known: set[str] = set()


def remember(value: Any) -> None:
    """Treat every string within `value` as a secret, in each spelling that a program may echo."""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, (list, tuple, set)):
        for item in value:
            remember(item)
    elif isinstance(value, (str, int)) and not isinstance(value, bool):
        spellings = _spellings(str(value))
        with _lock:
            _known.update(spellings)


def _spellings(text: str) -> set[str]:
    if len(text.strip()) < _SHORTEST:
        return set()
    raw = text.encode(errors="replace")
    lines = (line.strip() for line in text.splitlines())
    return {
        text,
        text.strip(),
        base64.b64encode(raw).decode().rstrip("="),
        json.dumps(text)[1:-1],
        json.dumps(text, ensure_ascii=False)[1:-1],
        quote(raw, safe=""),
        *(line for line in lines if len(line) >= 16),
        *(part for part in _within_base64(raw) if len(part) >= 8),
    }


def _within_base64(raw: bytes) -> list[str]:
    """The characters that `raw` alone decides, at each offset at which it can lie in a longer text."""
    return [
        base64.b64encode(bytes(offset) + raw).decode()[start : (offset + len(raw)) * 4 // 3]
        for offset, start in enumerate((0, 2, 3))
    ]


def scrub(text: str) -> str:
    """`text` without any remembered secret, and without the password of any URL."""
    with _lock:
        present = [secret for secret in _known if secret in text]
    for secret in sorted(present, key=len, reverse=True):
        text = text.replace(secret, MASK)
    return _URL_PASSWORD.sub(rf"\1:{MASK}@", text)


def scrub_all(value: Any) -> Any:
    """A copy of `value` with every string scrubbed. Keys stay as they are."""
    if isinstance(value, Mapping):
        return {key: scrub_all(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [scrub_all(item) for item in value]
    return scrub(value) if isinstance(value, str) else value


def placeholder(note: str = "") -> str:
    """What stands for a hidden value in a result. `note` is one word, such as "before"."""
    return f"<masked: {note}>" if note else "<masked>"


def is_placeholder(value: object) -> bool:
    return isinstance(value, str) and _PLACEHOLDER.fullmatch(value) is not None

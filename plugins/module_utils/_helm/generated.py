"""Keeping what a chart generates from one render to the next."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .._base.data import Json, dig
from .._base.requirements import import_package
from .._kube.manifests import Manifest
from .._kube.objects import Ref
from .certificates import families, is_pem, serves_same_names
from .slots import BCRYPT, Slot, filled

__all__ = ["Earlier", "Kept", "blanked", "keep_generated"]

_CHECKSUM_KEY = re.compile(r"checksum|hash|sha\d", re.IGNORECASE)
_CHECKSUM = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{128}")
_NAME = ("metadata", "name")
_SHORTEST_EMBEDDED = 8
_BCRYPT_BYTES = 72


@dataclass(frozen=True)
class Earlier:
    """Where earlier values can be found."""

    live: Callable[[Ref], Json | None] = lambda _ref: None
    recorded: Sequence[Manifest] = ()
    tokens: Sequence[str] = ()
    #: Whether the recorded render came from the same chart and values.
    same_inputs: bool = False


@dataclass(frozen=True)
class Kept:
    manifests: list[Manifest]
    #: The generated texts that are now in use.
    tokens: list[str] = field(default_factory=list)
    #: Objects whose earlier generated values could not be kept.
    renewed: list[Ref] = field(default_factory=list)


def blanked(manifests: Sequence[Manifest], slots: Sequence[Slot]) -> list[Manifest]:
    """The render without its generated fields, which is the same each time."""
    return filled(manifests, [(slot, "<generated>") for slot in slots])


def keep_generated(manifests: Sequence[Manifest], slots: Sequence[Slot], earlier: Earlier) -> Kept:
    """Put earlier values in place of fresh ones, wherever each occurs, so that new objects get them too."""
    before = _Before(manifests, slots, earlier)
    swaps: dict[str, str] = {}
    # A Secret is the authority on a value that other objects repeat.
    for slot in sorted(
        slots, key=lambda slot: (manifests[slot.index].ref.kind != "Secret", len("".join(slot.literals)))
    ):
        for fresh, kept in zip(slot.tokens, before.tokens(slot), strict=False):
            swaps.setdefault(fresh, kept)
    for family in families(token for slot in slots for token in slot.tokens):
        if not all(token in swaps and serves_same_names(token, swaps[token]) for token in family):
            swaps = {fresh: kept for fresh, kept in swaps.items() if fresh not in family}

    for token in [] if earlier.same_inputs else [token for token in swaps if re.fullmatch(BCRYPT, token)]:
        # Only the salt is random. The password may be one that the user has just changed.
        if not any(_is_hash_of(token, password) for password in swaps):
            del swaps[token]

    # A checksum or a random name is there to make something run again, so it stays only while its subject does.
    trial = _swapped(manifests, slots, swaps)
    checksums = [slot for slot in slots if _is_checksum(slot)] if before.config_differs(trial) else []
    names = [slot for slot in slots if slot.path == _NAME and before.recorded(slot.index) != trial[slot.index].obj]
    for slot in (*checksums, *names):
        swaps = {fresh: kept for fresh, kept in swaps.items() if fresh not in slot.tokens}

    result = _swapped(manifests, slots, swaps)
    values = [slot for slot in slots if not _is_checksum(slot) and slot.path != _NAME]
    tokens = {_swap(token, swaps) for slot in values for token in slot.tokens}
    lost = [
        slot
        for slot in values
        if before.texts(slot) and any(token not in swaps and not re.fullmatch(BCRYPT, token) for token in slot.tokens)
    ]
    return Kept(result, sorted(tokens), sorted({manifests[slot.index].ref for slot in lost}))


def _is_hash_of(hashed: str, password: str) -> bool:
    possible = len(password) <= _BCRYPT_BYTES and not re.fullmatch(BCRYPT, password)
    return possible and bool(import_package("bcrypt").checkpw(password.encode("latin-1", "replace"), hashed.encode()))


def _is_checksum(slot: Slot) -> bool:
    hashed = _CHECKSUM_KEY.search(str(slot.path[-1])) or all(map(_CHECKSUM.fullmatch, slot.tokens))
    return bool(hashed) and slot.path[-2:-1] in (("annotations",), ("labels",))


def _swap(token: str, swaps: dict[str, str]) -> str:
    if token in swaps:
        return swaps[token]
    for fresh, kept in swaps.items():
        if len(fresh) >= _SHORTEST_EMBEDDED:
            token = token.replace(fresh, kept).replace(_base64(fresh), _base64(kept))
    return token


def _base64(text: str) -> str:
    return base64.b64encode(text.encode("latin-1", "replace")).decode().rstrip("=")


def _swapped(manifests: Sequence[Manifest], slots: Sequence[Slot], swaps: dict[str, str]) -> list[Manifest]:
    return filled(manifests, [(slot, slot.value([_swap(token, swaps) for token in slot.tokens])) for slot in slots])


class _Before:
    def __init__(self, manifests: Sequence[Manifest], slots: Sequence[Slot], earlier: Earlier) -> None:
        self._manifests = manifests
        self._earlier = earlier
        self._recorded = {manifest.ref: manifest.obj for manifest in earlier.recorded}
        self._random_names = {slot.index for slot in slots if slot.path == _NAME}

    def recorded(self, index: int) -> Json | None:
        manifest = self._manifests[index]
        if index not in self._random_names:
            return self._recorded.get(manifest.ref)

        def siblings(manifests: Sequence[Manifest]) -> list[Json]:
            return [
                other.obj
                for other in manifests
                if (other.source, other.ref.kind) == (manifest.source, manifest.ref.kind)
            ]

        position = len(siblings(self._manifests[:index]))
        return next(iter(siblings(self._earlier.recorded)[position:]), None)

    def texts(self, slot: Slot) -> list[str]:
        """A password that somebody has changed in the live Secret wins, since whatever it opens has changed too.

        Everything else comes from the record first, which holds certificates and their bundles as a matching set.
        """
        manifest = self._manifests[slot.index]
        sources = [self.recorded(slot.index), self._earlier.live(manifest.ref)]
        if manifest.ref.kind == "Secret" and not any(map(is_pem, slot.tokens)):
            sources.reverse()
        return [text for source in sources if (text := slot.text_in(source, manifest.obj))]

    def tokens(self, slot: Slot) -> list[str]:
        recorded = slot.text_in(self.recorded(slot.index), self._manifests[slot.index].obj)
        found = (slot.tokens_in(text, self._earlier.tokens if text == recorded else ()) for text in self.texts(slot))
        return next(filter(None, found), [])

    def config_differs(self, manifests: Sequence[Manifest]) -> bool:
        for index, manifest in enumerate(manifests):
            if manifest.ref.kind in ("Secret", "ConfigMap") and not manifest.events:
                data = manifest.obj.get("data") or {}
                if self._earlier.recorded:
                    held = dig(self.recorded(index), "data", default={})
                else:
                    held = {key: dig(self._earlier.live(manifest.ref), "data", key) for key in data}
                if held != data:
                    return True
        return False

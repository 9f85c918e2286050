"""What Terraform said during one command, read from its `-json` stream."""

from __future__ import annotations

import json
from dataclasses import dataclass, field

from .._base.data import Json, dig
from .._base.masking import scrub
from .._base.progress import report

__all__ = ["Transcript"]

_DUMP = '"@message":"Emergency state dump"'
_LIVE = ("apply_start", "apply_progress", "apply_complete", "apply_errored", "provision_progress")
# These warn of flags that we pass on purpose, or of what is reported as an error elsewhere.
_OUR_OWN_DOING = ("Deprecated flag", "Value for undeclared variable", "Values for undeclared variables")


@dataclass
class Transcript:
    code: int = 0
    interrupted: bool = False
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    #: The address and action of each step that an apply completed.
    finished: list[tuple[str, str]] = field(default_factory=list)
    #: Lines that are not JSON: crashes, and all that commands without `-json` say.
    plain: list[str] = field(default_factory=list)
    #: The whole state, which Terraform prints if it can write it nowhere.
    dumped_state: Json | None = None

    def add(self, line: str) -> None:
        try:
            event = json.loads(line)
        except ValueError:
            event = None
        if _DUMP in line[:100]:
            # Even if it was cut short, it is never shown.
            self.dumped_state = dig(event, "state")
        elif not isinstance(event, dict) or "type" not in event:
            self.plain.append(line)
        elif event["type"] == "diagnostic":
            self._diagnose(event["diagnostic"])
        elif event["type"] in _LIVE and dig(event, "hook", "action") != "read":
            report(event["@message"])
            if event["type"] == "apply_complete":
                self.finished.append((event["hook"]["resource"]["addr"], event["hook"]["action"]))

    def _diagnose(self, diagnostic: Json) -> None:
        # The snippet is left out: it quotes the values of expressions.
        place = [diagnostic["address"]] if "address" in diagnostic else []
        if "range" in diagnostic:
            place.append(f"{diagnostic['range']['filename']} line {diagnostic['range']['start']['line']}")
        text = diagnostic["summary"] + (f" ({', '.join(place)})" if place else "")
        text += f": {diagnostic['detail'].strip()}" if diagnostic.get("detail") else ""
        if diagnostic["severity"] == "error":
            self.errors.append(text)
        elif not diagnostic["summary"].startswith(_OUR_OWN_DOING):
            self.warnings.append(text)

    @property
    def complaint(self) -> str:
        """Why the command failed, without secrets."""
        if self.errors:
            return "\n".join(_shorten(scrub(error)) for error in self.errors)
        return _shorten(scrub("\n".join(self.plain).strip())) or f"exit code {self.code}"


def _shorten(text: str) -> str:
    return text if len(text) <= 4000 else f"{text[:1000]}\n[...]\n{text[-3000:]}"

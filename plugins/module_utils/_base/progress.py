"""Live lines for the person watching. The action plugin names a file, and shows what is added to it."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from .masking import scrub

__all__ = ["PROGRESS_VARIABLE", "report"]

PROGRESS_VARIABLE = "SLIPWAY_PROGRESS_FILE"


def report(line: str) -> None:
    if name := os.environ.get(PROGRESS_VARIABLE):
        with contextlib.suppress(OSError), Path(name).open("a", encoding="utf-8") as stream:
            stream.write(scrub(line) + "\n")

"""The errors that library code raises. Only a module's boundary turns them into a failed task."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

__all__ = ["InputError", "MissingRequirementError", "SlipwayError", "bullet_list"]


class SlipwayError(Exception):
    """A failure that a user can act on.

    `message` gives the object, the operation and the cause, `hint` the next step,
    and `result` further return values of the failed task.
    """

    def __init__(self, message: str, *, hint: str = "", result: Mapping[str, Any] | None = None) -> None:
        super().__init__(f"{message}\n{hint}" if hint else message)
        self.message = message
        self.hint = hint
        self.result = dict(result or {})


class InputError(SlipwayError):
    """An option or a file is wrong, so trying again cannot help."""


class MissingRequirementError(SlipwayError):
    """A program or a Python package is not installed."""


def bullet_list(lines: Iterable[str]) -> str:
    return "\n".join("- " + line.replace("\n", "\n  ") for line in lines)

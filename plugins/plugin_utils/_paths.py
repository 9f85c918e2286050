"""Where a relative path starts, and which options of a task are paths."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

__all__ = ["rewrite", "search_roots"]


def search_roots(inventory_dir: str | None) -> list[Path]:
    """Relative paths start at the inventory's folder, else at the folder in which Ansible was launched."""
    # For a list of hosts, as in `-i localhost,`, Ansible sets inventory_dir to the text "None".
    return [Path(inventory_dir), Path.cwd()] if inventory_dir and Path(inventory_dir).is_absolute() else [Path.cwd()]


def rewrite(value: Any, option: str, change: Callable[[str], str]) -> Any:
    """A copy of `value` with `change` applied to the text at the dotted `option`, through any lists on the way."""
    if isinstance(value, (list, tuple)):
        return [rewrite(item, option, change) for item in value]
    if not option:
        return change(value) if isinstance(value, str) and value else value
    key, _dot, rest = option.partition(".")
    if isinstance(value, Mapping) and key in value:
        return {**value, key: rewrite(value[key], rest, change)}
    return value

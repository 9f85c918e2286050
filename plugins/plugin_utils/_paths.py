"""Where a relative path starts, and which options of a task are paths."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

__all__ = ["COLLECTION", "find_path", "rewrite", "search_roots"]


COLLECTION = Path(__file__).resolve().parents[2]


def search_roots(inventory_dir: str | None) -> list[Path]:
    """Relative paths start at the inventory's folder, else at the folder in which Ansible was launched."""
    # For a list of hosts, as in `-i localhost,`, Ansible sets inventory_dir to the text "None".
    return [Path(inventory_dir), Path.cwd()] if inventory_dir and Path(inventory_dir).is_absolute() else [Path.cwd()]


def find_path(name: str, roots: Sequence[Path], test: Callable[[Path], bool] = Path.exists) -> Path | None:
    """The first place that passes `test`. Text that cannot be a path, such as a manifest, names none."""
    with contextlib.suppress(OSError, ValueError, RuntimeError):
        return next((path for root in roots if test(path := root / Path(name).expanduser())), None)
    return None


def rewrite(value: Any, option: str, change: Callable[[str], str]) -> Any:
    """A copy of `value` with `change` applied to the text under the key `option`, or to each text of a list there."""

    def changed(item: Any) -> Any:
        if isinstance(item, (list, tuple)):
            return list(map(changed, item))
        return change(item) if isinstance(item, str) and item else item

    return {**value, option: changed(value[option])} if isinstance(value, Mapping) and option in value else value

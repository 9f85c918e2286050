"""The add-on graph and the timeline, as Mermaid text, which GitLab and GitHub draw."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...module_utils._base.data import Json
from .wording import counts

__all__ = ["graph", "timeline"]

_STYLES = {
    "created": "fill:#d4f4dd,stroke:#2b8a3e,color:#111",
    "changed": "fill:#fff3bf,stroke:#e67700,color:#111",
    "removed": "fill:#ffe3e3,stroke:#c92a2a,color:#111",
    "same": "fill:#f1f3f5,stroke:#868e96,color:#111",
}


def graph(addons: Sequence[Json], *, check: bool) -> str:
    """Arrows lead from an add-on to those that wait for it."""
    names = dict.fromkeys(
        [*(addon["name"] for addon in addons), *(need for addon in addons for need in addon.get("needs", ()))]
    )
    ids = {name: f"a{index}" for index, name in enumerate(names)}
    listed = {addon["name"]: addon for addon in addons}
    lines = ["flowchart LR"]
    for name, node in ids.items():
        addon = listed.get(name)
        title = _label(f"{name} {addon.get('version') or ''}" if addon else name)
        state = counts(addon["changes"], check=check) if addon else "not in this run"
        lines.append(f'  {node}["{title}<br/>{state}"]:::{_style(addon)}')
    lines += [f"  {ids[need]} --> {ids[addon['name']]}" for addon in addons for need in addon.get("needs", ())]
    return "\n".join([*lines, *(f"  classDef {name} {style}" for name, style in _STYLES.items())])


def timeline(addons: Sequence[Json]) -> str:
    """When each changed add-on was applied and awaited. Empty if none was."""
    timed = [
        addon for addon in addons if addon["changes"] and addon.get("started") is not None and addon.get("finished")
    ]
    if not timed:
        return ""
    first = min(addon["started"] for addon in timed)
    # Mermaid's ticks would repeat a second on a short run, and crowd a long one.
    tick = max(1, round((max(addon["finished"] for addon in timed) - first) / 8))
    lines = [
        "gantt",
        "  title Applying and waiting",
        "  dateFormat x",
        "  axisFormat %M:%S",
        f"  tickInterval {tick}second",
        "  todayMarker off",
    ]
    for index, addon in enumerate(sorted(timed, key=lambda addon: (addon["started"], addon["finished"]))):
        start, end = (round((addon[moment] - first) * 1000) for moment in ("started", "finished"))
        # The time comes first, so that a name such as "title" or "section" is not taken for a keyword.
        label = f"{(end - start) / 1000:.1f} s {_label(addon['name'])}"
        lines.append(f"  {label} :t{index}, {start}, {max(end, start + 1)}")
    return "\n".join(lines)


def _style(addon: Json | None) -> str:
    actions = {change["action"] for change in addon["changes"]} - {"retain", "hook"} if addon else set()
    if not addon or not actions:
        return "same"
    return "removed" if addon.get("state") == "absent" else "created" if actions == {"create"} else "changed"


def _label(text: str) -> str:
    return re.sub(r"[^\w.+ -]", "_", text).strip()

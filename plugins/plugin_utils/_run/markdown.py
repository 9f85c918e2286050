"""The report for a merge request. Names and diffs come from users' files, so none of them may become markup."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ...module_utils._base.data import Json
from ...module_utils._base.yaml_text import dump
from .pictures import graph, timeline
from .wording import counts, headline, subject, taints_text, verb

__all__ = ["markdown_of", "status_markdown"]

# GitHub takes comments of up to 65,536 characters. The JSON report is never cut.
_MOST_ROWS = 200
_MOST_DIFF_CHARACTERS = 30_000


def markdown_of(report: Json) -> str:
    return "\n\n".join(_blocks(report)) + "\n"


def status_markdown(status: Json, text: str) -> str:
    return f"## Status of {_escaped(status['cluster'])}\n\n{_escaped(status['target'])}\n\n{_fenced(text)}\n"


def _blocks(report: Json) -> Iterator[str]:
    check, addons = report["check"], report["addons"]
    yield f"## {_escaped(headline(report))}"
    yield _escaped(report["target"])
    if report["error"]:
        yield _fenced(report["error"])
    if report["later"]:
        yield _escaped(report["later"])
    overview = [(addon["name"], addon.get("version") or "", counts(addon["changes"], check=check)) for addon in addons]
    if report["infrastructure"] is not None:
        overview.insert(0, ("infrastructure", "", counts(report["infrastructure"], check=check)))
    if overview:
        yield _table(("Part", "Version", "Changes"), overview)
    if addons:
        yield _fenced(graph(addons, check=check), "mermaid")
    if not check and (picture := timeline(addons)):
        yield _fenced(picture, "mermaid")
    if rows := list(_changes(report)):
        rest = f"\n\nThe JSON report lists {len(rows) - _MOST_ROWS} more." if len(rows) > _MOST_ROWS else ""
        table = _table(("Part", "Change", "Object", "Detail"), rows[:_MOST_ROWS])
        yield _folded(f"Changes ({len(rows)})", table + rest, opened=len(rows) <= 20)
    if report["diffs"]:
        yield _folded("Diffs, with secrets masked", _diffs(report["diffs"]))
    if unchecked := [*report["unplanned"], *report["unchecked"]]:
        points = "\n".join(f"- {_escaped(line)}" for line in unchecked[:_MOST_ROWS])
        yield _folded(f"Not checked beforehand ({len(unchecked)})", points)
    if report["plan"]:
        yield "To apply exactly this plan:"
        yield _fenced(f"-e slipway_expected_plan={report['plan']}")


def _changes(report: Json) -> Iterator[Sequence[str]]:
    """What destroys comes first, because the table is cut."""
    check = report["check"]
    changes = [
        *(report["infrastructure"] or ()),
        *(change for addon in report["addons"] for change in addon["changes"]),
    ]
    for node in report["taints"] or ():
        if node["changed"]:
            yield "taints", verb("update", check=check), f"Node {node['name']}", taints_text(node)
    for change in sorted(changes, key=lambda change: {"delete": 0, "replace": 0, "update": 1}.get(change["action"], 2)):
        part, fields = change.get("addon", "infrastructure"), ", ".join(change.get("fields") or ())
        yield part, verb(change["action"], check=check), subject(change), fields


def _diffs(diffs: Sequence[Json]) -> str:
    shown, room, cut = [], _MOST_DIFF_CHARACTERS, 0
    # New objects come last: their diffs are long, and say the least.
    for text in map(_unified, sorted(diffs, key=lambda diff: "before" in diff and not diff["before"])):
        if len(text) <= room:
            shown.append(text)
            room -= len(text)
        else:
            cut += 1
    return _fenced("\n".join(shown), "diff") + (f"\n\nThe JSON report has {cut} more." if cut else "")


def _unified(diff: Json) -> str:
    if "prepared" in diff:
        return str(diff["prepared"]).rstrip()
    before, after = (_lines(diff.get(side)) for side in ("before", "after"))
    headers = (diff.get("before_header", "before"), diff.get("after_header", "after"))
    return "\n".join(difflib.unified_diff(before, after, *headers, lineterm=""))


def _lines(side: Any) -> list[str]:
    return (side if isinstance(side, str) else dump([side])).splitlines() if side else []


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#~@$!])", r"\\\1", " ".join(str(text).split()))


def _fenced(text: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *([_escaped(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _folded(title: str, body: str, *, opened: bool = False) -> str:
    return f"<details{' open' * opened}>\n<summary>{title}</summary>\n\n{body}\n\n</details>"

"""What is installed on one host, whether it is healthy, and whether it still is as it was applied."""

from __future__ import annotations

from collections.abc import Sequence

from ...module_utils._addons.drift import drift_text
from ...module_utils._base.data import Json, dig
from .files import FORMAT
from .wording import columns, taints_text

__all__ = ["status_of", "status_text"]

_MOST_RUNS = 5


def status_of(results: Json) -> Json:
    target, info = results["target"], results["info"]
    nodes = [node for result in results["taints"] for node in result["nodes"]] if target["taints"] else []
    problems = [
        *(
            f"{addon['name']}: {problem}"
            for addon in info["addons"]
            for problem in (*addon["problems"], *map(drift_text, addon["drift"]))
        ),
        *(f"node {node['name']} should have {taints_text(node)}" for node in nodes if node["changed"]),
    ]
    return {
        "format": FORMAT,
        "cluster": target["name"],
        "target": target["line"],
        "job": "status",
        "protected": bool(dig(info, "cluster", "protected")),
        "addons": info["addons"],
        "problems": problems,
    }


def status_text(status: Json) -> str:
    name = status["cluster"] + " (protected)" * status["protected"]
    count = len(status["problems"])
    verdict = f"has {count} problem{'s' * (count > 1)}" if count else "is healthy, and as it was applied"
    rows = [
        (
            addon["name"],
            addon.get("version") or "",
            "healthy" if addon["healthy"] else "NOT HEALTHY",
            "DRIFTED" if addon["drift"] else "",
        )
        for addon in status["addons"]
    ]
    paragraphs = [
        [f"{name} {verdict}.", *(columns(rows) or ["  No add-on to show."])],
        [f"- {problem}" for problem in status["problems"]],
        ["Last runs:", *columns(_runs(status["addons"]))] if rows else [],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _runs(addons: Sequence[Json]) -> list[Sequence[str]]:
    runs: dict[tuple[str, str], list[str]] = {}
    times: dict[str, str] = {}
    for addon in addons:
        for run in addon["runs"]:
            runs.setdefault((run["run_id"], run["outcome"]), []).append(addon["name"])
            times[run["run_id"]] = max(times.get(run["run_id"], ""), str(run["time"]))
    newest = sorted(runs, key=lambda run: (times[run[0]], run[0]), reverse=True)[:_MOST_RUNS]
    return [(run_id, times[run_id], outcome, ", ".join(runs[run_id, outcome])) for run_id, outcome in newest]

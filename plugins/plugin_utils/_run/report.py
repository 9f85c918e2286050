"""One host's run as data. The summary, the Markdown report and the JSON report are three views of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...module_utils._base.data import Json
from .approval import LATER, Plan, taints_digest
from .files import FORMAT

__all__ = ["report_of"]


def report_of(results: Json) -> Json:
    """`results` holds the registered results of the run's tasks, under the names of the `summary` action's options."""
    target, steps = results["target"], results["target"].get("steps", ())
    built = results["provision"] if target["builds"] else {}
    addons = results["addons"]
    taints = results["taints"] if "taints_and_addons" in steps else []
    strict_arp = results["strict_arp"] if "strict_arp" in steps else {}
    # The add-ons' task is the last that every such run has, so a run that did not get there has failed.
    unfinished = target["stage"] == "install" and "later" not in target and "changes" not in addons
    failed = unfinished or addons.get("failed") or strict_arp.get("failed")
    return {
        "format": FORMAT,
        "cluster": target["name"],
        "target": target["line"],
        "job": target["state"] if target.get("state") == "absent" else target["stage"],
        "check": target["check"],
        "changed": any(result.get("changed") or result.get("revived") for result in (built, addons, strict_arp))
        or any(node["changed"] for node in _nodes(taints)),
        "failed": bool(failed),
        "waited": target.get("options", {}).get("wait", False),
        "error": _cause(results) if failed else "",
        "plan": str(_plan(target, built, taints, addons)) if target["check"] and not failed else "",
        "run_id": addons.get("run_id") or "",
        "kubernetes": results["server"].get("version", "") if "wait" in steps else "",
        "infrastructure": built.get("changes", []) if built else None,
        "changed_outputs": [change["address"] for change in built.get("output_changes", ())],
        "unplanned": built.get("unchecked", []),
        "revived": bool(built.get("revived")),
        "taints": None if failed or not target.get("taints") else _nodes(taints),
        "addons": [] if failed else _addons(addons, destroyed=bool(built) and target.get("state") == "absent"),
        "strict_arp": bool(strict_arp.get("changed")),
        "others": addons.get("others", []) if target.get("whole") else [],
        "unchecked": addons.get("unchecked", []),
        "offline": "offline" in steps,
        "later": target.get("later", ""),
        "diffs": [*_diffs(built), *(diff for result in taints for diff in _diffs(result)), *_diffs(addons)],
    }


def _cause(results: Json) -> str:
    tasks = [results.get(name) or {} for name in ("server", "interim", "addons", "strict_arp")]
    items = [item for task in tasks for item in task.get("results") or [task]]
    return next((str(item.get("msg", "")) for item in (*results["taints"], *items) if item.get("failed")), "")


def _plan(target: Json, built: Json, taints: Sequence[Json], addons: Json) -> Plan:
    infra, digest = built.get("plan_digest", ""), addons.get("plan_digest", "")
    if "later" in target:
        return Plan(infra=infra, addons=LATER)
    plan = Plan(infra=infra, proxy=target.get("proxy", ""))
    if "offline" not in target.get("steps", ()):
        return replace(plan, taints=taints_digest(target.get("declared_taints", ()), taints), addons=digest)
    # Only the plan of the stack that creates the cluster can show, later, that nothing was there before.
    return replace(plan, taints=taints_digest(target["declared_taints"]), render=digest) if infra else Plan()


def _nodes(taints: Sequence[Json]) -> list[Json]:
    nodes: dict[str, Json] = {}
    for node in (node for result in taints for node in result.get("nodes", ())):
        if node["changed"] or node["name"] not in nodes:
            nodes[node["name"]] = node
    return list(nodes.values())


def _addons(result: Json, *, destroyed: bool) -> list[Json]:
    """Each add-on with its own changes. One that is to be absent, and was, is not worth a line."""
    changes: dict[str, list[Json]] = {}
    for change in result.get("changes", ()):
        # What an uninstall keeps still goes with its cluster.
        if not (destroyed and change["action"] == "retain"):
            changes.setdefault(change["addon"], []).append(change)
    listed = {addon["name"]: addon for addon in result.get("addons", ())}
    return [
        {**listed.get(name, {"name": name}), "changes": changes.get(name, [])}
        for name in dict.fromkeys([*listed, *changes])
        if name in changes or listed[name].get("state") != "absent"
    ]


def _diffs(result: Json) -> list[Json]:
    diff = result.get("diff") or []
    return [item for item in (diff if isinstance(diff, list) else [diff]) if item]

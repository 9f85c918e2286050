"""The last lines of a run: short enough to read, and naming whatever was repaired."""

from __future__ import annotations

import contextlib
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...module_utils._base.data import Json
from ...module_utils._base.errors import MissingRequirementError
from ...module_utils._base.requirements import find_program
from .._settings import Settings
from .wording import columns, counts, headline, subject, taints_text, verb

__all__ = ["summary_text"]

_MOST_NAMED = 6


def summary_text(report: Json, settings: Settings) -> str:
    version = f" (Kubernetes {report['kubernetes']})" if report["kubernetes"] and not report["failed"] else ""
    paragraphs = [
        [headline(report) + version + ".", *columns(list(_rows(report)))],
        list(_notes(report, settings)),
        list(_next_steps(report, settings)),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _rows(report: Json) -> Iterator[Sequence[str]]:
    check = report["check"]
    if report["revived"] and not report["infrastructure"]:
        yield "infrastructure", "", "sandbox to start again" if check else "sandbox started again"
    elif report["changed_outputs"] and not report["infrastructure"]:
        yield "infrastructure", "", f"only outputs differ: {', '.join(report['changed_outputs'])}"
    elif report["infrastructure"] is not None:
        yield "infrastructure", "", counts(report["infrastructure"], check=check)
        yield from _named(report["infrastructure"], check=check)
    if report["taints"] is not None:
        yield "taints", "", _taints(report)
    if report["strict_arp"]:
        yield "kube-proxy", "", "strictARP to switch on" if check else "strictARP switched on"
    for addon in report["addons"]:
        yield addon["name"], addon.get("version") or "", counts(addon["changes"], check=check)
        if not _as_a_whole(addon):
            yield from _named(addon["changes"], check=check)


def _as_a_whole(addon: Json) -> bool:
    """Whether it is installed or removed whole. One of its objects, the namespace, may have been there before."""
    created = sum(change["action"] == "create" for change in addon["changes"])
    return addon.get("state") == "absent" or created >= max(2, addon.get("objects", 0) - 1)


def _named(changes: Sequence[Json], *, check: bool) -> Iterator[Sequence[str]]:
    """Deletions come first, because the list is cut."""
    ordered = sorted(changes, key=lambda change: change["action"] not in ("delete", "replace"))
    for change in ordered[:_MOST_NAMED]:
        fields = list(change.get("fields") or ())
        detail = f" ({', '.join(fields[:3])}{', ...' * (len(fields) > 3)})" if fields else ""
        yield "", "", f"- {verb(change['action'], check=check)}: {subject(change)}{detail}"
    if len(ordered) > _MOST_NAMED:
        yield "", "", f"- and {len(ordered) - _MOST_NAMED} more"


def _taints(report: Json) -> str:
    changed = [node for node in report["taints"] if node["changed"]]
    if report["offline"]:
        return "to set when the nodes exist"
    if not changed:
        return "unchanged" if report["taints"] else "no node matches"
    if len(changed) > 3:
        return f"{len(changed)} nodes {verb('update', check=report['check'])}"
    has = "is to have" if report["check"] else "now has"
    return "; ".join(f"{node['name']} {has} {taints_text(node)}" for node in changed)


def _notes(report: Json, settings: Settings) -> Iterator[str]:
    if report["failed"]:
        yield report["error"] or "The cause is printed above."
        return
    present = [addon for addon in report["addons"] if addon.get("state") != "absent"]
    for addon in present:
        for entry in addon.get("addresses") or ():
            yield f"Ingress address: {entry['address']} (Service {entry['namespace']}/{entry['name']})"
    for addon in present:
        if addon.get("newer_version"):
            yield f"{addon['name']} stays at {addon['version']}. Set its version to get {addon['newer_version']}."
    if report["others"]:
        names = ",".join(report["others"])
        yield f"Installed but no longer listed, and left alone. To uninstall: -e bootstrap_remove={names}"
    yield from report["unplanned"]
    if report["later"]:
        yield report["later"]
    elif report["offline"]:
        yield "There is no cluster yet, so the objects were rendered but no server has checked them."
    elif report["check"] and report["unchecked"]:
        yield f"Not everything could be checked beforehand: -v lists {len(report['unchecked'])} such points."
    if report["job"] in ("install", "provision"):
        if settings.sandbox:
            yield "The sandbox's API server is real, but its nodes and addresses are simulated: no container runs."
        if settings.charts == "sample" and any(addon.get("chart") for addon in present):
            yield "The roles' charts are Slipway's samples, not the official ones."


def _next_steps(report: Json, settings: Settings) -> Iterator[str]:
    if report["plan"]:
        yield "To apply exactly this plan, run without --check and add:"
        yield f"  -e slipway_expected_plan={report['plan']}"
    if report["check"] or report["failed"] or report["job"] not in ("install", "provision") or settings.awx:
        return
    file, context = settings.connection.get("kubeconfig"), settings.connection.get("context")
    if isinstance(file, str) and (not settings.local or Path(file).exists()):
        yield (
            "For kubectl"
            + (f" --context {context}" if context else "")
            + ("" if settings.local else ", on the bastion")
            + ":"
        )
        yield f"  export KUBECONFIG={shlex.quote(file)}"
        with contextlib.suppress(MissingRequirementError):
            folder = Path(find_program("kubectl")).parent
            if settings.local and folder.parent.name == ".tools":
                yield f'  export PATH={shlex.quote(str(folder))}:"$PATH"'

"""`slipway_expected_plan`: one line that stands for a host's whole plan, with a digest for each part."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...module_utils._base.data import Json, digest
from ...module_utils._base.errors import InputError
from .._convert import as_mapping, is_blank
from .._paths import find_path, search_roots
from .files import read_stored

__all__ = ["LATER", "PLAN_AGAIN", "STRICT_ARP", "Plan", "changed_nodes", "expected_plan", "taints_digest"]

#: Stands for the add-ons' digest when they could not be planned, so that applying the plan leaves them out.
LATER = "later"
PLAN_AGAIN = "Plan again with --check, or run without an approved plan: -e slipway_expected_plan="

_PREFIX = "sha256:"
STRICT_ARP = digest("strictARP")[: len(_PREFIX) + 16]
_PART = re.compile(rf"(infra|taints|addons|render|proxy):([0-9a-f]{{16,64}}|{LATER})")


@dataclass(frozen=True)
class Plan:
    """Each part is a module's `plan_digest`, or empty. `render` replaces `addons` while there is no cluster."""

    infra: str = ""
    taints: str = ""
    addons: str = ""
    render: str = ""
    #: STRICT_ARP, if the run may edit and restart kube-proxy.
    proxy: str = ""

    def __bool__(self) -> bool:
        return bool(str(self))

    def __str__(self) -> str:
        return "+".join(f"{part}:{value.removeprefix(_PREFIX)}" for part, value in asdict(self).items() if value)

    @classmethod
    def parse(cls, text: str) -> Plan | None:
        matches = [_PART.fullmatch(part) for part in text.strip().split("+")]
        if not all(matches):
            return None
        return cls(**{match[1]: LATER if match[2] == LATER else _PREFIX + match[2] for match in matches if match})


def expected_plan(variables: Mapping[str, Any]) -> Plan:
    """The variable is a plan, a mapping of hosts to plans, or the folder to which the plan's reports were written."""
    given, host = variables.get("slipway_expected_plan"), variables["inventory_hostname"]
    if is_blank(given):
        return Plan()
    if isinstance(given, Mapping) or str(given).lstrip().startswith("{"):
        text = as_mapping(given, "slipway_expected_plan").get(host)
    elif plan := Plan.parse(str(given)):
        return plan
    else:
        folder = find_path(str(given), search_roots(variables.get("inventory_dir")), Path.is_dir)
        if folder is None:
            raise InputError("slipway_expected_plan is neither a plan nor a folder of reports.", hint=PLAN_AGAIN)
        report = folder / f"{host}.json"
        text = read_stored(report).get("plan") if report.exists() else None
    if not (plan := Plan.parse(str(text))):
        raise InputError(f"slipway_expected_plan holds no plan for {host}.", hint=PLAN_AGAIN)
    return plan


def changed_nodes(results: Sequence[Json]) -> list[Json]:
    """From the results of a loop over `node_taint`."""
    return [node for result in results for node in result["nodes"] if node["changed"]]


def taints_digest(declared: Sequence[Json], compared: Sequence[Json] = ()) -> str:
    """Of the taints asked for, and of the nodes that would change. `compared` holds `node_taint`'s results."""
    nodes = [[node["name"], node["taints"]] for node in changed_nodes(compared)]
    return digest([declared, nodes])[: len(_PREFIX) + 16] if declared else ""

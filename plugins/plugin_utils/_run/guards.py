"""Refusals that depend on what was read from the cluster."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ...module_utils._base.data import Json, dig
from ...module_utils._base.errors import InputError, SlipwayError, bullet_list
from .._convert import as_bool
from .._settings import Settings
from .approval import PLAN_AGAIN, taints_digest

__all__ = ["check_name", "check_status", "check_taints", "removals"]

# Nothing has this name, or nothing listens there. Silence or a refused login may well hide a live cluster.
_GONE = re.compile(
    r"Cannot reach \S+: (Connection refused|DNS lookup failed: (Name or service not known|nodename nor))"
)


def check_name(info: Json, settings: Settings) -> None:
    remembered = dig(info, "cluster", "name")
    if remembered and remembered != settings.name:
        raise InputError(
            f"The kubeconfig of {settings.name} leads to the cluster {remembered}.",
            hint=f"Correct the kubeconfig or, if {remembered} is the one that you mean: -e slipway_name={remembered}",
        )


def check_status(target: Json, problems: list[str], variables: Mapping[str, Any]) -> None:
    if target["stage"] == "verify" or as_bool(variables.get("slipway_fail_on_drift"), "slipway_fail_on_drift"):
        raise SlipwayError(f"{target['name']} is not as it should be:\n{bullet_list(problems)}")


def check_taints(target: Json, compared: list[Json]) -> None:
    expected = target["expected"]
    if expected["addons"] and expected["taints"] != taints_digest(target["declared_taints"], compared):
        raise InputError("The changes to the nodes' taints are no longer those of the approved plan.", hint=PLAN_AGAIN)


def removals(target: Json, info: Json, variables: Mapping[str, Any], settings: Settings) -> list[Json]:
    """Items that uninstall every add-on, if this cluster may be destroyed. `info` may be a failure."""
    if "addons" not in info:
        cause = str(info.get("msg"))
        if _GONE.search(cause) or as_bool(variables.get("slipway_assume_gone"), "slipway_assume_gone"):
            return []
        raise SlipwayError(
            f"Cannot tell whether {settings.name} is protected or has load balancers: {cause}",
            hint="To destroy its infrastructure without asking it: -e slipway_assume_gone=true",
        )
    check_name(info, settings)
    if dig(info, "cluster", "protected") and settings.protected is None:
        raise InputError(
            f"{settings.name} is marked as protected.", hint="To destroy it anyway: -e slipway_protected=false"
        )
    items: list[Json] = [{"name": addon["name"], "state": "absent"} for addon in info["addons"]]
    if items and any(target["expected"].values()) and not target["expected"]["addons"]:
        raise InputError("The approved plan does not cover the add-ons.", hint=PLAN_AGAIN)
    return items

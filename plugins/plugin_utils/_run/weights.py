"""How traffic is shared between a blue and a green cluster."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...module_utils._base.errors import InputError
from .._convert import as_int, as_text, as_texts

__all__ = ["current_weights", "wanted_weights"]


def current_weights(variables: Mapping[str, Any]) -> dict[str, int]:
    """From the outputs of the shared stack. Before its first apply, neither cluster has traffic."""
    pair = as_texts(variables.get("switch_clusters"), "switch_clusters", ("blue", "green"))
    if len(set(pair)) != 2 or set(pair) - set(variables["groups"].get("clusters", ())):
        raise InputError(
            f"A switch needs two hosts of the group `clusters`, not {', '.join(pair)}.",
            hint="Name them: -e switch_clusters=ONE,OTHER",
        )
    outputs = variables.get("provision_outputs") or {}
    if outputs and "weights" not in outputs:
        raise InputError(
            "The shared stack was applied, but its state has no output `weights`, so today's traffic is unknown.",
            hint="Add that output, not sensitive, and apply the stack once with today's weights.",
        )
    weights = outputs.get("weights") or {}
    return {name: as_int(weights.get(name), f"The weight of {name}") for name in pair}


def wanted_weights(variables: Mapping[str, Any]) -> dict[str, int]:
    """The cluster is always named, because a rerun that chose the idle one by itself would switch back."""
    current = current_weights(variables)
    name = as_text(variables.get("switch_to"), "switch_to")
    if name not in current:
        now = ", ".join(f"{cluster} {weight}%" for cluster, weight in current.items())
        raise InputError(
            f"switch_to must name {' or '.join(current)}. The traffic is now: {now}.",
            hint=f"To move it to the idle one: -e switch_to={min(current, key=current.__getitem__)}",
        )
    weight = as_int(variables.get("switch_weight"), "switch_weight", 100, minimum=0, maximum=100)
    (other,) = set(current) - {name}
    if 100 - weight > current[other]:
        raise InputError(
            f"That would send more traffic to {other}, which this run does not verify.",
            hint=f"Switch to it instead: -e switch_to={other} -e switch_weight={100 - weight}"
            if any(current.values())
            else "The first cluster takes all of it: -e switch_weight=100",
        )
    return {cluster: weight if cluster == name else 100 - weight for cluster in current}

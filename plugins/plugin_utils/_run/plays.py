"""Which hosts each play of a promotion, or of a switch, runs on."""

from __future__ import annotations

from typing import Any

from .._convert import as_bool, as_choice, as_text

__all__ = ["promotion_hosts", "promotion_stage", "switch_hosts"]

# Ansible passes over a play whose pattern matches no host.
_NOBODY = "!all"
# For each play its group, the values of promote_stage under which it runs, and those under which it does with --check.
_PROMOTION = {
    "preview": ("production", ("all", "staging"), ("all", "staging")),
    "stage": ("staging", ("all", "staging"), ("all", "staging")),
    "verify": ("staging", ("all", "staging"), ()),
    "plan": ("production", ("all", "staging", "production"), ("production",)),
    "apply": ("production", ("all", "production"), ()),
}


def promotion_stage(given: Any) -> str:
    return as_choice(given, "promote_stage", ("all", "staging", "production"), "all")


def promotion_hosts(play: str, stage: Any, check: bool) -> str:
    group, for_real, in_check_mode = _PROMOTION[play]
    return group if promotion_stage(stage) in (in_check_mode if check else for_real) else _NOBODY


def switch_hosts(cluster: Any, wanted: Any) -> str:
    """The cluster that gets the traffic, if the play is `wanted`."""
    return as_text(cluster, "switch_to", _NOBODY) if as_bool(wanted, "switch_bootstrap", True) else _NOBODY

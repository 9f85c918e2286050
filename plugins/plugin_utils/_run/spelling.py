"""Ansible ignores a misspelt variable, so that the run would quietly use the default."""

from __future__ import annotations

import difflib
from collections.abc import Iterable

from ...module_utils._base.errors import InputError, bullet_list
from .._roles.variables import options_of

__all__ = ["SLIPWAY_VARIABLES", "check_spelling"]

_NAMES = """
    adopt assume_gone charts charts_ca_file charts_password charts_plain_http charts_username confirm context dir
    expected_plan fail_on_drift image_registry kubeconfig mirror_dir mirror_from name on_failure only protected
    record_namespace rehearse rename report_dir rollback_to timeout verify wait
"""
SLIPWAY_VARIABLES = tuple(f"slipway_{name}" for name in _NAMES.split())

_ROLES = ("provision", "bootstrap", "nodes", "metallb", "istio", "traefik", "service_catalog", "osba")


def check_spelling(names: Iterable[str]) -> None:
    """Only near misses are refused: users keep variables of their own under these prefixes too."""
    given = set(names)
    known = {"slipway": SLIPWAY_VARIABLES, **{role: tuple(options_of(role)) for role in _ROLES}}
    misses = [
        f"{name}: did you mean {prefix}_{close[0]}?"
        for prefix, options in known.items()
        for name in sorted(given.difference(options))
        if name.startswith(f"{prefix}_")
        and (close := _close(name[len(prefix) + 1 :], [option[len(prefix) + 1 :] for option in options]))
    ]
    if misses:
        raise InputError("Unknown variables:\n" + bullet_list(misses), hint="Correct or rename them.")


def _close(word: str, options: list[str]) -> list[str]:
    return difflib.get_close_matches(word, options, n=1, cutoff=0.87)

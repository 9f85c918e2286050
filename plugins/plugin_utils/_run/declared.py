"""What a host's variables ask for: the add-ons of all roles as one list, and the taints."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from ...module_utils._base.data import Json
from ...module_utils._base.errors import InputError
from .._convert import as_choice, as_list, as_texts
from .._roles.arrange import arrange_addons
from .._roles.webapp import webapp_addons
from .._settings import Settings
from .._variables import NotYetKnownError
from .release import pinned

__all__ = ["ROLES", "declared_addons", "declared_taints"]

ROLES = ("metallb", "istio", "traefik", "osba", "service_catalog")

_ON_THE_SANDBOX = ("metallb", "istio", "traefik", "osba")


def declared_addons(variables: Mapping[str, Any], settings: Settings, *, known_only: bool = False) -> list[Json]:
    """Items for the `addons` module. With `known_only`, less those that wait for the stack's outputs."""
    if "bootstrap_install" in variables:
        alone = arrange_addons(variables["bootstrap_install"], asdict(settings))
        return [addon for addon in alone if _is_selected(addon, settings.only)]
    removed = as_texts(variables.get("bootstrap_remove"), "bootstrap_remove")
    items: list[Any] = []
    unread: dict[str, InputError] = {}
    for role, read in _sources(variables, settings, removed).items():
        try:
            items += read()
        except InputError as error:
            unread[role] = error
    kept = [item for item in items if not (isinstance(item, Mapping) and _is_named(item, removed))]
    roles = {item.get("name"): item.get("role") for item in items if isinstance(item, Mapping)}
    gone = [{"name": name, "state": "absent", **({"role": roles[name]} if roles.get(name) else {})} for name in removed]
    addons = arrange_addons([*kept, *gone], asdict(settings))
    unmatched = [name for name in settings.only if name != "nodes" and not any(_is_named(a, [name]) for a in addons)]
    # A team that deploys only its own add-ons need not have the secrets of the others.
    for role, failure in unread.items():
        needed = not settings.only or unmatched or role in settings.only
        if needed and not (known_only and isinstance(failure, NotYetKnownError)):
            raise failure
    if unmatched and not unread:
        names = sorted({addon["name"] for addon in addons if addon.get("state") != "absent"})
        raise InputError(
            f"slipway_only names {', '.join(unmatched)}, which this cluster's variables do not declare.",
            hint=f"They declare: {', '.join(names) or 'nothing'}.",
        )
    return pinned([addon for addon in addons if _is_selected(addon, settings.only)], variables.get("bootstrap_release"))


def declared_taints(variables: Mapping[str, Any], settings: Settings) -> list[Json]:
    """Arguments for the `node_taint` module, one mapping for each call."""
    if settings.only and "nodes" not in settings.only:
        return []
    name = "bootstrap_taints" if "bootstrap_install" in variables else "nodes_taint_tasks"
    return as_list(variables.get(name), name)


def _sources(
    variables: Mapping[str, Any], settings: Settings, removed: list[str]
) -> dict[str, Callable[[], list[Any]]]:
    listed = as_texts(variables.get("bootstrap_addons"), "bootstrap_addons", _ON_THE_SANDBOX * settings.sandbox)
    roles = [as_choice(role, "Each item of bootstrap_addons", ROLES) for role in listed]

    def of_role(role: str) -> Callable[[], list[Any]]:
        # The broker brings the catalog, which must not come twice when it is listed as well.
        return lambda: [
            item for item in variables[f"{role}_addons"] if item["role"] == role or item["role"] not in roles
        ]

    return {
        **{role: of_role(role) for role in ("nodes", *roles) if role not in removed},
        "webapp": lambda: webapp_addons(variables.get("bootstrap_webapps"), "bootstrap_webapps"),
        "": lambda: as_list(variables.get("bootstrap_extra_addons"), "bootstrap_extra_addons"),
    }


def _is_named(addon: Mapping[str, Any], names: list[str]) -> bool:
    return addon.get("name") in names or addon.get("role") in names


def _is_selected(addon: Json, only: list[str]) -> bool:
    return not only or _is_named(addon, only)

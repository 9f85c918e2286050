"""The items of `addons`: their options, and what can be checked without a chart or a cluster."""

from __future__ import annotations

import graphlib
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from .._base.data import Json
from .._base.errors import InputError, bullet_list
from .._helm.options import CHART_SPEC
from .._kube.objects import DNS_LABEL

__all__ = ["ADDON_SPEC", "RECORD_SPEC", "RUN_SPEC", "check_graph", "check_items", "dependency_order"]

_KINDS: Json = {"type": "list", "elements": "str", "default": []}

ADDON_SPEC: Json = {
    **CHART_SPEC,
    "name": {"type": "str", "required": True},
    "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
    "role": {"type": "str"},
    "needs": {"type": "list", "elements": "str", "default": []},
    "manifests": {"type": "list", "elements": "raw", "default": []},
    "release_name": {"type": "str"},
    "namespace_labels": {"type": "dict", "default": {}},
    "image_registry": {"type": "str"},
    "default_version": {"type": "str"},
    "version_from": {"type": "str"},
    "version_values": {"type": "list", "elements": "str", "default": []},
    "max_minor_step": {"type": "int"},
    "kubernetes_versions": {"type": "dict", "default": {}},
    "rotate_secrets": {"type": "bool", "default": False, "no_log": False},
    "skip_crds": {"type": "bool", "default": False},
    "allow_empty": {"type": "bool", "default": False},
    "recreate": _KINDS,
    "prune_first": _KINDS,
    "skip_dry_run": _KINDS,
    "provides": _KINDS,
    "purge": {
        **_KINDS,
        "choices": ["Namespace", "CustomResourceDefinition", "PersistentVolumeClaim", "keep", "history"],
    },
    "ready_conditions": {"type": "dict", "default": {}},
    "yield_fields": {
        "type": "list",
        "elements": "dict",
        "default": [],
        "options": {
            "kind": {"type": "str", "required": True},
            "name": {"type": "str"},
            "path": {"type": "str", "required": True},
        },
    },
    "checks": {
        "type": "list",
        "elements": "dict",
        "default": [],
        "options": {
            "when": {"type": "str", "choices": ["present", "install", "absent"], "default": "present"},
            "api_version": {"type": "str", "required": True},
            "kind": {"type": "str", "required": True},
            "namespace": {"type": "str"},
            "name": {"type": "str"},
            "label_selector": {"type": "str"},
            "field_selector": {"type": "str"},
            "matching": {"type": "dict", "default": {}},
            "missing": {"type": "bool", "default": False},
            "level": {"type": "str", "choices": ["refuse", "warn"], "default": "refuse"},
            "msg": {"type": "str", "required": True},
        },
    },
}

RECORD_SPEC: Json = {"record_namespace": {"type": "str", "default": "slipway-system"}}

RUN_SPEC: Json = {
    **RECORD_SPEC,
    "wait": {"type": "bool", "default": True},
    "timeout": {"type": "int", "default": 600},
    "lock_timeout": {"type": "int"},
    "on_failure": {"type": "str", "choices": ["rollback", "keep"], "default": "rollback"},
    "expected_plan": {"type": "str"},
    "cluster_name": {"type": "str"},
    "rename_cluster": {"type": "bool", "default": False},
}

_CHART_ONLY = ("repo", "version", "values", "values_files", "secret_values")


def dependency_order(needs: Mapping[str, Iterable[str]]) -> list[str]:
    """The keys of `needs`, each after those that it needs, and otherwise by name."""
    sorter = graphlib.TopologicalSorter({name: set(needs[name]) & needs.keys() for name in sorted(needs)})
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        cycle = " needs ".join(reversed(error.args[1]))
        raise InputError(f"The add-ons' needs form a cycle: {cycle}.", hint="Remove one of these needs.") from None
    order: list[str] = []
    while ready := sorted(sorter.get_ready()):
        order += ready
        sorter.done(*ready)
    return order


def check_items(items: Sequence[Any]) -> list[Json]:
    """Check items as a user wrote them, as the module will, and return them with their defaults."""
    checked, problems = [], []
    for index, item in enumerate(items):
        if not isinstance(item, Mapping):
            raise InputError(f"Add-on {index + 1} must be a mapping with a name.")
        result = ArgumentSpecValidator(ADDON_SPEC).validate(dict(item))
        checked.append(result.validated_parameters)
        for error in result.errors.errors:
            prefix = "unknown option " if type(error).__name__ == "UnsupportedError" else ""
            problems.append(f"{item.get('name') or f'add-on {index + 1}'}: {prefix}{error.msg}")
    _refuse(problems)
    check_graph(checked)
    return checked


def check_graph(items: Sequence[Mapping[str, Any]]) -> None:
    """Check items that have passed ADDON_SPEC against each other."""
    names = [item["name"] for item in items]
    absent = {item["name"] for item in items if item["state"] == "absent"}
    problems = [f"{name}: listed more than once" for name in sorted(set(names)) if names.count(name) > 1]
    for item in items:
        name = item["name"]
        if name in absent:
            continue
        for option in ("name", "namespace"):
            if item.get(option) and not re.fullmatch(DNS_LABEL, item[option]):
                problems.append(f"{name}: {option} must be at most 63 lowercase letters, digits and hyphens")
        if not item.get("chart"):
            problems += [f"{name}: {option} needs a chart" for option in _CHART_ONLY if item.get(option)]
        problems += [f"{name}: needs {need}, which this run removes" for need in item["needs"] if need in absent]
        if not all(isinstance(span, list) and span for span in (item["kubernetes_versions"] or {}).values()):
            problems.append(f"{name}: each value of kubernetes_versions must list a first and a last version")
        for pattern in (pattern for check in item["checks"] for pattern in check["matching"].values()):
            try:
                re.compile(str(pattern))
            except re.error as error:
                problems.append(f"{name}: {pattern} is not a regular expression: {error}")
    _refuse([*problems, *(["an add-on has an empty name"] if "" in names else [])])
    dependency_order({item["name"]: item["needs"] for item in items})


def _refuse(problems: list[str]) -> None:
    if problems:
        raise InputError(f"The add-ons are not valid, and nothing was written:\n{bullet_list(problems)}")

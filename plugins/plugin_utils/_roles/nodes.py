"""Taints, and the DaemonSets that must run on tainted nodes all the same."""

from __future__ import annotations

import re
from typing import Any

from ...module_utils._base.data import Json, merge
from ...module_utils._base.errors import InputError
from ...module_utils._kube.objects import selector_text
from ...module_utils._kube.taints import parse_taints
from .._convert import as_text
from .charts import Settings, absent
from .objects import check_image, check_name, check_unique, environment, given, manifest, texts
from .variables import role_variables

__all__ = ["nodes_addons", "nodes_taint_tasks"]

_WINDOWS = {"kubernetes.io/os": "windows"}
_EXAMPLE = {
    "nodes_taints": [{"selector": _WINDOWS, "taints": ["os=windows:NoSchedule"], "min_nodes": 1}],
    "nodes_daemonsets": [{"name": "windows-agent", "image": "registry.k8s.io/pause:3.10", "node_selector": _WINDOWS}],
}


def nodes_taint_tasks(variables: Any, settings: Settings) -> list[Json]:
    """The arguments of one node_taint task for each item of nodes_taints."""
    return [{**given(**entry), "taints": entry["taints"]} for entry in _variables(variables, settings)["taints"] or []]


def nodes_addons(variables: Any, settings: Settings) -> list[Json]:
    nodes = _variables(variables, settings)
    items = nodes["daemonsets"] or []
    check_unique((item["name"] for item in items), "nodes_daemonsets")
    return [_daemonset(item, nodes["taints"] or []) for item in items]


def _variables(variables: Any, settings: Settings) -> Json:
    nodes = role_variables("nodes", variables)
    if settings["sandbox"] and nodes["taints"] is None:
        example = role_variables("nodes", _EXAMPLE)
        nodes = {key: example[key] if value is None else value for key, value in nodes.items()}
    for index, entry in enumerate(nodes["taints"] or []):
        title = f"nodes_taints[{index}]"
        if bool(entry["name"]) == bool(entry["selector"]):
            raise InputError(f"{title} needs either name or selector.")
        if isinstance(entry["selector"], dict):
            entry["selector"] = selector_text(texts(entry["selector"], f"{title}.selector"))
        entry["selector"] = as_text(entry["selector"], f"{title}.selector") or None
        entry["taints"] = _parsed(entry["taints"], title, present=entry["state"] == "present")
    return nodes


def _daemonset(item: Json, taints: list[Json]) -> Json:
    name = item["name"]
    check_name(name, "nodes_daemonsets", longest=40)
    if item["state"] == "absent":
        return absent(f"nodes-{name}", "nodes")
    title = f"nodes_daemonsets: {name}"
    if not (item["image"] and item["node_selector"]):
        raise InputError(f"{title} needs an image and a node_selector.")
    check_image(item["image"], f"{title}: image")
    check_name(item["namespace"], f"{title}: namespace")
    selector = texts(item["node_selector"], f"{title}: node_selector")
    tolerated = _parsed(item["tolerate"], title, present=False) + _taints_of(selector, taints)
    container = given(
        name=name,
        image=item["image"],
        command=item["command"],
        args=item["args"],
        env=environment(item["env"], f"{title}: env"),
    )
    pod = given(
        nodeSelector=selector,
        tolerations=list({str(entry): entry for entry in map(_toleration, tolerated)}.values()),
        automountServiceAccountToken=False,
        containers=[merge(container, item["container"])],
    )
    labels = {"app.kubernetes.io/name": name}
    spec = {
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": merge(pod, item["pod"])},
    }
    return {
        "name": f"nodes-{name}",
        "role": "nodes",
        "namespace": item["namespace"],
        "manifests": [manifest("apps/v1", "DaemonSet", name, spec=spec)],
        **given(namespace_labels=texts(item["namespace_labels"], f"{title}: namespace_labels")),
    }


def _taints_of(node_selector: dict[str, str], entries: list[Json]) -> list[Json]:
    """The taints that nodes_taints puts on every node that `node_selector` picks."""
    wanted = set(map("=".join, node_selector.items()))
    return [
        taint
        for entry in entries
        if entry["state"] == "present"
        and entry["selector"]
        and set(re.sub(r"\s", "", entry["selector"]).replace("==", "=").split(",")) <= wanted
        for taint in entry["taints"]
    ]


def _toleration(taint: Json) -> Json:
    operator = "Equal" if taint.get("value") else "Exists"
    return given(key=taint["key"], operator=operator, value=taint.get("value"), effect=taint.get("effect"))


def _parsed(entries: list[Any], title: str, *, present: bool) -> list[Json]:
    try:
        return [given(**vars(taint)) for taint in parse_taints(entries, present=present)]
    except InputError as error:
        raise InputError(f"{title}: {error.message}") from None

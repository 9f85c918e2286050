"""Where each chart comes from under `slipway_charts`, and the pieces that chart-based add-ons share."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...module_utils._base.data import Json
from ...module_utils._base.errors import InputError
from ...module_utils._base.yaml_text import load_mapping
from .objects import check_name, given
from .variables import ROLES

__all__ = ["CHARTS", "Settings", "absent", "chart_source", "no_other_copy", "placement", "unstamped", "version_of"]

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Chart:
    role: str
    repo: str
    #: The version that a first install gets. Change it only after `make test-upstream` has passed with the new one.
    pin: str
    #: What Chart.yaml says in git, for projects that write the real version into it only when they publish.
    git_version: str = ""


_ISTIO = Chart("istio", "https://blob.istio.io/istio-release/charts", "1.30.3", git_version="1.0.0")

CHARTS = {
    **dict.fromkeys(("base", "istiod", "gateway", "cni", "ztunnel"), _ISTIO),
    "metallb": Chart("metallb", "https://metallb.github.io/metallb", "0.16.1"),
    "traefik": Chart("traefik", "https://traefik.github.io/charts", "41.3.0"),
    "catalog": Chart("service_catalog", "oci://registry.drycc.cc/charts", "0.5.3", git_version="0.3.2"),
}


def version_of(text: str, variable: str) -> tuple[int, int, int]:
    match = re.fullmatch(r"(\d+)\.(\d+)\.(\d+)([-+][\w.+-]+)?", text)
    if not match:
        raise InputError(f"{variable} must be one exact chart version, such as 1.2.3, not {text!r}.")
    return int(match[1]), int(match[2]), int(match[3])


def chart_source(name: str, version: str | None, settings: Settings) -> Json:
    """The options of an add-on that say which chart it has. `version` is the user's, if there is one."""
    chart, source = CHARTS[name], settings["charts"]
    # For a chart folder, default_version only tells chart_mirror under which version to pack it.
    if source == "sample":
        return {"chart": str(ROLES / chart.role / "files" / "charts" / name), "default_version": chart.pin}
    if release := unstamped(name, version, settings):
        return {"chart": str(Path(source) / name), "default_version": release}
    options = given(chart=name, repo=chart.repo, version=version, default_version=chart.pin)
    if source == "upstream":
        return options
    if "://" not in source:
        return {**options, "repo": source}
    login = {key: settings.get(f"charts_{key}") or None for key in ("username", "password", "ca_file", "plain_http")}
    return {**options, "repo": source, **given(**login)}


def unstamped(name: str, version: str | None, settings: Settings) -> str:
    """The release that a chart taken straight from git stands for. Empty for any other chart."""
    chart, folder = CHARTS[name], Path(settings["charts"])
    file = folder / name / "Chart.yaml"
    if not (chart.git_version and folder.is_absolute() and file.is_file()):
        return ""
    if version and (folder / f"{name}-{version}.tgz").is_file():
        return ""
    return (version or chart.pin) if load_mapping(file).get("version") == chart.git_version else ""


def placement(role: str, variables: Json) -> Json:
    """The role's label, namespace and release name, checked along with its version."""
    check_name(variables["namespace"], f"{role}_namespace")
    check_name(variables["release_name"], f"{role}_release_name", longest=40)
    if variables.get("version"):
        version_of(variables["version"], f"{role}_version")
    return {"role": role, "namespace": variables["namespace"], "release_name": variables["release_name"]}


def absent(name: str, role: str) -> Json:
    return {"name": name, "role": role, "state": "absent"}


def no_other_copy(title: str, role: str, *, kind: str = "Deployment", lift: str = "", **selection: Any) -> Json:
    """A check that stops a first install beside a copy under another namespace or release name."""
    return {
        "when": "install",
        "api_version": "apps/v1",
        "kind": kind,
        **selection,
        "msg": f"{title} already runs in this cluster. To take that copy over, set {role}_namespace and"
        f" {role}_release_name to match it, and add -e slipway_adopt=true.{lift}",
    }

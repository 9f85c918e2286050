"""The `slipway_*` variables, which no role defines, resolved for one host."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..module_utils._base.data import Json, dig
from ..module_utils._base.errors import InputError
from ..module_utils._kube.kubeconfig import refuse_encoded
from ._cluster_choice import in_awx, provisioner, runs_locally
from ._convert import as_bool, as_choice, as_int, as_mapping, as_text, as_texts, is_blank
from ._paths import find_path, search_roots
from ._variables import NotYetKnownError

__all__ = ["Settings", "resolve"]


@dataclass(frozen=True)
class Settings:
    """The `settings` lookup documents each field."""

    name: str
    local: bool
    awx: bool
    dir: str
    host_dir: str
    kubeconfig: str
    connection: Json
    provision_with: str
    sandbox: bool
    charts: str
    charts_username: str
    charts_password: str
    charts_ca_file: str
    charts_plain_http: bool
    image_registry: str
    wait: bool
    timeout: int
    adopt: bool
    on_failure: str
    record_namespace: str
    only: list[str]
    rename: bool
    protected: bool | None
    rehearse: bool
    report_dir: str


@dataclass(frozen=True)
class _Paths:
    roots: list[Path]
    local: bool

    def place(self, name: str) -> str:
        """Where something is to be kept. On a bastion, the path is the bastion's to resolve."""
        return str(self.roots[0] / Path(name).expanduser()) if self.local else name

    def find(self, name: str) -> str:
        return str(find_path(name, self.roots) or self.place(name))


def resolve(variables: Mapping[str, Any], environ: Mapping[str, str]) -> Settings:
    def text(name: str, default: str = "") -> str:
        return as_text(variables.get(name), name, default)

    def flag(name: str, default: bool = False) -> bool:
        return as_bool(variables.get(name), name, default)

    host = str(variables["inventory_hostname"])
    if "/" in host or host.startswith("."):
        raise InputError(f"The host name {host!r} cannot name a folder.", hint="Rename it in the inventory.")
    local = runs_locally(variables)
    paths = _Paths(search_roots(variables.get("inventory_dir")), local)
    chosen = provisioner(variables, environ, local=local)
    folder = paths.place(text("slipway_dir", ".slipway"))
    # A plan that starts on an empty disk leaves none there, and gets its kubeconfig in a temporary folder.
    kubeconfig = dig(variables.get("provision_result"), "kubeconfig") or f"{folder}/{host}/kubeconfig"
    return Settings(
        name=text("slipway_name", host),
        local=local,
        awx=in_awx(variables, environ),
        dir=folder,
        host_dir=f"{folder}/{host}",
        kubeconfig=kubeconfig,
        connection=_connection(variables, chosen, kubeconfig, paths),
        provision_with=chosen,
        sandbox=chosen == "sandbox",
        charts=_charts(text("slipway_charts", "sample" if chosen == "sandbox" else "upstream"), paths),
        charts_username=text("slipway_charts_username"),
        charts_password=text("slipway_charts_password"),
        charts_ca_file=(ca_file := text("slipway_charts_ca_file")) and paths.find(ca_file),
        charts_plain_http=flag("slipway_charts_plain_http"),
        image_registry=text("slipway_image_registry"),
        wait=flag("slipway_wait", True),
        timeout=as_int(variables.get("slipway_timeout"), "slipway_timeout", 600, minimum=1),
        adopt=flag("slipway_adopt"),
        on_failure=as_choice(
            variables.get("slipway_on_failure"), "slipway_on_failure", ("rollback", "keep"), "rollback"
        ),
        record_namespace=text("slipway_record_namespace", "slipway-system"),
        only=as_texts(variables.get("slipway_only"), "slipway_only"),
        rename=flag("slipway_rename"),
        protected=None if is_blank(variables.get("slipway_protected")) else flag("slipway_protected"),
        rehearse=flag("slipway_rehearse"),
        report_dir=(report := text("slipway_report_dir")) and _Paths(paths.roots, local=True).place(report),
    )


def _connection(variables: Mapping[str, Any], chosen: str, own_kubeconfig: str, paths: _Paths) -> Json:
    """Connection options for the modules. Only `existing` may leave them to the K8S_AUTH_* variables."""
    if chosen == "sandbox":
        return {"kubeconfig": own_kubeconfig}
    try:
        given = variables.get("slipway_kubeconfig")
        context = as_text(variables.get("slipway_context"), "slipway_context")
    except NotYetKnownError:
        if chosen == "existing":
            raise
        return {"kubeconfig": own_kubeconfig}
    options: Json = {"context": context} if context else {}
    if is_blank(given):
        # A context is looked for in the user's own kubeconfig only if the stack gives none, lest a namesake be hit.
        from_stack = dig(variables, "provision_result", default={}).get("kubeconfig", Path(own_kubeconfig).exists())
        return (
            options
            if chosen == "existing" or (context and not from_stack)
            else {**options, "kubeconfig": own_kubeconfig}
        )
    refuse_encoded(str(given), "slipway_kubeconfig")
    if isinstance(given, Mapping) or re.search(r"^\s*\{|\n\s*\S", str(given)):
        return {**options, "kubeconfig": as_mapping(given, "slipway_kubeconfig")}
    return {**options, "kubeconfig": paths.find(as_text(given, "slipway_kubeconfig"))}


def _charts(source: str, paths: _Paths) -> str:
    return source if source in ("upstream", "sample") or "://" in source else paths.find(source)

"""From the connection options to one cluster and one user, with kubectl's rules for kubeconfig files."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._base.data import Json, dig
from .._base.errors import InputError
from .._base.masking import remember
from .._base.yaml_text import load, load_mapping
from .shapes import CLUSTER, USER, check_shape

__all__ = ["CONNECTION_SPEC", "NoKubeconfigError", "Target", "given_options", "refuse_encoded", "resolve"]

CONNECTION_SPEC: Json = {
    "kubeconfig": {"type": "raw"},
    "context": {"type": "str"},
    "host": {"type": "str"},
    "api_key": {"type": "str", "no_log": True},
    "ca_cert": {"type": "path", "aliases": ["ssl_ca_cert"]},
    "client_cert": {"type": "path", "aliases": ["cert_file"]},
    "client_key": {"type": "path", "aliases": ["key_file"]},
    "validate_certs": {"type": "bool", "aliases": ["verify_ssl"]},
    "proxy": {"type": "str"},
}

_PATH_KEYS = ("certificate-authority", "client-certificate", "client-key", "tokenFile")
_SECRET_KEYS = ("token", "password", "client-key-data")
_OIDC_SECRET_KEYS = ("id-token", "refresh-token", "client-secret")


class NoKubeconfigError(InputError):
    """The kubeconfig is missing or empty, as it is until its cluster has been built."""


@dataclass(frozen=True)
class Target:
    """The `cluster` and `user` stanzas of one context, with absolute paths."""

    cluster: Json
    user: Json
    user_name: str = ""
    #: The file that defines the user, to which a refreshed OIDC token is saved.
    user_file: Path | None = None
    context: str = ""

    @property
    def server(self) -> str:
        server = str(self.cluster["server"]).rstrip("/")
        return server if "://" in server else f"https://{server}"


def given_options(params: Mapping[str, Any]) -> Json:
    """The connection options that are set. K8S_AUTH_* fills the gaps, unless a kubeconfig is given."""
    options = {name: params[name] for name in CONNECTION_SPEC if params.get(name) not in (None, "", {})}
    if "kubeconfig" not in options:
        for name, spec in CONNECTION_SPEC.items():
            for spelling in (name, *spec.get("aliases", ())):
                if value := os.environ.get(f"K8S_AUTH_{spelling.upper()}", "").strip():
                    # Only a clear "no" switches verification off.
                    off = value.lower() in ("false", "no", "off", "0")
                    options.setdefault(name, not off if spec["type"] == "bool" else value)
    return options


def resolve(params: Mapping[str, Any]) -> Target:
    """Never the cluster that this process happens to run in, and never ambient credentials for a given host."""
    options = given_options(params)
    if "host" in options and not options.keys() & {"kubeconfig", "context"}:
        target = Target({}, {})
    else:
        source = options.get("kubeconfig") or os.environ.get("KUBECONFIG") or "~/.kube/config"
        target = _select(_read(source), options.get("context"))
    _override(target, options)
    remember([target.user.get(key) for key in _SECRET_KEYS])
    remember([dig(target.user, "auth-provider", "config", key) for key in _OIDC_SECRET_KEYS])
    if not target.cluster.get("server"):
        raise InputError("The kubeconfig's cluster has no server.")
    return target


def refuse_encoded(text: str, name: str) -> None:
    """A kubeconfig in base64 must not be taken for a path, because errors quote paths."""
    if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9+/=\s]{199,}", text.strip()):
        raise InputError(f"{name} is neither a path nor YAML or JSON text.", hint="If it is base64, use b64decode.")


def _read(source: Any) -> list[tuple[Json, Path | None]]:
    if isinstance(source, Mapping):
        return [(dict(source), None)]
    if not isinstance(source, str):
        raise InputError(f"kubeconfig must be a path or a mapping, not a {type(source).__name__}.")
    if "\n" in source.strip() or source.lstrip().startswith("{"):
        documents = load(source, source="The kubeconfig text")
        if len(documents) != 1 or not isinstance(documents[0].value, dict):
            raise InputError("The kubeconfig text must hold one mapping.")
        return [(documents[0].value, None)]
    refuse_encoded(source, "kubeconfig")
    names = [source] if os.path.exists(source) else source.split(os.pathsep)  # noqa: PTH110 - tolerates any text
    paths = [Path(name).expanduser().absolute() for name in names if name]
    configs: list[tuple[Json, Path | None]] = [(load_mapping(path), path) for path in paths if path.exists()]
    if not any(config.get("clusters") or config.get("contexts") for config, _path in configs):
        raise NoKubeconfigError(
            f"The kubeconfig {source} {'names no cluster' if configs else 'does not exist'}.",
            hint="Set kubeconfig, or host and api_key.",
        )
    return configs


def _entries(configs: list[tuple[Json, Path | None]], kind: str) -> dict[str, tuple[Json, Path | None]]:
    """The stanzas of one kind by name. Among several files, the first to define a name wins."""
    found: dict[str, tuple[Json, Path | None]] = {}
    for config, path in configs:
        entries = config.get(f"{kind}s") or []
        if not isinstance(entries, list) or not all(
            isinstance(entry, Mapping) and isinstance(entry.get(kind) or {}, Mapping) for entry in entries
        ):
            raise InputError(f"{path or 'The kubeconfig'}: {kind}s must be a list of mappings with name and {kind}.")
        for entry in entries:
            found.setdefault(str(entry.get("name", "")), (_absolute(entry.get(kind) or {}, path), path))
    return found


def _absolute(stanza: Mapping[str, Any], path: Path | None) -> Json:
    folder = path.parent if path else Path.cwd()
    result = {key: value for key, value in stanza.items() if value not in (None, "")}
    result.update({key: str(folder / str(result[key])) for key in _PATH_KEYS if key in result})
    if os.sep in (command := str(dig(result, "exec", "command", default=""))):
        result["exec"] = {**result["exec"], "command": str(folder / command)}
    return result


def _select(configs: list[tuple[Json, Path | None]], context_name: str | None) -> Target:
    def pick(kind: str, name: object) -> tuple[Json, Path | None]:
        entries = _entries(configs, kind)
        if str(name) not in entries:
            lack = f"has no {kind} named {name}" if name else f"selects no {kind}"
            raise InputError(f"The kubeconfig {lack}. Its {kind}s are: {', '.join(entries) or 'none'}.")
        return entries[str(name)]

    current = next((config["current-context"] for config, _path in configs if config.get("current-context")), "")
    chosen = context_name or current
    context, _path = pick("context", chosen)
    user, user_file = pick("user", context["user"]) if "user" in context else ({}, None)
    cluster, cluster_file = pick("cluster", context.get("cluster", ""))
    check_shape(cluster, CLUSTER, f"{cluster_file or 'The kubeconfig'}: cluster")
    check_shape(user, USER, f"{user_file or 'The kubeconfig'}: user")
    return Target(cluster, user, str(context.get("user", "")), user_file, str(chosen))


def _override(target: Target, options: Json) -> None:
    cluster, user = target.cluster, target.user
    if "api_key" in options:
        user.clear()
        user["token"] = options["api_key"].strip().removeprefix("Bearer ")
    for option, stanza, key in (
        ("host", cluster, "server"),
        ("proxy", cluster, "proxy-url"),
        ("ca_cert", cluster, "certificate-authority"),
        ("client_cert", user, "client-certificate"),
        ("client_key", user, "client-key"),
    ):
        if option in options:
            stanza.pop(f"{key}-data", None)
            stanza[key] = options[option]
    if "validate_certs" in options:
        cluster["insecure-skip-tls-verify"] = not options["validate_certs"]

"""API models: built from a short description, and read as the engine reads them, whatever the case of their keys."""

from __future__ import annotations

from typing import Any

from .._base.data import Json
from .._base.errors import InputError
from .._base.masking import SECRET_NAME, is_placeholder, placeholder, remember

__all__ = ["CLUSTER_SPEC", "build", "get", "masked", "put", "with_secrets"]

_SIZE = "Standard_D2s_v3"
CLUSTER_SPEC: Json = {
    "dns_prefix": {"type": "str", "required": True},
    "location": {"type": "str", "required": True},
    "kubernetes_release": {"type": "raw"},
    "ssh_public_key": {"type": "str", "required": True, "no_log": False},
    "admin_username": {"type": "str", "default": "azureuser"},
    "client_id": {"type": "str"},
    "master_count": {"type": "int", "default": 1},
    "master_vm_size": {"type": "str", "default": _SIZE},
    "pools": {
        "type": "list",
        "elements": "dict",
        "required": True,
        "options": {
            "name": {"type": "str", "required": True},
            "os": {"type": "str", "choices": ["linux", "windows"], "default": "linux"},
            "count": {"type": "int", "default": 1},
            "vm_size": {"type": "str", "default": _SIZE},
        },
    },
}


def _key(mapping: Json, name: str) -> str:
    return next((key for key in mapping if key.lower() == name.lower()), name)


def get(model: Any, path: str, default: Any = None) -> Any:
    for name in path.split("."):
        model = model.get(_key(model, name)) if isinstance(model, dict) else None
    return default if model is None else model


def put(model: Json, path: str, value: Any) -> Json:
    """A copy of `model` with `value` at the dotted `path`."""
    name, _dot, rest = path.partition(".")
    key = _key(model, name)
    below = model.get(key) or {}
    if rest and not isinstance(below, dict):
        raise InputError(f"The API model's {key} must be a mapping.")
    return {**model, key: put(below, rest, value) if rest else value}


def build(cluster: Json) -> Json:
    release = cluster["kubernetes_release"]
    properties: Json = {
        "orchestratorProfile": {
            "orchestratorType": "Kubernetes",
            **({"orchestratorRelease": release} if release else {}),
            "kubernetesConfig": {"useManagedIdentity": not cluster["client_id"]},
        },
        "masterProfile": {
            "dnsPrefix": cluster["dns_prefix"],
            "count": cluster["master_count"],
            "vmSize": cluster["master_vm_size"],
        },
        "agentPoolProfiles": [
            {
                "name": pool["name"],
                "count": pool["count"],
                "vmSize": pool["vm_size"],
                "osType": pool["os"].capitalize(),
                "availabilityProfile": "AvailabilitySet",
            }
            for pool in cluster["pools"]
        ],
        "linuxProfile": {
            "adminUsername": cluster["admin_username"],
            "ssh": {"publicKeys": [{"keyData": cluster["ssh_public_key"].strip()}]},
        },
    }
    if any(pool["os"] == "windows" for pool in cluster["pools"]):
        properties["windowsProfile"] = {"adminUsername": cluster["admin_username"]}
    if cluster["client_id"]:
        properties["servicePrincipalProfile"] = {"clientId": cluster["client_id"]}
    return {"apiVersion": "vlabs", "location": cluster["location"], "properties": properties}


def with_secrets(model: Json, secrets: Json) -> Json:
    for path, value in secrets.items():
        if is_placeholder(value) or isinstance(value, (dict, list)):
            raise InputError(f"secret_values: {path} must be the secret itself, not a masked or nested value.")
        model = put(model, "properties." + path.removeprefix("properties."), "" if value is None else str(value))
    return model


def masked(value: Any, key: str = "") -> Any:
    """`value` without its passwords and keys, which become known secrets."""
    if isinstance(value, dict):
        return {name: masked(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [masked(item, key) for item in value]
    if value and isinstance(value, str) and SECRET_NAME.search(key):
        remember(value)
        return placeholder()
    return value

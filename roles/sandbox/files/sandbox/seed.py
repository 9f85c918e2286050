"""The nodes and the storage class that a full sandbox starts with."""

from __future__ import annotations

from plugins.module_utils._base.data import Json

from .api import Api, ApiError

__all__ = ["seed"]

_NODES = {"linux-1": "linux", "linux-2": "linux", "windows-1": "windows"}
_CAPACITY = {"cpu": "16", "memory": "64Gi", "ephemeral-storage": "200Gi", "pods": "250"}
_STORAGE_CLASS = {
    "metadata": {"name": "sandbox", "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}},
    "provisioner": "sandbox.slipway.dev/simulated",
    "allowVolumeExpansion": True,
}


def _node(name: str, system: str, version: str) -> Json:
    labels = {
        "kubernetes.io/hostname": name,
        "kubernetes.io/os": system,
        "kubernetes.io/arch": "amd64",
        "beta.kubernetes.io/os": system,
        "beta.kubernetes.io/arch": "amd64",
        "sandbox.slipway.dev/simulated": "true",
    }
    status = {
        "capacity": _CAPACITY,
        "allocatable": _CAPACITY,
        "conditions": [{"type": "Ready", "status": "True", "reason": "Simulated", "message": "No kubelet runs here."}],
        "nodeInfo": {"operatingSystem": system, "architecture": "amd64", "kubeletVersion": version},
    }
    return {"metadata": {"name": name, "labels": labels}, "status": status}


def seed(api: Api) -> None:
    """Create what is missing, and leave the rest as the user has changed it."""
    version = api.send("GET", "/version")["gitVersion"]
    wanted = [("/api/v1/nodes", _node(name, system, version)) for name, system in _NODES.items()]
    for path, body in (*wanted, ("/apis/storage.k8s.io/v1/storageclasses", _STORAGE_CLASS)):
        try:
            api.send("POST", f"{path}?fieldManager=sandbox", body)
        except ApiError as error:
            if error.code != 409:
                raise

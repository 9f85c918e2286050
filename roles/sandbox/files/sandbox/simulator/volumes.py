"""What a storage provisioner would do. The real controller then binds the claim."""

from __future__ import annotations

from collections.abc import Iterator

from plugins.module_utils._base.data import dig

from .world import Request, World, annotation, path_of

__all__ = ["provide_volumes"]

_DRIVER = "sandbox.slipway.dev"


def provide_volumes(world: World) -> Iterator[Request]:
    for claim in world.all("persistentvolumeclaims"):
        spec, name = claim["spec"], f"pvc-{claim['metadata']['uid']}"
        # The controller sets this once the claim's class exists and, if the class says so, a pod needs it.
        provisioner = annotation(claim, "volume.kubernetes.io/storage-provisioner")
        if not provisioner or spec.get("volumeName") or world.find("persistentvolumes", name):
            continue
        volume = {
            "metadata": {"name": name, "annotations": {"pv.kubernetes.io/provisioned-by": provisioner}},
            "spec": {
                **{key: spec[key] for key in ("accessModes", "storageClassName", "volumeMode") if key in spec},
                "capacity": {"storage": spec["resources"]["requests"]["storage"]},
                "claimRef": {key: claim["metadata"][key] for key in ("name", "namespace", "uid")},
                "persistentVolumeReclaimPolicy": "Delete",
                "csi": {"driver": _DRIVER, "volumeHandle": name},
            },
        }
        yield Request("POST", "/api/v1/persistentvolumes", volume, "provisioner", "persistentvolumes")
    for volume in world.all("persistentvolumes"):
        ours = dig(volume, "spec", "csi", "driver") == _DRIVER
        unwanted = dig(volume, "spec", "persistentVolumeReclaimPolicy") == "Delete"
        released = dig(volume, "status", "phase") == "Released" and "deletionTimestamp" not in volume["metadata"]
        if ours and unwanted and released:
            yield Request("DELETE", path_of("persistentvolumes", volume), {}, "")

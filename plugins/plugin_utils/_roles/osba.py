"""The add-on of Open Service Broker for Azure. Its chart is ours: the original installs on no current Kubernetes."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from ...module_utils._base.data import Json, merge
from ...module_utils._base.errors import InputError, bullet_list
from .charts import Settings, absent, no_other_copy, placement
from .objects import check_image, check_port, given
from .service_catalog import CATALOG_API, NO_INSTANCES
from .variables import ROLES, role_variables

__all__ = ["osba_addons"]

# Where Azure's SDKs, AWX and Terraform keep each credential.
_CREDENTIALS = {
    "subscription_id": ("AZURE_SUBSCRIPTION_ID", "ARM_SUBSCRIPTION_ID"),
    "tenant_id": ("AZURE_TENANT_ID", "AZURE_TENANT", "ARM_TENANT_ID"),
    "client_id": ("AZURE_CLIENT_ID", "ARM_CLIENT_ID"),
    "client_secret": ("AZURE_CLIENT_SECRET", "AZURE_SECRET", "ARM_CLIENT_SECRET"),
}
_PLACEHOLDERS = {
    "image": "registry.invalid/osba:placeholder",
    **dict.fromkeys(("subscription_id", "tenant_id", "client_id"), "00000000-0000-0000-0000-000000000000"),
    "client_secret": "no-such-client-secret",
}
_ABANDONED = ("osbapublicacr.azurecr.io/", "microsoft/azure-service-broker", "docker.io/microsoft/azure-service-broker")

_CATALOG_IS_MISSING = {
    "api_version": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "name": f"clusterservicebrokers.{CATALOG_API.partition('/')[0]}",
    "missing": True,
    "msg": "The broker needs Service Catalog, which is not installed. Add -e osba_install_catalog=true",
}


def osba_addons(variables: Any, settings: Settings, catalog: Any = ()) -> list[Json]:
    """The broker, after `catalog`, which holds the catalog's add-ons."""
    osba = role_variables("osba", variables)
    if osba["state"] == "absent":
        return [absent("osba", "osba")]
    place = placement("osba", osba)
    # The sandbox never takes real credentials from the environment: nobody asked for them to be stored there.
    fallback = _PLACEHOLDERS if settings["sandbox"] else _from_environment(os.environ)
    osba.update({key: osba[key] or value for key, value in fallback.items()})
    _check(osba)
    brought = list(catalog) if osba["install_catalog"] else []
    if any(addon.get("state") == "absent" for addon in brought):
        raise InputError("The broker cannot stay without the catalog.", hint="Remove both: -e osba_state=absent")
    secrets = {"azure.clientSecret": osba["client_secret"], "redis.password": osba["redis_password"]}
    original_chart = {"metadata.labels.chart": "^open-service-broker-azure-"}
    addon = {
        "name": "osba",
        **place,
        "chart": str(ROLES / "osba" / "files" / "charts" / "osba"),
        "needs": ["service-catalog"] if osba["install_catalog"] else [],
        "values": merge(_values(osba), osba["values"]),
        "secret_values": given(**secrets, encryptionKey=osba["encryption_key"]),
        "rotate_secrets": osba["rotate_secrets"],
        "ready_conditions": {"ClusterServiceBroker": "Ready"},
        "checks": [
            no_other_copy("The broker", "osba", label_selector="app.kubernetes.io/name=osba"),
            no_other_copy("The broker", "osba", label_selector="chart", matching=original_chart),
            NO_INSTANCES,
            *([] if osba["install_catalog"] else [_CATALOG_IS_MISSING]),
        ],
    }
    return [*brought, addon]


def _from_environment(environ: Mapping[str, str]) -> dict[str, str]:
    return {key: next(filter(None, map(environ.get, names)), "") for key, names in _CREDENTIALS.items()}


def _values(osba: Json) -> Json:
    return {
        "image": osba["image"],
        "minStability": osba["min_stability"],
        "azure": {
            "environment": osba["environment"],
            "subscriptionId": osba["subscription_id"],
            "tenantId": osba["tenant_id"],
            "clientId": osba["client_id"],
        },
        "redis": given(
            image=osba["redis_image"],
            size=osba["redis_size"],
            storageClass=osba["redis_storage_class"],
            external=osba["redis_host"]
            and {"host": osba["redis_host"], "port": osba["redis_port"], "tls": osba["redis_tls"]},
        ),
    }


def _check(osba: Json) -> None:
    if not osba["image"]:
        raise InputError(
            "osba_image is not set. It has no default, because the project's registry is abandoned"
            " and this pod holds the credentials of your subscription.",
            hint="Name an image that you trust: -e osba_image=REGISTRY/PATH:TAG",
        )
    check_image(osba["image"], "osba_image")
    check_image(osba["redis_image"], "osba_redis_image")
    check_port(osba["redis_port"], "osba_redis_port")
    if osba["image"].startswith(_ABANDONED) and "@sha256:" not in osba["image"]:
        raise InputError(
            "osba_image is in an abandoned registry, whose name someone else could take.",
            hint="Copy it to a registry of your own, or add its @sha256: digest.",
        )
    if missing := [f"osba_{key}, or ${names[0]}" for key, names in _CREDENTIALS.items() if not osba[key]]:
        raise InputError(f"The broker needs an Azure service principal. Set:\n{bullet_list(missing)}")
    if osba["encryption_key"] and len(osba["encryption_key"].encode()) != 32:
        raise InputError("osba_encryption_key must be exactly 32 bytes long.", hint="Unset it to have one generated.")
    if osba["redis_password"] and not osba["redis_host"]:
        raise InputError("osba_redis_password is for a Redis of your own, so it needs osba_redis_host.")

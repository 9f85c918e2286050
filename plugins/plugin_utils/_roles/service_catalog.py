"""The add-on of Service Catalog, from the fork that still runs on a supported Kubernetes."""

from __future__ import annotations

from typing import Any

from ...module_utils._base.data import Json, merge
from ...module_utils._base.errors import InputError
from .charts import Settings, absent, chart_source, no_other_copy, placement, unstamped, version_of
from .objects import LINUX, check_image, given
from .variables import role_variables

__all__ = ["CATALOG_API", "NO_INSTANCES", "service_catalog_addons"]

CATALOG_API = "servicecatalog.k8s.io/v1beta1"

NO_INSTANCES = {
    "when": "absent",
    "api_version": CATALOG_API,
    "kind": "ServiceInstance",
    "msg": "Service instances exist, and without their broker and the catalog nothing could change or delete the"
    " resources behind them. Delete the instances first, knowing that this deletes those resources too.",
}

# The chart's limits of 30 and 45 MiB leave no room for a broker's catalog, and its level 10 logs request bodies.
_PROCESS = {
    "verbosity": 2,
    "resources": {"requests": {"cpu": "100m", "memory": "64Mi"}, "limits": {"cpu": "1", "memory": "256Mi"}},
}
_VALUES = {
    "nodeSelector": LINUX,
    "imagePullPolicy": "IfNotPresent",
    "webhook": _PROCESS,
    "controllerManager": {**_PROCESS, "profiling": {"disabled": True}},
}


def service_catalog_addons(variables: Any, settings: Settings) -> list[Json]:
    catalog = role_variables("service_catalog", variables)
    if catalog["state"] == "absent":
        return [absent("service-catalog", "service_catalog")]
    place, version = placement("service_catalog", catalog), catalog["version"]
    if version and version_of(version, "service_catalog_version") < (0, 4, 0):
        raise InputError(
            f"service_catalog_version {version} is from the retired project. Its chart uses"
            " apiextensions.k8s.io/v1beta1, which Kubernetes removed in 1.22.",
            hint="Unset it to get the maintained fork.",
        )
    if catalog["image"]:
        check_image(catalog["image"], "service_catalog_image")
    # In git, the chart's image tag is "canary".
    release = unstamped("catalog", version, settings)
    image = given(image=catalog["image"], imageTag=release)
    addon = {
        "name": "service-catalog",
        **place,
        **chart_source("catalog", version, settings),
        "values": merge(_VALUES, image, catalog["values"]),
        "version_values": [] if release else ["imageTag"],
        "rotate_secrets": catalog["rotate_secrets"],
        # The delete hook wipes the CRDs, and the upgrade hooks migrate from the aggregated API server of 0.2.
        "hooks": False,
        "checks": _checks(),
    }
    return [addon]


def _checks() -> list[Json]:
    other_copy = {"metadata.labels.chart": "^catalog-", "metadata.name": "-controller-manager$"}
    brokers = [
        {
            "when": "absent",
            "api_version": CATALOG_API,
            "kind": kind,
            "msg": "Brokers are still registered, and only the catalog can clear their finalizers."
            " Remove them first, or in the same run.",
        }
        for kind in ("ClusterServiceBroker", "ServiceBroker")
    ]
    return [
        no_other_copy("Service Catalog", "service_catalog", label_selector="chart", matching=other_copy),
        NO_INSTANCES,
        *brokers,
    ]

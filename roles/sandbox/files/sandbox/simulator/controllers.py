"""The fields that istiod, MetalLB and Service Catalog write once their pods are ready."""

from __future__ import annotations

from collections.abc import Iterator

from plugins.module_utils._base.data import Json, dig

from .pods import SIMULATE
from .world import CRDS, Request, World, annotation, condition, path_of

__all__ = ["fill_ca_bundles", "register_brokers"]

_ISTIOD, _METALLB = "pilot-discovery", "MetalLB"


def _manager(configuration: Json) -> str:
    if "istio.io/rev" in dig(configuration, "metadata", "labels", default={}):
        return _ISTIOD
    return _METALLB if configuration["metadata"]["name"].startswith(("metallb", "frr-k8s")) else ""


def _metallb_certificates(world: World, namespace: str) -> Iterator[Request]:
    """MetalLB also fills a Secret that its chart ships empty, and the conversion webhook of one definition."""
    secret = f"/api/v1/namespaces/{namespace}/secrets/metallb-webhook-cert"
    yield Request("PATCH", secret, {"data": {"ca.crt": world.ca_bundle}}, "controller")
    if definition := world.find(CRDS, "bgppeers.metallb.io"):
        conversion = {"webhook": {"clientConfig": {"caBundle": world.ca_bundle}}}
        yield Request("PATCH", path_of(CRDS, definition), {"spec": {"conversion": conversion}}, _METALLB)


def fill_ca_bundles(world: World) -> Iterator[Request]:
    for resource in ("mutatingwebhookconfigurations", "validatingwebhookconfigurations"):
        for configuration in world.all(resource):
            manager = _manager(configuration)
            # istiod closes its validating webhooks as soon as it can answer them.
            closing = {"failurePolicy": "Fail"} if manager == _ISTIOD and resource.startswith("validating") else {}
            due = [
                webhook
                for webhook in configuration.get("webhooks", [])
                if manager
                and (dig(webhook, "clientConfig", "caBundle") is None or not closing.items() <= webhook.items())
                and (service := dig(webhook, "clientConfig", "service"))
                and world.backed(service["name"], service["namespace"])
            ]
            if not due:
                continue
            if configuration["metadata"]["name"].startswith("metallb"):
                yield from _metallb_certificates(world, due[0]["clientConfig"]["service"]["namespace"])
            body = {
                "metadata": {"resourceVersion": configuration["metadata"]["resourceVersion"]},
                "webhooks": [
                    {"name": webhook["name"], "clientConfig": {"caBundle": world.ca_bundle}, **closing}
                    for webhook in due
                ],
            }
            yield Request("PATCH", path_of(resource, configuration), body, manager, resource, strategic=True)


def _reachable(world: World, url: str) -> bool:
    """A broker in the cluster answers when its Service has a ready pod. One outside it is taken on trust."""
    labels = url.rpartition("://")[2].partition("/")[0].partition(":")[0].split(".")
    return world.backed(labels[0], labels[1]) if labels[2:3] == ["svc"] else True


def register_brokers(world: World) -> Iterator[Request]:
    for broker in world.all("clusterservicebrokers"):
        ready = not annotation(broker, SIMULATE) and _reachable(world, dig(broker, "spec", "url", default=""))
        generation = broker["metadata"]["generation"]
        if (condition(broker, "Ready"), dig(broker, "status", "reconciledGeneration")) == (str(ready), generation):
            continue
        entry = {
            "type": "Ready",
            "status": str(ready),
            "reason": "FetchedCatalog" if ready else "ErrorFetchingCatalog",
            "message": "Simulated: no catalog was fetched." if ready else "The broker does not answer.",
            "lastTransitionTime": world.timestamp,
        }
        state = "Ready" if ready else entry["reason"]
        body = {"status": {"conditions": [entry], "reconciledGeneration": generation, "lastConditionState": state}}
        path = f"{path_of('clusterservicebrokers', broker)}/status"
        yield Request("PATCH", path, body, "service-catalog", "clusterservicebrokers")

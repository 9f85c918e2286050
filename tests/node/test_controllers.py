"""The real controllers, each if IMAGES brought its images."""

import ipaddress
import json

import pytest

from tests.node import network
from tests.node.site import web_image
from tests.support.cluster import eventually


def need(site, addon):
    if addon not in site.variables["bootstrap_addons"]:
        pytest.skip(f"IMAGES names no folder with the images of {addon}")


def managers(item):
    return {entry["manager"] for entry in item["metadata"]["managedFields"]}


def test_traefik_gets_an_address_from_the_pool_and_answers_on_it(site):
    need(site, "metallb")
    first, last = map(ipaddress.ip_address, network.POOL.split("-"))
    assert first <= ipaddress.ip_address(site.entrance(80)[0]) <= last
    eventually(lambda: site.visit()[0] == 200, timeout=60)
    assert "MetalLB" in managers(site.node.get("crd", "bgppeers.metallb.io"))


def test_a_renamed_pool_gets_past_the_webhook_that_refuses_overlaps(site):
    need(site, "metallb")
    address = site.entrance(80)
    site.variables["metallb_pools"][0]["name"] = "renamed"
    assert site.bootstrap().changed
    assert [pool["metadata"]["name"] for pool in site.node.get("ipaddresspools")["items"]] == ["renamed"]
    eventually(lambda: site.node.get("service", "traefik", "traefik")["status"]["loadBalancer"], timeout=60)
    assert site.entrance(80) == address
    eventually(lambda: site.visit()[0] == 200, timeout=60)


def test_istiod_injects_a_pod(site):
    need(site, "istio")
    # The pod is only admitted, since it could not start without an image of Envoy.
    run = ("run", "probe", "--namespace=meshed", f"--image={web_image('1')}", "--dry-run=server", "--output=json")
    spec = json.loads(site.node.kubectl(*run))["spec"]
    assert "istio-proxy" in [container["name"] for container in spec["containers"] + spec["initContainers"]]
    assert "pilot-discovery" in managers(site.node.get("mutatingwebhookconfiguration", "istio-sidecar-injector"))


def test_the_broker_registers_and_lists_its_classes(site):
    need(site, "osba")
    conditions = site.node.get("clusterservicebroker", "osba")["status"]["conditions"]
    assert [(entry["type"], entry["status"]) for entry in conditions] == [("Ready", "True")]
    classes = [item["spec"]["externalName"] for item in site.node.get("clusterserviceclasses")["items"]]
    print(classes)
    assert any(name.startswith("azure-postgresql") for name in classes)

import os
import re
import shutil
import ssl
import subprocess
from pathlib import Path

import pytest

from roles.sandbox.files.sandbox import credentials
from roles.sandbox.files.sandbox.home import Home
from tests.node import network
from tests.node.machine import start_node
from tests.node.site import HOST, Site, web_image
from tests.support.ansible import ROOT

CHARTS, IMAGES = os.environ.get("CHARTS"), os.environ.get("IMAGES")


@pytest.fixture(scope="session")
def node(tmp_path_factory):
    assert CHARTS or not IMAGES, "IMAGES needs CHARTS: the sample charts cannot run the real controllers."
    with start_node(tmp_path_factory.mktemp("node")) as started:
        archives = sorted(Path(IMAGES).glob("*.tar")) if IMAGES else []
        assert archives or not IMAGES, f"{IMAGES} holds no *.tar image archive."
        for archive in archives:
            started.load(archive)
        for version in ("1", "2"):
            started.add_image(
                web_image(version),
                {"/bin/busybox": shutil.which("busybox")},
                texts={"/www/index.html": f"version {version}"},
                entrypoint=["busybox", "httpd", "-f", "-p", "8080", "-h", "/www"],
            )
        yield started


def _traefik(node):
    """Its variables, with an image of the installed program unless IMAGES brought one."""
    if not node.image("/traefik"):
        program = ROOT / ".tools/node/bin/traefik"
        said = subprocess.run([program, "version"], capture_output=True, text=True, check=True).stdout
        name = f"docker.io/library/traefik:v{re.search(r'[0-9]+[.][0-9]+[.][0-9]+', said)[0]}"
        node.add_image(name, {"/bin/traefik": program}, entrypoint=["traefik"])
    certificate, key = credentials.issue(Home(node.folder), HOST, addresses=[network.NODE], hosts=[HOST])
    return {
        "traefik_values": {"image": {"tag": node.image("/traefik").rpartition(":")[2]}},
        "traefik_service_type": "LoadBalancer" if node.image("metallb/controller") else "NodePort",
        "traefik_certificate": certificate.decode(),
        "traefik_certificate_key": key.decode(),
    }


def _controllers(node):
    """The variables of each add-on for which IMAGES brought the images."""
    found = {}
    if node.image("metallb/controller"):
        found["metallb"] = {"metallb_pools": [{"name": "lan", "addresses": [network.POOL]}]}
    if pilot := node.image("/pilot"):
        repository, _colon, version = pilot.rpartition(":")
        found["istio"] = {
            "istio_version": version,
            "istio_hub": repository.removesuffix("/pilot"),
            "istio_ingress_gateway": False,
            "istio_namespaces": ["meshed"],
            "istio_values": {"resources": {"requests": {"cpu": "100m", "memory": "256Mi"}}},
        }
    if broker := node.image("/azure-service-broker"):
        volume = {
            "capacity": {"storage": "1Gi"},
            "accessModes": ["ReadWriteOnce"],
            "hostPath": {"path": "/run/redis-volume"},
        }
        node.apply({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "redis"}, "spec": volume})
        Path(volume["hostPath"]["path"]).mkdir()
        Path(volume["hostPath"]["path"]).chmod(0o777)
        # The broker lists its classes without asking Azure, which it could not reach.
        identifiers = ("osba_subscription_id", "osba_tenant_id", "osba_client_id")
        found["osba"] = {
            **dict.fromkeys(identifiers, "00000000-0000-0000-0000-000000000000"),
            "osba_client_secret": "no-such-client-secret",
            "osba_image": broker,
            "osba_redis_image": node.image("/redis"),
            "service_catalog_image": node.image("/service-catalog"),
        }
    return found


@pytest.fixture(scope="session")
def site(node, tmp_path_factory):
    """The node, after the first run of bootstrap.yml."""
    addons = {**_controllers(node), "traefik": _traefik(node)}
    variables = {
        "slipway_kubeconfig": node.kubeconfig,
        "slipway_charts": Path(CHARTS).resolve() if CHARTS else "sample",
        "slipway_timeout": 300,
        "bootstrap_addons": list(addons),
        **{name: value for settings in addons.values() for name, value in settings.items()},
    }
    trust = ssl.create_default_context(cafile=node.folder / "pki/ca.crt")
    installed = Site(node, tmp_path_factory.mktemp("site"), variables, trust)
    print(installed.bootstrap().output)
    return installed

"""The roles' add-ons, declared in process, so that a test can hand them to the module without a playbook."""

import datetime
import os
import subprocess
from ipaddress import IPv4Address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from plugins.filter.roles import FilterModule
from tests.support.ansible import environment, run_module

FILTERS = FilterModule().filters()
ROLES = ("metallb", "istio", "traefik", "service_catalog", "osba", "nodes", "webapp")
SANDBOX = {"sandbox": True, "charts": "sample"}
# `make test-upstream` runs the roles' integration tests again with a folder of the official charts.
UNDER_TEST = {
    "sandbox": True,
    "charts": os.environ.get("SLIPWAY_TEST_CHARTS", "sample"),
    "previous": os.environ.get("SLIPWAY_TEST_PREVIOUS_CHARTS"),
}
ISTIO_CHARTS = ("base", "istiod", "gateway", "cni", "ztunnel")
REAL = {"sandbox": False, "charts": "upstream"}


def declare(role, settings=SANDBOX, /, **variables):
    """The add-ons of `role`. Variables are given without the role's prefix."""
    if role == "webapp":
        return FILTERS["webapp_addons"](variables["apps"])
    return FILTERS[f"{role}_addons"]({f"{role}_{name}": value for name, value in variables.items()}, settings)


def present(addons):
    return {addon["name"]: addon for addon in addons if addon.get("state") != "absent"}


def of_kind(objects, kind):
    return [item for item in objects if item["kind"] == kind]


def install(cluster, addons, *, settings=SANDBOX, fails=False, check=False, diff=False, **options):
    arguments = {"kubeconfig": cluster.kubeconfig, "addons": FILTERS["arrange_addons"](addons, settings), **options}
    return run_module("addons", {"timeout": 240, **arguments}, fails=fails, check=check, diff=diff)


def changes(result):
    return {(change["action"], change["kind"], change["name"]) for change in result["changes"]}


def pods(cluster, namespace):
    """The pods that are not on their way out."""
    return [
        pod for pod in cluster.get("pods", namespace=namespace)["items"] if "deletionTimestamp" not in pod["metadata"]
    ]


def assert_settled(cluster, addons, **options):
    """A rerun changes nothing and sends no write."""
    before = len(cluster.writes())
    result = install(cluster, addons, **options)
    assert not result["changed"], result["changes"]
    assert cluster.writes()[before:] == []


def certificate_pair():
    """A self-signed certificate for the loopback address and its key, as PEM text."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    now = datetime.datetime.now(datetime.UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + datetime.timedelta(days=1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(IPv4Address("127.0.0.1"))]), False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return builder.sign(key, hashes.SHA256()).public_bytes(pem).decode(), private.decode()


def package(folder, dest, versions):
    """Pack charts of `folder` as a release would. `versions` maps each name to its version, or None for its own."""
    for version in set(versions.values()):
        charts = [Path(folder, name) for name in versions if versions[name] == version]
        flags = [f"--destination={dest}", *([f"--version={version}"] if version else [])]
        subprocess.run(["helm", "package", *charts, *flags], env=environment(), check=True)

"""The roles' add-ons, declared in process, so that a test can hand them to the module without a playbook."""

import datetime
import json
import subprocess

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from plugins.filter.roles import FilterModule
from plugins.module_utils._base.yaml_text import load
from tests.support.ansible import environment, run_module

FILTERS = FilterModule().filters()
ROLES = ("metallb", "istio", "traefik", "service_catalog", "osba", "nodes", "webapp")
SANDBOX = {"sandbox": True, "charts": "sample"}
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


def assert_settled(cluster, addons, **options):
    """A rerun changes nothing and sends no write."""
    before = len(cluster.writes())
    result = install(cluster, addons, **options)
    assert not result["changed"], result["changes"]
    assert cluster.writes()[before:] == []


def helm_template(addon):
    """The objects of an add-on whose chart is a folder, from helm alone."""
    chart = f"{addon['repo']}/{addon['chart']}" if "repo" in addon else addon["chart"]
    secrets = [f"--set={path}={value}" for path, value in addon.get("secret_values", {}).items()]
    name = addon.get("release_name", addon["name"])
    done = subprocess.run(
        ["helm", "template", name, chart, "--namespace", addon["namespace"], "--no-hooks", "--values=-", *secrets],
        input=json.dumps(addon["values"]),
        capture_output=True,
        text=True,
        env=environment(),
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return [document.value for document in load(done.stdout, source=chart)]


def certificate_pair(host="example.test"):
    """A self-signed certificate and its key, as PEM text."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host)])
    now = datetime.datetime.now(datetime.UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + datetime.timedelta(days=1))
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return builder.sign(key, hashes.SHA256()).public_bytes(pem).decode(), private.decode()

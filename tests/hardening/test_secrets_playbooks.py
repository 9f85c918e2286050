"""Every playbook, succeeding and failing, with a marker in each secret of the add-ons. The tests run in order."""

import base64
import json
import re
import tarfile
from types import SimpleNamespace

import pytest

from tests.support.addons import config_map, deployment, obj, secret_data, write_chart
from tests.support.ansible import ROOT, run_command
from tests.support.certificates import Authority
from tests.support.cluster import start_cluster
from tests.support.gitlab import TOKEN, gitlab_server
from tests.support.proxy import serve, status
from tests.support.runs import write
from tests.support.sweep import login_of, marker, renewable, start_sweep

STACK = """
terraform {
  backend "http" {}
}
variable "password" {}
variable "given" {}
variable "kubeconfig" { default = "" }
resource "terraform_data" "cluster" {
  input            = var.password
  triggers_replace = var.given
  provisioner "local-exec" {
    command     = "echo said $PASSWORD; test ${var.given.fail} = false"
    environment = { PASSWORD = var.password }
  }
  provisioner "local-exec" {
    when        = destroy
    command     = "echo said $PASSWORD; test -z $STUCK"
    environment = { PASSWORD = self.input }
  }
}
output "kubeconfig" { value = var.kubeconfig }
output "weights" { value = try(var.given.weights, {}) }
"""
CHART = """
    {{ $all := cat .Values.given .Values.vaulted.password }}
    {{ if eq .Values.fault "helm" }}{{ fail (cat $all (b64enc $all)) }}{{ end }}
    apiVersion: v1
    kind: Secret
    metadata:
      name: own
      labels: {fault: {{ eq .Values.fault "server" | ternary $all "none" }}}
    stringData: {given: {{ .Values.given }}, vaulted: {{ .Values.vaulted.password }}}
"""
EXPOSED = config_map(
    "own",
    url="db://{{ .Values.given }}",
    login="{{ print `admin12:` .Values.given `:` .Values.vaulted.password | b64enc }}",
)
PROD = ("--limit", "prod")
# For runs that would only repeat what another has shown of the roles' add-ons.
LIGHT = {"bootstrap_addons": []}
BROKEN = {"simulate": "InvalidImageName"}


def roles(sweep, folder):
    Authority(folder).server("shop.example.test")
    pem = (folder / "shop.example.test.pem").read_text()
    certificate, key = re.findall(r"-----BEGIN.*?-----END.*?\n", pem, re.DOTALL)
    sweep.watch("traefik_certificate_key", key)
    peer = {"name": "router", "address": "192.0.2.1", "asn": 64501, "my_asn": 64500}
    return {
        "bootstrap_addons": ["metallb", "traefik", "osba"],
        "metallb_pools": [{"name": "default", "addresses": ["192.0.2.16/28"]}],
        "metallb_peers": [{**peer, "password": renewable("metallb_peers.password")}],
        **{f"osba_{name}": "public-id" for name in ("subscription_id", "tenant_id", "client_id")},
        "osba_image": "example.test/osba:1",
        # Once this is blank, the broker gets the secret of AWX's Azure credential.
        "osba_client_secret": f"{{{{ '' if renewed | default(false) else '{marker('osba_client_secret')}' }}}}",
        "osba_encryption_key": marker("osba_encryption_key"),
        "osba_redis_host": "redis.example.test",
        "osba_redis_password": renewable("osba_redis_password"),
        "traefik_certificate": certificate,
        "traefik_certificate_key": key,
        "traefik_secret_values": {"service.annotations.token": renewable("traefik_secret_values")},
    }


def own_addons(sweep, url):
    chart = {
        "repo": f"{url}/own",
        "chart": "own",
        "username": "reader",
        "password": marker("addons.password"),
        "secret_values": {"given": renewable("addons.secret_values")},
        "values_files": [sweep.vaulted("values.yml", {"vaulted": {"password": marker("a vaulted values file")}})],
        "values": {"fault": "{{ fault | default('none') }}"},
    }
    kind = "{{ secret_type | default('Opaque') }}"
    manifests = [
        obj("v1", "Secret", "inline", stringData={"password": renewable("an inline Secret")}, type=kind),
        sweep.vaulted("secret.yml", obj("v1", "Secret", "file", stringData={"password": marker("a vaulted Secret")})),
        deployment("web", simulate="{{ simulate | default('') }}"),
    ]
    shop = {"name": "shop", "image": "example.test/shop:1", "port": 8080}
    return {
        "bootstrap_webapps": [{**shop, "secret_env": {"KEY": renewable("webapp_apps.secret_env")}}],
        "bootstrap_extra_addons": [
            {"name": "own", "namespace": "own", **chart},
            {"name": "inline", "namespace": "own", "manifests": manifests},
        ],
    }


def stack(sweep, gitlab, given, **secrets):
    return {
        "provision_path": str(write(sweep.folder / "stack/main.tf", STACK).parent),
        "provision_gitlab_url": gitlab.url,
        "provision_gitlab_project": "7",
        "provision_allow_destroy": ["*"],
        "provision_variables": {"given": {"fail": False, **given}},
        "provision_secret_variables": {"password": renewable("provision_secret_variables"), **secrets},
    }


def repositories(folder):
    """Serves the folders `own` and `mirror`, each to its own login."""
    passwords = {"own": marker("addons.password"), "mirror": marker("slipway_charts_password")}
    (folder / "own").mkdir()
    with tarfile.open(folder / "own/own-1.0.0.tgz", "w:gz") as archive:
        archive.add(write_chart(folder / "source/own", CHART, EXPOSED), "own")
    run_command("helm", "repo", "index", "own", cwd=folder)

    def answer(request):
        login = base64.b64encode(f"reader:{passwords[request.path.split('/')[1]]}".encode()).decode()
        if request.headers.get("Authorization") != f"Basic {login}":
            return status(401)
        return 200, (folder / request.path[1:]).read_bytes()

    return serve(answer)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with (
        start_sweep(tmp_path_factory.mktemp("site")) as sweep,
        start_cluster(tmp_path_factory.mktemp("prod")) as prod,
        start_cluster(tmp_path_factory.mktemp("stage")) as stage,
        gitlab_server() as gitlab,
        repositories(sweep.folder) as url,
    ):
        sweep.env = {"GITLAB_TOKEN": TOKEN, "AZURE_SECRET": marker("AZURE_SECRET")}
        sweep.watch("GITLAB_TOKEN", TOKEN)
        sweep.watch("the stack's kubeconfig", login_of(prod.kubeconfig)["token"])
        sweep.watch("slipway_kubeconfig", login_of(stage.kubeconfig)["token"])
        built = stack(
            sweep, gitlab, {"fail": "{{ stack_fails | default(false) }}"}, kubeconfig=prod.kubeconfig.read_text()
        )
        moving = "{{ stack_fails | default(false) and switch_weights.stage | default(0) > 0 }}"
        shared = stack(sweep, gitlab, {"weights": "{{ switch_weights }}", "fail": moving})
        variables = {
            "slipway_charts": f"{url}/mirror",
            "slipway_charts_username": "reader",
            "slipway_charts_password": marker("slipway_charts_password"),
            **roles(sweep, tmp_path_factory.mktemp("keys")),
            **own_addons(sweep, url),
        }
        groups = {
            "production": {"hosts": {"prod": built}},
            "staging": {"hosts": {"stage": {"slipway_kubeconfig": stage.kubeconfig.read_text()}}},
        }
        hosts = {"clusters": {"children": groups, "vars": variables}, "traffic": {"hosts": {"shared": shared}}}
        write(sweep.folder / "inventory.yml", hosts)
        yield SimpleNamespace(sweep=sweep, run=sweep.run, prod=prod, gitlab=gitlab)


def held(cluster):
    """The text of the add-ons' Secrets and Services."""
    secrets = [secret_data(item) for item in cluster.get("secrets")["items"] if "slipway" not in item["type"]]
    return json.dumps([secrets, cluster.get("services")])


def test_validate(site):
    site.run("validate", runner=False)
    assert "32 bytes" in site.run("validate", fails=True, osba_encryption_key=marker("osba_encryption_key") + "!")


def test_mirror(site):
    assert "Cannot render" in site.run("mirror", *PROD, fails=True, slipway_mirror_from="sample", fault="helm")
    site.run("mirror", *PROD, slipway_mirror_from="sample")
    run_command("helm", "repo", "index", "mirror", cwd=site.sweep.folder)


def test_provision(site):
    assert "said ********" in site.run("provision", *PROD, fails=True, stack_fails=True)
    site.run("provision", *PROD)


def test_unlock(site):
    site.gitlab.locks["7", "prod"] = {"ID": "dead", "Who": "job", "Created": "2020-01-01T00:00:00Z"}
    assert "It was left alone" in site.run("unlock", *PROD, fails=True, provision_lock_id="other")
    site.run("unlock", *PROD, provision_lock_id="dead")
    assert not site.gitlab.locks


def test_bootstrap(site):
    planned = site.run("bootstrap", *PROD, "--check", runner=False)
    applied = site.run("bootstrap", *PROD)
    inputs = ["metallb_peers.password", "webapp_apps.secret_env", "traefik_secret_values", "addons.secret_values"]
    inputs += ["osba_client_secret", "osba_encryption_key", "osba_redis_password"]
    inputs += ["a vaulted values file", "a vaulted Secret", "an inline Secret"]
    text = held(site.prod)
    assert [name for name in inputs if marker(name) not in text] == []

    generated = {
        f"{key} of the Secret {item['metadata']['name']}": value
        for item in site.prod.get("secrets", namespace="osba")["items"]
        for key, value in secret_data(item).items()
        if "PRIVATE KEY" in value or ("password" in key and "marker" not in value)
    }
    assert len(generated) >= 2
    for name, value in generated.items():
        site.sweep.watch(name, value)
    assert site.sweep.leaks(planned + applied, "the output") == []


def test_bootstrap_that_renews_the_secrets_and_is_rolled_back(site):
    assert "Rolled back" in site.run("bootstrap", *PROD, fails=True, runner=False, renewed=True, **BROKEN)


def test_rehearse(site):
    assert "field is immutable" in site.run("rehearse", *PROD, fails=True, secret_type="example.test/other", **LIGHT)
    site.run("rehearse", *PROD, renewed=True)


def test_addons(site):
    assert "Cannot render the chart own" in site.run("addons", *PROD, fails=True, fault="helm", **LIGHT)
    assert "Invalid value" in site.run("addons", *PROD, fails=True, fault="server", **LIGHT)
    site.run("addons", *PROD, renewed=True)
    assert marker("AZURE_SECRET") in held(site.prod)


def test_status(site):
    site.run("status", *PROD, runner=False)
    drift = json.dumps({"stringData": {"password": marker("a drifted Secret")}})
    site.prod.kubectl("patch", "secret", "file", "--namespace=own", "--patch", drift)
    assert "data.password" in site.run("status", *PROD, fails=True, slipway_fail_on_drift=True)


def test_rollback(site):
    site.prod.kubectl("patch", "secret", "inline", "--namespace=own", "--patch", '{"immutable": true}')
    assert "immutable" in site.run("rollback", *PROD, fails=True)
    site.prod.kubectl("delete", "secret", "inline", "--namespace=own")
    site.run("rollback", *PROD)
    assert marker("osba_client_secret") in held(site.prod)


def test_promote(site):
    site.run("promote", **LIGHT)
    assert (site.sweep.folder / "release.json").exists()
    broken = {"simulate": "{{ 'InvalidImageName' if inventory_hostname == 'prod' else '' }}"}
    assert "Rolled back" in site.run("promote", fails=True, promote_stage="production", renewed=True, **broken, **LIGHT)


def test_switch(site):
    switch = {"switch_clusters": "prod,stage", "switch_to": "stage", **LIGHT}
    output = site.run("switch", fails=True, stack_fails=True, **switch)
    assert "apply failed" in output.partition("PLAY [Move the traffic]")[2]
    site.run("switch", switch_bootstrap=False, **switch)


def test_destroy(site):
    output = site.run("destroy", *PROD, fails=True, slipway_confirm="prod", renewed=True, env={"STUCK": "yes"})
    assert "apply failed" in output and not site.prod.get("secret", "own", "own")
    site.run("destroy", *PROD, slipway_confirm="prod", renewed=True)
    assert not site.gitlab.resources("7", "prod")


def test_every_playbook_has_succeeded_and_failed(site):
    wanted = {(path.stem, fails) for path in (ROOT / "playbooks").glob("*.yml") for fails in (False, True)}
    assert site.sweep.outcomes == wanted

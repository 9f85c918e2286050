"""A marker in every secret input, and every playbook with -vvv --diff, on success and on failure."""

import base64
import json
import re
import stat
import subprocess
import tarfile

import pytest

from tests.support.addons import config_map, deployment, obj, secret_data, write_chart
from tests.support.ansible import ROOT, run_command
from tests.support.certificates import Authority
from tests.support.cluster import start_cluster
from tests.support.gitlab import TOKEN, gitlab_server
from tests.support.proxy import serve, status
from tests.support.runs import inventory, write

STACK = """
terraform {
  backend "http" {}
}
variable "kubeconfig" { sensitive = true }
variable "password" {}
variable "fail" { default = false }
resource "terraform_data" "cluster" {
  input            = var.password
  triggers_replace = var.fail
  provisioner "local-exec" {
    command     = "echo \\"$PASSWORD\\"; test ${var.fail} = false"
    environment = { PASSWORD = var.password }
  }
}
output "kubeconfig" {
  value     = var.kubeconfig
  sensitive = true
}
"""
CHART = """
    {{ if .Values.explode }}{{ fail (cat .Values.given .Values.vaulted.password) }}{{ end }}
    apiVersion: v1
    kind: Secret
    metadata: {name: own}
    stringData: {given: {{ .Values.given }}, vaulted: {{ .Values.vaulted.password }}}
"""
INPUTS = ("stack", "charts", "bgp", "azure", "aes", "traefik", "webapp", "inline", "given", "vaulted")
MARKERS = {name: f"marker{name}7f3a9c1e5b".ljust(32, "x") for name in INPUTS}


def spellings(secret):
    """As it is, and as base64 at each of the three offsets at which it can lie within longer text."""
    encoded = (base64.b64encode(b"#" * offset + secret.encode()).decode() for offset in range(3))
    return [secret, *(text[4:-4] for text in encoded)]


class Sweep:
    def __init__(self, folder, secrets):
        self.folder, self.private = folder / "work", folder
        self._pattern = re.compile("|".join(re.escape(text) for secret in secrets for text in spellings(secret)))
        (self.folder / "tmp").mkdir(parents=True)

    def assert_clean(self, text, where):
        found = self._pattern.search(text)
        assert not found, f"{where}: {text[max(0, found.start() - 600) : found.end() + 200]}"

    def run(self, playbook, *flags, fails=False, runner=False, **variables):
        trace, temporary = self.private / "trace", self.folder / "tmp"
        flags = [
            "-vvv",
            "--diff",
            "-i",
            self.private / "inventory.yml",
            "--vault-password-file",
            self.private / "vault",
            *flags,
        ]
        flags += [
            "-e",
            json.dumps(
                {
                    "slipway_dir": str(self.folder / "state"),
                    "slipway_report_dir": str(self.folder / "reports"),
                    **variables,
                }
            ),
        ]
        argv = ["ansible-playbook", ROOT / f"playbooks/{playbook}.yml", *flags]
        if runner:
            write(self.folder / "runner/env/cmdline", subprocess.list2cmdline(map(str, flags)))
            argv = [
                "ansible-runner",
                "run",
                self.folder / "runner",
                "--project-dir",
                ROOT,
                "-p",
                f"playbooks/{playbook}.yml",
            ]
        strace = [
            "strace",
            "--follow-forks",
            "--seccomp-bpf",
            "--trace=execve",
            "--signal=none",
            "--string-limit=1000000",
            "-o",
            trace,
        ]
        env = {
            "TMPDIR": temporary,
            "ANSIBLE_REMOTE_TMP": temporary,
            "ANSIBLE_LOCAL_TEMP": temporary,
            "GITLAB_TOKEN": TOKEN,
        }
        output = run_command(*strace, *argv, cwd=self.folder, env=env, fails=fails).output

        self.assert_clean(output, f"the output of {playbook}")
        assert "execve(" in trace.read_text()
        self.assert_clean(trace.read_text(), f"an argument list of {playbook}")
        for file in (path for path in self.folder.rglob("*") if path.is_file()):
            # ansible-runner itself saves its environment, and so the state's token, as `command`.
            expected = file.is_relative_to(self.folder / "state") or file.match("artifacts/*/command")
            if not expected or stat.S_IMODE(file.stat().st_mode) & 0o077:
                self.assert_clean(file.read_text(errors="replace"), f"{file} after {playbook}")
        return output


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets")
    with tarfile.open(folder / "own-1.0.0.tgz", "w:gz") as archive:
        archive.add(write_chart(folder / "source/own", CHART, config_map("own", url="db://{{ .Values.given }}")), "own")
    run_command("helm", "repo", "index", folder, cwd=folder)
    login = "Basic " + base64.b64encode(f"reader:{MARKERS['charts']}".encode()).decode()
    write(folder / "vault", "open sesame")
    values = write(folder / "values.yml", {"vaulted": {"password": MARKERS["vaulted"]}})
    run_command("ansible-vault", "encrypt", values, "--vault-password-file=vault", cwd=folder)
    Authority(folder).server("shop.example.test")
    certificate, key = re.findall(
        r"-----BEGIN.*?-----END.*?\n", (folder / "shop.example.test.pem").read_text(), re.DOTALL
    )

    def repository(request):
        return (
            (200, (folder / request.path[1:]).read_bytes())
            if request.headers.get("Authorization") == login
            else status(401)
        )

    with start_cluster(folder) as cluster, gitlab_server() as gitlab, serve(repository) as url:
        own = {
            "name": "own",
            "namespace": "own",
            "repo": url,
            "chart": "own",
            "username": "reader",
            "password": MARKERS["charts"],
        }
        own.update(
            secret_values={"given": MARKERS["given"]},
            values_files=[str(values)],
            values={"explode": "{{ explode | default(false) }}"},
        )
        inline = obj(
            "v1",
            "Secret",
            "inline",
            stringData={"password": MARKERS["inline"]},
            type="{{ secret_type | default('Opaque') }}",
        )
        host = {
            "provision_path": str(write(folder / "stack/main.tf", STACK).parent),
            "provision_gitlab_url": gitlab.url,
            "provision_gitlab_project": "7",
            "provision_gitlab_state": "{{ inventory_hostname }}",
            "provision_variables": {"fail": "{{ stack_fails | default(false) }}"},
            "provision_secret_variables": {"kubeconfig": cluster.kubeconfig.read_text(), "password": MARKERS["stack"]},
            "slipway_charts": "sample",
            "bootstrap_addons": ["metallb", "traefik", "osba"],
            "metallb_pools": [{"name": "default", "addresses": ["192.0.2.16/28"]}],
            "metallb_peers": [
                {"name": "router", "address": "192.0.2.1", "asn": 64501, "my_asn": 64500, "password": MARKERS["bgp"]}
            ],
            **{f"osba_{name}": "public-id" for name in ("subscription_id", "tenant_id", "client_id")},
            "osba_image": "example.test/osba:1",
            "osba_client_secret": MARKERS["azure"],
            "osba_encryption_key": MARKERS["aes"],
            "traefik_certificate": certificate,
            "traefik_certificate_key": key,
            "traefik_secret_values": {"podAnnotations.token": MARKERS["traefik"]},
            "bootstrap_webapps": [
                {
                    "name": "shop",
                    "image": "example.test/shop:1",
                    "port": 8080,
                    "host": "shop.example.test",
                    "secret_env": {"KEY": MARKERS["webapp"]},
                }
            ],
            "bootstrap_extra_addons": [
                own,
                {
                    "name": "inline",
                    "namespace": "own",
                    "manifests": [
                        inline,
                        config_map("turn", turn="turn {{ turn | default(1) }}"),
                        deployment("web", simulate="{{ simulate | default('') }}"),
                    ],
                },
            ],
        }
        inventory(folder, prod=host)
        token = json.loads(cluster.kubeconfig.read_text())["users"][0]["user"]["token"]
        yield Sweep(folder, [*MARKERS.values(), TOKEN, token, key.splitlines()[1]]), cluster


def test_the_sweep_can_find_a_leak(world):
    for offset in range(3):
        with pytest.raises(AssertionError):
            world[0].assert_clean(base64.b64encode(f"{'x' * offset}{MARKERS['bgp']}rest".encode()).decode(), "sample")


def test_no_playbook_shows_or_leaves_a_secret(world):
    sweep, cluster = world
    sweep.run("validate")
    sweep.run("bootstrap", "--check")
    sweep.run("bootstrap", runner=True)
    assert secret_data(cluster.get("secret", "own", "own")) == {
        "given": MARKERS["given"],
        "vaulted": MARKERS["vaulted"],
    }

    held = json.dumps([secret_data(item) for item in cluster.get("secrets")["items"] if "slipway" not in item["type"]])
    assert [name for name in INPUTS if MARKERS[name] not in held] == ["stack", "charts", "traefik"]

    assert "Cannot render the chart own" in sweep.run("addons", fails=True, explode=True, runner=True)
    assert "field is immutable" in sweep.run("addons", fails=True, secret_type="example.test/other")
    assert "Rolled back" in sweep.run("addons", fails=True, simulate="InvalidImageName", turn=2)
    sweep.run("rehearse", turn=2)
    sweep.run("addons", turn=2)
    sweep.run("rollback")
    cluster.kubectl(
        "patch", "secret", "inline", "--namespace=own", "--patch", '{"stringData": {"password": "drifted"}}'
    )
    assert "data.password" in sweep.run("status", fails=True, slipway_fail_on_drift=True)
    sweep.run("mirror", slipway_mirror_from="sample", slipway_mirror_dir=str(sweep.folder / "mirror"))
    sweep.run("unlock", provision_lock_id="no-such-lock")
    assert "local-exec" in sweep.run("provision", fails=True, stack_fails=True, provision_allow_destroy=["*"])
    sweep.run("destroy", slipway_confirm="prod")

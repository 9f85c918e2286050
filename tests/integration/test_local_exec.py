"""The Terraform module that runs a bootstrap, in a real apply."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.addons import secret_data
from tests.support.ansible import ROOT, environment, run_command
from tests.support.terraform import KUBECONFIG, both_binaries, snapshot, write_tree

MODULE = ROOT / "terraform/local-exec"
STACK = """
variable "kubeconfig" { sensitive = true }
variable "password" { sensitive = true }
variable "generation" { default = 1 }
variable "variables" { type = any }
variable "options" { type = any }
resource "terraform_data" "cluster" { triggers_replace = var.generation }
module "bootstrap" {
  source           = "SOURCE"
  name             = var.options.name
  cluster_id       = terraform_data.cluster.id
  kubeconfig       = var.kubeconfig
  variables        = var.variables
  secret_variables = { password = var.password }
  playbook         = var.options.playbook
  ansible_playbook = var.options.command
  watch            = ["charts"]
}
"""
PASSWORD = 'o\'clock {{ marker }} "two"'


@pytest.fixture
def apply(tmp_path, temporary):
    """The module is a copy, so that only this test's files are watched."""
    module = {
        f"collection/terraform/local-exec/{file.name}": file.read_text() for file in MODULE.iterdir() if file.is_file()
    }
    stack = STACK.replace("SOURCE", "../collection/terraform/local-exec")
    write_tree(tmp_path, {**module, "stack/main.tf": stack, "stack/charts/values.yaml": "a: 1"})

    def apply(binary, *, fails=False, kubeconfig=KUBECONFIG, **variables):
        (tmp_path / "stack/given.auto.tfvars.json").write_text(json.dumps(variables))
        env = {"TF_VAR_kubeconfig": kubeconfig, "TF_VAR_password": PASSWORD, "TMPDIR": temporary}
        if not (tmp_path / "stack/.terraform").exists():
            run_command(binary, "init", cwd=tmp_path / "stack")
        return run_command(binary, "apply", "-auto-approve", cwd=tmp_path / "stack", env=env, fails=fails).output

    return apply


@both_binaries
def test_it_runs_when_its_input_changes_and_a_failure_spares_the_cluster(apply, tmp_path, binary, temporary):
    script = f'echo "$@" >> {tmp_path}/runs; echo "readable progress"; cat "${{3#@}}"; test ! -e {tmp_path}/fail'
    options = {"name": "dev", "playbook": "site.yml", "command": ["sh", "-c", script, "sh"]}

    def runs_after(**changes):
        output = apply(binary, **{"options": options, "variables": {"size": 1}, **changes})
        assert "marker" not in output + (tmp_path / "runs").read_text()
        return len((tmp_path / "runs").read_text().splitlines()), "readable progress" in output

    assert runs_after() == (1, True)
    assert runs_after(kubeconfig=KUBECONFIG.replace("123", "renewed")) == (1, False)
    assert runs_after(variables={"size": 2}) == (2, True)
    for count, name in enumerate(
        ("stack/charts/values.yaml", "stack/site.yml", "collection/roles/r/tasks/main.yml"), 3
    ):
        write_tree(tmp_path, {name: "edited"})
        assert runs_after(variables={"size": 2}) == (count, True)

    (tmp_path / "fail").touch()
    assert runs_after(generation=2, fails=True) == (6, True)
    state = json.loads((tmp_path / "stack/terraform.tfstate").read_text())
    assert {item["name"]: item["instances"][0].get("status") for item in state["resources"]} == {
        "cluster": None,
        "bootstrap": "tainted",
    }
    (tmp_path / "fail").unlink()
    assert runs_after(generation=2) == (7, True)
    assert snapshot(temporary) == {}


def test_it_bootstraps_a_cluster(apply, cluster, namespace):
    secret = {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "note"},
        "stringData": {"text": "o'clock {{ 6*7 }}", "version": "1.30"},
    }
    variables = {
        "bootstrap_extra_addons": [{"name": namespace, "namespace": namespace, "manifests": [secret]}],
        "slipway_record_namespace": namespace,
    }
    options = {"name": namespace, "playbook": "slipway.cluster.addons", "command": ["ansible-playbook"]}
    output = apply("tofu", kubeconfig=cluster.kubeconfig.read_text(), options=options, variables=variables)
    assert "PLAY RECAP" in output
    assert secret_data(cluster.get("secret", "note", namespace)) == secret["stringData"]


def test_ansible_gets_blocking_streams_and_intact_secrets_and_cannot_call_terraform(tmp_path):
    tasks = [
        {"ansible.builtin.copy": {"content": "{{ password }}", "dest": str(tmp_path / "seen")}},
        {"ansible.builtin.debug": {"var": "password"}},
        {"slipway.cluster.terraform": {"path": "."}},
    ]
    write_tree(
        tmp_path,
        {"play.yml": json.dumps([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]), "main.tf": ""},
    )
    request = {
        "name": "dev",
        "kubeconfig": KUBECONFIG,
        "variables": {},
        "secret_variables": {"password": PASSWORD},
        "command": ["ansible-playbook", "play.yml"],
    }
    listen, tell = os.pipe2(os.O_NONBLOCK)
    env = environment(REQUEST=json.dumps(request), ANSIBLE_COLLECTIONS_PATH=tmp_path)
    done = subprocess.run(
        [sys.executable, MODULE / "launch.py", "REQUEST"], cwd=tmp_path, env=env, stdout=tell, stderr=tell, check=False
    )
    output = os.read(listen, 1 << 16).decode()
    os.close(listen)
    os.close(tell)
    assert done.returncode and "must not run Terraform in turn" in output
    assert (tmp_path / "seen").read_text() == PASSWORD and "********" in output and "marker" not in output

"""The provision role on Terraform stacks: one state for each host, survey text, and a bastion."""

import json
import sys

from tests.support.ansible import run_module, run_playbook
from tests.support.terraform import KUBECONFIG, SIMPLE, snapshot, write_tree

STACK = SIMPLE + f'output "kubeconfig" {{ value = {json.dumps(KUBECONFIG)} }}\n'


def inventory(tmp_path, hosts, **shared):
    (tmp_path / "hosts.json").write_text(json.dumps({"clusters": {"hosts": hosts, "vars": shared}}, default=str))
    return "-i", "hosts.json"


def size_in(file):
    return json.loads(file.read_text())["outputs"]["size"]["value"]


def test_each_host_has_its_own_state_and_can_read_another(tmp_path):
    write_tree(tmp_path, {"stack/main.tf": STACK, "shared/main.tf": SIMPLE})
    run_module("terraform", {"path": tmp_path / "shared", "variables": {"size": "from-upstream"}})
    hosts = {
        "dev": {"provision_variables": "size: tiny", "provision_lock_timeout": "", "provision_workspace": None},
        "prod": {
            "provision_upstream": {"shared": {"path": "shared"}},
            "provision_variables": {"size": "{{ provision_upstream_outputs.shared.size }}"},
        },
    }
    flags = inventory(tmp_path, hosts, provision_path="stack")
    before = snapshot(tmp_path)
    assert run_playbook("playbooks/provision.yml", *flags, "--check", "--diff", cwd=tmp_path).changed == 2
    assert snapshot(tmp_path) == before
    play = run_playbook("playbooks/provision.yml", *flags, "-vvv", "--diff", cwd=tmp_path)
    assert "kube-marker" not in play.output
    assert [size_in(tmp_path / f".slipway/{host}/terraform/terraform.tfstate") for host in hosts] == [
        "tiny",
        "from-upstream",
    ]
    assert (tmp_path / ".slipway/dev/kubeconfig").read_text() == KUBECONFIG


def test_two_hosts_on_one_state_are_refused_even_under_a_limit(tmp_path):
    backend = 'terraform {\n  backend "http" {\n    address = "http://127.0.0.1:1/one"\n  }\n}\n'
    write_tree(tmp_path, {"stack/main.tf": STACK + backend})
    flags = inventory(tmp_path, {"dev": {}, "prod": {}}, provision_path="stack")
    play = run_playbook("playbooks/provision.yml", *flags, "--limit", "prod", cwd=tmp_path, fails=True)
    assert "The hosts dev and prod resolve to one Terraform state (http address=http://127.0.0.1:1/one)" in play.output
    assert not (tmp_path / ".slipway").exists()


def test_a_stack_is_carried_to_a_bastion_with_its_modules(tmp_path):
    # Ansible's own ssh plugin runs a stand-in for ssh, which runs each command here, in the bastion's home folder.
    ssh = f'#!/bin/sh\nfor last; do :; done\ncd {tmp_path}/home && HOME={tmp_path}/home exec sh -c "$last"\n'
    files = {
        "bin/ssh": ssh,
        "home/.keep": "",
        "live/dev/main.tf": STACK + 'module "m" { source = "../../modules/m" }\n',
        "modules/m/main.tf": 'resource "terraform_data" "inner" {}\n',
        "dev.tfvars": 'size = "carried"\n',
    }
    write_tree(tmp_path, files)
    (tmp_path / "bin/ssh").chmod(0o755)
    host = {
        "ansible_host": "127.0.0.1",
        "ansible_ssh_executable": tmp_path / "bin/ssh",
        "ansible_ssh_transfer_method": "piped",
        "ansible_python_interpreter": sys.executable,
        "ansible_remote_tmp": tmp_path / "home/tmp",
    }
    flags = inventory(tmp_path, {"dev": host}, provision_path="live/dev", provision_variable_files="dev.tfvars")
    assert run_playbook("playbooks/provision.yml", *flags, cwd=tmp_path).changed == 1
    work = tmp_path / "home/.slipway/dev/terraform"
    assert size_in(work / "terraform.tfstate") == "carried" and list(work.glob("stack/*/modules/m/main.tf"))
    assert run_playbook("playbooks/provision.yml", *flags, cwd=tmp_path).changed == 0

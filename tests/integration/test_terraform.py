"""The terraform module with local state, on the real programs."""

import json
import shutil
import stat
import subprocess

import pytest

from tests.support.ansible import environment, finish_module, run_module, start_module
from tests.support.terraform import KUBECONFIG, SIMPLE, actions, both_binaries, files_holding, snapshot, write_tree


@pytest.fixture
def run(tmp_path):
    def run(*, check=False, diff=False, fails=False, env=None, **arguments):
        defaults = {"path": tmp_path / "stack", "work_dir": tmp_path / "work"}
        return run_module("terraform", {**defaults, **arguments}, check=check, diff=diff, fails=fails, env=env)

    write_tree(tmp_path, {"stack/main.tf": SIMPLE})
    return run


def recording(tmp_path, binary):
    """The real program behind a script that notes its arguments."""
    script = tmp_path / "bin" / binary
    real = shutil.which(binary, path=environment()["PATH"])
    write_tree(tmp_path, {f"bin/{binary}": f'#!/bin/sh\necho "$@" >> {tmp_path}/bin/argv\nexec {real} "$@"\n'})
    script.chmod(0o755)
    return script, tmp_path / "bin" / "argv"


@both_binaries
def test_check_apply_rerun_and_destroy(run, tmp_path, binary):
    script, argv = recording(tmp_path, binary)
    before = snapshot(tmp_path / "stack")
    planned = run(binary=script, check=True)
    assert planned["changed"] and actions(planned) == {"terraform_data.cluster": "create"}
    assert not (tmp_path / "work").exists()

    applied = run(binary=script, expected_plan=planned["plan_digest"])
    assert applied["changed"] and applied["outputs"] == {"size": "small"}
    assert stat.S_IMODE((tmp_path / "work/terraform.tfstate").stat().st_mode) == 0o600

    argv.unlink()
    again = run(binary=script)
    assert not again["changed"] and again["outputs"] == {"size": "small"} and "warnings" not in again
    assert [line.split()[0] for line in argv.read_text().splitlines()] == ["plan", "show"]

    work = snapshot(tmp_path / "work")
    assert actions(run(binary=script, state="absent", check=True)) == {"terraform_data.cluster": "delete"}
    assert snapshot(tmp_path / "work") == work
    assert run(binary=script, state="absent")["changed"]
    assert not run(binary=script, state="absent")["changed"]
    assert snapshot(tmp_path / "stack") == before


@both_binaries
def test_a_replacement_counts_as_a_deletion(run, tmp_path, binary):
    run(binary=binary)
    state = snapshot(tmp_path / "work")
    report = tmp_path / "report.json"
    refused = run(binary=binary, variables={"generation": 2}, report_dest=report, fails=True)
    assert "replace terraform_data.cluster (forced by triggers_replace)" in refused["msg"]
    assert """-e '{"provision_allow_destroy": ["terraform_data.cluster"]}'""" in refused["msg"]
    assert not refused["changed"] and snapshot(tmp_path / "work") == state
    assert json.loads(report.read_text()) == {"create": 1, "update": 0, "delete": 1}
    allowed = run(binary=binary, variables={"generation": 2}, allow_destroy=["terraform_data.*"])
    assert actions(allowed) == {"terraform_data.cluster": "replace"}


def test_another_plan_than_the_expected_one_is_refused(run):
    run()
    planned = run(variables={"size": "large"}, check=True, diff=True)
    assert planned["changes"][0]["fields"] == ["input.size", "output.size"]
    assert (
        'input.size = "small"' in planned["diff"][0]["before"] and 'input.size = "large"' in planned["diff"][0]["after"]
    )
    refused = run(variables={"size": "huge"}, expected_plan=planned["plan_digest"], fails=True)
    assert "no longer the expected one" in refused["msg"]
    assert run(state="outputs")["outputs"] == {"size": "small"}


def test_moved_and_removed_blocks_destroy_nothing(run, tmp_path):
    write_tree(tmp_path, {"stack/main.tf": 'resource "terraform_data" "a" {}\nresource "terraform_data" "b" {}\n'})
    run()
    text = """
resource "terraform_data" "c" {}
moved {
  from = terraform_data.a
  to   = terraform_data.c
}
removed {
  from = terraform_data.b
  lifecycle { destroy = false }
}
"""
    write_tree(tmp_path, {"stack/main.tf": text})
    assert actions(run()) == {"terraform_data.b": "retain", "terraform_data.c": "update"}
    assert not run()["changed"]


@both_binaries
def test_secrets_stay_out_of_results_and_arguments_and_arrive_intact(run, tmp_path, binary):
    text = """
variable "password" {}
variable "config" { sensitive = true }
resource "terraform_data" "login" { input = { password = var.password, config = var.config, user = "default" } }
output "password" {
  value     = var.password
  sensitive = true
}
output "kubeconfig" { value = nonsensitive(var.config) }
output "user" { value = "default" }
"""
    write_tree(tmp_path, {"stack/main.tf": text, "tmp/keep": ""})
    script, argv = recording(tmp_path, binary)
    files = {"kubeconfig_dest": tmp_path / "out/kubeconfig", "outputs_dest": tmp_path / "out/outputs.json"}
    env = {"TF_VAR_config": KUBECONFIG, "TMPDIR": tmp_path / "tmp"}
    password = r"q,w\e o'clock ${marker} %{x}"
    result = run(binary=script, secret_variables={"password": password}, **files, env=env, diff=True)
    assert result["outputs"] == {"user": "default"} and result["sensitive_outputs"] == ["kubeconfig", "password"]
    assert files["kubeconfig_dest"].read_text() == KUBECONFIG
    assert json.loads(files["outputs_dest"].read_text())["password"] == password
    assert {stat.S_IMODE(file.stat().st_mode) for file in files.values()} == {0o600}

    env["TF_VAR_config"] = KUBECONFIG.replace("123", "456")
    changed = run(binary=script, secret_variables={"password": password}, **files, env=env, diff=True)
    assert "input.config" in changed["changes"][0]["fields"]
    for shown in (result, changed):
        shown.pop("_ansible_new_secrets", None)
        assert "marker" not in json.dumps(shown)
    assert "marker" not in argv.read_text() and snapshot(tmp_path / "tmp") == {"keep": b""}


def test_check_mode_on_an_empty_disk_gets_the_kubeconfig_elsewhere(run, tmp_path):
    write_tree(tmp_path, {"stack/out.tf": f'output "kubeconfig" {{ value = {json.dumps(KUBECONFIG)} }}'})
    files = {"kubeconfig_dest": tmp_path / "kubeconfig", "check_dir": tmp_path / "check"}
    assert run(**files, check=True)["kubeconfig"] is None
    run()
    assert run(**files, check=True)["kubeconfig"] == str(tmp_path / "check/kubeconfig")
    assert not (tmp_path / "kubeconfig").exists()
    assert run(**files, state="outputs")["kubeconfig"] == str(tmp_path / "kubeconfig")
    run(**files, state="absent")
    assert not (tmp_path / "kubeconfig").exists()


@both_binaries
def test_variable_sources_and_targets(run, tmp_path, binary):
    text = (
        "".join(f'variable "{name}" {{}}\n' for name in "abc")
        + """
resource "terraform_data" "one" {}
resource "terraform_data" "two" {}
output "all" { value = [var.a, var.b, var.c] }
"""
    )
    write_tree(tmp_path, {"stack/main.tf": text, "my vars.tfvars": 'b = "file"\nc = "file"\n'})
    given = {
        "binary": binary,
        "variable_files": [tmp_path / "my vars.tfvars"],
        "variables": {"c": "inline"},
        "env": {f"TF_VAR_{name}": "environment" for name in "abc"},
    }
    assert actions(run(**given, targets=["terraform_data.one"])) == {"terraform_data.one": "create"}
    assert run(**given)["outputs"] == {"all": ["environment", "file", "inline"]}


@both_binaries
def test_parallel_workspaces_do_not_meet(run, tmp_path, binary):
    stack = {"path": tmp_path / "stack", "binary": binary}
    before = snapshot(tmp_path)
    assert run_module("terraform", {**stack, "workspace": "red"}, check=True)["changed"]
    assert snapshot(tmp_path) == before
    started = [
        start_module("terraform", {**stack, "workspace": name, "variables": {"size": name}}) for name in ("red", "blue")
    ]
    assert [finish_module(process)["outputs"]["size"] for process in started] == ["red", "blue"]
    assert not (tmp_path / "stack/.terraform/environment").exists()
    assert run_module("terraform", {**stack, "state": "outputs"}, env={"TF_WORKSPACE": "red"})["outputs"] == {
        "size": "red"
    }


@pytest.mark.parametrize("copy", [False, True])
def test_relative_modules_and_files_keep_working(run, tmp_path, copy):
    files = {
        "live/dev/main.tf": 'module "net" { source = "../../modules/net" }',
        "live/dev/out.tf": 'output "o" { value = [module.net.o, file("../note")] }',
        "live/note": "beside",
        "modules/net/main.tf": 'output "o" { value = "one" }',
    }
    write_tree(tmp_path, files)
    assert run(path=tmp_path / "live/dev", copy=copy)["outputs"] == {"o": ["one", "beside"]}
    # A new module further down needs another `init`, though nothing at the top has changed.
    deeper = 'module "in" { source = "../inner" }\noutput "o" { value = module.in.o }'
    write_tree(tmp_path, {"modules/net/main.tf": deeper, "modules/inner/main.tf": 'output "o" { value = "two" }'})
    assert run(path=tmp_path / "live/dev", copy=copy)["outputs"] == {"o": ["two", "beside"]}


def test_check_mode_sees_what_a_copied_stack_has_written(run, tmp_path):
    text = """
resource "terraform_data" "writer" {
  provisioner "local-exec" { command = "touch made" }
}
"""
    write_tree(tmp_path, {"stack/main.tf": text})
    run(copy=True)
    write_tree(tmp_path, {"stack/out.tf": 'output "made" { value = fileexists("made") }'})
    assert run(copy=True, check=True)["outputs"] == {"made": True} and not (tmp_path / "stack/made").exists()


def test_a_state_beside_the_stack_is_not_abandoned(run, tmp_path):
    for command in (["init"], ["apply", "-auto-approve"]):
        subprocess.run(["tofu", *command], cwd=tmp_path / "stack", env=environment(), check=True, capture_output=True)
    beside = tmp_path / "stack/terraform.tfstate"
    assert f"-e provision_state_file={beside}" in run(fails=True)["msg"]
    assert "tracks resources" in run(state_file=tmp_path / "misspelt.tfstate", fails=True)["msg"]
    assert not run(state_file=beside)["changed"]
    assert "The last run used the state" in run(state_file=tmp_path / "other.tfstate", fails=True)["msg"]
    assert run(switch_state=True)["changed"]


def test_one_state_has_one_owner(run, tmp_path):
    shared = {"state_file": tmp_path / "shared.tfstate", "claims_dir": tmp_path / "claims"}
    run(**shared, owner="dev")
    refused = run(**shared, owner="prod", work_dir=tmp_path / "prod", variables={"size": "large"}, fails=True)
    assert "dev and prod resolve to one Terraform state" in refused["msg"]
    assert not files_holding(tmp_path, "large")


@both_binaries
def test_a_failed_apply_lists_what_is_tainted_and_untaint_keeps_it(run, tmp_path, binary):
    text = """
variable "password" {}
resource "terraform_data" "network" {}
resource "terraform_data" "cluster" {
  input = terraform_data.network.id
  provisioner "local-exec" { command = "echo ${var.password}; exit 3" }
}
resource "terraform_data" "dns" { input = terraform_data.cluster.id }
"""
    write_tree(tmp_path, {"stack/main.tf": text})
    given = {"binary": binary, "secret_variables": {"password": "secret-marker"}}
    failed = run(**given, fails=True)
    assert failed["changed"] and "exit status 3" in failed["msg"] and "secret-marker" not in failed["msg"]
    assert (failed["completed"], failed["tainted"]) == (["terraform_data.network"], ["terraform_data.cluster"])
    assert "Not done:\n- terraform_data.dns" in failed["msg"]
    assert '{"provision_untaint": ["terraform_data.cluster"]}' in run(**given, fails=True)["msg"]

    given["untaint"] = ["terraform_data.cluster"]
    state = snapshot(tmp_path / "work")
    planned = run(**given, check=True)
    assert actions(planned) == {"terraform_data.cluster": "retain", "terraform_data.dns": "create"}
    assert snapshot(tmp_path / "work") == state
    run(**given, expected_plan="sha256:another", fails=True)
    assert actions(run(**given, expected_plan=planned["plan_digest"])) == actions(planned)
    assert not run(**given)["changed"]


def test_a_tainted_resource_with_prevent_destroy_can_be_kept(run, tmp_path):
    body = 'provisioner "local-exec" { command = "false" }\nlifecycle { prevent_destroy = true }'
    write_tree(tmp_path, {"stack/main.tf": f'resource "terraform_data" "db" {{\n{body}\n}}'})
    run(fails=True)
    assert actions(run(untaint=["terraform_data.db"])) == {"terraform_data.db": "retain"}


def test_neither_a_selected_workspace_nor_a_stale_copy_of_the_state_is_taken_silently(run, tmp_path):
    run()
    write_tree(tmp_path, {"stack/.terraform/environment": "prod"})
    assert "prod is now selected" in run(fails=True)["msg"]
    shutil.rmtree(tmp_path / "stack/.terraform")

    assert not run(state_file=shutil.copy(tmp_path / "work/terraform.tfstate", tmp_path / "new.tfstate"))["changed"]
    assert "The last run used the state" in run(fails=True)["msg"]


def test_azure_credential_of_awx_reaches_terraform(run, tmp_path):
    shown = "$ARM_SUBSCRIPTION_ID $ARM_TENANT_ID $ARM_CLIENT_ID $ARM_CLIENT_SECRET $AWS_SECRET_ACCESS_KEY"
    provisioner = f'provisioner "local-exec" {{ command = "echo {shown} | tee {tmp_path}/seen; false" }}'
    write_tree(tmp_path, {"stack/main.tf": f'resource "terraform_data" "a" {{\n{provisioner}\n}}'})
    names = ("AZURE_SUBSCRIPTION_ID", "AZURE_TENANT", "AZURE_CLIENT_ID", "AZURE_SECRET", "AWS_SECRET_ACCESS_KEY")
    values = ["sub", "tenant", "client", "azure-marker", "aws-marker"]
    failed = run(env=dict(zip(names, values, strict=True)), fails=True)
    assert (tmp_path / "seen").read_text().split() == values
    assert "sub tenant client" in failed["msg"] and "marker" not in failed["msg"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"required_version": "~> 0.12"}, "but `~> 0.12` is required"),
        ({"required_version": "newest"}, "cannot read 'newest'"),
        ({"binary": "no-such-terraform"}, "no-such-terraform was not found"),
        ({"path": "/nonexistent"}, "is not a folder"),
        ({"backend": {"bucket": "b"}}, "provision_backend_type"),
        ({"workspace": "../up"}, "cannot be the name of a workspace"),
        ({"allow_local_state": False, "env": {"CI": "true"}}, "-e provision_allow_local_state=true"),
        ({"variables": {"sise": "large"}, "check": True}, "no variable called sise.\nIt has: generation, size"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(run, tmp_path, arguments, message):
    before = snapshot(tmp_path)
    assert message in run(**arguments, fails=True)["msg"]
    assert snapshot(tmp_path) == before

"""The terragrunt module, on the real program."""

import json

import pytest

from tests.support.ansible import run_module, run_playbook
from tests.support.terraform import KUBECONFIG, actions, both_binaries, files_holding, needs, snapshot, write_tree

pytestmark = needs("terragrunt")

INCLUDE = 'include "root" { path = find_in_parent_folders("root.hcl") }\n'
DEPENDENCY = """
dependency "network" {
  config_path  = "../network"
  mock_outputs = { id = "mock-marker" }
}
inputs = { network = dependency.network.outputs.id, size = "small" }
"""
LIVE = {
    "live/root.hcl": """
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_parent_terragrunt_dir()}/../states/${path_relative_to_include()}.tfstate" }
}
""",
    "live/network/terragrunt.hcl": INCLUDE,
    "live/network/main.tf": """
resource "terraform_data" "vpc" { input = "vpc-1" }
output "id" { value = terraform_data.vpc.output }
""",
    "live/cluster/terragrunt.hcl": INCLUDE + DEPENDENCY,
    "live/cluster/main.tf": f"""
variable "network" {{}}
variable "size" {{}}
resource "terraform_data" "this" {{
  input            = var.network
  triggers_replace = var.size
}}
output "joined" {{ value = terraform_data.this.output }}
output "kubeconfig" {{ value = {json.dumps(KUBECONFIG)} }}
""",
}


@pytest.fixture
def run(tmp_path):
    def run(*, check=False, fails=False, **arguments):
        defaults = {"path": tmp_path / "live", "work_dir": tmp_path / "work"}
        return run_module("terragrunt", {**defaults, **arguments}, check=check, fails=fails)

    write_tree(tmp_path, LIVE)
    return run


@both_binaries
def test_units_go_in_order_and_no_mock_is_applied(run, tmp_path, binary):
    before = snapshot(tmp_path)
    planned = run(binary=binary, check=True)
    assert actions(planned) == {"network:terraform_data.vpc": "create"}
    assert planned["unchecked"] == ["cluster: it needs the new outputs of network"]
    assert snapshot(tmp_path) == before

    applied = run(binary=binary, expected_plan=planned["plan_digest"])
    assert list(actions(applied)) == ["network:terraform_data.vpc", "cluster:terraform_data.this"]
    assert applied["units"] == {"network": {"id": "vpc-1"}, "cluster": {"joined": "vpc-1"}}
    assert not files_holding(tmp_path / "states", "mock-marker")

    refused = run(binary=binary, variables={"size": "large"}, fails=True)
    assert '["cluster:terraform_data.this"]' in refused["msg"]
    assert run(binary=binary, variables={"size": "large"}, allow_destroy=["cluster:*"])["changed"]

    destroyed = run(binary=binary, state="absent")
    assert list(actions(destroyed)) == ["cluster:terraform_data.this", "network:terraform_data.vpc"]


def test_a_mock_for_a_unit_outside_the_run_is_refused(run, tmp_path):
    assert "mock values for:\n- dependency.network.outputs.id" in run(path=tmp_path / "live/cluster", fails=True)["msg"]


def test_a_mock_that_fills_a_gap_is_refused(run, tmp_path):
    merging = DEPENDENCY.replace(
        '{ id = "mock-marker" }', '{ zone = "z" }\n  mock_outputs_merge_strategy_with_state = "shallow"'
    )
    write_tree(tmp_path, {"live/cluster/terragrunt.hcl": INCLUDE + merging})
    refused = run(fails=True)
    assert "dependency.network.outputs.zone" in refused["msg"] and refused["changed"]


def test_prevent_destroy_stops_the_destroy_before_any_unit(run, tmp_path):
    write_tree(tmp_path, {"live/network/terragrunt.hcl": INCLUDE + "prevent_destroy = true\n"})
    run()
    states = snapshot(tmp_path / "states")
    assert "network sets prevent_destroy" in run(state="absent", fails=True)["msg"]
    assert snapshot(tmp_path / "states") == states


def test_the_role_with_units_that_have_neither_backend_nor_mock(tmp_path):
    plain = DEPENDENCY.replace('  mock_outputs = { id = "mock-marker" }\n', "")
    write_tree(tmp_path, {**LIVE, "live/network/terragrunt.hcl": "", "live/cluster/terragrunt.hcl": plain})
    arguments = {"path": tmp_path / "live", "work_dir": tmp_path / ".slipway/localhost/terragrunt"}
    assert not run_module("terragrunt", {**arguments, "state": "absent"})["changed"]
    run_playbook(
        "playbooks/provision.yml", cwd=tmp_path, variables={"provision_with": "terragrunt", "provision_path": "live"}
    )
    assert (tmp_path / ".slipway/localhost/kubeconfig").read_text() == KUBECONFIG
    assert not run_module("terragrunt", arguments, check=True)["changed"]
    assert not run_module("terragrunt", arguments)["changed"]


def test_a_unit_is_neither_destroyed_against_its_exclude_nor_parted_from_its_state(run, tmp_path):
    exclude = 'exclude {\nif = true\nactions = ["destroy"]\nno_run = true\n}\n'
    write_tree(tmp_path, {"solo/db/terragrunt.hcl": exclude, "solo/db/main.tf": 'resource "terraform_data" "db" {}'})
    solo = {"path": tmp_path / "solo"}
    run(**solo)
    assert "excludes itself from destroy" in run(**solo, state="absent", fails=True)["msg"]

    (state,) = (file for file in (tmp_path / "work").rglob("terraform.tfstate") if file.parent.name != ".terraform")
    (tmp_path / "solo/db/terraform.tfstate").write_bytes(state.read_bytes())
    assert "over the newer state in its cache" in run(**solo, fails=True)["msg"]

    (tmp_path / "solo/db").rename(tmp_path / "solo/database")
    assert "Was a unit renamed?" in run(**solo, fails=True)["msg"]

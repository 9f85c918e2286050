"""The AWS stack, the s3 backend and the example's Terragrunt layers, with the real provider against moto."""

import shutil

from tests.support.ansible import ROOT, run_module
from tests.support.clouds import PLUGINS
from tests.support.terraform import SIMPLE, actions, both_binaries, files_holding, snapshot, write_tree

VARIABLES = {"cluster_name": "qa.k8s.local", "region": "eu-west-1", "zones": ["eu-west-1a", "eu-west-1b"]}


def stack(aws, tmp_path, *, check=False, fails=False, state="present", **variables):
    arguments = {
        "path": ROOT / "terraform/aws-kops",
        "copy": True,
        "work_dir": tmp_path / "work",
        "plugin_dirs": PLUGINS,
        "state": state,
        "variables": {**VARIABLES, **variables},
    }
    return run_module("terraform", arguments, env=aws.env, check=check, fails=fails)


def test_a_new_network_is_applied_unchanged_on_rerun_and_destroyed(aws, tmp_path):
    outputs = stack(aws, tmp_path)["outputs"]
    ours = [{"Name": "vpc-id", "Values": [outputs["vpc_id"]]}]
    made = {
        item["SubnetId"]: item["CidrBlock"] for item in aws.call("ec2", "describe_subnets", Filters=ours)["Subnets"]
    }
    assert made == {subnet["id"]: subnet["cidr"] for subnet in outputs["subnets"]} and len(made) == 4
    bucket = outputs["state_store"].removeprefix("s3://")
    assert aws.call("s3", "get_bucket_versioning", Bucket=bucket)["Status"] == "Enabled"
    assert not stack(aws, tmp_path)["changed"]
    assert "delete aws_subnet.private" in stack(aws, tmp_path, zones=["eu-west-1a"], fails=True)["msg"]
    assert stack(aws, tmp_path, state="absent")["changed"]
    assert not aws.call("ec2", "describe_vpcs", Filters=ours)["Vpcs"]


def test_a_name_that_is_too_long_fails_at_plan(aws, tmp_path):
    name = "customer-portal-backend-eu-west-production.k8s.local"
    assert "leaves the name 45 characters" in stack(aws, tmp_path, cluster_name=name, check=True, fails=True)["msg"]


def test_the_examples_layers_give_an_existing_network(aws, tmp_path):
    aws.bucket("example-terraform-state")
    shared = shutil.copytree(ROOT / "examples/aws-kops/shared", tmp_path / "shared")
    layers = {"path": shared, "work_dir": tmp_path / "layers", "plugin_dirs": PLUGINS}
    vpc = run_module("terragrunt", {**layers, "filters": ["./network"]}, env=aws.env)["outputs"]["vpc_id"]
    before = snapshot(shared)
    assert "database:aws_db_instance.this" in actions(run_module("terragrunt", layers, env=aws.env, check=True))
    assert snapshot(shared) == before

    backend = {"bucket": "example-terraform-state", "region": "eu-west-1", "key": "shared/network.tfstate"}
    read = run_module("terraform", {"state": "outputs", "backend_type": "s3", "backend": backend}, env=aws.env)
    assert read["outputs"]["vpc_id"] == vpc
    planned = stack(aws, tmp_path, vpc_id=vpc, network_cidr="10.20.64.0/18", check=True)
    assert planned["outputs"]["vpc_cidr"] == "10.20.0.0/16"
    assert "aws_vpc.this[0]" not in actions(planned) and 'aws_subnet.private["eu-west-1a"]' in actions(planned)


def test_check_mode_writes_no_lock_file_into_the_stack(aws, tmp_path):
    folder = shutil.copytree(ROOT / "terraform/aws-kops", tmp_path / "mine")
    before = snapshot(tmp_path)
    arguments = {"path": folder, "plugin_dirs": PLUGINS, "variables": VARIABLES, "binary": "terraform"}
    assert run_module("terraform", arguments, env=aws.env, check=True)["changed"]
    assert snapshot(tmp_path) == before


@both_binaries
def test_a_workspace_of_a_remote_backend_is_created_but_not_in_check_mode(aws, tmp_path, binary):
    write_tree(tmp_path, {"stack/main.tf": SIMPLE + 'output "workspace" { value = terraform.workspace }'})
    backend = {"bucket": aws.bucket(f"workspaces-{binary}"), "key": "k", "region": "eu-west-1", "use_lockfile": True}
    backend.update(access_key="testing", secret_key="backend-marker")
    arguments = {
        "path": tmp_path / "stack",
        "binary": binary,
        "backend_type": "s3",
        "backend": backend,
        "workspace": "red",
    }
    writes = aws.s3_writes()
    planned = run_module("terraform", arguments, env=aws.env, check=True)
    assert planned["outputs"] == {"workspace": "red"} and aws.s3_writes() == writes
    assert run_module("terraform", {**arguments, "expected_plan": planned["plan_digest"]}, env=aws.env)["changed"]
    assert [item["Key"] for item in aws.call("s3", "list_objects_v2", Bucket=backend["bucket"])["Contents"]] == [
        "env:/red/k"
    ]
    assert not files_holding(tmp_path, "backend-marker")

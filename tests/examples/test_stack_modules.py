"""The documented examples of the modules that build infrastructure. tests/clouds takes kops and acs_engine further."""

import shutil

import yaml

from tests.support.acs import CLUSTER, PASSWORD
from tests.support.ansible import ROOT, run_module
from tests.support.documented import LOCAL
from tests.support.gitlab import TOKEN, gitlab_server
from tests.support.kops import OUTPUTS
from tests.support.terraform import actions

UNIT = """
inputs = { name = "%s" }
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/../../../cluster.tfstate" }
}
"""


def apply_outputs(example, name, outputs):
    """Apply a stack that has nothing but these outputs."""
    declared = {"output": {key: {"value": value} for key, value in outputs.items()}}
    folder = example.write(f"{name}/main.tf.json", declared).parent
    run_module("terraform", {"path": folder})
    return folder


def test_module_terraform(example, stack):
    run_module("terraform", {"path": stack, "variables": {"name": "earlier"}})
    network = apply_outputs(example, "network", {"vpc_id": "vpc-1"})

    with gitlab_server() as gitlab:
        gitlab.states["platform%2Fnetwork", "production"] = (network / "terraform.tfstate").read_bytes()
        example.run(variables={"gitlab_url": gitlab.url}, env={"GITLAB_TOKEN": TOKEN}, keep="[cluster, network]")

    assert actions(example.kept[0]) == {"module.workers.terraform_data.pool": "replace"}
    assert '"name": "dev"' in example.read(".slipway/dev/kubeconfig")
    assert example.kept[1]["outputs"] == {"vpc_id": "vpc-1"}


def test_module_terragrunt(example, stack):
    shutil.copytree(stack, example.folder / "live/production/cluster")

    # The second name replaces the workers.
    for name in ("first", "second"):
        example.write("live/production/cluster/terragrunt.hcl", UNIT % name)
        example.run()

        assert f'"name": "{name}"' in example.read(".slipway/production/kubeconfig")


def test_module_traffic(example):
    shared = shutil.copytree(ROOT / "examples/blue-green/shared", example.folder / "shared")
    weights = {"blue": 90, "green": 10}
    run_module("terraform", {"path": shared, "variables": {"weights": weights, "addresses": {}}})
    host = {"provision_path": "shared", "provision_state_file": "shared/terraform.tfstate", **LOCAL}
    hosts = {"clusters": {"hosts": dict.fromkeys(weights)}, "traffic": {"hosts": {"shared": host}}}

    example.run("-i", example.write("inventory.yml", hosts), keep="today.weights")

    assert example.kept == weights


def test_module_kops_template(example):
    shutil.copytree(ROOT / "examples/aws-kops", example.folder, dirs_exist_ok=True)
    apply_outputs(example, "network", OUTPUTS)

    example.run()

    specs = {item["metadata"]["name"]: item["spec"] for item in yaml.safe_load_all(example.read("blue.yaml"))}
    assert specs["blue.k8s.local"]["networkID"] == OUTPUTS["vpc_id"]
    assert (specs["nodes"]["minSize"], specs["nodes"]["maxSize"]) == (3, 6)


def test_module_kops(example):
    """Its options are accepted. The run then stops for want of kops, before any stack is touched."""
    shutil.copytree(ROOT / "examples/aws-kops", example.folder, dirs_exist_ok=True)

    play = example.run(defaults={"kops_binary": "no-such-kops"}, fails=True)

    assert "Install it from https://kops.sigs.k8s.io" in play.output


def test_module_acs_engine(example):
    """Its model is built and passes the checks. The run then stops for want of an engine."""
    variables = {"ssh_public_key": CLUSTER["ssh_public_key"], "windows_password": PASSWORD}

    play = example.run(variables=variables, defaults={"engine": "no-such-engine"}, fails=True)

    assert "Install one from its GitHub releases" in play.output

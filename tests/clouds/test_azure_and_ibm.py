"""The Azure and IBM stacks against the real providers' schemas. No cloud answers, so the providers are mocked."""

import json
import shutil

import pytest

from tests.support.ansible import ROOT, run_command
from tests.support.clouds import PLUGINS, terraform_test
from tests.support.terraform import write_tree

needs_ibm = pytest.mark.skipif(
    not any((path / "registry.terraform.io/ibm-cloud/ibm").is_dir() for path in PLUGINS),
    reason="conda-forge has no IBM provider; name a plugin folder that has it in SLIPWAY_TEST_PLUGINS",
)


def test_azure_aks(tmp_path):
    terraform_test("azure-aks", "azure-aks.tftest.hcl", tmp_path)


def test_azure_acs(tmp_path):
    files = {
        "azuredeploy.json": {"resources": []},
        "azuredeploy.parameters.json": {"parameters": {"caCertificate": {"value": "Y2E="}}},
        "kubeconfig/kubeconfig.westeurope.json": {"kind": "Config"},
    }
    write_tree(tmp_path / "generated", {name: json.dumps(content) for name, content in files.items()})
    terraform_test("azure-acs", "azure-acs.tftest.hcl", tmp_path)


@needs_ibm
def test_ibm_vpc(tmp_path):
    terraform_test("ibm-vpc", "ibm-vpc.tftest.hcl", tmp_path)


@needs_ibm
def test_the_ibm_example_is_valid(tmp_path):
    for name in ("terraform/ibm-vpc", "examples/ibm-istio"):
        shutil.copytree(ROOT / name, tmp_path / name)
    folder = tmp_path / "examples/ibm-istio/infrastructure"
    run_command("tofu", "init", *(f"-plugin-dir={path}" for path in PLUGINS), cwd=folder)
    assert "The configuration is valid" in run_command("tofu", "validate", cwd=folder).output

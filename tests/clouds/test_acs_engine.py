"""The acs_engine module and provisioner, with the real engine."""

import json
import shutil

import pytest

from tests.support.acs import CLUSTER, PASSWORD, SECRETS
from tests.support.ansible import ROOT, run_module, run_playbook
from tests.support.clouds import terraform_test
from tests.support.terraform import needs, snapshot, write_tree

pytestmark = needs("aks-engine-azurestack")

GROWN = {**CLUSTER, "pools": [{"name": "linux", "count": 4}, CLUSTER["pools"][1]]}


def run(dest, cluster=CLUSTER, *, check=False, fails=False, **arguments):
    given = {"cluster": cluster, "secret_values": SECRETS, "dest": dest, **arguments}
    return run_module("acs_engine", given, check=check, diff=True, fails=fails)


def model_in(folder):
    return json.loads((folder / "apimodel.json").read_text())


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """Making the keys takes seconds, so it is done once."""
    folder = tmp_path_factory.mktemp("acs") / "generated"
    assert run(folder)["changed"]
    return folder


@pytest.fixture
def dest(first, tmp_path):
    return shutil.copytree(first, tmp_path / "generated")


def test_a_change_keeps_the_certificates_and_a_rerun_keeps_everything(dest):
    before, certificates = snapshot(dest), model_in(dest)["properties"]["certificateProfile"]
    assert not run(dest)["changed"] and run(dest, GROWN, check=True)["changed"] and snapshot(dest) == before
    result = run(dest, GROWN)
    assert '"count": 4' in result["diff"]["after"] and PASSWORD not in json.dumps(result["diff"])
    assert model_in(dest)["properties"]["certificateProfile"] == certificates
    differing = {name for name, content in snapshot(dest).items() if content != before[name]}
    assert differing <= {"apimodel.json", "azuredeploy.json", "azuredeploy.parameters.json", "slipway-acs.json"}
    assert {file.stat().st_mode & 0o077 for file in dest.rglob("*")} == {0}


def test_a_model_that_brings_all_certificates_still_gives_the_kubeconfig(dest, tmp_path):
    result = run(tmp_path / "other", None, apimodel=dest / "apimodel.json")
    name = "kubeconfig/kubeconfig.westeurope.json"
    assert result["kubeconfig"] == str(tmp_path / "other" / name)
    assert (tmp_path / "other" / name).read_text() == (dest / name).read_text()


def test_what_would_need_a_new_ca_is_refused(dest):
    assert (
        "dnsPrefix cannot change from shop to store" in run(dest, {**CLUSTER, "dns_prefix": "store"}, fails=True)["msg"]
    )
    (dest / "apimodel.json").unlink()
    assert "would lock you out" in run(dest, fails=True)["msg"]


def test_the_engines_own_refusal_is_passed_on(dest, tmp_path):
    model = model_in(dest)
    model["properties"]["masterProfile"]["vmSise"] = "x"
    message = run(tmp_path / "other", None, apimodel=model, fails=True)["msg"]
    assert "vmSise" in message and "Usage" not in message and not (tmp_path / "other").exists()


def test_the_shipped_stack_takes_what_the_engine_generated(dest, tmp_path):
    terraform_test("azure-acs", "azure-acs.tftest.hcl", tmp_path)


def test_provisioning_ends_in_the_kubeconfig_and_guards_the_ca(tmp_path):
    """The shipped stack, with its three Azure resources replaced by ones that need no cloud."""
    shipped = ROOT / "terraform/azure-acs"
    text = (shipped / "main.tf").read_text()
    guard = text[text.index('resource "terraform_data"') : text.index('resource "azurerm_resource_group_template')]
    stand_in = """
resource "terraform_data" "deployment" { input = sha256(join("", [local.template, jsonencode(local.parameters)])) }
output "kubeconfig" {
  value     = local.kubeconfig
  sensitive = true
}
"""
    main = text[: text.index("resource ")] + guard + stand_in
    write_tree(tmp_path, {"stack/main.tf": main, "stack/variables.tf": (shipped / "variables.tf").read_text()})
    variables = {
        "provision_with": "acs_engine",
        "provision_path": "stack",
        "provision_acs_cluster": CLUSTER,
        "provision_acs_secret_values": SECRETS,
        "provision_variables": {"resource_group": "shop"},
    }

    def provision(*flags, fails=False):
        play = run_playbook("playbooks/provision.yml", *flags, cwd=tmp_path, variables=variables, fails=fails)
        assert PASSWORD not in play.output and "PRIVATE KEY" not in play.output
        return play

    home = tmp_path / ".slipway/localhost"
    assert provision("--check", "--diff").changed == 2 and not home.parent.exists()
    assert provision("-vvv", "--diff").changed == 2
    assert "shop.westeurope.cloudapp.azure.com" in (home / "kubeconfig").read_text()
    assert provision().changed == 0
    shutil.rmtree(home / "acs-engine")
    assert "replace terraform_data.certificate_authority" in provision(fails=True).output
    shutil.rmtree(home / "acs-engine")
    assert provision("-e", "provision_state=absent", "-e", "slipway_confirm=localhost").changed == 1
    assert not (home / "kubeconfig").exists()

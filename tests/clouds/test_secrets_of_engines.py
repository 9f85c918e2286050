"""The sweep for secrets, with the real kops against moto and the real ACS Engine."""

import base64
import json

import pytest
import yaml

from tests.support.acs import CLUSTER
from tests.support.clouds import PLUGINS
from tests.support.kops import EXAMPLE
from tests.support.runs import inventory, write
from tests.support.sweep import marker, renewable, start_sweep
from tests.support.terraform import needs

pytestmark = needs("strace")

DEPLOYMENT = """
variable "generated" {}
variable "location" {}
variable "fail" {}
resource "terraform_data" "deployment" {
  triggers_replace = var.fail
  provisioner "local-exec" { command = "test ${var.fail} = false" }
}
output "kubeconfig" { value = file("${var.generated}/kubeconfig/kubeconfig.${var.location}.json") }
"""
ASSET = """  fileAssets:
    - {name: login, path: /etc/login, content: {{ login }}}
  sshAccess: {{ ssh_access }}
"""


@pytest.fixture
def sweep(tmp_path):
    with start_sweep(tmp_path) as started:
        yield started


def watch_admin_key(sweep, output):
    user = yaml.safe_load((sweep.state / "prod/kubeconfig").read_text())["users"][0]["user"]
    sweep.watch("the administrator's key", base64.b64decode(user["client-key-data"]).decode())
    assert sweep.leaks(output, "the output") == []


@needs("aks-engine-azurestack")
def test_acs_engine(sweep):
    write(sweep.folder / "stack/main.tf", DEPLOYMENT)
    secrets = {
        "windowsProfile.adminPassword": renewable("the Windows password") + "A-1",
        "servicePrincipalProfile.secret": renewable("the service principal's secret"),
        "windowsProfile.windowsDockerVersion": renewable("a secret under a harmless name"),
    }
    host = {
        "provision_with": "acs_engine",
        "provision_path": "stack",
        "provision_allow_destroy": ["*"],
        "provision_variables": {"fail": "{{ stack_fails | default(false) }}"},
        "provision_acs_cluster": {**CLUSTER, "client_id": "00000000-0000-0000-0000-000000000000"},
        "provision_acs_secret_values": secrets,
    }
    inventory(sweep.folder, prod=host)
    output = sweep.run("provision")
    model = json.loads((sweep.state / "prod/acs-engine/apimodel.json").read_text())["properties"]
    assert model["servicePrincipalProfile"]["secret"] == marker("the service principal's secret")
    sweep.watch("the CA's key", model["certificateProfile"]["caPrivateKey"])
    watch_admin_key(sweep, output)
    assert "apply failed" in sweep.run("provision", fails=True, renewed=True, stack_fails=True)
    refused = {**secrets, "windowsProfile.windowsPauseImageURL": "x", "masterProfile.vmSise": marker("a stray secret")}
    assert "generate failed" in sweep.run("provision", fails=True, provision_acs_secret_values=refused)


@needs("kops")
def test_kops(sweep, aws):
    sweep.env = aws.env
    sweep.watch("AWS_SECRET_ACCESS_KEY", aws.env["AWS_SECRET_ACCESS_KEY"])
    templates = sweep.folder / "templates"
    for file in EXAMPLE["templates"][0].iterdir():
        write(
            templates / file.name,
            file.read_text().replace("\nspec:\n", f"\nspec:\n{ASSET}" if "cluster" in file.name else "\nspec:\n"),
        )
    vaulted = sweep.vaulted("secret.yml", {"login": marker("a vaulted kops value")})
    values = {"channel": "none", "image": "ami-785db401", "drain_on_termination": False}
    host = {
        "provision_with": "kops",
        "provision_binary": "terraform",
        "provision_plugin_dirs": PLUGINS,
        "provision_variables": {"cluster_name": "swept.k8s.local", "region": "eu-west-1", "zones": ["eu-west-1a"]},
        "provision_kops_templates": [templates],
        "provision_kops_snippets": EXAMPLE["snippets"],
        "provision_kops_values_files": [*EXAMPLE["values_files"], vaulted],
        "provision_kops_values": {**values, "ssh_access": "{{ [login] if login is defined else [] }}"},
        "provision_kops_validate_timeout": 0,
    }
    inventory(sweep.folder, prod=host)
    watch_admin_key(sweep, sweep.run("provision"))
    assert marker("a vaulted kops value") in (sweep.state / "prod/kops/cluster.yaml").read_text()
    assert "sshAccess" in sweep.run("provision", fails=True, login=marker("a vaulted kops value"))
    sweep.run("provision", provision_state="absent", slipway_confirm="prod")

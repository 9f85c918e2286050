"""The secrets of Terraform, Terragrunt, kops and ACS Engine, each echoed by the program that gets it."""

import json

import pytest

from tests.support.acs import CLUSTER
from tests.support.gitlab import TOKEN, gitlab_server
from tests.support.runs import inventory, write
from tests.support.sweep import failure_of, marker, renewable
from tests.support.terraform import needs, write_tree

# The first six are as AWX's credentials inject them.
CLOUDS = {
    name: marker(name)
    for name in (
        "AWS_SECRET_ACCESS_KEY",
        "AWS_SESSION_TOKEN",
        "AWS_SECURITY_TOKEN",
        "AZURE_SECRET",
        "AZURE_PASSWORD",
        "IC_API_KEY",
        "S3_SECRET_ACCESS_KEY",
        "TF_VAR_api_token",
    )
}
SAY = f"echo said {' '.join(f'${name}' for name in CLOUDS)}"
# No variable is declared sensitive, so Terraform itself hides nothing.
STACK = f"""
variable "password" {{}}
variable "from_hcl" {{ default = "" }}
variable "from_json" {{ default = "" }}
variable "fail" {{ default = false }}
locals {{ all = "${{var.password}} ${{var.from_hcl}} ${{var.from_json}}" }}
resource "terraform_data" "login" {{
  input = {{ url = "db://${{var.password}}/shop", header = base64encode("admin12:${{local.all}}") }}
}}
resource "terraform_data" "cluster" {{
  triggers_replace = var.fail
  provisioner "local-exec" {{
    command     = "{SAY} $ALL $ARM_CLIENT_SECRET $TF_HTTP_PASSWORD; test ${{var.fail}} = false"
    environment = {{ ALL = local.all }}
  }}
}}
check "warning" {{
  assert {{
    condition     = var.password == ""
    error_message = "warned of ${{local.all}}"
  }}
}}
output "password" {{
  value     = var.password
  sensitive = true
}}
"""


def built(path, **more):
    return {
        "provision_path": path,
        "provision_allow_destroy": ["*"],
        "provision_variables": {"fail": "{{ stack_fails | default(false) }}"},
        "provision_secret_variables": {"password": renewable("provision_secret_variables")},
        **more,
    }


def apply_and_fail(sweep, hosts):
    inventory(sweep.folder, **hosts)
    output = sweep.run("provision", env=CLOUDS)
    assert "said ********" in output and "warned of ********" in output
    output = sweep.run("provision", fails=True, env=CLOUDS, stack_fails=True)
    for host in hosts:
        assert "said ********" in failure_of(output, host)


@needs("terraform")
def test_terraform_and_its_backends(sweep):
    sweep.watch("the backend's password", TOKEN)
    write(sweep.folder / "stack/main.tf", 'terraform {\n  backend "http" {}\n}' + STACK)
    files = [
        sweep.vaulted("secret.tfvars", f'from_hcl = "{marker("a vaulted .tfvars file")}"\n'),
        sweep.vaulted("secret.tfvars.json", {"from_json": marker("a vaulted .tfvars.json file")}),
    ]
    with gitlab_server() as gitlab:
        state = f"{gitlab.url}/api/v4/projects/7/terraform/state"
        login = {"username": "me", "password": TOKEN}
        backend = sweep.vaulted("backend.json", {"address": f"{state}/file", **login})
        upstream = {"old": {"backend_type": "http", "backend": {"address": f"{state}/old", **login}}}
        output = {"value": marker("an upstream output"), "type": "string", "sensitive": True}
        gitlab.states["7", "old"] = json.dumps({"version": 4, "serial": 1, "outputs": {"key": output}}).encode()
        hosts = {
            "settings": built(
                "stack",
                provision_backend={"address": f"{state}/settings", **login},
                provision_variable_files=files,
                provision_upstream=upstream,
            ),
            "file": built(
                "stack", provision_backend_files=[backend], provision_binary="terraform", provision_copy=True
            ),
        }
        apply_and_fail(sweep, hosts)


@needs("terragrunt")
def test_terragrunt(sweep):
    write_tree(sweep.folder, {"live/unit/main.tf": STACK, "live/unit/terragrunt.hcl": ""})
    apply_and_fail(sweep, {"units": built("live", provision_with="terragrunt")})


def test_the_old_value_of_a_renewed_secret_variable(sweep):
    # The sensitive output would tell Slipway the old value.
    write(sweep.folder / "stack/main.tf", STACK.partition('output "password"')[0])
    inventory(sweep.folder, prod=built("stack"))
    sweep.run("provision", runner=False)
    assert '-input.url = "<masked: before>"' in sweep.run("provision", renewed=True)


@pytest.fixture
def talker(sweep):
    """Stands in for kops and the engine, which do not quote their input on demand. It says all that it got."""
    script = f'#!/bin/sh\ntest "$1" = version && exit\n{{ {SAY}; cat ./*.json; }} >&2\nexit 1\n'
    path = write(sweep.folder / "talker", script)
    path.chmod(0o755)
    return str(path)


def test_kops_and_acs_engine_that_quote_their_input(sweep, talker):
    write_tree(sweep.folder, {"cluster.yaml": "name: {{ .clusterName }}", "network/main.tf": STACK})
    kops = {
        "provision_with": "kops",
        "provision_kops_binary": talker,
        "provision_kops_name": "a.k8s.local",
        "provision_kops_state_store": f"file://{sweep.folder}/store",
        "provision_kops_templates": ["cluster.yaml"],
        "provision_kops_values_files": [sweep.vaulted("values.yml", {"key": marker("a vaulted kops value")})],
    }
    secrets = {
        "windowsProfile.adminPassword": marker("provision_acs_secret_values") + "A-1",
        "servicePrincipalProfile.secret": marker("the service principal's secret"),
    }
    acs = {
        "provision_with": "acs_engine",
        "provision_acs_engine": talker,
        "provision_acs_cluster": {**CLUSTER, "client_id": "public-id"},
        "provision_acs_secret_values": secrets,
    }
    hosts = {"kops": kops, "kops-with-network": built("network", **kops), "acs": acs}
    inventory(sweep.folder, **hosts)
    output = sweep.run("provision", fails=True, env=CLOUDS)
    for host in hosts:
        assert "said ********" in failure_of(output, host)

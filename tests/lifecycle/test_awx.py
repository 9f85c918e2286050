"""The templates of awx/import.yml, run as AWX runs them: by ansible-runner, each job on an empty disk."""

import base64
import json
import shutil
import socket
from types import SimpleNamespace

import jinja2
import pytest
import yaml

from tests.support.ansible import ROOT, run_command
from tests.support.cluster import start_cluster
from tests.support.gitlab import TOKEN, gitlab_server
from tests.support.runs import STACK, config_addon, inventory, write

ASSETS = yaml.safe_load((ROOT / "awx/import.yml").read_text())
MARKER = "marker-7f3a9c1e5b"
SECRET = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login"}, "stringData": {"password": MARKER}}

CLOUD = """
terraform {
  backend "http" {}
}
resource "terraform_data" "cloud" {
  provisioner "local-exec" {
    command = "test \\"$ARM_CLIENT_ID $AWS_ACCESS_KEY_ID\\" = 'azure-id aws-id'"
  }
}
"""


def named(kind, name):
    return next(item for item in ASSETS[kind] if item["name"] == name)


def injected(kind, folder, **inputs):
    """The environment that one of our credential types gives a job."""
    injectors = named("credential_types", kind)["injectors"]
    if "file" in injectors:
        file = write(folder / "credential", jinja2.Template(injectors["file"]["template"]).render(inputs))
        inputs["tower"] = {"filename": file}
    return {name: jinja2.Template(text).render(inputs) for name, text in injectors["env"].items()}


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with start_cluster(tmp_path_factory.mktemp("api")) as cluster:
        config = json.loads(cluster.kubeconfig.read_text())
        cluster.server, cluster.token = config["clusters"][0]["cluster"], config["users"][0]["user"]["token"]
        yield cluster


@pytest.fixture
def launch(tmp_path_factory, api):
    """Runs a job template. Its pod's own cluster is a socket that must get no connection."""
    files = run_command("git", "ls-files", "-z", cwd=ROOT).output.split("\0")[:-1]

    def run(name, host, env, *, fails=False, **answers):
        template, disk = named("job_templates", name), tmp_path_factory.mktemp("job")
        for file in files:
            (disk / "project" / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, disk / "project" / file, follow_symlinks=False)
        inventory(disk / "inventory", prod=host)
        survey = {question["variable"]: question["default"] for question in template["related"]["survey_spec"]["spec"]}
        write(disk / "env/extravars", {"awx_job_id": 1, **survey, **answers})
        write(disk / "env/cmdline", "-vvv --check --diff" if template["job_type"] == "check" else "-vvv")
        pod = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": own.getsockname()[1]}
        env = {**pod, "HOME": disk, "AWX_PRIVATE_DATA_DIR": disk, "ANSIBLE_COLLECTIONS_PATH": disk / "none", **env}
        play = run_command("ansible-runner", "run", disk, "-p", template["playbook"], cwd=disk, env=env, fails=fails)
        events = [json.loads(file.read_text()) for file in disk.glob("artifacts/*/job_events/*.json")]
        (stats,) = (event for event in events if event["event"] == "playbook_on_stats")
        for secret in (MARKER, TOKEN, api.token):
            for spelling in (secret, base64.b64encode(secret.encode()).decode().rstrip("=")):
                assert spelling not in json.dumps(events)
        shutil.rmtree(disk)
        return SimpleNamespace(output=play.output, artifacts=stats["event_data"].get("artifact_data", {}))

    with socket.create_server(("127.0.0.1", 0)) as own:
        yield run
        own.setblocking(False)
        with pytest.raises(BlockingIOError):
            own.accept()


def test_a_job_without_a_credential_takes_neither_its_own_cluster_nor_the_sandbox(launch):
    assert "Nothing says which cluster prod is" in launch("Slipway bootstrap", {}, {}, fails=True).output


def test_the_workflow_then_status_rollback_and_destroy_with_awxs_kubernetes_credential(launch, api, tmp_path):
    authority = write(tmp_path / "ca", base64.b64decode(api.server["certificate-authority-data"]).decode())
    env = {
        "K8S_AUTH_HOST": api.server["server"],
        "K8S_AUTH_API_KEY": api.token,
        "K8S_AUTH_VERIFY_SSL": "True",
        "K8S_AUTH_SSL_CA_CERT": authority,
    }

    def host(size):
        shop = config_addon("shop", size=size)
        shop["manifests"].append(SECRET)
        return {"bootstrap_addons": ["traefik"], "slipway_charts": "sample", "bootstrap_extra_addons": [shop]}

    def size():
        return (api.get("configmap", "shop", "shop") or {}).get("data", {}).get("size")

    nodes = named("workflow_job_templates", "Slipway change")["related"]["workflow_nodes"]
    plan, apply = (node["unified_job_template"]["name"] for node in nodes if "unified_job_template" in node)
    planned = launch(plan, host("small"), env, slipway_adopt="false", slipway_only=None)
    assert "Plan for prod: changes are pending" in planned.artifacts["slipway_summary"]["prod"]
    assert "no longer the expected one" in launch(apply, host("huge"), env, fails=True, **planned.artifacts).output
    assert api.writes() == []
    assert (
        "prod is ready" in launch(apply, host("small"), env, **planned.artifacts).artifacts["slipway_summary"]["prod"]
    )
    assert size() == "small"

    env = injected("Slipway kubeconfig", tmp_path, kubeconfig=api.kubeconfig.read_text())
    launch("Slipway bootstrap", host("large"), env, slipway_only="shop")
    assert size() == "large"
    launch("Slipway rollback", host("large"), env, slipway_only=" shop ")
    assert size() == "small"

    api.kubectl("delete", "configmap", "shop", "--namespace=shop")
    status = launch("Slipway status", host("small"), env, fails=True)
    assert "ConfigMap shop/shop is missing" in status.artifacts["slipway_status"]["prod"]
    launch("Slipway destroy", host("small"), env, slipway_confirm="prod")
    assert api.get("deployment", "traefik", "traefik") is None


def test_a_stack_with_awxs_terraform_and_cloud_credentials(launch, api, tmp_path):
    stack = write(tmp_path / "stack/main.tf", STACK + CLOUD).parent
    host = {
        "provision_path": stack,
        "provision_variables": {"kubeconfig_file": api.kubeconfig},
        "bootstrap_extra_addons": [config_addon("paint", colour="red")],
    }
    with gitlab_server() as gitlab:
        backend = f'address = "{gitlab.url}/api/v4/projects/1/terraform/state/prod"\n'
        env = {
            "TF_BACKEND_CONFIG_FILE": write(tmp_path / "backend", backend),
            **injected("Slipway GitLab state", tmp_path, username="awx", token=TOKEN),
            "AZURE_CLIENT_ID": "azure-id",
            "AZURE_SECRET": MARKER,
            "AWS_ACCESS_KEY_ID": "aws-id",
        }
        planned = launch("Slipway plan", host, env)
        assert gitlab.writes == []
        launch("Slipway bootstrap", host, env, **planned.artifacts)
        assert set(gitlab.resources("1", "prod")) == {"cluster", "cloud"}
        assert api.get("configmap", "paint", "paint")
        assert "nothing to change" in launch("Slipway plan", host, env).artifacts["slipway_summary"]["prod"]
        launch("Slipway destroy", host, env, slipway_confirm="prod")
        assert gitlab.resources("1", "prod") == {}
        assert api.get("configmap", "paint", "paint") is None


def test_ansible_builder_accepts_the_image_and_it_has_the_versions_that_are_tested(tmp_path):
    run_command("ansible-builder", "create", "--file", ROOT / "awx/execution-environment.yml", cwd=tmp_path)
    (recipe,) = tmp_path.glob("context/*file")
    assert (tmp_path / "context/_build/requirements.txt").read_text() == (ROOT / "requirements.txt").read_text()
    tools = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    for program in ("kubernetes-helm", "kubernetes-client", "opentofu", "terragrunt"):
        assert next(line for line in tools if str(line).startswith(f"{program}=")) in recipe.read_text().split()

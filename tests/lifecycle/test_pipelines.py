"""The commands of examples/pipelines, with the collection installed from its archive."""

import json
import re
import shutil

import pytest
import yaml

from tests.support.ansible import ROOT, run_command
from tests.support.cluster import start_cluster
from tests.support.gitlab import TOKEN, gitlab_server
from tests.support.runs import STACK, config_addon, inventory, write

EXAMPLES = ROOT / "examples/pipelines"
MARKER = "marker-7f3a9c1e5b"


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    run_command("ansible-galaxy", "collection", "build", "--output-path", folder, cwd=ROOT)
    return next(folder.glob("*.tar.gz"))


@pytest.fixture
def target(tmp_path):
    with start_cluster(tmp_path) as cluster:
        yield cluster


def commit(folder, archive, size, **host):
    """A user's repository."""
    shop = config_addon("shop", size=size)
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login"}, "stringData": {"password": MARKER}}
    shop["manifests"].append(secret)
    addons = {"bootstrap_addons": ["traefik"], "slipway_charts": "sample", "bootstrap_extra_addons": [shop]}
    write(folder / "requirements.yml", {"collections": [{"name": str(archive), "type": "file"}]})
    write(folder / "stack/main.tf", STACK + 'terraform {\n  backend "http" {}\n}\n')
    inventory(folder, production={**host, **addons})
    return folder


def test_gitlab(archive, target, tmp_path_factory):
    pipeline = yaml.safe_load((EXAMPLES / "gitlab-ci.yml").read_text())
    assert [pipeline[stage]["stage"] for stage in pipeline["stages"]] == ["validate", "plan", "apply"]
    assert pipeline["apply"]["rules"][0]["when"] == "manual"
    host = {
        "provision_path": "stack",
        "provision_gitlab_state": "production",
        "provision_variables": {"kubeconfig_file": target.kubeconfig},
    }

    def job(name, size, *, needs=None, fails=False):
        """Each job gets a new checkout, and only the artifacts of the job that it needs."""
        disk = commit(tmp_path_factory.mktemp(name), archive, size, **host)
        for path in pipeline["plan"]["artifacts"]["paths"] if needs else ():
            shutil.copytree(needs / path, disk / path)
        env = {"CI": "true", "CI_PROJECT_ID": 7, "CI_API_V4_URL": f"{gitlab.url}/api/v4", "CI_JOB_TOKEN": TOKEN}
        env |= {key: value.replace("$CI_PROJECT_DIR", str(disk)) for key, value in pipeline["variables"].items()}
        script = "\n".join([*pipeline["default"]["before_script"], *pipeline[name]["script"]])
        run_command("sh", "-ec", script, cwd=disk, env={**env, "HOME": disk}, fails=fails)
        return disk

    with gitlab_server() as gitlab:
        job("validate", "small")
        first = job("plan", "small")
        assert json.loads((first / pipeline["plan"]["artifacts"]["reports"]["terraform"]).read_text())["create"] == 1
        assert (gitlab.writes, target.writes()) == ([], [])
        job("apply", "changed-since", needs=first, fails=True)
        assert target.writes() == []

        second = job("plan", "small")
        applied = job("apply", "small", needs=second)
    assert target.get("configmap", "shop", "shop")["data"] == {"size": "small"}
    assert "gantt" in (applied / "applied/production.md").read_text()
    assert "+  size: small" in (second / "plan/production.md").read_text()
    artifacts = [*first.glob("plan/*"), *second.glob("plan/*"), *applied.glob("applied/*")]
    assert [file for file in artifacts if re.search(f"{MARKER}|{TOKEN}|bWFya2VyLTdm", file.read_text())] == []


def test_jenkins(archive, target, tmp_path):
    workspace = commit(tmp_path / "workspace", archive, "small", slipway_kubeconfig=target.kubeconfig)
    env = {"ANSIBLE_COLLECTIONS_PATH": workspace / ".collections", "CLUSTER": "production", "HOME": workspace}
    before_input, after_input = (EXAMPLES / "Jenkinsfile").read_text().split("input {")

    def run(stages):
        run_command("sh", "-ec", "\n".join(re.findall(r"^ +sh '(.*)'$", stages, re.M)), cwd=workspace, env=env)

    run(before_input)
    assert "Plan for production: changes are pending" in (workspace / "plan/production.md").read_text()
    assert target.writes() == []
    run(after_input)
    assert target.get("deployment", "traefik", "traefik")["status"]["availableReplicas"]

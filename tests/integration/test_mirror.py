"""Mirroring charts from a repository on loopback, and installing from the mirror once the repository is gone."""

import functools
import hashlib
import json
import shutil
import subprocess

import pytest

from tests.support.ansible import ROOT, environment, run_module, run_playbook
from tests.support.cluster import start_cluster
from tests.support.repository import repository
from tests.support.roles import UNDER_TEST, package, pods

SAMPLES = ROOT / "roles/istio/files/charts"


@pytest.fixture
def served(tmp_path):
    """A folder with one chart of the user's own, which is a renamed sample."""
    shutil.copytree(SAMPLES / "ztunnel", tmp_path / "source/agent")
    (tmp_path / "source/agent/Chart.yaml").write_text("{apiVersion: v2, name: agent,\nversion: 2.0.0\n}")
    package(tmp_path / "source", tmp_path / "served", {"agent": None})
    return tmp_path / "served"


def test_a_mirrored_version_is_kept_repaired_and_never_replaced(tmp_path, served):
    dest = tmp_path / "mirror"
    archive = dest / "agent-2.0.0.tgz"
    with repository(served) as (url, requests):
        addons = [{"name": "agent", "repo": url, "chart": "agent", "version": "2.0.0"}]
        mirror = functools.partial(run_module, "chart_mirror", {"dest": dest, "addons": addons})
        assert mirror(check=True)["changed"]
        assert not dest.exists()
        result = mirror()
        original = (served / archive.name).read_bytes()
        assert result["charts"] == {archive.name: f"sha256:{hashlib.sha256(original).hexdigest()}"}
        assert (dest / "images.txt").read_text() == "registry.invalid/sample/ztunnel:latest\n"

        requests.clear()
        assert not mirror()["changed"]
        assert requests == []

        archive.write_bytes(b"damaged")
        assert mirror()["written"] == [archive.name]
        assert archive.read_bytes() == original

        (tmp_path / "source/agent/values.yaml").write_text("{hub: elsewhere.test, tag: latest}")
        package(tmp_path / "source", served, {"agent": None})
        subprocess.run(["helm", "repo", "index", served], env=environment(), check=True)
        archive.unlink()
        assert "is not the agent-2.0.0.tgz" in mirror(fails=True)["msg"]

    (dest / "mirror.json").write_text(json.dumps({"format": 2}))
    assert "has format 2" in mirror(fails=True)["msg"]


def test_a_run_from_the_mirror_needs_no_repository_and_uses_the_private_registry(tmp_path, served):
    with start_cluster(tmp_path) as cluster:
        with repository(served) as (url, _requests):
            own = {"name": "agent", "namespace": "agents", "repo": url, "chart": "agent", "version": "2.0.0"}
            variables = {
                "slipway_kubeconfig": str(cluster.kubeconfig),
                "slipway_mirror_from": UNDER_TEST["charts"],
                "slipway_charts": "mirror",
                "slipway_image_registry": "registry.test/copy",
                "bootstrap_addons": ["istio", "traefik", "osba"],
                "osba_image": "example.test/osba:1",
                "bootstrap_extra_addons": [own],
                "bootstrap_webapps": [{"name": "shop", "image": "shop:1"}],
            }
            (tmp_path / "hosts.json").write_text(json.dumps({"clusters": {"hosts": {"remote": variables}}}))
            run = functools.partial(run_playbook, cwd=tmp_path)
            run("playbooks/mirror.yml", "-i", "hosts.json")
        listed = (tmp_path / "mirror/images.txt").read_text().split()
        assert {"docker.io/istio/proxyv2:1.30.3", "docker.io/traefik:v3.7.11", "shop:1"} <= set(listed)

        credentials = {f"AZURE_{name}": "x" * 8 for name in ("SUBSCRIPTION_ID", "TENANT", "CLIENT_ID", "SECRET")}
        archive = tmp_path / "mirror/traefik-41.3.0.tgz"
        original = archive.read_bytes()
        archive.write_bytes(original + b"\0")
        refused = run("playbooks/addons.yml", "-i", "hosts.json", env=credentials, fails=True)
        assert "does not have the digest" in refused.output
        assert cluster.writes() == []

        archive.write_bytes(original)
        run("playbooks/addons.yml", "-i", "hosts.json", env=credentials)
        running = {container["image"] for pod in pods(cluster, None) for container in pod["spec"]["containers"]}
        injector = json.loads(cluster.get("configmap", "istio-sidecar-injector", "istio-system")["data"]["values"])
        assert injector["global"]["hub"] == "registry.test/copy/istio"
        assert all(image.startswith("registry.test/copy/") for image in running - {"auto"}), running
        # The list has exactly what runs, with the proxy standing for the gateway's `auto`.
        names = {image.rpartition("/")[2].replace("auto", "proxyv2:1.30.3") for image in running}
        assert names == {image.rpartition("/")[2] for image in listed}

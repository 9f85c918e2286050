"""Each role by itself in a play, as a user's own playbook would list it."""

import pytest

from tests.support.cluster import start_cluster
from tests.support.role_plays import play
from tests.support.roles import ROLES, pods


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with start_cluster(tmp_path_factory.mktemp("roles")) as started:
        yield started


def test_bad_input_stops_a_role_before_any_write(cluster, tmp_path):
    before = len(cluster.writes())
    pools = [{"name": "lan", "addresses": ["192.0.2.9-192.0.2.1"]}]
    run = play(cluster, tmp_path, ["metallb"], metallb_pools=pools, fails=True)
    assert "192.0.2.9-192.0.2.1 of pool lan is reversed" in run.output
    assert cluster.writes()[before:] == []


def test_every_role_installs_by_itself_and_keeps_its_pods_off_windows(cluster, tmp_path):
    # The broker is to bring the catalog by itself.
    first = play(cluster, tmp_path, [role for role in ROLES if role != "service_catalog"], "-vvv", "--diff")
    assert '"ipvs": false' in first.output
    assert "e-marker" not in first.output
    service = cluster.get("service", "traefik", "traefik")
    assert service["status"]["loadBalancer"]["ingress"][0]["ip"].startswith("192.0.2.")
    assert [port["port"] for port in service["spec"]["ports"]] == [80]
    assert len(pods(cluster, "traefik")) == 2
    assert cluster.get("clusterservicebroker", "osba")["status"]["conditions"][0]["status"] == "True"
    assert [pod["spec"]["nodeName"] for pod in pods(cluster, "node-agents")] == ["windows-1"]
    for pod in pods(cluster, None):
        system = "windows" if pod["metadata"]["namespace"] == "node-agents" else "linux"
        assert pod["spec"]["nodeSelector"]["kubernetes.io/os"] == system, pod["metadata"]["name"]

"""Each role by itself in a play, as a user's own playbook would list it."""

import pytest

from tests.support.ansible import run_playbook
from tests.support.cluster import start_cluster
from tests.support.roles import ROLES, UNDER_TEST, pods

SECRET = "q,w\\e-marker"
VARIABLES = {
    "slipway_charts": UNDER_TEST["charts"],
    "metallb_pools": [{"name": "lan", "addresses": ["192.0.2.16/28"]}],
    "traefik_replicas": "2",
    "traefik_tls": "false",
    "osba_image": "registry.test/osba:v1.8.4",
    "nodes_taints": [{"selector": "kubernetes.io/os=windows", "taints": ["os=windows:NoSchedule"]}],
    "nodes_daemonsets": [{"name": "logs", "image": "logs:1", "node_selector": {"kubernetes.io/os": "windows"}}],
    "webapp_apps": [{"name": "shop", "image": "registry.test/shop:1", "host": "shop.test"}],
}
ENVIRONMENT = {"ARM_SUBSCRIPTION_ID": "s", "ARM_TENANT_ID": "t", "ARM_CLIENT_ID": "c", "ARM_CLIENT_SECRET": SECRET}
REMOVED = {
    **{f"{role}_state": "absent" for role in ("metallb", "istio", "traefik", "service_catalog", "osba")},
    "nodes_taints": [{"name": "windows-1", "taints": ["os"], "state": "absent"}],
    "nodes_daemonsets": [{"name": "logs", "state": "absent"}],
    "webapp_apps": [{"name": "shop", "state": "absent"}],
}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with start_cluster(tmp_path_factory.mktemp("roles")) as started:
        yield started


def play(cluster, folder, roles, *flags, fails=False, **variables):
    plays = [{"hosts": "localhost", "gather_facts": False, "roles": [f"slipway.cluster.{role}"]} for role in roles]
    variables = {**VARIABLES, "slipway_kubeconfig": cluster.kubeconfig, **variables}
    return run_playbook(plays, *flags, cwd=folder, variables=variables, env=ENVIRONMENT, fails=fails)


def test_bad_input_stops_a_role_before_any_write(cluster, tmp_path):
    before = len(cluster.writes())
    pools = [{"name": "lan", "addresses": ["192.0.2.9-192.0.2.1"]}]
    run = play(cluster, tmp_path, ["metallb"], metallb_pools=pools, fails=True)
    assert "192.0.2.9-192.0.2.1 of pool lan is reversed" in run.output
    assert cluster.writes()[before:] == []


def test_every_role_installs_settles_and_uninstalls(cluster, tmp_path):
    # The broker is to bring the catalog by itself.
    first = play(cluster, tmp_path, [role for role in ROLES if role != "service_catalog"], "-vvv", "--diff")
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

    before = len(cluster.writes())
    assert play(cluster, tmp_path, ROLES).changed == 0
    assert cluster.writes()[before:] == []

    play(cluster, tmp_path, reversed(ROLES), **REMOVED)
    kinds = "deployments,daemonsets,ingresses,mutatingwebhookconfigurations,validatingwebhookconfigurations"
    assert cluster.get(f"{kinds},ipaddresspools,clusterservicebrokers")["items"] == []
    assert "taints" not in cluster.get("node", "windows-1")["spec"]
    assert cluster.get("crd", "ipaddresspools.metallb.io")
    assert cluster.get("pvc", "osba-redis", "osba")

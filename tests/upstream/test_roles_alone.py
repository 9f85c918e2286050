"""The whole life of each role, alone in a play. It takes too long for `make test`, which only installs them so."""

from tests.support.cluster import start_cluster
from tests.support.role_plays import play
from tests.support.roles import ROLES

REMOVED = {
    **{f"{role}_state": "absent" for role in ("metallb", "istio", "traefik", "service_catalog", "osba")},
    "nodes_taints": [{"name": "windows-1", "taints": ["os"], "state": "absent"}],
    "nodes_daemonsets": [{"name": "logs", "state": "absent"}],
    "webapp_apps": [{"name": "shop", "state": "absent"}],
}


def test_every_role_settles_and_uninstalls(tmp_path):
    with start_cluster(tmp_path) as cluster:
        play(cluster, tmp_path, ROLES)
        before = len(cluster.writes())
        assert play(cluster, tmp_path, ROLES).changed == 0
        assert cluster.writes()[before:] == []

        play(cluster, tmp_path, reversed(ROLES), **REMOVED)
        kinds = "deployments,daemonsets,ingresses,mutatingwebhookconfigurations,validatingwebhookconfigurations"
        assert cluster.get(f"{kinds},ipaddresspools,clusterservicebrokers")["items"] == []
        assert "taints" not in cluster.get("node", "windows-1")["spec"]
        assert cluster.get("crd", "ipaddresspools.metallb.io")
        assert cluster.get("pvc", "osba-redis", "osba")

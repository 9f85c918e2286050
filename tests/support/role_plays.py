"""Each role by itself in a play, as a user's own playbook would list it."""

from tests.support.ansible import run_playbook
from tests.support.roles import UNDER_TEST

SECRET = "q,w\\e-marker"
VARIABLES = {
    "slipway_charts": UNDER_TEST["charts"],
    "metallb_pools": [{"name": "lan", "addresses": ["192.0.2.16/28"]}],
    "metallb_strict_arp": "set",
    "traefik_replicas": "2",
    "traefik_tls": "false",
    "osba_image": "registry.test/osba:v1.8.4",
    "nodes_taints": [{"selector": "kubernetes.io/os=windows", "taints": ["os=windows:NoSchedule"]}],
    "nodes_daemonsets": [{"name": "logs", "image": "logs:1", "node_selector": {"kubernetes.io/os": "windows"}}],
    "webapp_apps": [{"name": "shop", "image": "registry.test/shop:1", "host": "shop.test"}],
}
ENVIRONMENT = {"ARM_SUBSCRIPTION_ID": "s", "ARM_TENANT_ID": "t", "ARM_CLIENT_ID": "c", "ARM_CLIENT_SECRET": SECRET}


def play(cluster, folder, roles, *flags, fails=False, **variables):
    plays = [{"hosts": "localhost", "gather_facts": False, "roles": [f"slipway.cluster.{role}"]} for role in roles]
    variables = {**VARIABLES, "slipway_kubeconfig": cluster.kubeconfig, **variables}
    return run_playbook(plays, *flags, cwd=folder, variables=variables, env=ENVIRONMENT, fails=fails)

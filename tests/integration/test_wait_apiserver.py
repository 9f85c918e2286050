"""wait_apiserver, before the real API server."""

import json
import socket
import time

from tests.support.ansible import finish_module, run_module, start_module
from tests.support.proxy import DROP, HANG, in_turn, kubeconfig, proxy_to, status


def is_readyz(request):
    return request.path == "/readyz"


def wait(config, *, fails=False, **options):
    return run_module("wait_apiserver", {"kubeconfig": config, "interval": 0.1, "timeout": 120, **options}, fails=fails)


def test_it_waits_through_every_stage_of_a_servers_birth(cluster, tmp_path):
    path = tmp_path / "kubeconfig"
    with proxy_to(cluster) as proxy, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy.fault = in_turn(HANG, DROP, status(500), None, status(503), only=is_readyz)
        process = start_module(
            "wait_apiserver",
            {"kubeconfig": path, "interval": 0.1, "min_nodes": 3, "apis": ["apps/v1/Deployment", "batch"]},
        )
        for text in (
            "",
            "clusters: [",
            json.dumps(kubeconfig({"server": f"https://127.0.0.1:{closed.getsockname()[1]}"}, {})),
            json.dumps(proxy.kubeconfig),
        ):
            time.sleep(0.7)
            path.write_text(text)
        result = finish_module(process)

    assert sum(map(is_readyz, proxy.requests)) >= 5 + 3
    assert result["cluster_uid"] == cluster.get("namespace", "kube-system")["metadata"]["uid"]
    assert result["version"].startswith("v1.")


def test_forbidden_health_paths_and_a_user_without_rights_are_fine(cluster):
    with proxy_to(cluster) as proxy:
        proxy.fault = lambda request: status(403) if is_readyz(request) else None
        assert wait(proxy.kubeconfig)["cluster_uid"]
    assert wait(cluster.kubeconfig_for("nobody"))["cluster_uid"] == ""


def test_a_timeout_names_the_last_failing_check(cluster, tmp_path):
    def failure(config, **options):
        return wait(config, timeout=1, fails=True, **options)["msg"]

    assert "kubeconfig: The kubeconfig" in failure(tmp_path / "never")
    # A label this long fails in the resolver itself, so no query leaves the machine.
    assert "readyz: Cannot reach" in failure(kubeconfig({"server": f"https://{'a' * 70}.invalid"}, {}))
    assert "apis: not served yet: nothing.example.test" in failure(cluster.kubeconfig, apis=["nothing.example.test"])
    assert "nodes: 1 of the 2 nodes" in failure(
        cluster.kubeconfig, min_nodes=2, node_selector={"kubernetes.io/os": "windows"}
    )
    with proxy_to(cluster) as proxy:
        assert "authenticated read: Unauthorized" in failure(kubeconfig({"server": proxy.url}, {"token": "expired"}))
        proxy.fault = lambda request: (500, b"[+]ping ok\n[-]poststarthook/rbac failed\n")
        assert "readyz: [-]poststarthook/rbac failed" in failure(proxy.kubeconfig)

"""node_taint, on nodes that each test makes for itself."""

import pytest

from tests.support.addons import obj
from tests.support.ansible import finish_module, run_module, start_module, warnings_of
from tests.support.cluster import start_cluster
from tests.support.proxy import proxy_to


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Further nodes would disturb the tests that share a cluster."""
    with start_cluster(tmp_path_factory.mktemp("nodes"), nodes=False) as started:
        yield started


@pytest.fixture
def pool(cluster, namespace):
    cluster.apply(*(obj("v1", "Node", f"{namespace}-{number}", {"labels": {"pool": namespace}}) for number in (1, 2)))
    return namespace


def taint(cluster, *taints, check=False, fails=False, **options):
    return run_module(
        "node_taint", {"kubeconfig": cluster.kubeconfig, "taints": taints, **options}, check=check, fails=fails
    )


def held(cluster, name):
    taints = cluster.get("node", name)["spec"].get("taints", [])
    return [f"{item['key']}={item.get('value', '')}:{item['effect']}" for item in taints]


def test_add_change_and_remove_are_each_done_once(cluster, pool):
    selector, before = {"selector": {"pool": pool}}, len(cluster.writes())
    assert taint(cluster, "os=windows:NoSchedule", "spot:NoExecute", check=True, **selector)["changed"]
    assert cluster.writes()[before:] == []

    assert [
        node["changed"] for node in taint(cluster, "os=windows:NoSchedule", "spot:NoExecute", **selector)["nodes"]
    ] == [True, True]
    before = len(cluster.writes())
    assert not taint(cluster, {"key": "spot", "value": "", "effect": "NoExecute"}, **selector)["changed"]
    assert cluster.writes()[before:] == []

    taint(cluster, "os=linux:NoSchedule", name=f"{pool}-1")
    assert held(cluster, f"{pool}-1") == ["spot=:NoExecute", "os=linux:NoSchedule"]
    taint(cluster, "spot", "os=windows", state="absent", **selector)
    assert (held(cluster, f"{pool}-1"), held(cluster, f"{pool}-2")) == (["os=linux:NoSchedule"], [])


def test_exclusive_leaves_kubernetes_own_taints(cluster, pool):
    cluster.kubectl("taint", "node", f"{pool}-1", "old=1:NoSchedule", "node.kubernetes.io/unreachable:NoExecute")

    taint(cluster, "new=1:NoSchedule", name=f"{pool}-1", exclusive=True)

    assert held(cluster, f"{pool}-1") == ["node.kubernetes.io/unreachable=:NoExecute", "new=1:NoSchedule"]


def test_a_taint_written_between_our_read_and_write_is_kept(cluster, pool):
    def interfere(request):
        if request.is_write and not held(cluster, f"{pool}-1"):
            cluster.kubectl("taint", "node", f"{pool}-1", "theirs=1:NoSchedule")

    with proxy_to(cluster) as proxy:
        proxy.fault = interfere
        taint(cluster, "ours=1:NoSchedule", name=f"{pool}-1", kubeconfig=proxy.kubeconfig)

    assert held(cluster, f"{pool}-1") == ["theirs=1:NoSchedule", "ours=1:NoSchedule"]


def test_no_match_is_visible_and_can_be_waited_out(cluster, namespace):
    selector = f"pool={namespace}"
    assert f"No node matches the selector {selector}" in warnings_of(taint(cluster, "a:NoSchedule", selector=selector))
    assert "No node matches the name" in taint(cluster, "a:NoSchedule", name=namespace, fails=True)["msg"]
    assert "after 1 s" in taint(cluster, "a:NoSchedule", selector=selector, min_nodes=1, timeout=1, fails=True)["msg"]
    assert "needs one of the effects" in taint(cluster, "a=b:Never", selector=selector, fails=True)["msg"]

    with proxy_to(cluster) as proxy:
        node = obj("v1", "Node", namespace, {"labels": {"pool": namespace}})
        proxy.fault = lambda request: cluster.apply(node) if len(proxy.requests) == 2 else None
        arguments = {"kubeconfig": proxy.kubeconfig, "selector": selector, "taints": ["a:NoSchedule"], "min_nodes": 1}
        finish_module(start_module("node_taint", arguments))
    assert held(cluster, namespace) == ["a=:NoSchedule"]

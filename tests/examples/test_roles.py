"""The documented example of each role's entry points."""

import functools

import pytest

from tests.support.addons import deployment, secret_data, write_chart
from tests.support.cluster import Cluster, sandbox
from tests.support.role_plays import ENVIRONMENT
from tests.support.roles import pods


@pytest.fixture
def install(example, contexts):
    """Runs the example with the sample charts, as the official ones would have to be downloaded."""
    return functools.partial(example.run, "-e", "slipway_charts=sample", env={**contexts, **ENVIRONMENT})


def test_role_sandbox(example):
    folder = example.folder / ".slipway/localhost"
    try:
        example.run()
        assert len(Cluster(folder).get("nodes")["items"]) == 3

        example.run("-e", "sandbox_state=absent")
        assert not (folder / "sandbox").exists()
    finally:
        sandbox("down", folder / "sandbox")


def test_role_sandbox_rehearse(example, cluster, contexts):
    write_chart(example.folder / "charts/search", deployment("search"))

    example.run(env=contexts, keep="__sandbox_rehearsal.changes")

    assert ("create", "Deployment") in [(change["action"], change["kind"]) for change in example.kept]
    assert cluster.get("namespace", "search") is None


def test_role_provision(example, stack):
    play = example.run()

    assert '"cluster_name": "dev"' in play.output
    assert '"name": "dev"' in example.read(".slipway/localhost/kubeconfig")


def test_role_metallb(example, cluster, install):
    install()

    assert cluster.get("ipaddresspool", "lan", "metallb-system")["spec"]["addresses"] == ["192.0.2.240-192.0.2.250"]


def test_role_bootstrap(example, cluster, install):
    install()

    balancer = cluster.get("service", "traefik", "traefik")["status"]["loadBalancer"]
    assert balancer["ingress"][0]["ip"].startswith("192.0.2.")
    assert cluster.get("ingress", "wiki", "wiki")["spec"]["rules"][0]["host"] == "wiki.example.org"


def test_role_traefik(example, cluster, install):
    install()

    proxy = cluster.get("deployment", "traefik", "traefik")
    assert proxy["status"]["readyReplicas"] == 2
    assert any("redirections" in word for word in proxy["spec"]["template"]["spec"]["containers"][0]["args"])


def test_role_istio(example, cluster, install):
    install()

    assert cluster.get("namespace", "payments")["metadata"]["labels"]["istio-injection"] == "enabled"
    assert [item["spec"]["mtls"]["mode"] for item in cluster.get("peerauthentications")["items"]] == ["STRICT"]


def test_role_service_catalog(example, cluster, install):
    install()

    assert cluster.get("crd", "clusterservicebrokers.servicecatalog.k8s.io")
    assert {pod["status"]["phase"] for pod in pods(cluster, "catalog")} == {"Running"}


def test_role_osba(example, cluster, install):
    install()

    assert cluster.get("clusterservicebroker", "osba")["status"]["conditions"][0]["status"] == "True"


def test_role_nodes(example, cluster, install, windows_taints):
    install()

    assert windows_taints() == ["os=windows:NoSchedule"]
    assert [pod["spec"]["nodeName"] for pod in pods(cluster, "node-agents")] == ["windows-1"]


def test_role_webapp(example, cluster, install):
    install(variables={"blog_password": "blog-marker"})

    assert cluster.get("ingress", "blog", "blog")["spec"]["rules"][0]["host"] == "blog.example.org"
    secrets = [secret_data(secret) for secret in cluster.get("secrets", namespace="blog")["items"]]
    assert secrets == [{"DATABASE_PASSWORD": "blog-marker"}]

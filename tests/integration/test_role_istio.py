"""Istio's modes and upgrades on a real API server."""

import pytest

from tests.support.ansible import ROOT, warnings_of
from tests.support.cluster import start_cluster
from tests.support.roles import ISTIO_CHARTS, UNDER_TEST, assert_settled, declare, install, package, pods

OLD = {"name": "1-29", "version": "1.29.6"}
NEW = {"name": "1-30", "version": "1.30.3"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with start_cluster(tmp_path_factory.mktemp("istio")) as started:
        yield started


@pytest.fixture(scope="module")
def istio(tmp_path_factory):
    """Declares the role's add-ons from a folder that holds several releases."""
    folder = tmp_path_factory.mktemp("releases")
    samples = ROOT / "roles/istio/files/charts"
    current = samples if UNDER_TEST["charts"] == "sample" else UNDER_TEST["charts"]
    for source, version in [(UNDER_TEST["previous"] or current, "1.29.6"), (current, "1.30.3"), (current, "1.32.0")]:
        package(source, folder, dict.fromkeys(ISTIO_CHARTS, version))
    return lambda **variables: declare("istio", {"sandbox": True, "charts": str(folder)}, **variables)


def image(cluster, kind, name):
    return cluster.get(kind, name, "istio-system")["spec"]["template"]["spec"]["containers"][0]["image"]


def default_injectors(cluster):
    """The Services that would inject a pod of a namespace with the label istio-injection=enabled."""
    return {
        webhook["clientConfig"]["service"]["name"]
        for configuration in cluster.get("mutatingwebhookconfigurations")["items"]
        for webhook in configuration["webhooks"]
        if webhook["name"] == "namespace.sidecar-injector.istio.io" and "enabled" in str(webhook["namespaceSelector"])
    }


def test_an_installed_mesh_keeps_its_version_and_goes_ambient_and_back(cluster, istio):
    install(cluster, istio(version="1.29.6"))
    unpinned = {addon["name"]: addon for addon in install(cluster, istio(), check=True)["addons"]}["istiod"]
    assert (unpinned["version"], unpinned["newer_version"], unpinned["changed"]) == ("1.29.6", "1.30.3", False)
    assert "1.32.0" in install(cluster, istio(version="1.32.0"), fails=True)["msg"]

    ambient = {"mode": "ambient", "namespaces": ["shop"], "strict_mtls": True, "egress_gateway": True}
    install(cluster, istio(**ambient))
    assert image(cluster, "daemonset", "ztunnel").startswith("docker.io/istio/ztunnel:1.29.6")
    assert cluster.get("namespace", "shop")["metadata"]["labels"]["istio.io/dataplane-mode"] == "ambient"
    assert cluster.get("peerauthentication", "default", "istio-system")["spec"]["mtls"] == {"mode": "STRICT"}

    install(cluster, istio(version="1.30.3", **ambient))
    for kind, name in [("deployment", "istiod"), ("daemonset", "istio-cni-node"), ("daemonset", "ztunnel")]:
        assert ":1.30.3" in image(cluster, kind, name)
    assert_settled(cluster, istio(**ambient))

    install(cluster, istio())
    assert "istio.io/dataplane-mode" not in cluster.get("namespace", "shop")["metadata"]["labels"]
    assert cluster.get("daemonsets,peerauthentications")["items"] == []
    install(cluster, istio(state="absent"))


def test_a_kubernetes_version_that_istio_does_not_support_warns(cluster, tmp_path):
    package(ROOT / "roles/istio/files/charts", tmp_path, dict.fromkeys(ISTIO_CHARTS[:3], "1.27.0"))
    addons = declare("istio", {"sandbox": True, "charts": str(tmp_path)}, version="1.27.0")
    minor = int(cluster.kubectl("get", "--raw=/version").split('"minor": "')[1][:2])
    assert ("Kubernetes" in warnings_of(install(cluster, addons, check=True))) == (minor > 33)


@pytest.mark.parametrize("old", [OLD, {**OLD, "name": "default"}], ids=["from a revision", "from none"])
def test_a_canary_upgrade_removes_the_old_revision_only_when_no_pod_uses_it(cluster, istio, old):
    old_istiod = f"istiod-{old['name']}".removesuffix("-default")
    install(
        cluster, istio(revisions=[{**old, "tags": ["default"]}, {**NEW, "tags": ["canary"]}], namespaces="a=canary")
    )
    assert ":1.29.6" in image(cluster, "deployment", old_istiod)
    assert default_injectors(cluster) == {old_istiod}

    promoted = {**NEW, "tags": ["default", "canary"]}
    install(cluster, istio(revisions=[old, promoted], namespaces="a=canary"))
    assert default_injectors(cluster) == {"istiod-1-30"}
    assert [pod["metadata"]["labels"]["istio.io/rev"] for pod in pods(cluster, "istio-ingress")] == ["1-30"]

    # The sandbox injects nothing, so this pod says by itself what istiod would have written on it.
    annotations = {"istio.io/rev": old["name"], "sidecar.istio.io/status": "{}"}
    metadata = {"name": "straggler", "namespace": "default", "annotations": annotations}
    spec = {"containers": [{"name": "app", "image": "app:1"}]}
    cluster.apply({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
    finished = istio(revisions=[{**old, "state": "absent"}, promoted], namespaces="a=canary")
    assert "straggler" in install(cluster, finished, fails=True)["msg"]
    cluster.kubectl("delete", "pod", "straggler", "--namespace=default")
    install(cluster, finished)
    assert cluster.get("deployment", old_istiod, "istio-system") is None
    assert default_injectors(cluster) == {"istiod-1-30"}
    assert_settled(cluster, finished)
    install(cluster, istio(state="absent"))


def test_a_gateway_namespace_that_refuses_injection_is_refused(cluster, istio):
    metadata = {"name": "closed", "labels": {"istio-injection": "disabled"}}
    cluster.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
    assert "istio-injection=disabled" in install(cluster, istio(gateway_namespace="closed"), fails=True)["msg"]

"""What the roles declare, applied to a real API server. Each test leaves its add-ons uninstalled."""

import base64

import pytest
import yaml

from tests.support.ansible import run_module, warnings_of
from tests.support.cluster import start_cluster
from tests.support.roles import UNDER_TEST, assert_settled, certificate_pair, changes, declare, install, pods


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with start_cluster(tmp_path_factory.mktemp("roles")) as started:
        yield started


def role(name, /, **variables):
    return declare(name, UNDER_TEST, **variables)


def uninstall(cluster, *names, **options):
    return install(cluster, [{"name": name, "state": "absent"} for name in names], **options)


def refusal(cluster, addons):
    """The message of a run that must fail without a write."""
    before = len(cluster.writes())
    message = install(cluster, addons, fails=True)["msg"]
    assert cluster.writes()[before:] == []
    return message


def workload(kind, name, labels):
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": "other:1"}]}}
    metadata = {"name": name, "namespace": "kube-system", "labels": labels}
    spec = {"selector": {"matchLabels": labels}, "template": pod}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": metadata, "spec": spec}


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("metallb", {"app": "metallb", "component": "controller"}),
        ("istio", {"app": "istiod"}),
        ("traefik", {"app.kubernetes.io/name": "traefik"}),
        ("service_catalog", {"chart": "catalog-0.3.1"}),
    ],
)
def test_a_copy_elsewhere_is_refused(cluster, name, labels):
    cluster.apply(workload("Deployment", "old-controller-manager", labels))
    message = refusal(cluster, role(name))
    cluster.kubectl("delete", "deployment", "old-controller-manager", "--namespace=kube-system")
    assert "old-controller-manager" in message
    assert f"{name}_namespace" in message


def test_metallb_under_ipvs_needs_strict_arp_and_can_set_it(cluster):
    config = "kind: KubeProxyConfiguration\nipvs:\n  scheduler: rr\n  strictARP: false\nmode: ipvs\n"
    metadata = {"name": "kube-proxy", "namespace": "kube-system"}
    cluster.apply(
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"config.conf": config}},
        workload("DaemonSet", "kube-proxy", {"k8s-app": "kube-proxy"}),
    )

    def set_it(**options):
        return run_module("strict_arp", {"kubeconfig": cluster.kubeconfig}, **options)["changed"]

    assert set_it(check=True)
    assert "-e metallb_strict_arp=set" in refusal(cluster, role("metallb"))
    assert set_it()
    edited = cluster.get("configmap", **metadata)["data"]["config.conf"]
    assert yaml.safe_load(edited) == yaml.safe_load(config.replace("false", "true"))
    assert cluster.get("daemonset", **metadata)["metadata"]["generation"] == 2
    assert not set_it()
    # As if a run had died between the edit and the restart.
    patch = '[{"op": "remove", "path": "/spec/template/metadata/annotations"}]'
    cluster.kubectl("patch", "daemonset", "kube-proxy", "--namespace=kube-system", "--type=json", "--patch", patch)
    assert set_it()
    assert install(cluster, role("metallb"), check=True)["changed"]
    cluster.kubectl("delete", "configmap,daemonset", "kube-proxy", "--namespace=kube-system")


def test_metallb_with_bgp_on_a_cloud_node(cluster):
    node = {"spec": {"providerID": "azure:///vm", "unschedulable": True}, "metadata": {"name": "cloud"}}
    cluster.apply({"apiVersion": "v1", "kind": "Node", **node})
    addons = role(
        "metallb",
        namespace="balancer",
        release_name="metallb-a",
        backend="frr-k8s",
        pools=[{"name": "wan", "addresses": ["198.51.100.0/28", "2001:db8::/120"], "advertise": ["l2", "bgp"]}],
        peers=[{"name": "top", "address": "192.0.2.1", "asn": 4200000000, "my_asn": 64501, "password": "bgp-marker"}],
    )
    result = install(cluster, addons, diff=True)
    assert "cloud whose network ignores" in warnings_of(result)
    assert "bgp-marker" not in str(result)
    assert (
        cluster.get("namespace", "balancer")["metadata"]["labels"]["pod-security.kubernetes.io/enforce"] == "privileged"
    )
    assert cluster.get("bgppeer", "top", "balancer")["spec"]["peerASN"] == 4200000000
    assert_settled(cluster, addons)
    cluster.kubectl("delete", "node", "cloud")
    uninstall(cluster, "metallb")
    assert cluster.get("bgppeers,ipaddresspools,deployments,secrets", namespace="balancer")["items"] == []


def test_traefik_takes_its_address_from_the_pool_and_its_options_reach_the_proxy(cluster):
    certificate, key = certificate_pair()
    options = {"redirect": True, "dashboard": True, "ingress_class": "edge", "address": "192.0.2.244"}
    addons = role("traefik", certificate=certificate, certificate_key=key, **options) + role("metallb")
    result = {addon["name"]: addon for addon in install(cluster, addons)["addons"]}
    assert [entry["address"] for entry in result["traefik"]["addresses"]] == ["192.0.2.244"]
    assert result["traefik"]["started"] >= result["metallb-pools"]["finished"]
    arguments = pods(cluster, "traefik")[0]["spec"]["containers"][0]["args"]
    assert "--entryPoints.web.http.redirections.entryPoint.scheme=https" in arguments
    secret = cluster.get("tlsstore", "default", "traefik")["spec"]["defaultCertificate"]["secretName"]
    assert base64.b64decode(cluster.get("secret", secret, "traefik")["data"]["tls.key"]).decode() == key
    assert cluster.get("ingressclass", "edge")
    assert_settled(cluster, addons)

    plain = install(cluster, role("traefik", service_type="ClusterIP"))
    assert changes(plain) >= {("delete", "IngressRoute", "traefik-dashboard"), ("delete", "Secret", secret)}
    assert cluster.get("service", "traefik", "traefik")["spec"]["type"] == "ClusterIP"
    assert "--api.dashboard=true" not in pods(cluster, "traefik")[0]["spec"]["containers"][0]["args"]
    uninstall(cluster, "traefik", "metallb")


def test_applications_pass_the_restricted_level_on_every_kind_of_route(cluster):
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    cluster.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "apps", "labels": labels}})
    common = {"namespace": "apps", "image": "registry.test/shop:1", "replicas": 1, "tls_secret": "certificate"}
    canary = {"name": "ingress", "weight": 10}
    apps = [
        {
            **common,
            "name": "ingress",
            "host": "a.test",
            "secret_env": {"TOKEN": "app-marker"},
            "env": {"N": 1, "E": ""},
        },
        {**common, "name": "by-traefik", "host": "b.test", "route": "traefik", "canary": canary},
        {**common, "name": "by-istio", "host": "c.test", "route": "istio", "canary": canary, "health_path": "/up"},
    ]
    routers = role("traefik", service_type="ClusterIP") + role("istio", ingress_service_type="ClusterIP")
    addons = role("webapp", apps=apps) + routers
    assert "app-marker" not in str(install(cluster, addons, diff=True))
    assert len(pods(cluster, "apps")) == 3
    routes = cluster.get("virtualservice", "by-istio", "apps")["spec"]["http"][0]["route"]
    assert [(route["destination"]["host"], route["weight"]) for route in routes] == [("by-istio", 90), ("ingress", 10)]
    assert_settled(cluster, addons)
    uninstall(cluster, "webapp", "traefik", "istio")


def test_the_broker_keeps_its_keys_and_cannot_leave_while_it_has_instances(cluster):
    def secrets():
        return {item["metadata"]["name"]: item["data"] for item in cluster.get("secrets", namespace="osba")["items"]}

    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    cluster.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "osba", "labels": labels}})
    install(cluster, role("service_catalog") + role("osba"))
    assert_settled(cluster, role("service_catalog") + role("osba"))
    assert cluster.get("jobs")["items"] == []
    first = secrets()
    assert len(base64.b64decode(first["osba-encryption"]["key"])) == 32

    upgrade = role("service_catalog", values={"webhook": {"verbosity": 3}}) + role("osba", client_secret="q,w\\e-new")
    assert changes(install(cluster, upgrade)) == {
        ("update", "Deployment", "catalog-catalog-webhook"),
        ("update", "Deployment", "osba"),
        ("update", "Secret", "osba-credentials"),
    }
    assert base64.b64decode(secrets()["osba-credentials"]["AZURE_CLIENT_SECRET"]) == b"q,w\\e-new"

    assert changes(install(cluster, role("osba", client_secret="q,w\\e-new", rotate_secrets=True))) == {
        *(("update", "Secret", f"osba-{name}") for name in ("tls", "auth")),
        ("update", "Deployment", "osba"),
        ("update", "ClusterServiceBroker", "osba"),
    }
    assert "osba-encryption" in refusal(cluster, role("osba", encryption_key="k" * 32))

    metadata = {"name": "orders-db", "namespace": "default"}
    cluster.apply(
        {"apiVersion": "servicecatalog.k8s.io/v1beta1", "kind": "ServiceInstance", "metadata": metadata, "spec": {}}
    )
    assert "orders-db" in refusal(cluster, role("osba", state="absent"))
    cluster.kubectl("delete", "serviceinstance", "orders-db", "--namespace=default")
    uninstall(cluster, "osba")
    assert list(secrets()) == ["osba-encryption"]

    install(cluster, role("osba", install_catalog=False))
    assert secrets()["osba-encryption"] == first["osba-encryption"]
    uninstall(cluster, "osba", "service_catalog")
    assert cluster.get("crd", "serviceinstances.servicecatalog.k8s.io")

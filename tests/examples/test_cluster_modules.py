"""The documented examples of the modules that work on a cluster or its charts."""

import json

import pytest
import yaml

from tests.support.addons import config_map, deployment, secret_data, write_chart
from tests.support.ansible import ROOT, run_module
from tests.support.cluster import sandbox
from tests.support.documented import LOCAL
from tests.support.repository import repository
from tests.support.roles import of_kind, package
from tests.support.runs import config_addon

SHOP = """
    apiVersion: v1
    kind: Secret
    metadata: {name: shop}
    stringData: {{ toJson .Values.auth }}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: shop}
    data:
      replicas: "{{ .Values.replicas }}"
      monitored: "{{ .Capabilities.APIVersions.Has "monitoring.coreos.com/v1/ServiceMonitor" }}"
"""


@pytest.fixture
def given(cluster, tmp_path):
    """The chart in charts/shop, and the variables that the examples name."""
    write_chart(tmp_path / "charts/shop", SHOP, files={"values.yaml": "{replicas: 1, auth: {password: none}}"})
    return {"kubeconfig": cluster.kubeconfig, "shop_password": "shop-marker"}


def install_shop(cluster, folder, replicas):
    shop = {"name": "shop", "namespace": "shop", "chart": folder / "charts/shop", "values": {"replicas": replicas}}
    run_module("addons", {"kubeconfig": cluster.kubeconfig, "addons": [shop]})


def replicas_of_shop(cluster):
    return cluster.get("configmap", "shop", "shop")["data"]["replicas"]


def test_module_wait_apiserver(example, cluster, given):
    example.run(variables=given, keep="server")

    assert example.kept["cluster_uid"] == cluster.get("namespace", "kube-system")["metadata"]["uid"]


def test_module_helm_render(example, given):
    example.run(variables=given, keep="rendered")

    objects = list(yaml.safe_load_all(example.read("rendered/shop.yml")))
    assert of_kind(objects, "ConfigMap")[0]["data"] == {"replicas": "2", "monitored": "false"}
    assert secret_data(of_kind(objects, "Secret")[0]) == {"password": "shop-marker"}
    assert example.kept["offline"]
    assert of_kind(example.kept["objects"], "ConfigMap")[0]["data"] == {"replicas": "1", "monitored": "true"}


def test_module_addons(example, cluster, given):
    example.run(variables=given)

    assert replicas_of_shop(cluster) == "2"
    assert secret_data(cluster.get("secret", "shop", "shop")) == {"password": "shop-marker"}
    assert "patch" in [write["verb"] for write in cluster.writes() if write["name"] == "settings"]
    assert cluster.get("configmap", "settings", "shop") is None


def test_module_addons_info(example, cluster, given):
    install_shop(cluster, example.folder, 4)
    example.run(variables=given)

    cluster.kubectl("delete", "configmap", "shop", "--namespace=shop")
    drifted = example.run(variables=given, fails=True)
    install_shop(cluster, example.folder, 4)

    assert "ConfigMap shop/shop" in drifted.output


def test_module_addons_rollback(example, cluster, given):
    for replicas in (5, 6):
        install_shop(cluster, example.folder, replicas)

    example.run(variables=given)

    assert replicas_of_shop(cluster) == "5"


def test_module_rehearsal(example, cluster, given, contexts):
    install_shop(cluster, example.folder, 3)

    example.run(env=contexts, keep="rehearsed")

    assert [(change["action"], change["fields"]) for change in example.kept["changes"]] == [
        ("update", ["data.replicas"])
    ]
    assert replicas_of_shop(cluster) == "3"


def test_module_node_taint(example, given, windows_taints):
    example.run(variables=given)

    assert windows_taints() == ["os=windows:NoSchedule"]


def test_module_strict_arp(example, cluster, given):
    objects = [config_map("kube-proxy", **{"config.conf": "mode: ipvs"}), deployment("kube-proxy", kind="DaemonSet")]
    cluster.apply(*({**item, "metadata": {"name": "kube-proxy", "namespace": "kube-system"}} for item in objects))

    example.run(variables=given)

    config = yaml.safe_load(cluster.get("configmap", "kube-proxy", "kube-system")["data"]["config.conf"])
    cluster.kubectl("delete", "configmap,daemonset", "kube-proxy", "--namespace=kube-system")
    assert config == {"mode": "ipvs", "ipvs": {"strictARP": True}}


def test_module_chart_mirror(example):
    package(ROOT / "roles/traefik/files/charts", example.folder / "served", {"traefik": "41.3.0"})

    with repository(example.folder / "served") as (url, requests):
        example.run(variables={"chart_repository": url})

    assert requests.count("/traefik-41.3.0.tgz") == 1
    (proxy,) = of_kind(yaml.safe_load_all(example.read("rendered/traefik.yml")), "Deployment")
    assert example.read("mirror/images.txt").split() == [proxy["spec"]["template"]["spec"]["containers"][0]["image"]]


def test_module_sandbox(example):
    folder = example.folder / ".slipway/scratch"
    try:
        example.run(keep="scratch")

        assert (example.kept["running"], example.kept["kubeconfig"]) == (True, str(folder / "kubeconfig"))
        assert not folder.exists()
    finally:
        sandbox("down", folder)


def test_module_target(example):
    play = example.run(keep="target")

    assert example.kept["line"] == "Target shop-eu: context production of your kubeconfig"
    assert example.kept["line"] in play.output


def test_module_guard(example, cluster):
    named = {"kubeconfig": cluster.kubeconfig, "cluster_name": "localhost", "addons": [config_addon("guarded")]}
    run_module("addons", named)
    variables = {"slipway_kubeconfig": cluster.kubeconfig}

    example.run(variables=variables)
    refused = example.run(variables={**variables, "slipway_name": "other"}, fails=True)

    assert "The kubeconfig of other leads to the cluster localhost." in refused.output


def test_module_summary(example, cluster):
    quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "pods"}, "spec": {"hard": {"pods": "9"}}}
    example.write("quotas.yml", quota)

    play = example.run(variables={"slipway_kubeconfig": cluster.kubeconfig})

    assert "quotas" in play.output.rpartition("TASK [")[2]
    assert "ResourceQuota" in example.read("reports/localhost.md")
    assert [addon["name"] for addon in json.loads(example.read("reports/localhost.json"))["addons"]] == ["quotas"]


def test_module_promotion(example, cluster, namespace):
    app = {"name": "app", "namespace": namespace, "manifests": [deployment("app", image="example.test/app:7")]}
    run_module("addons", {"kubeconfig": cluster.kubeconfig, "record_namespace": namespace, "addons": [app]})
    stage = {"slipway_kubeconfig": cluster.kubeconfig, "slipway_record_namespace": namespace, **LOCAL}
    groups = {"staging": {"hosts": {"stage": stage}}, "production": {"hosts": {"prod": None}}}

    example.run("-i", example.write("inventory.yml", {"clusters": {"children": groups}}), keep="promoted.release")

    assert example.kept["addons"] == {"app": {"version": "", "images": ["example.test/app:7"]}}
    assert json.loads(example.read("release.json"))["addons"] == example.kept["addons"]

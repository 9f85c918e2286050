"""The documented examples of the filters and the lookups."""

import re

from tests.support.ansible import run_module
from tests.support.role_plays import ENVIRONMENT
from tests.support.roles import of_kind, present
from tests.support.runs import config_addon, inventory


def declared(example):
    example.run(keep="addons")
    return present(example.kept)


def test_filter_arrange_addons(example):
    assert declared(example)["traefik"]["needs"] == ["metallb-pools"]


def test_filter_istio_addons(example):
    assert {"istiod", "istio-cni", "ztunnel"} <= set(declared(example))


def test_filter_metallb_addons(example):
    (pool,) = of_kind(declared(example)["metallb-pools"]["manifests"], "IPAddressPool")

    assert pool["spec"]["addresses"] == ["192.0.2.0/28"]


def test_filter_nodes_addons(example):
    (agent,) = of_kind(declared(example)["nodes-agent"]["manifests"], "DaemonSet")

    assert agent["spec"]["template"]["spec"]["nodeSelector"]["pool"] == "gpu"


def test_filter_service_catalog_addons(example):
    assert declared(example)["service-catalog"]["namespace"] == "brokers"


def test_filter_traefik_addons(example):
    traefik = declared(example)["traefik"]

    assert (traefik["values"]["deployment"]["replicas"], traefik["namespace"]) == (3, "traefik")


def test_filter_webapp_addons(example):
    (ingress,) = of_kind(declared(example)["blog"]["manifests"], "Ingress")

    assert ingress["spec"]["rules"][0]["host"] == "blog.example.org"


def test_filter_osba_addons(example, cluster):
    variables = {"slipway_kubeconfig": cluster.kubeconfig, "slipway_charts": "sample"}

    example.run(variables=variables, env=ENVIRONMENT, keep="plan.addons")

    assert set(present(example.kept)) == {"service-catalog", "osba"}
    assert "registry.example.org/osba:v1.8.4" in present(example.kept)["osba"]["images"]


def test_filter_nodes_taint_tasks(example, cluster, windows_taints):
    example.run(variables={"slipway_kubeconfig": cluster.kubeconfig})

    assert windows_taints() == ["os=windows:NoSchedule"]


def test_filter_play_hosts(example):
    hosts = {"clusters": {"hosts": {"dev": {"slipway_context": "dev"}}}, "databases": {"hosts": {"db": None}}}

    play = example.run("-i", example.write("inventory.yml", hosts))

    assert re.findall(r"^Target (\S+):", play.output, re.MULTILINE) == ["dev"]


def announced(example, **variables):
    hosts = {"staging": {"hosts": {"blue": None}}, "production": {"hosts": {"green": None}}}
    play = example.run("-i", example.write("inventory.yml", hosts), variables=variables)
    return re.findall(r"(\w+) is next", play.output)


def test_filter_promotion_hosts(example):
    assert (announced(example), announced(example, promote_stage="staging")) == (["green"], [])


def test_filter_switch_hosts(example):
    assert announced(example, switch_to="blue") == ["blue"]
    assert announced(example, switch_to="blue", switch_bootstrap="false") == []


def test_filter_changed_nodes(example, cluster):
    example.run(variables={"kubeconfig": cluster.kubeconfig}, keep="untainted")

    assert example.kept == ["linux-1", "linux-2", "windows-1"]


def test_filter_runs_locally(example):
    play = example.run("-i", inventory(example.folder, near=None, far={"ansible_host": "127.0.0.1"}))

    assert re.findall(r"(\w+) has a bastion", play.output) == ["far"]


def test_lookup_declared(example):
    example.run(keep="names")

    assert example.kept == ["traefik", "blog"]


def test_lookup_provision_options(example, stack):
    example.run()

    assert '"name": "dev"' in example.read(".slipway/dev/kubeconfig")


def test_lookup_settings(example, cluster, contexts):
    run_module("addons", {"kubeconfig": cluster.kubeconfig, "addons": [config_addon("looked-up")]})

    example.run(variables={"slipway_context": "dev"}, env=contexts, keep="installed.addons")

    assert "looked-up" in present(example.kept)

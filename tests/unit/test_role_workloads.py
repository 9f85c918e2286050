"""The nodes and webapp roles."""

import re

import pytest

from plugins.module_utils._base.errors import InputError
from tests.support.roles import FILTERS, REAL, SANDBOX, declare, of_kind

APP = {"name": "shop", "image": "example.test/shop:1", "host": "shop.example.test"}
NEXT = {"name": "shop-next", "image": "example.test/shop:2", "namespace": "shop"}
AGENT = {"name": "agent", "image": "example.test/agent:1", "node_selector": {"pool": "gpu", "spot": True}}


def template(addon):
    return addon["manifests"][0]["spec"]["template"]


def test_the_windows_example_is_only_for_the_sandbox():
    (task,) = FILTERS["nodes_taint_tasks"]({}, SANDBOX)
    assert task["taints"] == [{"key": "os", "value": "windows", "effect": "NoSchedule"}]
    assert template(declare("nodes")[0])["spec"]["tolerations"] == [{**task["taints"][0], "operator": "Equal"}]
    assert FILTERS["nodes_taint_tasks"]({}, REAL) == declare("nodes", REAL) == declare("nodes", taints=[]) == []


def test_a_daemonset_tolerates_the_taints_of_its_own_pool_only():
    taints = [
        {"selector": "pool == gpu", "taints": ["gpu:NoSchedule"]},
        {"selector": {"spot": True}, "taints": ["gpu:NoSchedule", "spot=yes:NoExecute"]},
        {"selector": "pool=db", "taints": ["db:NoSchedule"]},
        {"selector": "pool=gpu", "taints": ["old"], "state": "absent"},
    ]
    (addon,) = declare("nodes", taints=taints, daemonsets=[{**AGENT, "tolerate": ["drain"]}])
    assert template(addon)["spec"]["tolerations"] == [
        {"key": "drain", "operator": "Exists"},
        {"key": "gpu", "operator": "Exists", "effect": "NoSchedule"},
        {"key": "spot", "operator": "Equal", "value": "yes", "effect": "NoExecute"},
    ]


def test_an_empty_exclusive_list_of_taints_is_passed_on():
    variables = {"nodes_taints": [{"name": "a", "taints": [], "exclusive": "true"}]}
    assert FILTERS["nodes_taint_tasks"](variables, REAL) == [
        {"name": "a", "taints": [], "exclusive": True, "state": "present"}
    ]


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"taints": [{"taints": ["a:NoSchedule"]}]}, "nodes_taints[0] needs either name or selector"),
        ({"taints": [{"name": "a", "taints": ["os=windows:NoShedule"]}]}, "nodes_taints[0]: The taint"),
        ({"daemonsets": [{**AGENT, "node_selector": {}}]}, "agent needs an image and a node_selector"),
    ],
)
def test_refusals_of_nodes(variables, message):
    with pytest.raises(InputError, match=re.escape(message)):
        declare("nodes", **variables)


def test_an_application_has_what_its_options_call_for():
    def kinds(**more):
        return [item["kind"] for item in declare("webapp", apps=[{**APP, **more}])[0]["manifests"]]

    assert kinds() == ["Deployment", "Service", "Ingress", "PodDisruptionBudget"]
    assert kinds(host="", replicas="1") == ["Deployment", "Service"]
    assert kinds(route="istio", replicas=1) == ["Deployment", "Service", "Gateway", "VirtualService"]
    assert kinds(route="traefik", tls_secret="a", replicas=1)[2:] == ["IngressRoute", "IngressRoute"]


def test_a_changed_secret_changes_the_pod_template_without_being_in_it():
    one, other = (declare("webapp", apps=[{**APP, "secret_env": {"TOKEN": text}}])[0] for text in ("hush-1", "hush-2"))
    assert template(one) != template(other)
    assert "hush" not in str(template(one))


def test_a_canary_is_ready_before_it_gets_its_share():
    canary = {"name": "shop-next", "weight": "10"}
    stable, _next = declare("webapp", apps=[{**APP, "route": "traefik", "canary": canary}, NEXT])
    assert stable["needs"] == ["shop-next"]
    services = of_kind(stable["manifests"], "IngressRoute")[0]["spec"]["routes"][0]["services"]
    assert [(service["name"], service["weight"]) for service in services] == [("shop", 90), ("shop-next", 10)]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"image": ""}, "shop needs an image"),
        ({"port": 70000}, "port must be between 1 and 65535"),
        ({"host": "https://shop.test"}, "host must be a DNS name"),
        ({"path": "/a`) || Host(`b"}, "path must be the plain beginning"),
        ({"name": "1shop"}, "must start with a letter"),
        ({"env": {"VERSION": 1.1}}, "env.VERSION must be text"),
        ({"canary": {"name": "shop-next", "weight": 10}}, "an Ingress has no weights"),
        ({"canary": {"name": "shop-next", "weight": 101}, "route": "istio"}, "at most 100"),
        ({"canary": {"name": "shop-next", "weight": 1}, "namespace": "other"}, "is in another namespace"),
        ({"canary": {"name": "shop", "weight": 1}}, "must be another application"),
    ],
)
def test_refusals_of_webapp(more, message):
    with pytest.raises(InputError, match=re.escape(message)):
        declare("webapp", apps=[{**APP, **more}, NEXT])

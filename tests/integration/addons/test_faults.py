"""Bad networks, and webhooks that are late, dead or say no."""

import json
import random

import pytest

from plugins.module_utils._kube.client import connect
from plugins.module_utils._kube.discovery import Discovery
from tests.support.addons import Site, actions, config_map, deployment, obj, service, widget, widget_crd
from tests.support.ansible import finish_module
from tests.support.certificates import Authority
from tests.support.cluster import eventually, start_cluster
from tests.support.proxy import DROP, HANG, LOSE, in_turn, proxy_to, serve, status

DOWN = (502, b"")


def test_a_run_converges_when_a_fifth_of_all_requests_fail(site, proxy):
    chance = random.Random(7)
    faults = [DROP, LOSE, LOSE, status(429, Retry_After=1), status(500), status(502), (503, b"<html>down</html>")]
    proxy.fault = lambda request: chance.choice(faults) if chance.random() < 0.2 else None
    old = site.addon(
        "app", deployment("web"), service("web"), config_map("old"), widget_crd(site.group), widget(site.group, size=1)
    )
    new = site.addon("app", deployment("web", 2), service("web"), config_map("new"), widget_crd(site.group))

    for addon in (old, new):
        site.run(addon, kubeconfig=proxy.kubeconfig)

    assert site.names(f"configmaps,widgets.{site.group}") == ["new"]
    site.unchanged(new)


def test_a_hung_request_is_retried_and_a_server_that_stays_down_fails_cleanly(site, proxy):
    app = site.addon("app", config_map("app"))
    proxy.fault = in_turn(HANG, only=lambda request: request.is_write and "configmaps" in request.path)
    assert site.run(app, kubeconfig=proxy.kubeconfig)["changed"]

    proxy.fault = lambda request: status(503, "no backend")
    assert "no backend (HTTP 503)" in site.run(app, kubeconfig=proxy.kubeconfig, timeout=2, fails=True)["msg"]


def test_a_403_is_retried_only_while_the_server_says_it_is_not_ready(site, proxy):
    def applying(request):
        return request.is_write and "configmaps" in request.path

    proxy.fault = in_turn(status(403, "not yet ready to handle request"), only=applying)
    site.run(site.addon("app", config_map("app")), kubeconfig=proxy.kubeconfig)
    loading = status(422, "denied request: failed to find resource referenced by paramKind: 'a/v1, Kind=B'")
    proxy.fault = in_turn(loading, loading, only=applying)
    site.run(site.addon("app", config_map("app", c="d")), kubeconfig=proxy.kubeconfig)
    proxy.fault = in_turn(status(403, "RBAC says no"), only=applying)
    assert (
        "RBAC says no"
        in site.run(site.addon("app", config_map("app", a="b")), kubeconfig=proxy.kubeconfig, fails=True)["msg"]
    )


@pytest.fixture(scope="module")
def own_cluster(tmp_path_factory):
    """For what would disturb other tests. It has admission webhooks, and no controllers."""
    with start_cluster(tmp_path_factory.mktemp("webhooks"), nodes=False, webhooks=True) as started:
        yield started


@pytest.fixture
def guarded(own_cluster, namespace, tmp_path):
    """A site whose ConfigMaps pass a webhook, and the list of its next answers: True, False, DOWN or a function."""
    site, answers, authority = Site(own_cluster, namespace), [], Authority(tmp_path)

    def review(request):
        asked = json.loads(request.body)["request"]
        answer = (answers[0] if len(answers) == 1 else answers.pop(0)) if answers else True
        allowed = answer(asked) if callable(answer) else answer
        response = {"uid": asked["uid"], "allowed": allowed, "status": {"message": "the pools overlap"}}
        return (
            DOWN
            if answer == DOWN
            else (200, {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response})
        )

    with serve(review, tls=authority.server("127.0.0.1")) as url:
        webhook = {
            "name": "pools.example.test",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "clientConfig": {"url": url, "caBundle": authority.data},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
            "rules": [
                {
                    "apiGroups": [""],
                    "apiVersions": ["v1"],
                    "resources": ["configmaps"],
                    "operations": ["CREATE", "UPDATE"],
                }
            ],
        }
        site.create_namespace()
        own_cluster.apply(
            obj("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", namespace, webhooks=[webhook])
        )
        answers.append(False)
        eventually(lambda: "overlap" in site.kubectl("create", "configmap", "probe", "--dry-run=server", check=False))
        answers.clear()
        yield site, answers


def test_a_late_webhook_is_waited_for_a_dead_one_named_and_a_denial_final(guarded):
    site, answers = guarded
    answers[:] = [True, DOWN, DOWN, DOWN, True]
    assert actions(site.run(site.addon("app", config_map("pool")))) == ["create ConfigMap pool"]
    changed = site.addon("app", config_map("pool", a="b"))

    answers[:] = [DOWN]
    assert 'failed calling webhook "pools.example.test"' in site.quiet(changed, timeout=4, fails=True)["msg"]
    answers[:] = [False, True]
    assert "the pools overlap" in site.quiet(changed, fails=True)["msg"]


def test_a_renamed_object_gets_past_a_webhook_that_refuses_overlaps(guarded):
    site, answers = guarded
    answers[:] = [lambda asked: site.names("configmaps") in ([], [asked["name"]])]
    site.run(site.addon("app", config_map("old")))
    renamed = site.addon("app", config_map("new"), prune_first=["ConfigMap"])

    site.run(renamed, site.addon("stuck", deployment("no-controller"), needs=["app"]), timeout=8, fails=True)
    assert site.names("configmaps") == ["old"]
    site.run(renamed)
    assert site.names("configmaps") == ["new"]


def unavailable(cluster):
    with connect({"kubeconfig": str(cluster.kubeconfig)}) as client:
        return Discovery(client).unavailable


def test_a_dead_aggregated_api_blocks_only_its_own_kinds(own_cluster, namespace):
    site = Site(own_cluster, namespace)
    spec = {"group": site.group, "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1}
    spec.update(service={"name": "none", "namespace": "default"}, insecureSkipTLSVerify=True)
    own_cluster.apply(obj("apiregistration.k8s.io/v1", "APIService", f"v1.{site.group}", spec=spec))
    eventually(lambda: f"{site.group}/v1" in unavailable(own_cluster))

    assert site.run(site.addon("app", config_map("app")))["changed"]
    assert "registered but unavailable" in site.quiet(site.addon("app", widget(site.group)), fails=True)["msg"]
    own_cluster.kubectl("delete", "apiservice", f"v1.{site.group}")


def test_what_needs_an_aggregated_api_waits_until_that_is_available(own_cluster, namespace):
    site = Site(own_cluster, namespace)
    spec = {"group": site.group, "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1}
    backend = {"service": {"name": "none", "namespace": "default"}, "insecureSkipTLSVerify": True}
    api = obj("apiregistration.k8s.io/v1", "APIService", f"v1.{site.group}", spec={**spec, **backend})
    addons = [site.addon("catalog", api), site.addon("broker", config_map("broker"), needs=["catalog"])]

    with proxy_to(own_cluster) as proxy:

        def looks():
            return sum(request.method == "GET" and "/apiservices/" in request.path for request in proxy.requests)

        process = site.start("addons", addons=addons, kubeconfig=proxy.kubeconfig)
        eventually(lambda: looks() > 5)
        assert site.names("configmaps") == []
        # Without a backend, the API server serves the group itself and calls it available.
        patch = json.dumps({"spec": dict.fromkeys(backend)})
        own_cluster.kubectl("patch", "apiservice", f"v1.{site.group}", "--type=merge", "--patch", patch)
        finish_module(process)

    assert site.names("configmaps") == ["broker"]
    own_cluster.kubectl("delete", "apiservice", f"v1.{site.group}")


def test_a_run_outlasts_a_restart_of_the_api_server(own_cluster, namespace):
    site = Site(own_cluster, namespace)
    balancer = site.addon("edge", service("edge", type="LoadBalancer"))
    process = site.start("addons", addons=[balancer, site.addon("app", config_map("app"), needs=["edge"])], timeout=300)
    eventually(lambda: site.get("service", "edge"))

    own_cluster.restart_apiserver()
    address = {"status": {"loadBalancer": {"ingress": [{"ip": "203.0.113.9"}]}}}
    site.kubectl("patch", "service", "edge", "--subresource=status", "--patch", json.dumps(address))

    assert finish_module(process)["addons"][0]["addresses"][0]["address"] == "203.0.113.9"
    assert site.names("configmaps") == ["app"]

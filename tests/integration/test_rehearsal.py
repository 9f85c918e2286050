"""Rehearsals against a real target, which every one of them must leave as it is."""

import base64
import json

import pytest

from plugins.module_utils._kube.client import connect
from plugins.module_utils._kube.discovery import Discovery
from plugins.module_utils._rehearsal.rehearse import is_needed
from plugins.module_utils._rehearsal.restore import restore
from plugins.module_utils._rehearsal.snapshot import take_snapshot
from tests.support.ansible import finish_module, run_module, run_playbook, start_module
from tests.support.cluster import SANDBOX, eventually, start_cluster
from tests.support.runs import processes_in

LINUX = {"kubernetes.io/os": "linux"}
POLICIES = "admissionregistration.k8s.io/v1"
POLICED = {"key": "slipway.dev/addon", "operator": "In", "values": ["policed"]}
RBAC = "rbac.authorization.k8s.io/v1"


def item(api_version, kind, name, namespace=None, *, labels=None, **body):
    metadata = {"name": name, "labels": labels or {}, **({"namespace": namespace} if namespace else {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}


def template(name, *, cpu="100m", image="demo:1", **pod):
    container = {"name": "main", "image": image, "resources": {"requests": {"cpu": cpu}}}
    return {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container], "nodeSelector": LINUX, **pod}}


def deployment(name, namespace=None, *, replicas=1, **pod):
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template(name, **pod)}
    return item("apps/v1", "Deployment", name, namespace, spec=spec)


def definition(kind, *rules):
    spec = {"type": "object", "properties": {"size": {"type": "integer"}}, "x-kubernetes-validations": list(rules)}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    body = {
        "group": "demo.test",
        "scope": "Namespaced",
        "names": {"kind": kind, "plural": f"{kind.lower()}s"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
    }
    return item("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{kind.lower()}s.demo.test", spec=body)


def grant(user, rule, namespace=None):
    kind = "Role" if namespace else "ClusterRole"
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": user}
    yield item(RBAC, kind, user, namespace, rules=[rule])
    yield item(RBAC, f"{kind}Binding", user, namespace, roleRef=role, subjects=[{"kind": "User", "name": user}])


def addon(name, *manifests, namespace=None, **options):
    return {"name": name, "namespace": namespace or name, "manifests": manifests, **options}


def shop(image="demo:1", **settings):
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    balancer = {"type": "LoadBalancer", "selector": {"app": "shop"}, "ports": [{"port": 80}]}
    converted = definition("Order")
    webhook = {"conversionReviewVersions": ["v1"], "clientConfig": {"service": {"name": "shop", "namespace": "shop"}}}
    converted["spec"]["conversion"] = {"strategy": "Webhook", "webhook": webhook}
    agent = {"selector": {"matchLabels": {"app": "agent"}}, "template": template("agent")}
    return addon(
        "shop",
        converted,
        item("apps/v1", "DaemonSet", "agent", spec=agent),
        deployment("shop", replicas=2, image=image),
        item("v1", "Service", "shop", spec=balancer),
        item("v1", "PersistentVolumeClaim", "shop", spec=claim),
        item("v1", "ConfigMap", "shop", data={"kept": "1", **settings}),
        item("v1", "Secret", "shop", stringData={"password": "the-shops-own"}),
        item("batch/v1", "Job", "migrate", spec={"template": template("migrate", restartPolicy="Never")}),
    )


def replica_policy():
    """No Deployment may have more replicas than an object in a far namespace says."""
    rule = {"apiGroups": ["apps"], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["deployments"]}
    policy = {
        "paramKind": {"apiVersion": "demo.test/v1", "kind": "Limit"},
        "matchConstraints": {"resourceRules": [rule], "objectSelector": {"matchExpressions": [POLICED]}},
        "validations": [{"expression": "object.spec.replicas <= params.spec.size", "message": "too many replicas"}],
    }
    parameter = {"name": "replicas", "namespace": "tenant", "parameterNotFoundAction": "Allow"}
    binding = {"policyName": "replicas", "validationActions": ["Deny"], "paramRef": parameter}
    return [
        item("demo.test/v1", "Limit", "replicas", "tenant", spec={"size": 3}),
        item(POLICIES, "ValidatingAdmissionPolicy", "replicas", spec=policy),
        item(POLICIES, "ValidatingAdmissionPolicyBinding", "replicas", spec=binding),
    ]


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    """A cluster with an add-on, with rules, and with a tenant that takes 10 of each Linux node's 16 CPUs."""
    with start_cluster(tmp_path_factory.mktemp("target")) as cluster:
        everything = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}
        cluster.apply(
            definition("Limit"),
            *(item("v1", "Namespace", name) for name in ("tenant", "rationed")),
            item("v1", "Namespace", "guarded", labels={"pod-security.kubernetes.io/enforce": "baseline"}),
            deployment("tenant", "tenant", replicas=2, cpu="10"),
            item("v1", "ResourceQuota", "cpu", "rationed", spec={"hard": {"requests.cpu": "1"}}),
            *grant("reader", everything),
        )
        run_module("addons", {"kubeconfig": cluster.kubeconfig, "addons": [shop(dropped="2")]})
        cluster.apply(*replica_policy(), item("v1", "Secret", "other", "shop", stringData={"key": "somebody-elses"}))
        # The pods are there already, and this would refuse them.
        cluster.kubectl("label", "namespace", "tenant", "pod-security.kubernetes.io/enforce=restricted")
        yield cluster


@pytest.fixture
def scratch(target, temporary):
    """The temporary folder of a rehearsal. Afterwards nothing may be left, and the target not written to."""
    yield temporary
    assert target.writes("reader") == []
    assert processes_in(temporary) == []
    assert list(temporary.iterdir()) == []


def start(target, scratch, *addons, user="reader", **options):
    # The variable names the target too, and must not lead the writes there.
    kubeconfig = target.kubeconfig_for(user)
    arguments = {"sandbox_program": SANDBOX, "addons": addons, **options}
    return start_module("rehearsal", arguments, env={"TMPDIR": scratch, "K8S_AUTH_KUBECONFIG": kubeconfig})


def test_a_good_change_passes_with_the_changes_that_the_target_would_see(target, scratch):
    metrics = {"group": "m.demo.test", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1}
    metrics["service"] = {"name": "metrics", "namespace": "metrics"}
    aggregated = addon(
        "metrics",
        item("apiregistration.k8s.io/v1", "APIService", "v1.m.demo.test", spec=metrics),
        item("demo.test/v1", "Limit", "a", spec={"size": 1}),
        ready_conditions={"Limit": "Ready"},
    )
    taints = [{"name": "windows-1", "taints": ["os=windows:NoSchedule"]}]
    result = finish_module(start(target, scratch, shop("demo:2"), aggregated, taints=taints))
    planned = run_module("addons", {"kubeconfig": target.kubeconfig, "addons": [shop("demo:2")]}, check=True)
    assert [change for change in result["changes"] if change["addon"] == "shop"] == planned["changes"]
    assert {change["kind"] for change in planned["changes"]} == {"ConfigMap", "Deployment"}
    assert [node["name"] for node in result["nodes"]] == ["windows-1"]
    assert not result["changed"]
    assert result["unseen"][:2] == [
        "metrics: APIService v1.m.demo.test was left out",
        "metrics: Limit was not waited for",
    ]
    assert "webhooks" in result["unseen"][2]


SMALL = {"rule": "self.size < 5", "message": "size must stay below five"}
NO_POD = addon(
    "pods",
    *(deployment(name, "rationed", cpu="600m") for name in ("one", "two")),
    deployment("big", cpu="8"),
    deployment("privileged", "guarded", hostNetwork=True),
)
WIDGETS = addon("widgets", definition("Widget", SMALL), item("demo.test/v1", "Widget", "a", spec={"size": 9}))


@pytest.mark.parametrize(
    ("change", "causes"),
    [
        pytest.param(NO_POD, ["exceeded quota: cpu", "Insufficient cpu", "violates PodSecurity"], id="pods"),
        pytest.param(WIDGETS, [SMALL["message"]], id="CEL rule of a new CRD"),
    ],
)
def test_it_finds_what_a_dry_run_passes(target, scratch, change, causes):
    assert run_module("addons", {"kubeconfig": target.kubeconfig, "addons": [change]}, check=True)["changed"]
    message = finish_module(start(target, scratch, change, timeout=30), fails=True)["msg"]
    assert message.startswith("The rehearsal failed.")
    assert [cause for cause in causes if cause not in message] == [], message
    assert "-e slipway_rehearse=false" in message


def test_the_gate_stops_a_run_that_a_policy_of_the_target_refuses(target, scratch, tmp_path):
    variables = {
        "slipway_kubeconfig": target.kubeconfig,
        "slipway_rehearse": True,
        "bootstrap_extra_addons": [addon("policed", deployment("a", replicas=4))],
    }
    before = target.writes()
    play = run_playbook("playbooks/addons.yml", cwd=tmp_path, variables=variables, env={"TMPDIR": scratch}, fails=True)
    assert "The rehearsal failed." in play.output
    assert "too many replicas" in play.output
    assert target.writes() == before


def test_the_playbook_passes_and_says_what_it_could_not_see(target, scratch, tmp_path):
    app = {"name": "web", "image": "demo:1", "port": 8080}
    variables = {"slipway_kubeconfig": target.kubeconfig_for("reader"), "bootstrap_webapps": [app]}
    play = run_playbook("playbooks/rehearse.yml", cwd=tmp_path, variables=variables, env={"TMPDIR": scratch})
    assert play.changed == 0
    assert "The rehearsal passed. Changes: 4 to objects" in play.output
    assert "webhooks" in play.output


def test_a_killed_rehearsal_leaves_nothing_behind(target, scratch):
    with start(target, scratch, addon("big", deployment("big", cpu="8"))) as module:
        eventually(lambda: len(processes_in(scratch)) >= 2)
        module.kill()
    eventually(lambda: not processes_in(scratch) and not any(scratch.iterdir()))


def test_a_user_who_may_not_read_is_told_so(target, scratch):
    secrets = {"apiGroups": [""], "resources": ["secrets"], "verbs": ["get", "list"]}
    target.apply(*grant("narrow", secrets, "slipway-system"))
    eventually(lambda: target.allows("narrow", "list", "secrets", "--namespace=slipway-system"))
    assert "needs the right to list" in finish_module(start(target, scratch, user="narrow"), fails=True)["msg"]


def test_the_copy_keeps_pods_and_owners_but_no_secret_of_others(target, tmp_path):
    with connect({"kubeconfig": str(target.kubeconfig)}) as client:
        snapshot = take_snapshot(client, Discovery(client), namespaces={"shop"}, kinds=set())
    with start_cluster(tmp_path, nodes=False) as copy, connect({"kubeconfig": str(copy.kubeconfig)}) as client:
        unfit = item("v1", "ConfigMap", "unfit", "shop", labels={"key": "a secret with spaces"})
        unfit["metadata"]["uid"] = "unfit"
        failures = restore(client, [*snapshot.objects, unfit], needed=is_needed)[1]
        secrets = json.dumps(copy.get("secrets", namespace="shop"))
        sets = {entry["metadata"]["uid"] for entry in copy.get("replicasets,daemonsets")["items"]}
        pods = copy.get("pods")["items"]
    assert base64.b64encode(b"the-shops-own").decode() in secrets
    assert base64.b64encode(b"somebody-elses").decode() not in secrets
    assert sorted(pod["metadata"]["labels"]["app"] for pod in pods) == sorted(["agent", "shop", "tenant"] * 2)
    assert {ref.name: text for ref, text in failures.items()} == {"unfit": "Invalid (HTTP 422) in metadata.labels"}
    assert {pod["metadata"]["ownerReferences"][0]["uid"] for pod in pods} == sets

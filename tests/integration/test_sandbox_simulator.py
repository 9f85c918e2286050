"""What the simulator does, as the real API server and the real controllers take it."""

import pytest

from tests.support.cluster import eventually

SIMULATE = "sandbox.slipway.dev/simulate"


def item(api_version, kind, name, namespace=None, *, labels=None, **body):
    metadata = {"name": name, "labels": labels or {}, **({"namespace": namespace} if namespace else {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}


def workload(kind, name, namespace, *, annotations=None, pod=None, **spec):
    template = {
        "metadata": {"labels": {"app": name}, "annotations": annotations or {}},
        "spec": {"containers": [{"name": "main", "image": "demo:1"}], **(pod or {})},
    }
    if kind == "Job":
        template["spec"]["restartPolicy"] = "Never"
        return item("batch/v1", kind, name, namespace, spec={"template": template, "backoffLimit": 0})
    selector = {"matchLabels": {"app": name}}
    return item("apps/v1", kind, name, namespace, spec={"selector": selector, "template": template, **spec})


def service(name, namespace, **spec):
    return item("v1", "Service", name, namespace, spec={"selector": {"app": name}, "ports": [{"port": 443}], **spec})


@pytest.fixture
def space(cluster, namespace):
    cluster.apply(item("v1", "Namespace", namespace))
    yield namespace
    cluster.kubectl("delete", "namespace", namespace, "--wait=false")


def wait(cluster, namespace, what, until):
    cluster.kubectl("--namespace", namespace, "wait", what, f"--for={until}", "--timeout=120s")


def test_workloads_roll_out_with_volumes_and_an_address(cluster, space):
    storage = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    cluster.apply(
        workload("Deployment", "web", space, pod={"initContainers": [{"name": "first", "image": "demo:1"}]}),
        workload("DaemonSet", "agent", space, pod={"nodeSelector": {"kubernetes.io/os": "linux"}}),
        workload(
            "StatefulSet",
            "db",
            space,
            serviceName="db",
            volumeClaimTemplates=[{"metadata": {"name": "data"}, "spec": storage}],
        ),
        workload("Job", "once", space),
        service("web", space, type="LoadBalancer"),
    )
    wait(cluster, space, "job/once", "condition=Complete")
    wait(cluster, space, "daemonset/agent", "jsonpath={.status.numberAvailable}=2")
    wait(cluster, space, "statefulset/db", "jsonpath={.status.readyReplicas}=1")
    wait(cluster, space, "service/web", "jsonpath={.status.loadBalancer.ingress[0].ip}")
    cluster.kubectl("--namespace", space, "set", "image", "deployment/web", "main=demo:2")
    cluster.kubectl("--namespace", space, "rollout", "status", "deployment/web", "--timeout=120s")
    assert not any("podIP" in pod["status"] for pod in cluster.get("pods", namespace=space)["items"])

    volume = cluster.get("pvc", "data-db-0", space)["spec"]["volumeName"]
    cluster.kubectl("--namespace", space, "delete", "statefulset/db", "pvc/data-db-0", "--timeout=120s")
    eventually(lambda: cluster.get("pv", volume) is None)


def test_faults_show_in_statuses_and_events(cluster, space):
    waiting = ("ImagePullBackOff", "InvalidImageName", "CrashLoopBackOff")
    cluster.apply(
        *(workload("Deployment", fault.lower(), space, annotations={SIMULATE: fault}) for fault in waiting),
        workload("Deployment", "unready", space, annotations={SIMULATE: "NotReady"}),
        workload("Job", "failing", space, annotations={SIMULATE: "Failed"}),
        workload("Deployment", "slow", space, annotations={"sandbox.slipway.dev/start-seconds": "1"}),
    )
    wait(cluster, space, "job/failing", "condition=Failed")
    wait(cluster, space, "deployment/slow", "condition=Available")

    def warned():
        events = cluster.get("events", namespace=space)["items"]
        pods = (event for event in events if event["involvedObject"]["kind"] == "Pod" and event["type"] == "Warning")
        return {event["involvedObject"]["name"].split("-")[0] for event in pods}

    def states():
        pods = cluster.get("pods", namespace=space)["items"]
        return {
            pod["metadata"]["labels"]["app"]: state
            for pod in pods
            for state in pod["status"].get("containerStatuses", ())
        }

    eventually(lambda: warned() >= {*map(str.lower, waiting), "unready"} and len(states()) == 6)
    assert [states()[fault.lower()]["state"]["waiting"]["reason"] for fault in waiting] == list(waiting)
    assert [name for name, state in states().items() if state["ready"]] == ["slow"]
    assert "slow" not in warned()


def test_istiods_fields_are_written_under_its_name(cluster, space):
    webhook = {
        "name": "validation.demo.test",
        "clientConfig": {"service": {"name": "istiod", "namespace": space}},
        "failurePolicy": "Ignore",
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    kind = "ValidatingWebhookConfiguration"
    labels = {"istio.io/rev": "default"}
    cluster.apply(
        item("admissionregistration.k8s.io/v1", kind, space, labels=labels, webhooks=[webhook]),
        service("istiod", space),
        workload("Deployment", "istiod", space),
    )
    wait(cluster, space, f"{kind}/{space}", "jsonpath={.webhooks[0].clientConfig.caBundle}")
    live = cluster.get(kind, space)
    cluster.kubectl("delete", kind, space)
    assert live["webhooks"][0]["failurePolicy"] == "Fail"
    assert {entry["manager"] for entry in live["metadata"]["managedFields"]} == {"test", "pilot-discovery"}


def test_the_audit_log_holds_each_users_own_writes(cluster, space):
    before = len(cluster.writes())
    cluster.kubectl("--namespace", space, "create", "configmap", "dry", "--dry-run=server")
    cluster.kubectl("auth", "can-i", "get", "pods")
    cluster.apply(workload("Deployment", "web", space))
    wait(cluster, space, "deployment/web", "condition=Available")
    stranger = ("--kubeconfig", cluster.kubeconfig_for(space), "--namespace", space)
    assert "forbidden" in cluster.kubectl(*stranger, "create", "configmap", "denied", check=False)
    assert [(write["verb"], write["name"]) for write in cluster.writes()[before:]] == [("patch", "web")]
    assert [write["resource"] for write in cluster.writes(space)] == ["configmaps"]

"""Readiness rules, from a table."""

import pytest
import yaml

from plugins.module_utils._addons.readiness import verdict

TABLE = """
- [waiting, apps/v1 Deployment, {}, {}]
- [waiting, apps/v1 Deployment, {},
   {observedGeneration: 2, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}]
- [ready, apps/v1 Deployment, {},
   {observedGeneration: 3, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}]
- [waiting, apps/v1 Deployment, {},
   {observedGeneration: 3, replicas: 2, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}]
- [failed, apps/v1 Deployment, {},
   {observedGeneration: 3, conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]}]
- [ready, apps/v1 Deployment, {replicas: 0}, {observedGeneration: 3}]
- [waiting, apps/v1 StatefulSet, {replicas: 2}, {observedGeneration: 3, readyReplicas: 2, updatedReplicas: 1}]
- [ready, apps/v1 StatefulSet, {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}},
   {observedGeneration: 3, readyReplicas: 2, updatedReplicas: 1}]
- [waiting, apps/v1 DaemonSet, {}, {desiredNumberScheduled: 0}]
- [ready, apps/v1 DaemonSet, {}, {observedGeneration: 3, desiredNumberScheduled: 0}]
- [waiting, apps/v1 DaemonSet, {},
   {observedGeneration: 3, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberReady: 1}]
- [waiting, batch/v1 Job, {}, {active: 1}]
- [failed, batch/v1 Job, {}, {conditions: [{type: Failed, status: "True"}]}]
- [failed, v1 Pod, {}, {phase: Failed}]
- [waiting, v1 Service, {type: LoadBalancer, clusterIP: 10.0.0.1}, {}]
- [ready, v1 Service, {type: LoadBalancer}, {loadBalancer: {ingress: [{hostname: lb.example.test}]}}]
- [waiting, v1 PersistentVolumeClaim, {}, {phase: Pending}]
- [waiting, apiregistration.k8s.io/v1 APIService, {}, {}]
- [failed, apiextensions.k8s.io/v1 CustomResourceDefinition, {}, {conditions: [{type: NamesAccepted, status: "False"}]}]
- [waiting, servicecatalog.k8s.io/v1beta1 ClusterServiceBroker, {}, {}]
- [ready, example.test/v1 Service, {type: LoadBalancer}, {}]
- [waiting, example.test/v1 Widget, {}, {conditions: [{type: Ready, status: "False"}]}]
- [failed, example.test/v1 Widget, {}, {conditions: [{type: Stalled, status: "True"}]}]
- [waiting, example.test/v1 Named, {}, {conditions: [{type: Ready, status: "True"}]}]
- [ready, example.test/v1 Named, {}, {conditions: [{type: Synced, status: "True"}]}]
"""


@pytest.mark.parametrize(("state", "kind", "spec", "status"), yaml.safe_load(TABLE))
def test_rule(state, kind, spec, status):
    api_version, kind = kind.split()
    obj = {"apiVersion": api_version, "kind": kind, "metadata": {"generation": 3}, "spec": spec, "status": status}

    assert verdict(obj, {"Named": "Synced"}).state == state


@pytest.mark.parametrize(
    ("name", "conditions", "state"),
    [
        ("rev.sidecar-injector.istio.io", {}, "waiting"),
        ("other.test", {}, "ready"),
        ("other.test", {"MutatingWebhookConfiguration": "caBundle"}, "waiting"),
    ],
)
def test_a_webhook_without_its_bundle(name, conditions, state):
    obj = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration", "metadata": {}}

    assert (
        verdict({**obj, "webhooks": [{"name": name, "clientConfig": {"service": {"name": "a"}}}]}, conditions).state
        == state
    )

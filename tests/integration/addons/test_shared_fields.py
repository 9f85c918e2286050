"""Fields that controllers own."""

import json

from tests.support.addons import actions, deployment, obj, widget_crd
from tests.support.ansible import warnings_of
from tests.support.certificates import Authority


def test_a_controllers_policy_and_bundle_are_yielded_but_a_hand_edit_is_not(site):
    webhook = {
        "name": "check.example.test",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "failurePolicy": "Ignore",
        "clientConfig": {"service": {"name": "none", "namespace": site.namespace}, "caBundle": "Cg=="},
    }
    kind = "ValidatingWebhookConfiguration"
    app = site.addon("app", obj("admissionregistration.k8s.io/v1", kind, site.namespace, webhooks=[webhook]))
    site.run(app)

    def edit(*flags):
        patch = {"webhooks": [{"name": webhook["name"], "failurePolicy": "Fail", "clientConfig": {"caBundle": "bmV3"}}]}
        site.kubectl("patch", kind, site.namespace, "--patch", json.dumps(patch), *flags)

    edit()
    assert site.run(app)["changes"][0]["fields"] == ["webhooks[0].clientConfig.caBundle", "webhooks[0].failurePolicy"]
    edit("--field-manager=pilot-discovery")
    site.unchanged(app)
    webhook["timeoutSeconds"] = 5
    site.run(app)
    live = site.get(kind, site.namespace)["webhooks"][0]
    assert (live["timeoutSeconds"], live["failurePolicy"], live["clientConfig"]["caBundle"]) == (5, "Fail", "bmV3")


def test_a_crds_placeholder_bundle_stays_as_its_controller_rewrote_it(site, tmp_path):
    definition, bundle = widget_crd(site.group), Authority(tmp_path).data
    config = {"service": {"name": "none", "namespace": site.namespace}}
    webhook = {"conversionReviewVersions": ["v1"], "clientConfig": config}
    definition["spec"]["conversion"] = {"strategy": "Webhook", "webhook": webhook}
    (tmp_path / "placeholder").mkdir()
    config["caBundle"] = Authority(tmp_path / "placeholder").data
    app, name = site.addon("app", definition), definition["metadata"]["name"]
    site.run(app)
    patch = {"spec": {"conversion": {"webhook": {"clientConfig": {"caBundle": bundle}}}}}
    site.kubectl("patch", "crd", name, "--type=merge", "--patch", json.dumps(patch), "--field-manager=controller")

    site.unchanged(app)
    definition["spec"]["names"]["shortNames"] = ["wdg"]
    assert site.run(app)["changes"][0]["fields"] == ["spec.names.shortNames"]
    assert site.get("crd", name)["spec"]["conversion"]["webhook"]["clientConfig"]["caBundle"] == bundle


def test_replicas_stay_under_an_autoscaler(site):
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
    autoscaler = obj(
        "autoscaling/v2", "HorizontalPodAutoscaler", "web", spec={"scaleTargetRef": target, "maxReplicas": 9}
    )
    site.run(site.addon("app", deployment("web", 2)))
    without_count = deployment("web")
    del without_count["spec"]["replicas"]
    assert actions(site.run(site.addon("app", without_count, autoscaler))) == ["create HorizontalPodAutoscaler web"]

    site.kubectl("scale", "deployment", "web", "--replicas=3")
    assert site.run(site.addon("app", deployment("web", 2), autoscaler))["changes"] == []
    site.run(site.addon("app", deployment("web", 2, image="example.test/app:2"), autoscaler))
    assert site.get("deployment", "web")["spec"]["replicas"] == 3


def test_another_managers_field_is_named_and_can_be_yielded(site):
    app = site.addon("app", deployment("web"))
    site.run(app)
    site.kubectl("patch", "deployment", "web", "--patch", '{"spec": {"replicas": 2}}', "--field-manager=night-scaler")

    assert "spec.replicas was set by night-scaler" in warnings_of(site.run(app, check=True))
    assert site.run({**app, "yield_fields": [{"kind": "Deployment", "path": "spec.replicas"}]})["changes"] == []


def test_a_field_that_an_earlier_installer_merely_shares_is_not_yielded(site):
    def configuration(policy):
        webhook = {
            "name": "check.example.test",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "failurePolicy": policy,
        }
        webhook["clientConfig"] = {"service": {"name": "none", "namespace": site.namespace}}
        return obj(
            "admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", site.namespace, webhooks=[webhook]
        )

    site.cluster.apply(configuration("Ignore"))
    site.run(site.addon("app", configuration("Ignore")), adopt=True)

    assert site.run(site.addon("app", configuration("Fail")))["changes"][0]["fields"] == ["webhooks[0].failurePolicy"]

"""Installing, rerunning and repairing."""

import json
import tarfile
import time

from tests.support.addons import (
    SIMULATE,
    actions,
    config_map,
    deployment,
    job,
    obj,
    service,
    widget,
    widget_crd,
    write_chart,
)
from tests.support.ansible import warnings_of


def test_check_real_check_real(site):
    binding = obj("rbac.authorization.k8s.io/v1", "RoleBinding", "nobody", {"creationTimestamp": None}, subjects=[])
    binding["roleRef"] = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"}
    app = site.addon(
        "app", widget(site.group, size=1), widget_crd(site.group), deployment("web"), service("web"), binding
    )

    planned = site.quiet(app, check=True, diff=True)
    assert planned["changed"]
    assert len(planned["diff"]) == 6
    assert any("Widget" in text for text in planned["unchecked"])

    done = site.run(app, expected_plan=planned["plan_digest"])
    assert done["changes"] == planned["changes"]
    assert actions(done)[0].startswith("create CustomResourceDefinition")
    assert actions(done)[-1] == "create Widget one"
    assert site.get("deployment", "web")["status"]["availableReplicas"] == 1

    time.sleep(1.1)  # The server writes `subjects: []` again only once its clock has moved on by a second.
    site.unchanged(app, check=True)
    assert site.unchanged(app)["run_id"] is None


def test_drift_and_an_edited_template_are_repaired_and_named(site, tmp_path):
    chart = write_chart(tmp_path / "web", deployment("web", 2), service("web"), config_map("notes", text="one"))
    app = site.addon("app", chart=chart)
    site.run(app)
    site.kubectl("delete", "service", "web")
    site.kubectl("scale", "deployment", "web", "--replicas=5")
    site.kubectl("annotate", "configmap", "notes", "theirs=stays")
    assert actions(site.info(fail_on_drift=True, fails=True)["app"], "drift") == [
        "create Service web",
        "update Deployment web",
    ]
    write_chart(chart, deployment("web", 2), service("web"), config_map("notes", text="two"))

    repaired = site.run(app)

    assert actions(repaired) == ["update ConfigMap notes", "create Service web", "update Deployment web"]
    assert repaired["changes"][-1]["fields"] == ["spec.replicas"]
    assert site.get("deployment", "web")["spec"]["replicas"] == 2
    assert site.get("configmap", "notes")["metadata"]["annotations"] == {"theirs": "stays"}
    status = site.info(fail_on_drift=True)["app"]
    assert (status["healthy"], status["version"]) == (True, "1.0.0")
    assert [run["outcome"] for run in status["runs"]] == ["installed", "updated"]


def test_a_hand_edited_port_is_taken_back(site):
    app = site.addon("app", service("web"))
    site.run(app)
    site.kubectl(
        "patch",
        "service",
        "web",
        "--type=json",
        '--patch=[{"op": "replace", "path": "/spec/ports/0/port", "value": 81}]',
    )

    assert actions(site.run(app)) == ["update Service web"]
    assert [port["port"] for port in site.get("service", "web")["spec"]["ports"]] == [80]
    site.unchanged(app)


def test_independent_add_ons_run_side_by_side_and_needs_wait(site):
    def slow(name, **options):
        workload = deployment(name)
        workload["spec"]["template"]["metadata"]["annotations"] = {"sandbox.slipway.dev/start-seconds": "2"}
        return site.addon(name, workload, **options)

    result = site.run(site.addon("last", config_map("last"), needs=["one", "two"]), slow("one"), slow("two"))

    one, two, last = result["addons"]
    assert max(one["started"], two["started"]) < min(one["finished"], two["finished"])
    assert last["started"] >= max(one["finished"], two["finished"])


def test_a_need_outside_the_run_must_be_healthy_and_is_never_written(site):
    site.run(site.addon("base", config_map("base")))
    app = site.addon("app", config_map("app"), needs=["base"])
    assert site.run(app)["others"] == ["base"]
    site.kubectl("delete", "configmap", "base")

    failed = site.quiet(app, timeout=4, fails=True)

    assert f"ConfigMap {site.namespace}/base: it does not exist" in failed["msg"]


def test_a_failed_wait_names_the_object_its_pod_and_the_warning(site):
    failed = site.run(site.addon("app", deployment("good"), deployment("bad", simulate="ImagePullBackOff")), fails=True)

    assert f"Deployment {site.namespace}/bad" in failed["diagnosis"]
    assert "ImagePullBackOff" in failed["diagnosis"]
    assert "last warning: Failed" in failed["diagnosis"]
    assert "/good" not in failed["diagnosis"]


def test_hopeless_waits_end_early_and_others_at_the_timeout(site):
    for manifest, words in (
        (job("once", simulate="Failed"), "BackoffLimitExceeded"),
        (deployment("crashes", simulate="CrashLoopBackOff"), "after 5 restarts"),
        (deployment("gateway", image="auto", simulate="ImagePullBackOff"), "Istio did not inject it"),
    ):
        message = site.run(site.addon("app", manifest), fails=True)["msg"]
        assert "cannot become ready" in message
        assert words in message
    balancer = service("edge", metadata={"annotations": {SIMULATE: "NotReady"}}, type="LoadBalancer")
    assert (
        "no load balancer has given it an address"
        in site.run(site.addon("app", balancer), timeout=6, fails=True)["msg"]
    )


def test_a_daemon_set_without_nodes_is_ready_with_a_warning(site):
    result = site.run(site.addon("app", deployment("agent", kind="DaemonSet", nodeSelector={"no": "such"})))

    assert "runs nowhere" in warnings_of(result)


def test_an_installed_add_on_keeps_its_version_until_one_is_set(site, tmp_path):
    for version in ("1.1.0", "1.2.0", "1.4.0"):
        labelled = config_map("app", {"labels": {"helm.sh/chart": f"app-{version}"}}, tag="{{ .Values.image.tag }}")
        with tarfile.open(tmp_path / f"app-{version}.tgz", "w:gz") as archive:
            archive.add(write_chart(tmp_path / version / "app", labelled, version=version), "app")
    app = site.addon("app", repo=tmp_path, chart="app", version_values=["image.tag"], max_minor_step=1)
    site.run({**app, "default_version": "1.1.0"})

    assert site.unchanged({**app, "default_version": "1.2.0"})["addons"][0]["newer_version"] == "1.2.0"
    site.cluster.kubectl("delete", "secrets", "--all", "--namespace", f"{site.namespace}-record")
    assert site.run({**app, "default_version": "1.2.0"})["changes"] == []
    assert "skips too many minor versions" in site.quiet({**app, "version": "1.4.0"}, fails=True)["msg"]
    warned = site.run({**app, "version": "1.2.0", "kubernetes_versions": {"1.2": ["1.10", "1.12"]}})
    assert "supports Kubernetes 1.10 to 1.12" in warnings_of(warned)
    assert site.get("configmap", "app")["data"] == {"tag": "1.2.0"}


def test_a_chart_sees_the_crds_of_its_needs_on_the_first_run_too(site, tmp_path):
    condition = '{{ if .Capabilities.APIVersions.Has "' + site.group + '/v1/Widget" }}'
    gated = "\n".join([condition, json.dumps(widget(site.group, size=1), indent=1), "{{ end }}"])
    addons = (
        site.addon("crds", widget_crd(site.group)),
        site.addon("app", chart=write_chart(tmp_path / "app", gated), needs=["crds"]),
    )

    assert "create Widget one" in actions(site.run(*addons))
    site.unchanged(*addons)


def test_is_upgrade_flips_only_with_the_inputs_and_lookups_are_never_stale(site, tmp_path):
    template = """
        {{ $source := lookup "v1" "ConfigMap" .Release.Namespace "source" }}
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: copy}
        data: {upgrade: "{{ .Release.IsUpgrade }}", seen: "{{ dig "data" "text" "nothing" $source }}"}
    """
    app = site.addon("app", chart=write_chart(tmp_path / "app", template))
    site.run(app)
    # A rerun takes the recorded render, so it works even if helm does not.
    (tmp_path / "helm").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "helm").chmod(0o755)
    site.unchanged(app, env={"PATH": tmp_path})

    site.kubectl("create", "configmap", "source", "--from-literal=text=new")
    site.run(app)
    assert site.get("configmap", "copy")["data"] == {"upgrade": "false", "seen": "new"}
    site.run({**app, "values": {"any": 1}})
    assert site.get("configmap", "copy")["data"]["upgrade"] == "true"


def test_a_cluster_remembers_its_name(site):
    app = site.addon("app", config_map("app"))
    site.run(app, cluster_name="staging")

    assert "is staging, but this run is for production" in site.quiet(app, cluster_name="production", fails=True)["msg"]
    renaming = {"cluster_name": "production", "rename_cluster": True}
    site.quiet(app, **renaming, expected_plan=site.run(app, check=True)["plan_digest"], fails=True)
    assert site.run(app, **renaming)["changed"]
    site.unchanged(app, cluster_name="production")


def test_an_object_that_lost_its_namespace_or_its_owner_is_drift(site):
    site.create_namespace()
    site.cluster.kubectl("create", "namespace", other := f"{site.namespace}-b")
    site.run(
        {
            "name": "app",
            "manifests": [config_map("taken", {"namespace": site.namespace}), config_map("lost", {"namespace": other})],
        }
    )
    site.kubectl("label", "configmap", "taken", "slipway.dev/addon=thief", "--overwrite")
    site.cluster.kubectl("delete", "namespace", other)

    assert actions(site.info(fail_on_drift=True, fails=True)["app"], "drift") == [
        "update ConfigMap taken",
        "create ConfigMap lost",
    ]

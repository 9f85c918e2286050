"""Going back, after a failure and on request."""

import base64
import random

from tests.support.addons import actions, config_map, deployment, job, obj, widget_crd, write_chart
from tests.support.ansible import warnings_of


def test_a_failure_returns_every_add_on_of_the_run(site):
    site.run(
        site.addon("base", config_map("base", a="1", gone="soon"), job("init")),
        site.addon("app", deployment("web"), needs=["base"]),
    )
    site.kubectl("scale", "deployment", "web", "--replicas=2")
    changed = (
        config_map("base", a="2", new="key"),
        config_map("new"),
        widget_crd(site.group),
        job("init", image="example.test/app:2"),
    )

    failed = site.run(
        site.addon("base", *changed, recreate=["Job"]),
        site.addon("app", deployment("web", simulate="InvalidImageName"), needs=["base"]),
        fails=True,
    )

    assert failed["rolled_back"]
    assert "InvalidImageName" in failed["msg"]
    assert [entry["addon"] for entry in failed["rollback"]] == ["app", "base", "base", "base", "base"]
    assert f"Retained: CustomResourceDefinition widgets.{site.group}" in failed["msg"]
    assert site.names("configmaps") == ["base"]
    assert site.get("configmap", "base")["data"] == {"a": "1", "gone": "soon"}
    assert site.get("job", "init")["spec"]["template"]["spec"]["containers"][0]["image"] == "example.test/app:1"
    web = site.get("deployment", "web")
    assert (web["spec"]["replicas"], web["status"]["availableReplicas"]) == (2, 2)
    assert "annotations" not in web["spec"]["template"]["metadata"]
    assert [run["outcome"] for run in site.info()["base"]["runs"]] == ["installed", "rolled back"]


def test_a_stateful_set_with_a_broken_pod_comes_back(site):
    site.run(site.addon("app", deployment("db", kind="StatefulSet")))

    failed = site.run(site.addon("app", deployment("db", kind="StatefulSet", simulate="InvalidImageName")), fails=True)

    assert "After the rollback" not in failed["msg"]
    assert site.get("statefulset", "db")["status"]["readyReplicas"] == 1


def test_a_kept_failure_can_be_rolled_back_later(site):
    good = site.addon("app", config_map("app", v="1"))
    site.run(good)
    site.run(
        site.addon("app", config_map("app", v="2"), deployment("bad", simulate="InvalidImageName")),
        on_failure="keep",
        fails=True,
    )
    assert not site.info()["app"]["healthy"]

    assert actions(site.rollback()) == ["update ConfigMap app", "delete Deployment bad"]
    site.unchanged(good)


def test_rollback_needs_neither_the_chart_nor_helm(site, tmp_path):
    chart = write_chart(tmp_path / "app", config_map("app", v="{{ .Values.v }}"))
    first = site.run(site.addon("app", chart=chart, values={"v": 1}))["run_id"]
    assert "no earlier run" in site.rollback(fails=True)["msg"]
    site.run(site.addon("app", chart=chart, values={"v": 2}))
    site.run(site.addon("app", chart=chart, values={"v": 3}), site.addon("added", config_map("added")))
    chart.rename(tmp_path / "gone")

    assert sorted(actions(site.rollback(check=True))) == ["delete ConfigMap added", "update ConfigMap app"]
    site.rollback(names=["app"])
    assert (site.get("configmap", "app")["data"], site.names("configmaps")) == ({"v": "2"}, ["added", "app"])
    site.rollback(to=first)
    assert (site.get("configmap", "app")["data"], site.names("configmaps")) == ({"v": "1"}, ["app"])
    assert not site.rollback(to=first)["changed"]
    assert first in site.rollback(to="yesterday", fails=True)["msg"]


def test_the_record_holds_more_than_a_secret_can(site):
    noise = random.Random(1)
    large = [
        obj("v1", "ConfigMap", f"large-{n}", binaryData={"a": base64.b64encode(noise.randbytes(600_000)).decode()})
        for n in range(3)
    ]
    site.run(site.addon("app", *large))
    site.run(site.addon("app", config_map("small")))

    site.rollback()

    assert site.get("configmap", "large-2")["binaryData"] == large[2]["binaryData"]


def test_a_damaged_record_loses_history_only_and_a_newer_one_is_refused(site):
    app, record = site.addon("app", deployment("web")), f"--namespace={site.namespace}-record"
    site.run(app)
    site.cluster.kubectl("delete", "secrets", "--selector=slipway.dev/record=blob", record)

    mended = site.run(app)
    assert (mended["changes"], "missing or damaged" in warnings_of(mended)) == ([], True)
    site.unchanged(app)

    site.cluster.kubectl("annotate", "secret", "slipway.app", "slipway.dev/format=2", "--overwrite", record)
    assert "has format 2" in site.quiet(app, fails=True)["msg"]


def test_a_deployments_strategy_changes_both_ways(site):
    def app(strategy, **pod):
        workload = deployment("web", **pod)
        workload["spec"].update({"strategy": {"type": strategy}} if strategy else {})
        return site.addon("app", workload)

    site.run(app(None))
    site.run(app("Recreate"))
    site.unchanged(app("Recreate"))

    assert site.run(app("RollingUpdate", simulate="InvalidImageName"), fails=True)["rolled_back"]
    assert site.get("deployment", "web")["spec"]["strategy"] == {"type": "Recreate"}

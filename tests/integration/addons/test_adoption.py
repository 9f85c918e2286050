"""Taking over from Helm and kubectl."""

import json
import subprocess

import pytest

from tests.support.addons import actions, config_map, deployment, hook, job, obj, secret_data, write_chart
from tests.support.ansible import environment


def helm(site, *arguments):
    argv = ["helm", "--kubeconfig", site.cluster.kubeconfig, "--namespace", site.namespace, *arguments]
    return subprocess.run(argv, env=environment(), capture_output=True, text=True, check=False)


@pytest.mark.parametrize("server_side", [True, False])
def test_a_helm_release_is_adopted_without_a_restart(site, tmp_path, server_side):
    # Helm 3 always writes as Helm 4 does with --server-side=false.
    has_choice = "--server-side" in helm(site, "install", "--help").stdout
    if server_side and not has_choice:
        pytest.skip("Helm 3 has no server-side apply")
    secret = obj("v1", "Secret", "app", stringData={"password": "{{ randAlphaNum 16 }}"})
    common = deployment("web"), secret, job("setup", hook("pre-install"))
    chart = write_chart(tmp_path / "app", *common, config_map("app", p="1", q="2"), config_map("dropped"))
    flags = [f"--server-side={str(server_side).lower()}"] if has_choice else []
    assert helm(site, "install", "theirs", chart, "--create-namespace", *flags).returncode == 0
    before = site.get("deployment", "web"), secret_data(site.get("secret", "app"))
    write_chart(chart, *common, config_map("app", p="1"))
    app = site.addon("app", chart=chart, release_name="theirs")

    assert f"belongs to the Helm release {site.namespace}/theirs" in site.quiet(app, fails=True)["msg"]
    assert "set release_name: theirs" in site.quiet({**app, "release_name": "mine"}, adopt=True, fails=True)["msg"]
    adopted = site.run(app, adopt=True)

    assert {"delete ConfigMap dropped", "delete Secret sh.helm.release.v1.theirs.v1"} <= set(actions(adopted))
    assert "hook Job setup" not in actions(adopted)
    assert site.get("configmap", "app")["data"] == {"p": "1"}
    assert (site.get("deployment", "web")["spec"], secret_data(site.get("secret", "app"))) == (
        before[0]["spec"],
        before[1],
    )
    assert len(site.names("replicasets")) == 1
    assert "not found" in helm(site, "uninstall", "theirs").stderr
    site.unchanged(app)


def test_a_failed_adoption_leaves_the_release_to_helm(site, tmp_path):
    chart = write_chart(tmp_path / "app", config_map("app", p="1", q="2"))
    assert helm(site, "install", "app", chart, "--create-namespace").returncode == 0
    before = site.get("configmap", "app")
    write_chart(chart, config_map("app", p="3"), deployment("bad", simulate="InvalidImageName"))

    assert site.run(site.addon("app", chart=chart), adopt=True, fails=True)["rolled_back"]

    after = site.get("configmap", "app")
    after["metadata"]["resourceVersion"] = before["metadata"]["resourceVersion"]
    assert after == before
    assert helm(site, "uninstall", "app").returncode == 0
    assert site.names("configmaps") == []


def test_objects_from_kubectl_apply_lose_their_dropped_fields(site):
    site.create_namespace()
    for manifest in (config_map("app", p="1", q="2"), deployment("web")):
        site.kubectl("apply", "-f", "-", stdin=json.dumps(manifest))
    site.kubectl("rollout", "restart", "deployment/web")
    template = site.get("deployment", "web")["spec"]["template"]
    app = site.addon("app", config_map("app", p="1"), deployment("web"))

    assert "belongs to kubectl-client-side-apply" in site.quiet(app, fails=True)["msg"]
    site.run(app, adopt=True)

    live = site.get("configmap", "app")
    assert (live["data"], live["metadata"].get("annotations")) == ({"p": "1"}, None)
    assert site.get("deployment", "web")["spec"]["template"] == template
    site.unchanged(app)


def test_rolling_back_past_an_adoption_does_not_uninstall(site):
    first = site.run(site.addon("base", config_map("base")))["run_id"]
    site.kubectl("create", "configmap", "app", "--from-literal=v=1")
    broken = site.addon("app", config_map("app", v="1"), deployment("bad", simulate="InvalidImageName"))
    site.run(broken, adopt=True, on_failure="keep", fails=True)
    assert "adoption of app is unfinished" in site.rollback(fails=True)["msg"]
    site.run(site.addon("app", config_map("app", v="1")))
    site.run(site.addon("app", config_map("app", v="2")))

    assert actions(site.rollback(to=first)) == ["update ConfigMap app"]
    assert site.get("configmap", "app")["data"] == {"v": "1"}

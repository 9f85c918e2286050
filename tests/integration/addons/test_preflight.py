"""Everything is checked before the first write."""

import shutil

from tests.support.addons import actions, config_map, deployment, job, obj, service, widget, widget_crd, write_chart
from tests.support.cluster import eventually


def test_all_problems_are_reported_at_once_and_nothing_is_written(site, tmp_path):
    typos = deployment("web")
    typos["spec"].update(replicaz=2, pausd=True)
    file = tmp_path / "old.yml"
    file.write_text("# An old API\napiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: old}\n")

    failed = site.quiet(
        site.addon("first", config_map("twice"), widget_crd(site.group)),
        site.addon("second", config_map("twice"), file, obj("apps/v1", "Deploymnet", "typo"), service("web", 99999)),
        site.addon("third", widget(site.group, size="big", colour="red"), config_map("lost", {"namespace": "no-such"})),
        site.addon("broken", chart=write_chart(tmp_path / "broken", '{{ fail "no way" }}')),
        site.addon("last", chart=write_chart(tmp_path / "last", typos), needs=["third", "unheard-of"]),
        fails=True,
    )

    here = site.namespace
    for expected in (
        f"last: Deployment {here}/web (last/templates/0.yaml): spec.replicaz: unknown field",
        f"last: Deployment {here}/web (last/templates/0.yaml): spec.pausd: unknown field",
        f"second: ConfigMap {here}/twice (manifests[0]): the add-on first claims it too",
        f"({file}, line 2): policy/v1beta1 PodDisruptionBudget was removed in Kubernetes 1.25",
        "Did you mean Deployment?",
        f"second: Service {here}/web (manifests[3]): spec.ports[0].port: Invalid value: 99999",
        f"third: Widget {here}/one (manifests[0]): spec.colour: unknown field",
        "spec.size: 'big' is not of type 'integer'",
        "no-such does not exist, and no add-on creates it",
        "broken: Cannot render the chart broken 1.0.0",
        "last: it needs unheard-of, which is neither installed nor added by this run",
    ):
        assert any(expected in problem for problem in failed["problems"]), (expected, failed["msg"])


def test_bad_options_are_refused_without_a_cluster(site):
    nowhere = {"kubeconfig": "/no/such/file", "fails": True}
    cycle = site.addon("a", config_map("a"), needs=["b"]), site.addon("b", config_map("b"), needs=["a"])

    assert "cycle: a needs b needs a" in site.run(*cycle, **nowhere)["msg"]
    assert "addons.valuez" in site.run(site.addon("a", valuez={}), **nowhere)["msg"]
    assert "does not exist" in site.run(site.addon("a", config_map("a")), **nowhere)["msg"]


def test_a_missing_package_is_named_with_its_remedy(site, tmp_path):
    (tmp_path / "kubernetes.py").write_text("raise ImportError('not here')\n")

    failed = site.run(site.addon("a", config_map("a")), env={"PYTHONPATH": f"{tmp_path}:."}, fails=True)

    assert "-m pip install kubernetes" in failed["msg"]


def test_a_changed_crd_judges_its_resources_by_the_new_schema(site):
    site.run(site.addon("app", widget_crd(site.group), widget(site.group, size=1)))
    wider = site.addon(
        "app", widget_crd(site.group, colour={"type": "string"}), widget(site.group, size=1, colour="red")
    )

    assert actions(site.run(wider))[1] == "update Widget one"
    assert site.get(f"widgets.{site.group}", "one")["spec"] == {"size": 1, "colour": "red"}


def test_what_the_run_itself_brings_is_no_false_failure(site):
    site.create_namespace()
    pod = obj("v1", "Pod", "bare", spec=deployment("bare", serviceAccountName="runner")["spec"]["template"]["spec"])
    app = site.addon(
        "app",
        pod,
        obj("v1", "ServiceAccount", "runner"),
        service("kubernetes", metadata={"namespace": f"{site.namespace}-b"}),
    )
    other = {"name": "other", "namespace": f"{site.namespace}-b", "manifests": [config_map("other")]}

    assert any("needs ServiceAccount" in text for text in site.run(app, other)["unchecked"])


def test_immutable_fields_are_refused_unless_recreation_is_asked_for(site):
    site.run(site.addon("app", job("init"), deployment("web")))
    moved = deployment("web")
    moved["spec"]["selector"]["matchLabels"]["tier"] = moved["spec"]["template"]["metadata"]["labels"]["tier"] = "front"
    app = site.addon("app", job("init", image="example.test/app:2"), moved)

    refused = site.quiet(app, fails=True)
    assert len(refused["problems"]) == 2
    assert all("field is immutable" in problem and len(problem) < 300 for problem in refused["problems"]), refused[
        "msg"
    ]
    assert "recreate: [Job]" in refused["msg"]
    # A typo never counts as a reason to recreate.
    assert (
        "replicas" in site.quiet(site.addon("app", deployment("web", -1), recreate=["Deployment"]), fails=True)["msg"]
    )

    assert actions(site.run({**app, "recreate": ["Job", "Deployment"]})) == [
        "replace Deployment web",
        "replace Job init",
    ]
    site.unchanged({**app, "recreate": ["Job", "Deployment"]})


def test_a_user_without_cluster_rights_keeps_the_record_in_their_namespace(site):
    site.create_namespace()
    site.kubectl("create", "role", "team", "--verb=*", "--resource=configmaps,secrets,leases")
    site.kubectl("create", "rolebinding", "team", "--role=team", f"--user={site.namespace}")
    eventually(lambda: site.cluster.allows(site.namespace, "list", "secrets", f"--namespace={site.namespace}"))
    team = {"kubeconfig": site.cluster.kubeconfig_for(site.namespace)}
    app = site.addon("app", config_map("app"))

    assert "slipway_record_namespace" in site.run(app, **team, fails=True)["msg"]
    team["record_namespace"] = site.namespace
    refused = site.run(site.addon("app", config_map("app"), service("web"), deployment("web")), **team, fails=True)
    assert [("forbidden" in problem) for problem in refused["problems"]] == [True, True]
    assert site.cluster.writes(site.namespace) == []
    assert actions(site.run(app, **team)) == ["create ConfigMap app"]


def test_checks_refuse_objects_that_are_not_the_runs_own(site):
    check = {"api_version": "v1", "kind": "ConfigMap", "namespace": site.namespace, "matching": {r"data.a\.b": "^busy"}}
    app = site.addon(
        "app", config_map("own", **{"a.b": "busy"}), checks=[{**check, "when": "absent", "msg": "In use."}]
    )
    site.run(app)
    site.kubectl("create", "configmap", "theirs", "--from-literal=a.b=busy")

    refused = site.quiet({"name": "app", "state": "absent"}, fails=True)

    assert refused["problems"] == [f"app: In use. Found: ConfigMap {site.namespace}/theirs."]


def test_the_plan_digest_holds_across_machines_and_breaks_with_the_plan(site, tmp_path):
    secret = obj("v1", "Secret", "app", stringData={"password": "{{ randAlphaNum 16 }}"})
    chart = write_chart(tmp_path / "here/app", secret, config_map("app", size="{{ .Values.size }}"))
    elsewhere = shutil.copytree(chart, tmp_path / "there/app")

    def plan(chart, size, **options):
        return site.run(site.addon("app", chart=chart, values={"size": size}), check=True, **options)["plan_digest"]

    before_the_cluster = plan(chart, 1, kubeconfig=tmp_path / "none", allow_missing_cluster=True)
    site.run(site.addon("app", chart=elsewhere, values={"size": 1}), expected_plan=before_the_cluster)
    reviewed = plan(chart, 2)
    assert plan(elsewhere, 2) == reviewed
    assert plan(chart, 3) != reviewed

    site.kubectl("delete", "secret", "app")
    refused = site.quiet(site.addon("app", chart=chart, values={"size": 2}), expected_plan=reviewed, fails=True)
    assert "no longer the expected one" in refused["msg"]


def test_two_releases_share_a_crd_and_a_renamed_service_keeps_its_node_port(site, tmp_path):
    def edge(name):
        fixed = service(name, type="NodePort")
        fixed["spec"]["ports"][0]["nodePort"] = 30011
        return fixed

    chart = write_chart(
        tmp_path / "app", config_map("{{ .Release.Name }}"), files={"crds/a.yaml": widget_crd(site.group)}
    )
    first, second = site.addon("first", edge("old"), chart=chart), site.addon("second", chart=chart)
    assert "skip_crds: true" in site.quiet(first, second, fails=True)["msg"]
    site.run(first, {**second, "skip_crds": True})

    site.run(site.addon("first", edge("new"), chart=chart, prune_first=["Service"]))

    assert site.names("configmaps,services") == ["first", "new", "second"]


def test_an_add_on_is_named_though_a_secret_holds_a_part_of_its_name(site, tmp_path):
    user = site.addon("broker", obj("v1", "Secret", "login", stringData={"user": "catalog"}))

    refused = site.quiet(user, site.addon("service-catalog", chart=tmp_path / "none"), fails=True)

    assert refused["problems"][0].startswith("service-catalog: The chart")

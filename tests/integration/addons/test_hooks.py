"""Helm hooks."""

from tests.support.addons import actions, config_map, hook, job, obj, write_chart


def test_hooks_run_in_their_phase_by_weight_and_only_on_change(site, tmp_path):
    chart = write_chart(
        tmp_path / "app",
        config_map("app", v="{{ .Values.v }}"),
        job("prepare", hook("pre-install", 10, "hook-succeeded"), serviceAccountName="runner"),
        job("early", hook("pre-install", 3, "hook-succeeded")),
        obj("v1", "ServiceAccount", "runner", hook("pre-install", -2, "hook-succeeded")),
        job("announce", hook("post-install,post-upgrade")),
        job("wipe", hook("pre-delete", policy="hook-succeeded")),
        job("farewell", hook("post-delete")),
        job("test", hook("test")),
    )

    def written(*addons):
        before = len(site.cluster.writes())
        result = site.run(*addons)
        mine = [
            write
            for write in site.cluster.writes()[before:]
            if write["namespace"] == site.namespace and write["resource"] != "namespaces"
        ]
        return result, [f"{write['verb']} {write['name']}" for write in mine]

    result, writes = written(site.addon("app", chart=chart, values={"v": 1}))
    assert actions(result) == [
        "hook ServiceAccount runner",
        "hook Job early",
        "hook Job prepare",
        "create ConfigMap app",
        "hook Job announce",
    ]
    assert writes == [
        "patch runner",
        "patch early",
        "patch prepare",
        "delete prepare",
        "delete early",
        "delete runner",
        "patch app",
        "patch announce",
    ]
    assert {entry["name"] for entry in result["addons"][0]["skipped_hooks"]} == {"wipe", "farewell", "test"}

    site.kubectl("delete", "configmap", "app")
    assert written(site.addon("app", chart=chart, values={"v": 1}))[1] == ["patch app"]
    assert written(site.addon("app", chart=chart, values={"v": 2}))[1] == [
        "patch app",
        "delete announce",
        "patch announce",
    ]
    assert written({"name": "app", "state": "absent"})[1] == [
        "patch wipe",
        "delete wipe",
        "delete announce",
        "delete app",
        "patch farewell",
    ]


def test_a_failed_hook_rolls_back_and_hooks_can_be_switched_off(site):
    site.run(site.addon("app", config_map("app", v="1")))
    app = site.addon("app", config_map("app", v="2"), job("migrate", hook("post-upgrade"), simulate="Failed"))

    assert f"The post-upgrade hook Job {site.namespace}/migrate" in site.run(app, fails=True)["msg"]
    assert (site.get("configmap", "app")["data"], site.names("jobs")) == ({"v": "1"}, [])
    assert actions(site.run({**app, "hooks": False})) == ["update ConfigMap app"]


def test_a_hook_that_would_vanish_is_seen_to_fail_and_its_configuration_goes_back(site):
    def app(version, *more):
        return site.addon(
            "app", config_map("app"), config_map("settings", hook("pre-install,pre-upgrade"), v=version), *more
        )

    vanishing = job("migrate", hook("pre-upgrade", 1), simulate="Failed")
    vanishing["spec"]["ttlSecondsAfterFinished"] = 0
    site.run(app("1"))

    assert site.run(app("2", vanishing), fails=True)["rolled_back"]
    assert site.get("configmap", "settings")["data"] == {"v": "1"}


def test_a_hook_may_need_another_but_never_replaces_an_ordinary_object(site):
    site.run(site.addon("other", config_map("theirs")))
    thief = site.addon("app", config_map("app"), config_map("theirs", hook("pre-install")))
    assert "would replace an object that is no hook" in site.quiet(thief, fails=True)["msg"]

    pod = obj(
        "v1",
        "Pod",
        "setup",
        hook("pre-install", 1),
        spec=job("setup", serviceAccountName="runner")["spec"]["template"]["spec"],
    )
    account, wipe = (
        obj("v1", "ServiceAccount", "runner", hook("pre-install")),
        job("wipe", hook("pre-delete"), simulate="Failed"),
    )
    site.run(site.addon("app", config_map("app"), pod, account, wipe))

    assert "hook Job wipe" not in actions(site.run({"name": "app", "state": "absent", "hooks": False}))

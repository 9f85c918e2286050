import json

import pytest

from plugins.module_utils._base.errors import InputError, SlipwayError
from plugins.plugin_utils._run.approval import Plan, expected_plan, taints_digest
from plugins.plugin_utils._run.declared import declared_addons
from plugins.plugin_utils._run.guards import check_taints, removals
from plugins.plugin_utils._run.stages import Stages
from plugins.plugin_utils._settings import resolve
from plugins.plugin_utils._variables import NotYetKnownError
from tests.support.settings import variables_of

A, B = "a" * 64, "b" * 64
TAINTS = [{"selector": "pool=win", "taints": ["os=windows:NoSchedule"], "min_nodes": 1}]
INLINE = {"slipway_kubeconfig": {"kind": "Config"}}


class Lazy(dict):
    """A value that is an error is raised when it is read, as a role's variable would be."""

    def __getitem__(self, name):
        if isinstance(value := super().__getitem__(name), Exception):
            raise value
        return value


def item(name, role=None, **more):
    manifest = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}}
    return {"name": name, "manifests": [manifest], **({"role": role} if role else {}), **more}


def host(**given):
    catalog = item("service-catalog", "service_catalog")
    roles = {
        "nodes_addons": [],
        "nodes_taint_tasks": [],
        "metallb_addons": [item("metallb-controller", "metallb")],
        "istio_addons": [item("istio-base", "istio"), item("istiod", "istio")],
        "traefik_addons": [item("traefik", "traefik")],
        "service_catalog_addons": [catalog],
        "osba_addons": [catalog, item("osba", "osba")],
    }
    return Lazy(variables_of(**{**roles, **given}))


def names(**given):
    variables = host(**given)
    addons = declared_addons(variables, resolve(variables, {}))
    return [("-" if addon.get("state") == "absent" else "") + addon["name"] for addon in addons]


def stages(check=False, **given):
    variables = host(**given)
    return Stages(variables, resolve(variables, {}), check)


def test_all_four_roles_on_the_sandbox_and_none_elsewhere():
    assert names() == ["metallb-controller", "istio-base", "istiod", "traefik", "service-catalog", "osba"]
    assert names(slipway_context="c") == []


def test_the_catalog_comes_once():
    assert names(bootstrap_addons="osba,service_catalog") == ["osba", "service-catalog"]


def test_a_role_that_is_removed_is_not_read():
    given = {"bootstrap_addons": "istio,osba", "osba_addons": InputError("no image")}
    assert names(bootstrap_remove="osba,istiod", **given) == ["istio-base", "-osba", "-istiod"]


def test_a_team_deploys_its_own_without_the_secrets_of_others():
    given = {"bootstrap_extra_addons": [item("mine")], "osba_addons": InputError("no secret"), "bootstrap_remove": "x"}
    assert names(slipway_only="mine,istio", **given) == ["istio-base", "istiod", "mine"]
    with pytest.raises(InputError, match="no secret"):
        names(slipway_only="osba", **given)


def test_slipway_only_must_name_something():
    with pytest.raises(InputError, match=r"(?s)names trafik.*They declare: .*traefik"):
        names(slipway_only="trafik")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"bootstrap_addons": "istoi"}, "one of metallb, istio"),
        ({"bootstrap_extra_addons": [item("a", needs=["b"]), item("b", needs=["a"])]}, "cycle"),
        ({"bootstrap_extra_addons": [item("a", namepsace="x")]}, "namepsace"),
        ({"slipway_expected_plan": f"addons:{A}"}, "not cover the infrastructure"),
        ({"slipway_expected_plan": f"infra:{A}"}, "not cover the add-ons"),
        ({"slipway_expected_plan": f"infra:{A}+addons:{B}", "metallb_strict_arp": "set"}, "not cover metallb_strict"),
    ],
)
def test_refused_before_anything_is_built(given, message):
    with pytest.raises(InputError, match=message):
        stages(**given).provision("present")


def test_what_waits_for_outputs_does_not_hide_another_mistake():
    waiting = {"metallb_addons": NotYetKnownError("later")}
    assert stages(**waiting).provision("present")["provisioner"] == "sandbox"
    with pytest.raises(InputError, match="namepsace"):
        stages(bootstrap_extra_addons=[item("a", namepsace="x")], **waiting).provision("present")


def test_slipway_only_skips_provisioning_but_keeps_the_outputs():
    assert stages(slipway_only="istio").provision("present")["provisioner"] == "existing"
    assert stages(slipway_only="istio", provision_path="p").provision("present")["state"] == "outputs"


@pytest.mark.parametrize(
    ("check", "given", "steps"),
    [
        (False, INLINE, ["wait", "addons"]),
        (False, {**INLINE, "nodes_taint_tasks": TAINTS}, ["wait", "taints_and_addons"]),
        (False, {**INLINE, "slipway_rehearse": "true"}, ["wait", "rehearse", "addons"]),
        (False, {**INLINE, "slipway_expected_plan": f"infra:{A}+render:{B}"}, ["approved_offline", "wait", "addons"]),
        (False, {**INLINE, "slipway_expected_plan": f"infra:{A}+addons:later"}, ["nothing"]),
        (True, {"slipway_dir": "/nowhere"}, ["offline"]),
        (True, {"slipway_dir": "/nowhere", "metallb_addons": NotYetKnownError("later")}, ["nothing"]),
    ],
)
def test_steps(check, given, steps):
    assert stages(check, **given).install()["steps"] == steps


def test_a_kubeconfig_left_by_an_earlier_cluster_is_not_used(tmp_path):
    (tmp_path / "localhost").mkdir()
    (tmp_path / "localhost/kubeconfig").touch()
    with pytest.raises(InputError, match="never applied"):
        stages(slipway_dir=str(tmp_path), provision_path="p", provision_result={"kubeconfig": None}).install()


def test_the_registered_result_holds_no_secret():
    secret = {"bootstrap_extra_addons": [item("a", chart="c", secret_values={"k": "marker"})]}
    result = stages(slipway_kubeconfig={"token": "marker"}, slipway_charts_password="marker", **secret).install()
    assert "marker" not in json.dumps(result)


def test_a_plan_is_a_line_a_mapping_or_a_folder_of_reports(tmp_path):
    line = f"infra:{A}+addons:{B}"
    (tmp_path / "localhost.json").write_text(json.dumps({"format": 1, "plan": line}))
    for given in (line, {"localhost": line}, json.dumps({"localhost": line}), str(tmp_path)):
        plan = expected_plan(variables_of(slipway_expected_plan=given))
        assert (plan, str(plan)) == (Plan(infra=f"sha256:{A}", addons=f"sha256:{B}"), line)


@pytest.mark.parametrize(
    ("report", "message"),
    [
        (None, "no plan for localhost"),
        ({"format": 1, "plan": ""}, "no plan for localhost"),
        ({"format": 2, "plan": f"addons:{A}"}, "format 2"),
    ],
)
def test_a_missing_plan_never_means_any_plan(tmp_path, report, message):
    if report:
        (tmp_path / "localhost.json").write_text(json.dumps(report))
    with pytest.raises(InputError, match=message):
        expected_plan(variables_of(slipway_expected_plan=str(tmp_path)))


@pytest.mark.parametrize("given", [{"other": f"addons:{A}"}, "addons:123", "no-such-folder", A])
def test_what_is_no_plan_is_refused_with_the_way_out(given):
    with pytest.raises(InputError, match="-e slipway_expected_plan="):
        expected_plan(variables_of(slipway_expected_plan=given))


def test_the_plan_covers_which_nodes_are_tainted():
    def compared(*changed):
        return [{"nodes": [{"name": name, "taints": [], "changed": name in changed} for name in ("w1", "w2")]}]

    target = {"declared_taints": TAINTS, "expected": {"addons": A, "taints": taints_digest(TAINTS, compared("w1"))}}
    check_taints(target, compared("w1"))
    with pytest.raises(InputError, match="no longer"):
        check_taints(target, compared("w1", "w2"))


@pytest.mark.parametrize(
    ("given", "remedy"),
    [
        ({}, "-e slipway_confirm=localhost"),
        ({"slipway_confirm": "true"}, "-e slipway_confirm=localhost"),
        ({"slipway_confirm": "localhost", "slipway_protected": "yes"}, "-e slipway_protected=false"),
        ({"slipway_confirm": "localhost", "slipway_only": "istio"}, "-e bootstrap_remove=istio"),
    ],
)
def test_neither_stage_destroys_unconfirmed(given, remedy):
    with pytest.raises(InputError, match=remedy):
        stages(**given).uninstall()
    with pytest.raises(InputError, match=remedy):
        stages(**given).provision("absent")


def test_a_cluster_that_refuses_us_is_not_taken_for_gone():
    variables, info = host(), {"msg": "Unauthorized (HTTP 401)"}
    with pytest.raises(SlipwayError, match="-e slipway_assume_gone=true"):
        removals({}, info, variables, resolve(variables, {}))
    assert removals({}, info, host(slipway_assume_gone="true"), resolve(variables, {})) == []


def test_a_named_kubeconfig_that_is_missing_means_neither_a_new_cluster_nor_one_that_is_gone(tmp_path):
    given = {"slipway_kubeconfig": str(tmp_path / "typo"), "slipway_name": "prod", "slipway_confirm": "prod"}
    with pytest.raises(InputError, match="does not exist"):
        stages(check=True, **given).install()
    with pytest.raises(InputError, match="slipway_assume_gone=true"):
        stages(provision_path="stack", **given).uninstall()
    assert stages(provision_path="stack", slipway_assume_gone="true", **given).uninstall()["steps"] == ["nothing"]


def test_a_context_is_not_overridden_by_a_credential_and_may_be_still_to_come(monkeypatch, tmp_path):
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "none"))
    unbuilt = {"provision_path": "stack", "provision_result": {"changed": True, "kubeconfig": None}}
    assert stages(check=True, slipway_context="dev", **unbuilt).install()["steps"] == ["offline"]

    monkeypatch.setenv("K8S_AUTH_HOST", "https://127.0.0.1")
    with pytest.raises(InputError, match="both name a cluster"):
        stages(slipway_context="dev").install()


def test_a_kubeconfig_in_base64_is_refused_without_being_quoted():
    with pytest.raises(InputError, match="use b64decode") as caught:
        stages(slipway_kubeconfig="YXBp" * 100)
    assert "YXBp" not in str(caught.value)


def test_a_role_in_slipway_only_covers_the_removal_of_its_add_ons():
    variables = host(slipway_only="istio", bootstrap_remove="istiod,traefik")
    found = declared_addons(variables, resolve(variables, {}))
    assert [addon["name"] for addon in found if addon.get("state") == "absent"] == ["istiod"]


def test_kube_proxy_is_restarted_only_if_the_approved_plan_said_so():
    given = {**INLINE, "bootstrap_addons": "metallb", "metallb_strict_arp": "set"}
    approved = Plan(addons=A, proxy=stages(True, **given).install()["proxy"])

    assert stages(slipway_expected_plan=str(approved), **given).install()["steps"][-1] == "strict_arp"
    with pytest.raises(InputError, match="does not cover metallb_strict_arp"):
        stages(slipway_expected_plan=f"addons:{A}", **given).install()

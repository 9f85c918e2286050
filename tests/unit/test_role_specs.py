"""What all roles share: one description of their variables, conversion, chart sources and order."""

import datetime
import re
from pathlib import Path

import pytest
import yaml
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from plugins.module_utils._base.errors import InputError
from plugins.plugin_utils._roles.charts import CHARTS
from plugins.plugin_utils._roles.variables import options_of, role_variables
from tests.support.ansible import ROOT
from tests.support.roles import FILTERS, REAL, ROLES, SANDBOX, declare, present

APP = {"name": "shop", "image": "example.test/shop:1", "host": "shop.example.test"}


def read(role, folder):
    return yaml.safe_load((ROOT / "roles" / role / folder / "main.yml").read_text())


@pytest.mark.parametrize("role", ROLES)
def test_defaults_are_those_of_the_argument_spec(role):
    assert read(role, "defaults") == {name: option.get("default") for name, option in options_of(role).items()}
    assert ArgumentSpecValidator(options_of(role)).validate(read(role, "defaults")).error_messages == []


@pytest.mark.parametrize("role", [role for role in ROLES if role != "webapp"])
def test_the_filter_is_given_every_variable(role):
    assert read(role, "vars")[f"_{role}_variables"] == {name: f"{{{{ {name} }}}}" for name in options_of(role)}


@pytest.mark.parametrize("role", ROLES)
def test_the_filter_reads_every_option(role):
    def names(options):
        for name, option in options.items():
            yield name.removeprefix(f"{role}_")
            yield from names(option.get("options", {}))

    folder = ROOT / "plugins/plugin_utils/_roles"
    source = "".join(file.read_text() for file in [*folder.glob(f"{role}*.py"), folder / "charts.py"])
    source = source.replace('"{direction}_', '"ingress_values" "egress_values" "ingress_release_name" "egress_')
    # These go to node_taint as they are, or are the filter's whole input.
    passed_on = {"exclusive", "min_nodes", "apps"}
    assert {name for name in names(options_of(role)) if f'"{name}"' not in source} <= passed_on


def test_every_filter_is_documented():
    for name in FILTERS:
        assert yaml.safe_load((ROOT / f"plugins/filter/{name}.yml").read_text())["DOCUMENTATION"]["name"] == name


@pytest.mark.parametrize("name", CHARTS)
def test_samples_and_argument_specs_name_the_pinned_version(name):
    chart = CHARTS[name]
    sample = yaml.safe_load((ROOT / "roles" / chart.role / "files/charts" / name / "Chart.yaml").read_text())
    assert sample["version"] == chart.pin
    assert chart.pin in options_of(chart.role)[f"{chart.role}_version"]["description"]


@pytest.mark.parametrize("blank", [None, "", "  "])
@pytest.mark.parametrize("role", [role for role in ROLES if role != "webapp"])
def test_a_blank_answer_is_the_default(role, blank):
    assert FILTERS[f"{role}_addons"](dict.fromkeys(options_of(role), blank), SANDBOX) == declare(role)


def test_survey_text_means_what_it_says():
    typed = declare("traefik", tls=False, replicas=3, dashboard=True, values={"log": {"level": "DEBUG"}})
    assert declare("traefik", tls="false", replicas="3", dashboard="yes", values="log: {level: DEBUG}") == typed
    pools = [{"name": "lan", "addresses": ["192.0.2.0/28", "192.0.2.32/28"], "auto_assign": False}]
    text = "- name: lan\n  addresses: 192.0.2.0/28, 192.0.2.32/28\n  auto_assign: 'no'"
    assert declare("metallb", pools=text) == declare("metallb", pools=pools)


def test_a_date_that_yaml_made_is_text_again():
    values = role_variables("traefik", {"traefik_values": {"built": datetime.date(2031, 2, 3)}})["values"]
    assert values == {"built": "2031-02-03"}


@pytest.mark.parametrize(
    ("role", "variables", "message"),
    [
        (
            "metallb",
            {"pools": [{"name": "a", "adresses": []}]},
            "metallb_pools[0].adresses is not a known option.\nDid",
        ),
        ("metallb", {"pools": [{"name": "a"}]}, "metallb_pools[0].addresses is required"),
        ("metallb", {"backend": "bird"}, "metallb_backend must be one of native, frr-k8s, frr"),
        ("metallb", {"namespace": "Metal_LB"}, "metallb_namespace: 'Metal_LB' is not a valid name"),
        ("istio", {"version": 1.3}, "istio_version must be text"),
        ("istio", {"version": "1.30"}, "istio_version must be one exact chart version"),
        ("traefik", {"replicas": "two"}, "traefik_replicas must be a whole number"),
        ("osba", {"client_secret": 83}, "osba_client_secret must be text"),
    ],
)
def test_bad_input_is_named(role, variables, message):
    with pytest.raises(InputError, match=re.escape(message)):
        declare(role, **variables)


def source(role, charts, **variables):
    settings = {"sandbox": True, "charts": str(charts), "charts_username": "robot", "charts_password": "pass"}
    addon = declare(role, settings, **variables)[0]
    return {key: addon[key] for key in ("chart", "repo", "version", "default_version", "username") if key in addon}


def test_the_pin_is_only_a_default_and_the_mirror_s_login_goes_only_to_the_mirror():
    pinned = {"chart": "traefik", "default_version": "41.3.0"}
    assert source("traefik", "upstream") == {**pinned, "repo": "https://traefik.github.io/charts"}
    assert source("traefik", "/mirror", version="41.0.0") == {**pinned, "repo": "/mirror", "version": "41.0.0"}
    assert source("traefik", "oci://charts.test/a") == {**pinned, "repo": "oci://charts.test/a", "username": "robot"}
    assert Path(source("traefik", "sample")["chart"], "Chart.yaml").is_file()


def test_a_chart_from_git_gets_the_images_of_its_release(tmp_path):
    for name, version in [("istiod", "1.0.0"), ("catalog", "0.3.2")]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "Chart.yaml").write_text(f"version: {version}")
    settings = {"sandbox": True, "charts": str(tmp_path)}
    istiod = present(declare("istio", settings, version="1.29.6"))["istiod"]
    assert (istiod["chart"], istiod["values"]["global"]["tag"]) == (str(tmp_path / "istiod"), "1.29.6")
    assert "version" not in istiod
    assert declare("service_catalog", settings)[0]["values"]["imageTag"] == "0.5.3"


def needs(*addons, settings=SANDBOX):
    arranged = FILTERS["arrange_addons"]([item for items in addons for item in items], settings)
    return {name: addon["needs"] for name, addon in present(arranged).items()}


def test_load_balancers_follow_the_pool_when_there_is_one():
    both = declare("traefik") + declare("istio", egress_gateway=True)
    order = needs(declare("metallb"), both)
    assert order["traefik"] == ["metallb-pools"]
    assert (order["istio-ingress"], order["istio-egress"]) == (["istiod", "metallb-pools"], ["istiod"])
    assert needs(both)["traefik"] == []
    assert needs(declare("metallb", pools=[]), both)["traefik"] == ["metallb-controller"]
    assert needs(declare("metallb"), declare("traefik", service_type="NodePort"))["traefik"] == []


def test_applications_follow_what_routes_and_enrols_them():
    apps = [APP, {**APP, "name": "meshed", "route": "istio"}, {**APP, "name": "worker", "host": None}]
    order = needs(declare("traefik"), declare("istio", namespaces=["meshed"]), declare("webapp", apps=apps))
    assert (order["shop"], order["meshed"], order["worker"]) == (["traefik"], ["istio-ingress", "istio-mesh"], [])


def test_a_need_may_name_a_role():
    own = [{"name": "mine", "needs": "metallb, elsewhere"}]
    assert needs(declare("metallb"), own)["mine"] == ["metallb-controller", "metallb-pools", "elsewhere"]


def test_a_private_registry_reaches_every_add_on_and_istio_s_injector():
    settings = {**REAL, "image_registry": "registry.test/mirror"}
    own = [{"name": "a"}, {"name": "b", "image_registry": "other.test"}]
    addons = present(FILTERS["arrange_addons"](declare("istio", settings) + own, settings))
    assert addons["istiod"]["values"]["global"]["hub"] == "registry.test/mirror/istio"
    assert [addons[name]["image_registry"] for name in "ab"] == ["registry.test/mirror", "other.test"]


@pytest.mark.parametrize("page", ["metallb", "istio", "traefik", "osba", "nodes", "webapp"])
def test_the_manual_s_examples_are_accepted_and_its_variables_exist(page):
    text = (ROOT / f"docs/{page}.md").read_text()
    known = {name for role in ROLES for name in options_of(role)}
    assert set(re.findall(rf"`({page}_\w+)", text)) <= known
    examples = [yaml.safe_load(block) for block in re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)]
    assert examples
    for example in examples:
        own = {name.removeprefix(f"{page}_"): value for name, value in example.items() if name.startswith(f"{page}_")}
        assert present(declare(page, **({"apps": example["bootstrap_webapps"]} if page == "webapp" else own)))

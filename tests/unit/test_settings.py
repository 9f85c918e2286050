from pathlib import Path

import pytest

from plugins.module_utils._base.errors import InputError
from plugins.plugin_utils._cluster_choice import play_hosts, runs_locally
from plugins.plugin_utils._run.spelling import SLIPWAY_VARIABLES, check_spelling
from plugins.plugin_utils._run.target_line import target_line
from plugins.plugin_utils._settings import resolve
from tests.support.ansible import ROOT
from tests.support.settings import settings_of, variables_of

PROD = {"clusters": ["prod"]}


@pytest.mark.parametrize(
    ("hosts", "environ", "given", "chosen"),
    [
        (None, {}, {}, "sandbox"),
        (None, {"KUBECONFIG": "/real", "KUBERNETES_SERVICE_HOST": "127.0.0.1"}, {}, "sandbox"),
        (None, {"K8S_AUTH_HOST": " "}, {"provision_with": "", "slipway_context": None}, "sandbox"),
        ({"ungrouped": ["localhost"]}, {}, {}, "sandbox"),
        (None, {"K8S_AUTH_HOST": "https://127.0.0.1"}, {}, "existing"),
        (PROD, {"K8S_AUTH_KUBECONFIG": "/k"}, {}, "existing"),
        (PROD, {}, {"slipway_context": "c"}, "existing"),
        (PROD, {}, {"slipway_kubeconfig": "k"}, "existing"),
        (PROD, {"K8S_AUTH_HOST": "https://127.0.0.1"}, {"provision_path": "p", "slipway_context": "c"}, "terraform"),
        (PROD, {}, {"provision_with": "terragrunt", "provision_path": "p"}, "terragrunt"),
        (PROD, {}, {"provision_with": "sandbox", "awx_job_id": 1}, "sandbox"),
    ],
)
def test_which_cluster(hosts, environ, given, chosen):
    assert settings_of(hosts, environ, **given).provision_with == chosen


@pytest.mark.parametrize(
    ("hosts", "environ", "given", "remedy"),
    [
        (PROD, {"KUBECONFIG": "/real"}, {}, "-e slipway_context=NAME"),
        (None, {}, {"awx_job_id": 1}, "-e provision_with=sandbox"),
        (None, {"AWX_PRIVATE_DATA_DIR": "/runner"}, {}, "-e provision_with=sandbox"),
        (None, {"KUBECONFIG": "/real"}, {"provision_with": "existing"}, "-e slipway_kubeconfig=FILE"),
        (PROD, {"K8S_AUTH_KUBECONFIG": "/k"}, {"ansible_host": "127.0.0.1"}, "do not reach a bastion"),
        (None, {}, {"provision_with": "terraform"}, "-e provision_path=FOLDER"),
        (None, {}, {"provision_with": "terrafrom"}, "one of sandbox, existing, terraform"),
        ({"web": ["web1"]}, {}, {"provision_with": "sandbox"}, "group named `clusters`"),
        ({"clusters": ["../up"]}, {}, {"provision_with": "sandbox"}, "cannot name a folder"),
    ],
)
def test_what_is_unclear_is_refused_with_its_remedy(hosts, environ, given, remedy):
    with pytest.raises(InputError, match=remedy):
        settings_of(hosts, environ, **given)


def test_a_play_of_the_users_own_needs_no_group_but_never_gets_the_sandbox_unasked():
    variables = variables_of({"web": ["web1"]})
    del variables["_slipway_local"]
    assert resolve({**variables, "slipway_context": "c"}, {}).provision_with == "existing"
    with pytest.raises(InputError, match="Nothing says which cluster"):
        resolve(variables, {})


def test_only_an_existing_cluster_is_left_to_the_environment():
    environ, own = {"K8S_AUTH_HOST": "https://127.0.0.1"}, {"kubeconfig": "/d/prod/kubeconfig"}
    assert settings_of(PROD, environ).connection == {}
    assert settings_of(PROD, environ, slipway_dir="/d", provision_path="p").connection == own
    named = {"slipway_kubeconfig": "/real", "slipway_context": "real"}
    assert settings_of(PROD, environ, slipway_dir="/d", provision_with="sandbox", **named).connection == own


def test_a_context_belongs_to_the_stacks_kubeconfig_if_there_is_one():
    given = {"provision_path": "p", "slipway_context": "admin"}
    built = settings_of(PROD, provision_result={"kubeconfig": "/built"}, **given)
    assert built.connection == {"kubeconfig": "/built", "context": "admin"}
    assert settings_of(PROD, provision_result={"kubeconfig": None}, **given).connection == {"context": "admin"}


@pytest.mark.parametrize("inline", [{"kind": "Config"}, '{"kind": "Config"}', "---\nkind: Config\n"])
def test_a_kubeconfig_may_be_inline(inline):
    assert settings_of(slipway_kubeconfig=inline).connection == {"kubeconfig": {"kind": "Config"}}


def test_relative_paths_start_at_the_inventory_then_at_the_launch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("inventory/charts", "charts", ".slipway"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "config").touch()
    given = {"slipway_charts": "charts", "slipway_kubeconfig": "config"}
    settings = settings_of(PROD, inventory_dir=str(tmp_path / "inventory"), **given)
    assert settings.charts == str(tmp_path / "inventory/charts")
    assert settings.connection == {"kubeconfig": str(tmp_path / "config")}
    assert settings.host_dir == str(tmp_path / "inventory/.slipway/prod")
    assert settings_of(**given).dir == str(tmp_path / ".slipway")
    assert settings_of(slipway_dir="~/s").dir == str(Path.home() / "s")
    assert settings_of(PROD, ansible_host="127.0.0.1", slipway_dir="~/s", **given).dir == "~/s"


def test_survey_answers():
    settings = settings_of(
        slipway_wait="false", slipway_timeout="90", slipway_adopt="", slipway_only="a\nb", slipway_protected=""
    )
    assert (settings.wait, settings.timeout, settings.adopt) == (False, 90, False)
    assert (settings.only, settings.protected) == (["a", "b"], None)


def test_sample_charts_are_the_default_on_the_sandbox_only():
    assert (settings_of().charts, settings_of(slipway_context="c").charts) == ("sample", "upstream")


def test_hosts_and_bastions():
    assert play_hosts({"all": ["a", "b"], "clusters": ["a"]}) == "clusters"
    assert play_hosts({"all": []}) == "localhost"
    assert runs_locally({})
    assert runs_locally({"ansible_host": "x", "ansible_connection": "ansible.builtin.local"})
    assert not runs_locally({"ansible_host": "x"})
    assert not runs_locally({"ansible_connection": "ssh"})


def test_the_target_line_names_the_server_and_no_credential():
    config = {
        "current-context": "a",
        "contexts": [{"name": name, "context": {"cluster": name}} for name in "ab"],
        "clusters": [{"name": name, "cluster": {"server": f"https://{name}.test"}} for name in "ab"],
        "users": [{"name": "u", "user": {"token": "marker"}}],
    }
    settings = settings_of(PROD, slipway_kubeconfig=config, slipway_context="b")
    line = target_line(settings, {}, {}, check=False)
    assert line == "Target prod: context b of an inline kubeconfig (https://b.test)"


@pytest.mark.parametrize(
    ("typo", "meant"),
    [
        ("slipway_expect_plan", "slipway_expected_plan"),
        ("bootstrap_addon", "bootstrap_addons"),
        ("provision_worksapce", "provision_workspace"),
        ("traefik_replica", "traefik_replicas"),
    ],
)
def test_a_misspelt_variable_is_refused(typo, meant):
    with pytest.raises(InputError, match=f"{typo}: did you mean {meant}"):
        check_spelling([typo])


def test_the_users_own_variables_pass():
    assert check_spelling(["traefik_owner", "slipway_team", "istio_addons", *SLIPWAY_VARIABLES]) is None


def test_every_slipway_variable_is_documented():
    page = (ROOT / "docs/variables.md").read_text()
    assert [name for name in SLIPWAY_VARIABLES if f"`{name}`" not in page] == []

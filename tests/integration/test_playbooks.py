"""The playbooks on a cluster that a Terraform stack hands on, and their refusals. The tests of `site` run in order."""

import json
import re
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.ansible import ROOT, environment, run_command, run_playbook
from tests.support.cluster import start_cluster
from tests.support.runs import STACK, config_addon, inventory, plan_of, summary_of, write

STALE = "no longer the expected one"
TAINTS = [{"name": "worker", "taints": ["team=a:NoSchedule"]}]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with start_cluster(folder, nodes=False) as cluster:
        cluster.apply({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "worker"}})
        write(folder / "inventory/stack/main.tf", STACK)
        prod = {
            "provision_path": "stack",
            "provision_variables": {"kubeconfig_file": cluster.kubeconfig, "colour": "{{ colour | default('red') }}"},
            "bootstrap_extra_addons": [
                config_addon("paint", colour="{{ provision_outputs.colour }}"),
                config_addon("shop", size="{{ size | default('small') }}"),
            ],
        }
        hosts = inventory(folder / "inventory", prod=prod)

        def play(name, *flags, fails=False, **variables):
            return run_playbook(
                f"playbooks/{name}.yml", "-i", hosts, *flags, cwd=folder, variables=variables, fails=fails
            )

        def data(name):
            return (cluster.get("configmap", name, name) or {}).get("data")

        yield SimpleNamespace(folder=folder, cluster=cluster, play=play, data=data)


def test_addons_that_wait_for_outputs_are_left_out_of_the_first_plan_and_its_apply(site):
    before = site.cluster.writes()
    plan = site.play("bootstrap", "--check")
    assert "only when the infrastructure is there" in summary_of(plan)
    assert "Plan again for them" in summary_of(site.play("bootstrap", "-e", plan_of(plan)))
    assert (site.folder / "inventory/.slipway/prod/kubeconfig").exists()
    assert site.cluster.writes() == before


def test_an_approved_plan_covers_both_stages(site):
    approved = ("-e", plan_of(site.play("bootstrap", "--check", nodes_taints=TAINTS)))
    before = site.cluster.writes()
    assert STALE in site.play("bootstrap", *approved, nodes_taints=TAINTS, colour="blue", fails=True).output
    stale = site.play("bootstrap", *approved, nodes_taints=TAINTS, size="large", slipway_report_dir="out", fails=True)
    assert STALE in stale.output
    assert json.loads((site.folder / "inventory/out/prod.json").read_text())["failed"]
    assert site.cluster.writes() == before
    site.play("bootstrap", *approved, nodes_taints=TAINTS)
    assert (site.data("paint"), site.data("shop")) == ({"colour": "red"}, {"size": "small"})
    assert site.cluster.get("node", "worker")["spec"]["taints"][-1]["key"] == "team"


def test_addons_alone_has_the_outputs_and_slipway_only_touches_nothing_else(site):
    (site.folder / "inventory/.slipway/prod/kubeconfig").unlink()
    site.cluster.kubectl("delete", "configmap", "paint", "--namespace=paint")
    site.play("addons", slipway_only="paint", colour="blue", size="large")
    assert (site.data("paint"), site.data("shop")) == ({"colour": "red"}, {"size": "small"})


def test_an_addon_that_is_no_longer_listed_stays_until_it_is_removed(site):
    summary = summary_of(site.play("addons", bootstrap_extra_addons=[], bootstrap_remove="paint"))
    assert "-e bootstrap_remove=shop" in summary
    assert (site.data("paint"), site.data("shop")) == (None, {"size": "small"})


def test_the_roles_work_in_a_play_of_the_users_own(site, tmp_path):
    variables = {
        "slipway_kubeconfig": site.cluster.kubeconfig,
        "slipway_name": "prod",
        "slipway_wait": "false",
        "bootstrap_addons": "",
        "bootstrap_extra_addons": [config_addon("own", by="hand")],
    }
    roles = ["slipway.cluster.provision", "slipway.cluster.bootstrap"]
    play = {"hosts": "localhost", "gather_facts": False, "vars": variables, "roles": roles}
    assert "prod is set up" in summary_of(run_playbook([play], "-i", "web1,web2", cwd=tmp_path))
    assert site.data("own") == {"by": "hand"}


def test_a_kubeconfig_that_leads_to_another_cluster_stops_the_run_before_the_taints(site, tmp_path):
    taints = [{"name": "worker", "taints": ["other=b:NoSchedule"]}]
    hosts = inventory(tmp_path, qa={"slipway_kubeconfig": site.cluster.kubeconfig, "nodes_taints": taints})
    before = site.cluster.writes()
    summary = summary_of(run_playbook("bootstrap.yml", "-i", hosts, cwd=tmp_path, fails=True))
    assert summary.startswith("The run on qa failed")
    assert "-e slipway_rename=true" in summary
    assert site.cluster.writes() == before


def test_a_missing_program_is_named_before_terraform_builds_anything(tmp_path):
    # The programs are also looked for beside the running Python, so this one must stand elsewhere.
    python = tmp_path / "bin/python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    (tmp_path / "bin/tofu").symlink_to(shutil.which("tofu", path=environment()["PATH"]))
    command = (python, Path(sys.executable).with_name("ansible-playbook"), ROOT / "bootstrap.yml")
    output = run_command(*command, cwd=tmp_path, env={"PATH": python.parent}, fails=True).output
    assert "The program helm was not found on PATH" in output
    assert not (tmp_path / ".slipway").exists()


def test_a_cycle_on_one_host_stops_all_before_anything_is_built(tmp_path):
    cycle = [{**config_addon(name), "needs": [need]} for name, need in ("ab", "ba")]
    hosts = inventory(tmp_path, good={}, bad={"bootstrap_extra_addons": cycle})
    output = run_playbook("bootstrap.yml", "-i", hosts, "-e", "provision_with=sandbox", cwd=tmp_path, fails=True).output
    assert "cycle" in output
    assert not (tmp_path / ".slipway").exists()


def test_hosts_outside_the_group_are_refused_even_under_a_limit(tmp_path):
    output = run_playbook("bootstrap.yml", "-i", "one,two", "--limit", "two", cwd=tmp_path, fails=True).output
    assert "no group `clusters`" in output


@pytest.mark.parametrize(
    "shared", [{"slipway_context": "c"}, {"provision_path": "stack", "provision_state_file": "state"}]
)
def test_two_hosts_on_one_cluster_or_state_are_refused(tmp_path, shared):
    write(tmp_path / "stack/main.tf", STACK)
    hosts = inventory(tmp_path, one=shared, two=shared)
    output = run_playbook("bootstrap.yml", "-i", hosts, cwd=tmp_path, fails=True).output
    assert re.search(r"ERROR.*(one.*two|two.*one)", output)
    assert not (tmp_path / "state").exists()

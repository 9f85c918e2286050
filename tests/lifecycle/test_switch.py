"""examples/blue-green on its two sandboxes. The tests run in order."""

import json
import shutil
from types import SimpleNamespace

import pytest

from tests.support.ansible import ROOT, run_playbook
from tests.support.cluster import Cluster, sandbox
from tests.support.runs import processes_in, write


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = shutil.copytree(ROOT / "examples/blue-green", tmp_path_factory.mktemp("switch") / "site")
    blue, green = (Cluster(folder / ".slipway" / host / "sandbox") for host in ("blue", "green"))

    def play(name, *flags, fails=False, **variables):
        flags = ("-i", "inventory.yml", *flags)
        return run_playbook(f"playbooks/{name}.yml", *flags, cwd=folder, variables=variables, fails=fails)

    def resources(host):
        (state,) = (folder / ".slipway" / host).rglob("terraform.tfstate")
        return {item["name"]: item["instances"] for item in json.loads(state.read_text())["resources"]}

    def records():
        return {item["index_key"]: item["attributes"]["input"]["value"] for item in resources("shared")["record"]}

    def weights():
        return {name: record["weight"] for name, record in records().items()}

    yield SimpleNamespace(
        folder=folder, blue=blue, green=green, play=play, resources=resources, records=records, weights=weights
    )
    for cluster in (blue, green):
        sandbox("down", cluster.folder)


def test_the_first_switch_builds_the_shared_tier_and_one_cluster(site):
    site.play("switch", switch_to="blue")
    address = site.blue.get("service", "traefik", "traefik")["status"]["loadBalancer"]["ingress"][0]["ip"]
    assert site.records() == {"blue": {"address": address, "weight": 100}}
    assert not site.green.folder.exists()


def test_without_a_name_it_stops_and_names_the_idle_cluster(site):
    assert "-e switch_to=green" in site.play("switch", fails=True).output


def test_a_check_builds_and_moves_nothing(site):
    assert "Traffic is to be: blue 0%, green 100%" in site.play("switch", "--check", switch_to="green").output
    assert site.weights() == {"blue": 100}
    assert not site.green.folder.exists()


def test_a_cluster_that_is_not_verified_gets_no_traffic(site):
    write(site.folder / "smoke.yml", [{"ansible.builtin.fail": {"msg": "the shop is down"}}])
    assert "the shop is down" in site.play("switch", switch_to="green", slipway_verify="smoke.yml", fails=True).output
    assert "was not verified" in site.play("switch", "--limit", "shared", switch_to="green", fails=True).output
    assert site.weights() == {"blue": 100}


def test_traffic_moves_by_weight_and_the_old_cluster_is_not_touched(site):
    before = site.blue.writes()
    output = site.play("switch", switch_to="green", switch_weight="10").output
    assert site.weights() == {"blue": 90, "green": 10}
    assert "-e switch_to=blue -e switch_bootstrap=false" in output
    assert site.play("switch", switch_to="green", switch_weight="10").changed == 0
    assert site.blue.writes() == before


def test_the_way_back_works_while_the_new_cluster_is_down(site):
    sandbox("stop", site.green.folder)
    site.play("switch", switch_to="blue", switch_bootstrap="false")
    assert site.weights() == {"blue": 100, "green": 0}


def test_the_shared_tier_is_in_neither_state_and_outlives_both_clusters(site):
    assert [list(site.resources(host)) for host in ("blue", "green")] == [["sandbox"], ["sandbox"]]
    database = site.resources("shared")["database"]
    site.play("destroy", slipway_confirm="blue,green")
    assert processes_in(site.folder) == []
    assert site.resources("shared")["database"] == database

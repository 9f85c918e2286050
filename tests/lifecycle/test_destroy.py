"""destroy.yml on a cluster that a stack hands on. The tests run in order."""

import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.support.ansible import run_playbook
from tests.support.cluster import eventually, sandbox, start_cluster
from tests.support.runs import STACK, config_addon, inventory, summary_of, write

BALANCER = {
    "apiVersion": "v1",
    "kind": "Service",
    "metadata": {"name": "edge"},
    "spec": {"type": "LoadBalancer", "ports": [{"port": 80}]},
}
EDGE = {"name": "edge", "namespace": "edge", "needs": ["base"], "manifests": [BALANCER]}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("destroy")
    with start_cluster(folder) as cluster:
        write(folder / "stack/main.tf", STACK)
        stack = {"provision_path": "stack", "provision_variables": {"kubeconfig_file": cluster.kubeconfig}}
        hosts = inventory(folder, prod=stack, dev=stack)

        def play(name, *flags, limit="prod", fails=False, **variables):
            flags = ("-i", hosts, "--limit", limit, *flags)
            return run_playbook(f"playbooks/{name}.yml", *flags, cwd=folder, variables=variables, fails=fails)

        def built(host="prod"):
            (state,) = (folder / ".slipway" / host).rglob("terraform.tfstate")
            return bool(json.loads(state.read_text())["resources"])

        play("bootstrap", bootstrap_extra_addons=[config_addon("base"), EDGE], slipway_protected=True)
        play("provision", limit="dev")
        yield SimpleNamespace(folder=folder, cluster=cluster, play=play, built=built)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "-e slipway_confirm=prod"),
        ({"limit": "all", "slipway_confirm": "prod", "slipway_protected": False}, "-e slipway_confirm=dev"),
        ({"slipway_confirm": "prod"}, "marked as protected"),
        ({"limit": "dev", "slipway_confirm": "dev", "slipway_protected": False}, "leads to the cluster prod"),
    ],
)
def test_a_refusal_leaves_everything(site, options, message):
    before = site.cluster.writes()
    assert message in site.play("destroy", fails=True, **options).output
    assert site.cluster.writes() == before
    assert site.built("prod")
    assert site.built("dev")


def test_a_stack_that_refuses_keeps_its_add_ons_too(site):
    main = site.folder / "stack/main.tf"
    main.write_text(STACK.replace("{ input = var.colour }", "{\nlifecycle { prevent_destroy = true }\n}"))
    before = site.cluster.writes()
    output = site.play("destroy", slipway_confirm="prod", slipway_protected=False, fails=True).output
    main.write_text(STACK)
    assert ("prevent_destroy" in output, site.cluster.writes()) == (True, before)


def test_a_check_lists_both_stages_and_writes_nothing(site):
    before = site.cluster.writes()
    summary = summary_of(site.play("destroy", "--check", slipway_protected=False))
    assert "to delete: terraform_data.cluster" in summary
    assert "edge" in summary
    assert site.cluster.writes() == before
    assert site.built()


def test_the_infrastructure_waits_until_the_load_balancer_is_gone(site):
    def finalize(*names):
        patch = json.dumps({"metadata": {"finalizers": names}})
        site.cluster.kubectl("patch", "service", "edge", "--namespace=edge", "--type=merge", "--patch", patch)

    finalize("example.org/cloud-balancer")
    confirmed = {"slipway_confirm": "prod", "slipway_protected": "false"}
    assert "Service edge/edge" in site.play("destroy", slipway_timeout=3, fails=True, **confirmed).output
    assert site.built()
    assert site.cluster.get("configmap", "base", "base")

    before = len(site.cluster.writes())
    with ThreadPoolExecutor() as pool:
        run = pool.submit(site.play, "destroy", **confirmed)
        eventually(lambda: run.done() or site.cluster.writes()[before:])
        assert site.built()
        finalize()
    assert "prod is destroyed" in summary_of(run.result())
    assert site.cluster.get("configmap", "base", "base") is None
    assert not site.built()


def test_a_second_destroy_is_fine(site):
    play = site.play("destroy", slipway_confirm="prod")
    assert (play.changed, "nothing to destroy" in summary_of(play)) == (0, True)


def test_a_cluster_that_went_behind_terraforms_back_is_fine(site):
    sandbox("stop", site.cluster.folder)
    assert "taken for gone" in site.play("destroy", limit="dev", slipway_confirm="dev").output
    assert not site.built("dev")

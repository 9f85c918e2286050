"""One sandbox's whole life. The tests run in order, with molecule's steps among them, so nothing is built twice."""

import json
import os
import signal
import socket
import sys
from types import SimpleNamespace

import pytest

from tests.support.ansible import ROOT, run_command, run_playbook
from tests.support.cluster import Cluster, eventually, sandbox
from tests.support.runs import processes_in, summary_of, write

ADDONS = (
    "metallb-controller",
    "metallb-pools",
    "istio-base",
    "istiod",
    "istio-ingress",
    "service-catalog",
    "osba",
    "traefik",
)


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("main-job")
    work = folder / "slipway"
    cluster = Cluster(work / "localhost/sandbox")

    def molecule(step):
        env = {
            "MOLECULE_EPHEMERAL_DIRECTORY": folder,
            "ANSIBLE_HOME": folder / "ansible",
            "MOLECULE_COMMAND_BORDERS": "false",
        }
        return run_command("molecule", step, cwd=ROOT, env=env)

    def play(playbook, *flags, fails=False, **variables):
        # No collections path: this is how a plain clone is used.
        variables = {"slipway_dir": work, **variables}
        env = {"ANSIBLE_COLLECTIONS_PATH": folder / "none"}
        return run_playbook(playbook, *flags, cwd=folder, variables=variables, env=env, fails=fails)

    def make(target, env=None):
        # -o: the tools that run this test are not to be rebuilt under it.
        arguments = (f"TOOLS={sys.prefix}", "-o", f"{sys.prefix}/.ready", f"DEMO_ARGS=-e slipway_dir={work}")
        return run_command("make", target, *arguments, cwd=ROOT, env=env)

    yield SimpleNamespace(folder=folder, work=work, cluster=cluster, molecule=molecule, play=play, make=make)
    sandbox("down", cluster.folder)


def test_a_plan_before_the_cluster_exists_writes_nothing(job):
    play = job.play("bootstrap.yml", "--check", "--diff")
    summary = summary_of(play)
    assert all(name in summary for name in ADDONS)
    assert "terraform_data.sandbox" in summary
    assert "There is no cluster yet" in summary
    assert "+kind: Deployment" in play.output
    assert not job.work.exists()


def test_molecule_converges_from_nothing(job):
    play = job.molecule("converge")
    summary = summary_of(play)
    assert play.output.partition("TASK [")[2].splitlines()[1].startswith("Target localhost: the sandbox in")
    assert "skipping:" not in play.output
    assert all(name in summary for name in ADDONS)
    assert "windows-1 now has os=windows:NoSchedule" in summary
    address = job.cluster.get("service", "traefik", "traefik")["status"]["loadBalancer"]["ingress"][0]["ip"]
    assert f"Ingress address: {address} (Service traefik/traefik)" in summary
    assert f"export KUBECONFIG={job.work}/localhost/kubeconfig" in summary
    assert "simulated" in summary
    assert "samples" in summary
    assert len(summary.splitlines()) < 30
    assert job.work.stat().st_mode & 0o777 == 0o700


def test_taints_come_first_and_each_addon_after_its_needs(job):
    order = [(write["resource"], write["name"]) for write in job.cluster.writes()]
    assert order[0] == ("nodes", "windows-1")
    first = {resource: order.index(next(w for w in order if w[0] == resource)) for resource, _name in order}
    assert first["ipaddresspools"] < order.index(("deployments", "traefik"))
    catalog = max(
        index for index, (resource, name) in enumerate(order) if resource == "deployments" and "catalog" in name
    )
    assert catalog < first["clusterservicebrokers"]


def test_molecule_finds_the_second_run_idempotent_and_it_sends_no_write(job):
    before = job.cluster.writes()
    play = job.molecule("idempotence")
    assert play.changed == 0
    assert "is ready, and nothing changed" in summary_of(play)
    assert job.cluster.writes() == before


def test_molecule_verifies(job):
    assert "localhost is healthy, and as it was applied" in job.molecule("verify").output


def test_drift_is_reported_and_planned_without_a_write(job):
    job.cluster.kubectl("delete", "service", "istiod", "--namespace=istio-system")
    job.cluster.kubectl("scale", "deployment", "traefik", "--namespace=traefik", "--replicas=5")
    job.cluster.kubectl("taint", "node", "windows-1", "os-")
    before = job.cluster.writes()
    status = job.play("playbooks/status.yml", slipway_fail_on_drift="true", fails=True).output
    assert "Service istio-system/istiod is missing" in status
    assert "Deployment traefik/traefik was changed in spec.replicas" in status
    assert "node windows-1 should have os=windows:NoSchedule" in status
    plan = job.play("bootstrap.yml", "--check", "--diff")
    assert "to create: Service istio-system/istiod" in summary_of(plan)
    assert "-  replicas: 5" in plan.output
    assert job.cluster.writes() == before


def test_make_demo_repairs_the_sandbox_whatever_the_environment_points_at(job):
    with socket.create_server(("127.0.0.1", 0)) as other:
        url = f"https://127.0.0.1:{other.getsockname()[1]}"
        config = json.loads(job.cluster.kubeconfig.read_text())
        config["clusters"][0]["cluster"]["server"] = url
        kubeconfig = write(job.folder / "other/kubeconfig", config)
        hosts = write(job.folder / "other/hosts", f"[clusters]\nprod slipway_kubeconfig={kubeconfig}\n")
        settings = write(job.folder / "other/.ansible.cfg", f"[defaults]\ninventory = {hosts}\nstrategy = missing\n")
        env = {
            **dict.fromkeys(("KUBECONFIG", "K8S_AUTH_KUBECONFIG"), kubeconfig),
            "K8S_AUTH_HOST": url,
            "ANSIBLE_INVENTORY": hosts,
            "ANSIBLE_CONFIG": settings,
            "HOME": settings.parent,
            "AWX_PRIVATE_DATA_DIR": job.folder,
            "TF_WORKSPACE": "prod",
            "CI": "true",
        }
        summary = summary_of(job.make("demo", env))
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
    assert "created: Service istio-system/istiod" in summary
    assert "updated: Deployment traefik/traefik (spec.replicas)" in summary
    assert job.cluster.get("deployment", "traefik", "traefik")["spec"]["replicas"] != 5
    assert job.cluster.get("node", "windows-1")["spec"]["taints"][0]["key"] == "os"


def test_a_killed_sandbox_comes_back_with_its_data(job):
    uid = job.cluster.get("deployment", "traefik", "traefik")["metadata"]["uid"]
    before, processes = job.cluster.writes(), processes_in(job.work)
    assert len(processes) >= 4
    for process in processes:
        os.kill(process, signal.SIGKILL)
    eventually(lambda: not processes_in(job.work))
    assert "sandbox started again" in summary_of(job.play("bootstrap.yml"))
    assert job.cluster.get("deployment", "traefik", "traefik")["metadata"]["uid"] == uid
    assert job.cluster.writes() == before


def test_molecule_destroys(job):
    summary = summary_of(job.molecule("destroy"))
    assert "localhost is destroyed" in summary
    assert all(name in summary for name in ADDONS)
    assert processes_in(job.work) == []
    assert not (job.work / "localhost/kubeconfig").exists()


def test_a_plan_on_an_empty_cluster_writes_nothing(job):
    job.play("playbooks/provision.yml")
    summary = summary_of(job.play("bootstrap.yml", "--check", "--diff"))
    assert all(name in summary for name in ADDONS)
    assert "windows-1 is to have os=windows:NoSchedule" in summary
    assert job.cluster.writes() == []


def test_make_demo_down_leaves_no_process(job):
    assert processes_in(job.work)
    job.make("demo-down")
    assert processes_in(job.work) == []

"""The sandbox role, with the real Terraform."""

import json
import shutil
import socket

import pytest

from roles.sandbox.files.sandbox.home import Home
from tests.support.ansible import ROOT, run_tasks
from tests.support.cluster import Cluster, sandbox

HOST = ".slipway/localhost"


def run_role(cwd, *flags, state="present", **options):
    task = {"import_role": {"name": "slipway.cluster.sandbox"}, "vars": {"sandbox_state": state}}
    return run_tasks([task], *flags, cwd=cwd, **options)


def resource_id(cwd):
    state = json.loads((cwd / HOST / "sandbox-stack/terraform.tfstate").read_text())
    return state["resources"][0]["instances"][0]["attributes"]["id"]


def times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def places(tmp_path):
    """Where the checkout is at first, and where it is moved to."""
    first, second = tmp_path / "first place", tmp_path / "second place"
    first.mkdir()
    yield first, second
    for place in (first, second):
        sandbox("down", place / HOST / "sandbox")


def install(place):
    """Make `place` a checkout of its own."""
    for part in ("plugins", "meta", "roles/sandbox", "terraform/sandbox"):
        target = place / "ansible_collections/slipway/cluster" / part
        shutil.copytree(ROOT / part, target, ignore=shutil.ignore_patterns("__pycache__"))


def test_the_role_creates_revives_and_removes_the_sandbox(places):
    first, second = places
    install(first)
    here, there = ({"ANSIBLE_COLLECTIONS_PATH": place} for place in places)
    assert run_role(first, "--check", env=here).changed == 1
    assert not (first / ".slipway").exists()

    created = run_role(first, "-v", env=here)
    assert created.changed == 1
    kubeconfig = first / HOST / "kubeconfig"
    assert kubeconfig.stat().st_mode & 0o777 == 0o600
    assert json.loads(kubeconfig.read_text())["users"][0]["user"]["token"] not in created.output
    Cluster(first / HOST).kubectl("create", "configmap", "kept")
    identity, port = resource_id(first), Home(first / HOST / "sandbox").read().port

    sandbox("stop", first / HOST / "sandbox")
    before = times(first / HOST)
    assert run_role(first, "--check", env=here).changed == 1
    assert times(first / HOST) == before

    first.rename(second)
    with socket.create_server(("127.0.0.1", port)):
        assert run_role(second, env=there).changed
    assert resource_id(second) == identity
    assert Cluster(second / HOST).get("configmap", "kept")
    assert run_role(second, env=there).changed == 0

    # Terraform's state now names paths that are gone.
    processes = Home(second / HOST / "sandbox").read().processes.values()
    second.rename(first)
    assert run_role(first, state="absent", env=here).changed == 1
    assert not any(process.alive for process in processes)
    assert not (first / HOST / "sandbox").exists()
    assert not kubeconfig.exists()

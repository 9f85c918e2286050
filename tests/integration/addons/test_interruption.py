"""Runs that are killed, fail at any write, or meet another run."""

import itertools
import json
import os
import random
import signal
import threading
from datetime import UTC, datetime

import pytest

from tests.support.addons import Site, config_map, deployment, hook, job, obj, service, write_chart
from tests.support.ansible import finish_module
from tests.support.cluster import eventually
from tests.support.proxy import DROP, status

# An upgrade sends about 40 writes. SLIPWAY_EVERY_WRITE=1 tries each of them, in each of the three ways.
WRITES = 40
POINTS = range(WRITES) if os.environ.get("SLIPWAY_EVERY_WRITE") else None


def points(seed, count):
    """One write from each of `count` equal parts of the run."""
    choose = random.Random(seed)
    return POINTS or [choose.randrange(part * WRITES // count, (part + 1) * WRITES // count) for part in range(count)]


def versions(site, tmp_path):
    secret = obj("v1", "Secret", "app", stringData={"password": "{{ randAlphaNum 16 }}", "v": "{{ .Values.v }}"})
    chart = write_chart(
        tmp_path / "app", secret, config_map("only-in-{{ .Values.v }}"), config_map("hooked", hook("pre-upgrade"))
    )
    old = [
        site.addon("base", config_map("base", a="1", gone="soon"), config_map("moves"), service("web")),
        site.addon("app", chart=chart, values={"v": 1}, needs=["base"]),
        site.addon("leaves", config_map("leaves")),
    ]
    new = [
        site.addon("base", config_map("base", a="2"), service("web", 8080), deployment("web", 0)),
        site.addon("app", config_map("moves"), chart=chart, values={"v": 2}, needs=["base"]),
        {"name": "leaves", "state": "absent"},
        site.addon("arrives", config_map("arrives")),
    ]
    return old, new


def snapshot(site):
    """Every object in the namespace, apart from the hook's, without what the server allocates."""
    found = {}
    for item in site.get("configmaps,secrets,services,deployments")["items"]:
        for key in ("clusterIP", "clusterIPs"):
            item.get("spec", {}).pop(key, None)
        if item["metadata"]["name"] not in ("kube-root-ca.crt", "hooked"):
            found[item["kind"], item["metadata"]["name"]] = (
                item["metadata"].get("labels"),
                item.get("data"),
                item.get("spec"),
            )
    return found


@pytest.fixture
def upgrade(site, tmp_path):
    """The cluster in its old state, and what both states look like."""
    old, new = versions(site, tmp_path)
    site.run(*old)
    before = snapshot(site)
    site.run(*new)
    after = snapshot(site)

    def reset():
        site.run(*old, {"name": "arrives", "state": "absent"})
        assert snapshot(site) == before

    reset()
    return new, before, after, reset


def kill_at(site, proxy, addons, point):
    """Run until the write numbered `point`, which reaches the server if that number is even."""
    counter, started = itertools.count(), threading.Event()

    def fault(request):
        if not request.is_write or (number := next(counter)) < point:
            return None
        started.wait()
        if number == point:
            if not point % 2:
                proxy.forward(request)
            process.send_signal(signal.SIGKILL)
        return DROP

    proxy.fault = fault
    process = site.start("addons", addons=addons, kubeconfig=proxy.kubeconfig)
    started.set()
    process.communicate()
    return process.returncode == -signal.SIGKILL


def test_after_a_kill_at_any_write_the_next_run_finishes_the_job(site, proxy, upgrade):
    new, _before, after, reset = upgrade
    killed = 0
    for point in points(seed=1, count=8):
        killed += kill_at(site, proxy, new, point)
        site.run(*new)
        assert snapshot(site) == after, point
        reset()
    assert killed >= 7
    heads = site.info(removed=True)
    assert all(addon["healthy"] for addon in heads.values())
    assert site.cluster.get("leases", namespace=f"{site.namespace}-record")["items"] == []


def test_after_a_kill_at_any_write_the_old_configuration_leaves_no_orphan(site, proxy, upgrade):
    new, _before, _after, reset = upgrade
    for point in points(seed=2, count=6):
        kill_at(site, proxy, new, point)
        reset()


def test_a_failure_at_any_write_ends_in_the_old_state_or_is_finished_by_a_rerun(site, proxy, upgrade):
    new, before, after, reset = upgrade
    outcomes = set()
    for point in points(seed=3, count=8):
        counter = itertools.count()

        def fault(request, counter=counter, point=point):
            return status(403) if request.is_write and next(counter) == point else None

        proxy.fault = fault
        result = site.run(*new, kubeconfig=proxy.kubeconfig, fails=None)
        outcomes.add(result.get("rolled_back"))
        if result.get("rolled_back"):
            assert snapshot(site) == before, point
        else:
            site.run(*new)
            assert snapshot(site) == after, point
            reset()
    assert {True, False} <= outcomes


def test_a_failure_after_a_kill_goes_back_to_before_both(site, proxy):
    site.run(site.addon("app", config_map("app", v="1")))
    broken = site.addon("app", config_map("app", v="2"), config_map("new"), job("fails", simulate="Failed"))
    proxy.fault = lambda request: process.kill() or DROP if request.is_write and "/jobs/" in request.path else None
    process = site.start("addons", addons=[broken], kubeconfig=proxy.kubeconfig)
    process.communicate()
    assert site.names("configmaps") == ["app", "new"]

    assert site.run(broken, fails=True)["rolled_back"]
    assert (site.names("configmaps,jobs"), site.get("configmap", "app")["data"]) == (["app"], {"v": "1"})


def test_two_runs_at_once_take_turns(site):
    def variant(name):
        return [site.addon(addon, config_map(addon, by=name), config_map(f"{addon}-{name}")) for addon in ("a", "b")]

    running = [site.start("addons", addons=variant("x")), site.start("addons", addons=variant("y")[::-1])]
    results = [finish_module(process) for process in running]

    last = "xy"[results[1]["run_id"] > results[0]["run_id"]]
    assert site.names("configmaps") == ["a", f"a-{last}", "b", f"b-{last}"]
    assert [len(addon["runs"]) for addon in site.info().values()] == [2, 2]


def lease(site, holder, seconds):
    spec = {
        "holderIdentity": holder,
        "leaseDurationSeconds": seconds,
        "renewTime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
    }
    return obj("coordination.k8s.io/v1", "Lease", "slipway.app", {"namespace": f"{site.namespace}-record"}, spec=spec)


def test_a_lock_names_its_holder_and_expires_by_itself(site):
    site.cluster.apply(obj("v1", "Namespace", f"{site.namespace}-record"), lease(site, "the job on another machine", 3))
    app = site.addon("app", config_map("app"))

    assert "locked by another run: the job on another machine" in site.run(app, lock_timeout=1, fails=True)["msg"]
    assert site.run(app)["changed"]


def test_a_run_renews_its_lock_and_stops_writing_when_it_loses_it(cluster, namespace):
    site, record = Site(cluster, namespace), f"{namespace}-record"
    process = site.start(
        "addons",
        addons=[
            site.addon("app", deployment("slow", simulate="NotReady")),
            site.addon("next", config_map("next"), needs=["app"]),
        ],
    )
    eventually(lambda: site.get("deployment", "slow"))
    renewed = cluster.get("lease", "slipway.app", record)["spec"]["renewTime"]
    eventually(lambda: cluster.get("lease", "slipway.app", record)["spec"]["renewTime"] != renewed)

    cluster.apply(lease(site, "a usurper", 60))
    before = len(cluster.writes())
    failed = finish_module(process, fails=True)

    assert "lost its lock on the add-on app to a usurper" in failed["msg"]
    assert {write["resource"] for write in cluster.writes()[before:]} <= {"leases"}, json.dumps(
        cluster.writes()[before:]
    )
    assert site.names("configmaps,deployments") == ["slow"]
    assert cluster.get("lease", "slipway.app", record)["spec"]["holderIdentity"] == "a usurper"

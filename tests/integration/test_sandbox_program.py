"""The life of a sandbox: start, death, revival and removal."""

import json
import os
import shutil
import signal
import socket
import ssl
import stat
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from roles.sandbox.files.sandbox.home import Home
from tests.support.ansible import environment
from tests.support.cluster import Cluster, eventually, sandbox


def processes(folder):
    return Home(folder).read().processes


def kill(*victims):
    for process in victims:
        os.kill(process.pid, signal.SIGKILL)
    eventually(lambda: not any(process.alive for process in victims))


def tcp_sockets(pid):
    """The local and remote address, in the kernel's hexadecimal, and the state of each TCP socket of a process."""
    links = {os.path.realpath(link).rpartition("/")[2] for link in Path(f"/proc/{pid}/fd").iterdir()}
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:]]
    return [(row[1].split(":")[0], row[2].split(":")[0], row[3]) for row in rows if f"socket:[{row[9]}]" in links]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A running sandbox whose path is far too long for a socket, and awkward for a shell."""
    path = tmp_path_factory.mktemp("sandbox") / ("deep " * 30).strip() / "o'clock $HOME"
    sandbox("up", path, "--owner", str(os.getpid()))
    Cluster(path).kubectl("create", "configmap", "kept", "--from-literal=a=b")
    yield path
    sandbox("down", path)


def test_a_second_up_changes_nothing(folder):
    before = processes(folder)
    assert sandbox("up", folder)["changed"] is False
    assert processes(folder) == before
    assert sandbox("status", folder)["running"]


def test_other_users_get_no_file_and_no_answer(folder):
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert [path for path in (folder / "pki").iterdir() if path.stat().st_mode & 0o077] == []
    tls = ssl.create_default_context(cafile=folder / "pki/ca.crt")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls))
    with pytest.raises(urllib.error.HTTPError, match="401"):
        opener.open(sandbox("status", folder)["server"] + "/version")


def test_the_only_port_is_the_api_servers_on_loopback(folder):
    loopback, nobody, listening = "0100007F", "00000000", "0A"
    sockets = {name: tcp_sockets(process.pid) for name, process in processes(folder).items()}
    assert [name for name, rows in sockets.items() for row in rows if row[2] == listening] == ["kube-apiserver"]
    assert {row[:2] for rows in sockets.values() for row in rows} == {(loopback, loopback), (loopback, nobody)}


def test_the_api_server_does_not_dial_a_conversion_webhook(folder):
    cluster = Cluster(folder)
    with socket.create_server(("127.0.0.1", 0)) as webhook:
        schema = {"openAPIV3Schema": {"type": "object"}}
        hook = {"url": f"https://127.0.0.1:{webhook.getsockname()[1]}"}
        spec = {
            "group": "demo.test",
            "scope": "Cluster",
            "names": {"plural": "dials", "kind": "Dial"},
            "versions": [{"name": v, "served": True, "storage": v == "v1", "schema": schema} for v in ("v1", "v2")],
            "conversion": {
                "strategy": "Webhook",
                "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": hook},
            },
        }
        kind = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
        cluster.apply({**kind, "metadata": {"name": "dials.demo.test"}, "spec": spec})
        dial = json.dumps({"apiVersion": "demo.test/v2", "kind": "Dial", "metadata": {"name": "a"}})
        create = ("create", "--raw", "/apis/demo.test/v2/dials", "-f", "-")
        eventually(lambda: "the-sandbox-dials-nothing" in cluster.kubectl(*create, stdin=dial, check=False))
        webhook.setblocking(False)
        with pytest.raises(BlockingIOError):
            webhook.accept()
    cluster.kubectl("delete", "crd", "dials.demo.test", "--wait=false")


def test_a_copy_of_the_folder_does_not_own_the_processes(folder, tmp_path):
    shutil.copy(folder / "sandbox.json", tmp_path)
    assert sandbox("status", tmp_path)["processes"] == {}
    assert sandbox("down", tmp_path)["changed"]
    assert sandbox("status", folder)["running"]


def test_only_what_died_is_started_again(folder):
    kill(processes(folder)["simulator"], processes(folder)["kube-scheduler"])
    assert sandbox("status", folder)["running"] is False
    assert sandbox("up", folder)["started"] == ["kube-scheduler", "simulator"]


def test_it_comes_back_with_its_data_although_its_port_is_taken(folder):
    cluster, port = Cluster(folder), Home(folder).read().port
    kill(*processes(folder).values())
    with socket.create_server(("127.0.0.1", port)):
        revived = sandbox("up", folder)
    assert revived["changed"]
    assert not revived["server"].endswith(f":{port}")
    assert cluster.get("configmap", "kept")["data"] == {"a": "b"}
    cluster.kubectl("run", "after", "--image=any")
    cluster.kubectl("wait", "pod/after", "--for=condition=Ready", "--timeout=120s")


def test_a_second_sandbox_ends_by_itself_when_its_folder_is_deleted(folder, tmp_path):
    other = tmp_path / "other"
    sandbox("up", other, "--mode", "api", "--owner", str(os.getpid()))
    theirs = processes(other).values()
    # At once: the caretaker must be on duty by the time that `up` returns.
    shutil.rmtree(other, ignore_errors=True)
    eventually(lambda: not any(process.alive for process in theirs))
    assert sandbox("status", folder)["running"]


def test_down_leaves_no_process_and_no_folder(folder):
    ours = processes(folder).values()
    assert sandbox("down", folder) == {"changed": True}
    assert not any(process.alive for process in ours)
    assert not folder.exists()
    assert sandbox("down", folder) == {"changed": False}


def test_down_spares_a_process_that_got_a_recorded_id(tmp_path):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=tmp_path) as stranger:
        recorded = {"etcd": {"pid": stranger.pid, "birth": "an earlier boot/17"}}
        (tmp_path / "sandbox.json").write_text(json.dumps({"format": 1, "owner": None, "processes": recorded}))
        assert sandbox("down", tmp_path)["changed"]
        assert stranger.poll() is None


def test_a_folder_with_other_files_is_neither_taken_nor_deleted(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    assert "is not a sandbox" in sandbox("up", tmp_path, fails=True)
    assert sandbox("down", tmp_path) == {"changed": False}
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


@pytest.mark.parametrize(("text", "message"), [('{"format": 2}', "has format 2"), ("{", "is damaged")])
def test_a_record_that_cannot_be_read_is_refused(tmp_path, text, message):
    (tmp_path / "sandbox.json").write_text(text)
    assert message in sandbox("up", tmp_path, fails=True)
    assert message in sandbox("down", tmp_path, fails=True)
    assert (tmp_path / "sandbox.json").read_text() == text


def test_a_missing_program_is_named_before_anything_is_written(tmp_path):
    # Programs are also looked for beside Python, so this one has to stand alone.
    (tmp_path / "python").symlink_to(sys.executable)
    message = sandbox("up", tmp_path / "new", python=tmp_path / "python", env={"PATH": tmp_path}, fails=True)
    assert message.startswith("The program etcd was not found")
    assert "make tools" in message
    assert not (tmp_path / "new").exists()


def test_a_start_that_fails_quotes_the_program_and_leaves_no_process(tmp_path):
    broken = tmp_path / "kube-apiserver"
    broken.write_text("#!/bin/sh\necho unknown flag >&2\nexit 1\n")
    broken.chmod(0o755)
    message = sandbox("up", tmp_path / "new", env={"PATH": f"{tmp_path}:{environment()['PATH']}"}, fails=True)
    assert "kube-apiserver ended while starting:\nunknown flag" in message
    assert sandbox("status", tmp_path / "new")["processes"] == {}

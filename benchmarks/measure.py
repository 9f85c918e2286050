"""Timing one whole process, and counting what it sends."""

import asyncio
import contextlib
import json
import os
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import astuple, dataclass
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.ansible import ROOT, environment
from tests.support.cluster import start_cluster

PEERS = ROOT / ".tools/bench"


@dataclass(frozen=True)
class Sample:
    seconds: float
    writes: float
    dry_runs: float
    #: Of the largest single process.
    megabytes: float


def median(samples):
    return Sample(*map(statistics.median, zip(*map(astuple, samples), strict=True)))


def tool_environment(home, kubeconfig):
    """Every tool gets the same Helm 3, the only one that all of them support."""
    env = environment(HOME=home, KUBECONFIG=kubeconfig, PYTHONPATH=PEERS / "site")
    return {**env, "PATH": f"{PEERS / 'bin'}{os.pathsep}{env['PATH']}"}


def _dry_runs(cluster):
    lines = (line for log in (cluster.folder / "audit").glob("audit*.log") for line in log.read_text().splitlines())
    return len({json.loads(line)["auditID"] for line in lines if "dryRun=" in line})


def measure(cluster, command, folder, *, home=None, kubeconfig=None):
    writes, dry_runs = len(cluster.writes()), _dry_runs(cluster)
    env = tool_environment(home or folder, kubeconfig or cluster.kubeconfig)
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        _pid, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            raise SystemExit(f"{command} failed:\n{output.read()[-3000:]}")
    return Sample(seconds, len(cluster.writes()) - writes, _dry_runs(cluster) - dry_runs, usage.ru_maxrss / 1024)


@contextlib.contextmanager
def fresh_cluster(*, nodes=False):
    """A new API server, and an empty folder for the tool."""
    with tempfile.TemporaryDirectory() as name, start_cluster(name, nodes=nodes) as cluster:
        folder = Path(name, "tool")
        folder.mkdir()
        yield cluster, folder


@contextlib.contextmanager
def distant(cluster, folder, delay):
    """A kubeconfig for `cluster` through which every byte sent arrives `delay` seconds late."""
    config = json.loads(cluster.kubeconfig.read_text())
    port, loop = urlsplit(config["clusters"][0]["cluster"]["server"]).port, asyncio.new_event_loop()

    async def pump(reader, writer, late):
        with contextlib.suppress(OSError):
            while data := await reader.read(1 << 16):
                loop.call_later(late, writer.write, data) if late else writer.write(data)
        loop.call_later(late, writer.close)

    async def relay(near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(pump(near_reader, far_writer, delay), pump(far_reader, near_writer, 0))

    server = loop.run_until_complete(asyncio.start_server(relay, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    config["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    path = folder / "distant.kubeconfig"
    path.write_text(json.dumps(config))
    path.chmod(0o600)
    try:
        yield path
    finally:
        loop.call_soon_threadsafe(server.close)

"""An imitation of AWS on loopback, in a network namespace from which nothing else can be reached."""

import fcntl
import socket
import struct
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support.ansible import environment
from tests.support.clouds import CLOUDS, Aws
from tests.support.cluster import eventually
from tests.support.documented import example  # noqa: F401

SIOCSIFFLAGS, UP_AND_RUNNING = 0x8914, 0x41
# Without this method, moto answers 500 when a bucket that once had versions is emptied.
MOTO = """
import moto.s3.models, moto.server
moto.s3.models.FakeDeleteMarker.dispose = lambda *_arguments, **_options: None
moto.server.main()
"""


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    if len(Path("/proc/net/route").read_text().splitlines()) > 1:
        pytest.exit("These tests need a network namespace of their own: run `make test-clouds`.", 2)
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", UP_AND_RUNNING))


class _Hashes(BaseHTTPRequestHandler):
    """kops asks its download site for the hash of each program that the machines would fetch."""

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"ab" * 32)

    def log_message(self, *_arguments):
        pass


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="session")
def aws(only_loopback, tmp_path_factory):
    log = tmp_path_factory.mktemp("moto") / "log"
    command = [CLOUDS / "bin/python", "-c", MOTO, "-H", "127.0.0.1", "-p", "5000"]
    with (
        log.open("w") as sink,
        subprocess.Popen(command, stdout=sink, stderr=sink, env=environment()) as moto,
        ThreadingHTTPServer(("127.0.0.1", 5001), _Hashes) as hashes,
    ):
        threading.Thread(target=hashes.serve_forever, daemon=True).start()
        try:
            eventually(lambda: _listening(5000))
            yield Aws("http://127.0.0.1:5000", "http://127.0.0.1:5001", log)
        finally:
            hashes.shutdown()
            moto.terminate()

"""Servers on loopback: a proxy that puts faults between a module and the real API server, and a plain one."""

import contextlib
import http.client
import json
import socketserver
import ssl
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from urllib.parse import urlsplit

DROP = "close the connection without passing the request on"
LOSE = "pass the request on, and lose the answer"
HANG = "never answer"


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes

    @property
    def is_write(self):
        return self.method != "GET" and "dryRun=" not in self.path


def status(code, message="injected", reason="", **headers):
    body = {"kind": "Status", "status": "Failure", "code": code, "reason": reason, "message": message}
    return code, body, {name.replace("_", "-"): value for name, value in headers.items()}


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Clients are killed on purpose."""


@contextlib.contextmanager
def serve(answer, *, tls=None):
    """Serve `answer(request)`: DROP, HANG, or a code, a body and optionally headers. Gives the URL."""
    stopping = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle_any(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = answer(Request(self.command, self.path, dict(self.headers), body))
            if reply == HANG:
                stopping.wait(120)
            if reply in (HANG, DROP):
                self.close_connection = True
                return
            code, content, *headers = reply
            data = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(code)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(data),
                **dict(*headers),
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data if self.command != "HEAD" else b"")

        do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = handle_any

        def log_message(self, *arguments):
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_address[1]}"
        finally:
            stopping.set()
            server.shutdown()


class Proxy:
    """`fault(request)` returns None to pass a request on, LOSE, or an answer as for `serve`."""

    def __init__(self, cluster):
        config = json.loads(cluster.kubeconfig.read_text())
        self._server = urlsplit(config["clusters"][0]["cluster"]["server"]).netloc
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._tls.check_hostname, self._tls.verify_mode = False, ssl.CERT_NONE
        self._local = threading.local()
        self.token = config["users"][0]["user"]["token"]
        self.fault = lambda request: None
        self.requests = []
        self.url = ""

    @property
    def kubeconfig(self):
        return kubeconfig({"server": self.url}, {"token": self.token})

    def answer(self, request):
        self.requests.append(request)
        fault = self.fault(request)
        if fault and fault != LOSE:
            return fault
        reply = self.forward(request)
        return DROP if fault else reply

    def forward(self, request):
        if not hasattr(self._local, "connection"):
            self._local.connection = http.client.HTTPSConnection(self._server, context=self._tls, timeout=60)
        self._local.connection.request(request.method, request.path, request.body or None, request.headers)
        response = self._local.connection.getresponse()
        return response.status, response.read(), {"Content-Type": response.headers.get("Content-Type", "")}


@contextlib.contextmanager
def proxy_to(cluster, *, tls=None):
    proxy = Proxy(cluster)
    with serve(proxy.answer, tls=tls) as proxy.url:
        yield proxy


def kubeconfig(cluster, user):
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "default", "cluster": cluster}],
        "users": [{"name": "default", "user": user}],
        "contexts": [{"name": "default", "context": {"cluster": "default", "user": "default"}}],
        "current-context": "default",
    }


def in_turn(*faults, only=lambda request: True):
    """A `fault` that gives the matching requests these answers, one each, and then passes all on."""
    remaining = list(faults)
    return lambda request: remaining.pop(0) if remaining and only(request) else None

"""A read-only window on the cluster, through which helm renders.

Helm gets a private loopback address instead of the kubeconfig. So it shares our login and retries, cannot
write, sees the CRDs that are still to come, and leaves a list of what each `lookup` read.
"""

from __future__ import annotations

import contextlib
import json
import secrets
import socketserver
import threading
from collections.abc import Iterable, Iterator
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from .._base.data import Json, digest
from .._base.errors import SlipwayError
from .._base.files import write_file
from .._kube.client import Client
from .._kube.discovery import Resource
from .._kube.errors import ApiError
from .._kube.objects import remember_secrets

__all__ = ["Window", "answer_digest"]


def answer_digest(answer: Json | None) -> str:
    """What a lookup found, less what changes with every write. Empty if it found nothing."""
    if answer is None:
        return ""
    volatile = ("resourceVersion", "managedFields")
    found = [
        {**obj, "metadata": {key: value for key, value in obj.get("metadata", {}).items() if key not in volatile}}
        for obj in (answer["items"] or () if "items" in answer else [answer])
    ]
    return digest(found) if found else ""


def _failure(code: int, reason: str, message: str) -> tuple[int, Json]:
    return code, {
        "kind": "Status",
        "apiVersion": "v1",
        "status": "Failure",
        "code": code,
        "reason": reason,
        "message": message,
    }


class Window:
    def __init__(self, client: Client | None, version: Json, resources: Iterable[Resource]) -> None:
        """Without a `client`, helm sees the APIs but no object."""
        self._client = client
        self._secret = f"/{secrets.token_hex(16)}"
        self._documents = {"/version": version, **_discovery(resources)}
        #: Each path that was read, in order, with the digest of the answer.
        self.reads: list[tuple[str, str]] = []

    def answer(self, url: str) -> tuple[int, Json]:
        prefix, path = urlsplit(url).path[: len(self._secret)], urlsplit(url).path[len(self._secret) :]
        if not secrets.compare_digest(prefix.encode(), self._secret.encode()):
            return _failure(403, "Forbidden", "forbidden")
        if path in self._documents:
            return 200, self._documents[path]
        if not self._client or not path.startswith(("/api/", "/apis/")):
            return _failure(404, "NotFound", "not found")
        try:
            found = self._client.get(path)
        except ApiError as error:
            return _failure(error.code, error.reason, error.text)
        except SlipwayError as error:
            return _failure(500, "InternalError", error.message)
        self.reads.append((path, answer_digest(found)))
        remember_secrets([found] if found else [])
        return (200, found) if found else _failure(404, "NotFound", "not found")

    @contextlib.contextmanager
    def opened(self, folder: Path) -> Iterator[dict[str, str]]:
        """Serve, and give the environment that points helm here."""
        with _Server(("127.0.0.1", 0), _Handler) as server:
            server.window = self
            config = {
                "clusters": [
                    {"name": "w", "cluster": {"server": f"http://127.0.0.1:{server.server_address[1]}{self._secret}"}}
                ],
                "contexts": [{"name": "w", "context": {"cluster": "w"}}],
                "current-context": "w",
            }
            write_file(folder / "kubeconfig", json.dumps(config))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            try:
                limits = {"HELM_QPS": "1000", "HELM_BURST_LIMIT": "1000"}
                yield {"KUBECONFIG": str(folder / "kubeconfig"), "KUBECACHEDIR": str(folder / "cache"), **limits}
            finally:
                server.shutdown()


def _discovery(resources: Iterable[Resource]) -> dict[str, Json]:
    documents: dict[str, Json] = {}
    groups: dict[str, list[Json]] = {}
    for item in {(item.api_version, item.kind): item for item in resources}.values():
        path = item.path().rpartition("/")[0]
        if path not in documents:
            documents[path] = {
                "kind": "APIResourceList",
                "apiVersion": "v1",
                "groupVersion": item.api_version,
                "resources": [],
            }
            version = {"groupVersion": item.api_version, "version": item.api_version.rpartition("/")[2]}
            groups.setdefault(item.group, []).append(version)
        entry = {"name": item.plural, "kind": item.kind, "namespaced": item.namespaced, "verbs": ["get", "list"]}
        documents[path]["resources"].append(entry)
    named = [
        {"name": name, "versions": listed, "preferredVersion": listed[0]} for name, listed in groups.items() if name
    ]
    return {
        "/api": {"kind": "APIVersions", "versions": ["v1"]},
        "/apis": {"kind": "APIGroupList", "apiVersion": "v1", "groups": named},
        **documents,
    }


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 256
    window: Window

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Helm hangs up without warning, and reports for itself a request that got no answer."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def do_GET(self) -> None:
        code, document = self.server.window.answer(self.path)
        body = json.dumps(document).encode()
        self.send_response(code)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_arguments: Any) -> None:
        """Paths hold the window's secret."""

"""Requests to the sandbox's own API server. The `kubernetes` package would triple the cost of a rerun of `up`."""

from __future__ import annotations

import contextlib
import http.client
import json
import ssl
from collections.abc import Iterator

from plugins.module_utils._base.data import Json

from .credentials import SYSTEM, token
from .home import Home

__all__ = ["Api", "ApiError"]

_METADATA_ONLY = "application/json;as=PartialObjectMetadata{};g=meta.k8s.io;v=v1"


class ApiError(Exception):
    """`code` is the HTTP status, or 0 when no answer came."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Api:
    def __init__(self, home: Home, port: int) -> None:
        self._port = port
        self._tls = ssl.create_default_context(cafile=home.pki / "ca.crt")
        self._authorization = f"Bearer {token(home, SYSTEM)}"

    @contextlib.contextmanager
    def _open(
        self, method: str, path: str, body: Json | None, headers: dict[str, str], timeout: float
    ) -> Iterator[http.client.HTTPResponse]:
        connection = http.client.HTTPSConnection("127.0.0.1", self._port, context=self._tls, timeout=timeout)
        try:
            data = None if body is None else json.dumps(body).encode()
            connection.request(method, path, data, {"Authorization": self._authorization, **headers})
            response = connection.getresponse()
            if response.status >= 300:
                raise ApiError(response.status, f"{method} {path}: {response.read().decode(errors='replace')[:2000]}")
            yield response
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise ApiError(0, f"{method} {path}: {error}") from error
        finally:
            connection.close()

    def answers(self, path: str) -> bool:
        try:
            with self._open("GET", path, None, {}, 10):
                return True
        except ApiError:
            return False

    def send(self, method: str, path: str, body: Json | None = None, *, strategic: bool = False) -> Json:
        patch = "application/strategic-merge-patch+json" if strategic else "application/merge-patch+json"
        headers = {"Content-Type": patch if method == "PATCH" else "application/json"}
        with self._open(method, path, body, headers, 60) as response:
            return dict(json.load(response))

    def list(self, path: str, *, metadata_only: bool) -> Json:
        headers = {"Accept": _METADATA_ONLY.format("List")} if metadata_only else {}
        with self._open("GET", path, None, headers, 60) as response:
            return dict(json.load(response))

    def watch(self, path: str, version: str, *, metadata_only: bool) -> Iterator[Json]:
        """The events after `version`, for some minutes."""
        headers = {"Accept": _METADATA_ONLY.format("")} if metadata_only else {}
        query = f"?watch=true&timeoutSeconds=600&resourceVersion={version}"
        with self._open("GET", path + query, None, headers, 660) as response:
            for line in response:
                yield json.loads(line)

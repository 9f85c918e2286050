"""One request to the API server, over the kubernetes package's connection pool."""

from __future__ import annotations

import ssl
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from .._base.errors import InputError
from .._base.requirements import import_package
from .credentials import Credential, Login
from .errors import UnreachableError
from .kubeconfig import Target
from .proxies import choose_proxy, is_loopback
from .tls import pem, tls_context

__all__ = ["CONNECTIONS", "Reply", "Transport"]

CONNECTIONS = 16


@dataclass(frozen=True)
class Reply:
    code: int
    headers: Any
    body: bytes


class Transport:
    def __init__(self, target: Target) -> None:
        self._kubernetes = import_package("kubernetes.client")
        self._urllib3 = import_package("urllib3")
        self._target = target
        self._login = Login(target)
        self._lock = threading.Lock()
        self._pools: dict[str, Any] = {}
        self.server = target.server
        try:
            self._loopback = is_loopback(urlsplit(self.server).hostname or "")
            self._proxy = choose_proxy(self.server, target.cluster.get("proxy-url", ""))
        except ValueError as error:
            raise InputError(f"The server address {self.server} is not a URL: {error}.") from None

    def send(self, method: str, path: str, body: bytes | None, headers: Mapping[str, str], *, timeout: float) -> Reply:
        credential = self._login.current()
        reply = self._exchange(method, path, body, headers, credential, timeout)
        if reply.code == 401 and (renewed := self._login.current(refused=credential)) != credential:
            reply = self._exchange(method, path, body, headers, renewed, timeout)
        return reply

    def close(self) -> None:
        for pool in self._pools.values():
            pool.clear()

    def _exchange(
        self,
        method: str,
        path: str,
        body: bytes | None,
        given: Mapping[str, str],
        credential: Credential,
        timeout: float,
    ) -> Reply:
        headers = self._urllib3.HTTPHeaderDict({"User-Agent": "slipway", **given})
        headers.extend(self._login.impersonation())
        # Like kubectl, never send credentials in the clear to another machine.
        if credential.authorization and (self._loopback or self.server.startswith("https:")):
            headers["Authorization"] = credential.authorization
        if not self._loopback and not self._target.cluster.get("disable-compression"):
            headers["Accept-Encoding"] = "gzip"
        try:
            response = self._pool(credential).request(
                method, self.server + path, body=body, headers=headers, retries=False, redirect=False, timeout=timeout
            )
        except self._urllib3.exceptions.HTTPError as error:
            raise self._unreachable(error) from None
        return Reply(response.status, response.headers, response.data)

    def _unreachable(self, error: BaseException) -> UnreachableError:
        cause = error
        while inner := cause.__cause__ or next((arg for arg in cause.args if isinstance(arg, BaseException)), None):
            cause = inner
        text = getattr(cause, "verify_message", "") or getattr(cause, "strerror", "") or str(cause)
        untrusted = isinstance(cause, ssl.SSLCertVerificationError)
        what = "its certificate is not trusted: " if untrusted else ""
        what += "DNS lookup failed: " if type(cause).__name__ == "gaierror" else ""
        via = f" through the proxy {self._proxy}" if self._proxy else ""
        return UnreachableError(f"Cannot reach {self.server}{via}: {what}{text}", lasting=untrusted)

    def _pool(self, credential: Credential) -> Any:
        with self._lock:
            if credential.certificate not in self._pools:
                self._pools[credential.certificate] = self._new_pool(credential)
            return self._pools[credential.certificate]

    def _new_pool(self, credential: Credential) -> Any:
        cluster = self._target.cluster
        verify = not cluster.get("insecure-skip-tls-verify")
        settings = self._kubernetes.Configuration()
        settings.host, settings.verify_ssl, settings.connection_pool_maxsize = self.server, verify, 2 * CONNECTIONS
        settings.tls_server_name = cluster.get("tls-server-name")
        proxy = urlsplit(self._proxy)
        username, password = (text and unquote(text) for text in (proxy.username, proxy.password))
        settings.proxy, settings.no_proxy = self._proxy if proxy.scheme.startswith("http") else None, None
        if username:
            settings.proxy_headers = self._urllib3.make_headers(proxy_basic_auth=f"{username}:{password or ''}")
        pool = import_package("kubernetes.client.rest").RESTClientObject(settings).pool_manager
        if proxy.scheme == "socks5":
            # Older kubernetes packages know no SOCKS. kubectl lets the proxy resolve names, which is spelt socks5h.
            import_package("socks", package="PySocks")
            manager = import_package("urllib3.contrib.socks").SOCKSProxyManager
            pool = manager(
                f"socks5h://{proxy.netloc.rpartition('@')[2]}", username, password, **pool.connection_pool_kw
            )
        if self.server.startswith("https:"):
            authority = pem(cluster, "certificate-authority")
            context = tls_context(authority, verify=verify, certificate=credential.certificate, key=credential.key)
            pool.connection_pool_kw.update(ssl_context=context, ca_certs=None)
        if not verify:
            self._urllib3.disable_warnings(self._urllib3.exceptions.InsecureRequestWarning)
        return pool

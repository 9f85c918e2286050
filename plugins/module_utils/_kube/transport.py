"""One request to the API server, over the kubernetes package's connection pool."""

from __future__ import annotations

import ipaddress
import os
import ssl
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies_environment

from .._base.errors import InputError
from .._base.masking import remember
from .._base.requirements import import_package
from .credentials import Credential, Login
from .errors import UnreachableError
from .kubeconfig import Target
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
            address = urlsplit(self.server)
            self._loopback = address.hostname == "localhost" or _within(address.hostname or "", "127.0.0.0/8", "::1")
            self._proxy = self._choose_proxy(address.scheme, address.hostname or "", address.port or 443)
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
        settings.proxy, settings.no_proxy = self._proxy or None, None
        if (proxy := urlsplit(self._proxy)).username and proxy.scheme != "socks5":
            login = f"{unquote(proxy.username)}:{unquote(proxy.password or '')}"
            settings.proxy_headers = self._urllib3.make_headers(proxy_basic_auth=login)
        pool = import_package("kubernetes.client.rest").RESTClientObject(settings).pool_manager
        if self.server.startswith("https:"):
            authority = pem(cluster, "certificate-authority")
            context = tls_context(authority, verify=verify, certificate=credential.certificate, key=credential.key)
            pool.connection_pool_kw.update(ssl_context=context, ca_certs=None)
        if not verify:
            self._urllib3.disable_warnings(self._urllib3.exceptions.InsecureRequestWarning)
        return pool

    def _choose_proxy(self, scheme: str, host: str, port: int) -> str:
        proxy = str(self._target.cluster.get("proxy-url", ""))
        if not proxy and not self._loopback:
            ambient = getproxies_environment()
            exempt = f"{ambient.get('no', '')},{os.environ.get('K8S_AUTH_NO_PROXY', '')}"
            proxy = "" if is_exempt(host, port, exempt) else ambient.get(scheme, "")
        if not proxy:
            return ""
        parts = urlsplit(proxy := proxy if "://" in proxy else f"http://{proxy}")
        remember(parts.password)
        if parts.scheme not in ("http", "https", "socks5"):
            raise InputError(f"The proxy {proxy} has the scheme {parts.scheme}. Use http, https or socks5.")
        if parts.scheme == "socks5":
            import_package("socks", package="PySocks")
            # kubectl lets a SOCKS proxy resolve names, which urllib3 spells socks5h.
            return "socks5h" + proxy.removeprefix("socks5")
        return proxy


def _within(host: str, *networks: str) -> bool:
    try:
        return any(ipaddress.ip_address(host) in ipaddress.ip_network(network, strict=False) for network in networks)
    except ValueError:
        return False


def is_exempt(host: str, port: int, no_proxy: str) -> bool:
    """NO_PROXY as Go reads it: `*`, addresses, ranges, and domains with or without a port."""
    for entry in filter(None, (part.strip().lower() for part in no_proxy.split(","))):
        name = entry.removesuffix(f":{port}").removeprefix("*")
        if entry == "*" or _within(host, entry) or host == name or host.endswith("." + name.lstrip(".")):
            return True
    return False

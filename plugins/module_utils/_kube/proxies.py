"""Which proxy leads to a server, by kubectl's rules."""

from __future__ import annotations

import ipaddress
import os
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies_environment

from .._base.errors import InputError
from .._base.masking import remember

__all__ = ["choose_proxy", "is_exempt", "is_loopback"]


def choose_proxy(server: str, given: str) -> str:
    """The URL of the kubeconfig's proxy, else of the environment's, else nothing."""
    address, proxy = urlsplit(server), given
    host, port = address.hostname or "", address.port or 443
    if not proxy and not is_loopback(host):
        ambient = getproxies_environment()
        exempt = f"{ambient.get('no', '')},{os.environ.get('K8S_AUTH_NO_PROXY', '')}"
        proxy = "" if is_exempt(host, port, exempt) else ambient.get(address.scheme, "")
    if not proxy:
        return ""
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    try:
        parts = urlsplit(proxy)
        valid = parts.hostname and parts.port != 0 and " " not in parts.hostname
    except ValueError:
        valid = False
    if not valid:
        # It is not quoted, since there is no telling which part of it is a password.
        raise InputError("The proxy's address is not a URL.", hint="Write a / or # in its password as %2F or %23.")
    remember([parts.password, unquote(parts.password or "")])
    if parts.scheme not in ("http", "https", "socks5"):
        raise InputError(f"The proxy {proxy} has the scheme {parts.scheme}. Use http, https or socks5.")
    return proxy


def is_loopback(host: str) -> bool:
    return host == "localhost" or _within(host, "127.0.0.0/8", "::1")


def is_exempt(host: str, port: int, no_proxy: str) -> bool:
    """NO_PROXY as Go reads it: `*`, addresses, ranges, and domains with or without a port."""
    for entry in filter(None, (part.strip().lower() for part in no_proxy.split(","))):
        name = entry.removesuffix(f":{port}").removeprefix("*")
        if entry == "*" or _within(host, entry) or host == name or host.endswith("." + name.lstrip(".")):
            return True
    return False


def _within(host: str, *networks: str) -> bool:
    try:
        return any(ipaddress.ip_address(host) in ipaddress.ip_network(network, strict=False) for network in networks)
    except ValueError:
        return False

"""MetalLB's pools, advertisements and peers.

Its webhook finds the same mistakes, but on a first install only after the controller has been written.
"""

from __future__ import annotations

import ipaddress
import itertools
from typing import NamedTuple

from ...module_utils._base.data import Json, merge
from ...module_utils._base.errors import InputError, bullet_list
from .objects import check_address, check_name, check_port, check_unique, given, manifest

__all__ = ["configuration"]

_API = "metallb.io/v1beta1"
_NEEDS_FRR = (
    "bfdProfile",
    "connectTime",
    "disableMP",
    "dualStackAddressFamily",
    "dynamicASN",
    "enableGracefulRestart",
    "interface",
    "keepaliveTime",
    "localASN",
    "vrf",
)
_USE_FRR = "Use the other backend: -e metallb_backend=frr-k8s"


class _Span(NamedTuple):
    family: int
    first: int
    last: int
    title: str


def configuration(metallb: Json) -> list[Json]:
    pools, peers, native = metallb["pools"], metallb["peers"], metallb["backend"] == "native"
    for variable, items in (("metallb_pools", pools), ("metallb_peers", peers)):
        check_unique((item["name"] for item in items), variable)
        for item in items:
            check_name(item["name"], variable)
    _check_overlaps([_span(text, pool["name"]) for pool in pools for text in pool["addresses"]])
    return [
        *(item for pool in pools for item in _pool(pool, native=native)),
        *(item for peer in peers for item in _peer(peer, metallb["namespace"], native=native)),
        *metallb["manifests"],
    ]


def _span(text: str, pool: str) -> _Span:
    title = f"{text} of pool {pool}"
    try:
        if "/" in text:
            network = ipaddress.ip_network(text, strict=False)
            first, last = network.network_address, network.broadcast_address
        else:
            first, last = (ipaddress.ip_address(end.strip()) for end in text.split("-"))
    except ValueError:
        raise InputError(
            f"metallb_pools: {title} is neither a CIDR nor a range.",
            hint="Write 192.0.2.0/28 or 192.0.2.10-192.0.2.20; one address is 192.0.2.10/32.",
        ) from None
    if first.version != last.version:
        raise InputError(f"metallb_pools: {title} mixes IPv4 and IPv6.")
    if int(first) > int(last):
        raise InputError(f"metallb_pools: {title} is reversed.", hint=f"Write {last}-{first}.")
    return _Span(first.version, int(first), int(last), title)


def _check_overlaps(spans: list[_Span]) -> None:
    overlaps = [
        f"{low.title} and {high.title}"
        for low, high in itertools.combinations(sorted(spans), 2)
        if low.family == high.family and high.first <= low.last
    ]
    if overlaps:
        raise InputError(f"metallb_pools has addresses that overlap:\n{bullet_list(overlaps)}")


def _pool(pool: Json, *, native: bool) -> list[Json]:
    name = pool["name"]
    if not pool["addresses"]:
        raise InputError(f"metallb_pools: pool {name} has no addresses.")
    if native and "bgp" in pool["advertise"] and any(":" in text for text in pool["addresses"]):
        raise InputError(f"metallb_pools: the native backend cannot announce IPv6 pool {name} by BGP.", hint=_USE_FRR)
    spec = given(addresses=pool["addresses"], autoAssign=pool["auto_assign"], avoidBuggyIPs=pool["avoid_buggy_ips"])
    objects = [manifest(_API, "IPAddressPool", name, spec=merge(spec, pool["spec"]))]
    for protocol, kind in (("l2", "L2Advertisement"), ("bgp", "BGPAdvertisement")):
        if protocol in pool["advertise"]:
            spec = {"ipAddressPools": [name], **pool[protocol]}
            objects.append(manifest(_API, kind, pool["advertisement_name"] or name, spec=spec))
        elif pool[protocol]:
            raise InputError(f"metallb_pools: pool {name} sets {protocol}, but its advertise does not list {protocol}.")
    return objects


def _peer(peer: Json, namespace: str, *, native: bool) -> list[Json]:
    name = peer["name"]
    title = f"metallb_peers: peer {name}"
    check_address(peer["address"], title)
    check_port(peer["port"], f"{title}: port")
    for key in ("asn", "my_asn"):
        if not 0 < peer[key] < 2**32:
            raise InputError(f"{title}: {key} must be between 1 and {2**32 - 1}, not {peer[key]}.")
    if peer["password"] and peer["password_secret"]:
        raise InputError(f"{title} sets both password and password_secret.")
    if "password" in peer["spec"]:
        raise InputError(f"{title} would show its password in the BGPPeer.", hint="Move it from spec to password.")
    if native and (unsupported := [key for key in _NEEDS_FRR if peer["spec"].get(key)]):
        raise InputError(f"{title} sets {', '.join(unsupported)}, which the native backend lacks.", hint=_USE_FRR)
    spec = {"peerAddress": peer["address"], "peerPort": peer["port"], "peerASN": peer["asn"], "myASN": peer["my_asn"]}
    secret = f"{name}-bgp-password" if peer["password"] else peer["password_secret"]
    if secret:
        spec["passwordSecret"] = {"name": secret, "namespace": namespace}
    objects = [manifest("metallb.io/v1beta2", "BGPPeer", name, spec=merge(spec, peer["spec"]))]
    if peer["password"]:
        data = {"password": peer["password"]}
        objects.insert(0, manifest("v1", "Secret", secret, type="kubernetes.io/basic-auth", stringData=data))
    return objects

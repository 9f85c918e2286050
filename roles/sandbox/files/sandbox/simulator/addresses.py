"""Addresses for LoadBalancer Services: as MetalLB gives them where it is installed, else as a cloud does."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from ipaddress import (
    IPv4Address,
    IPv4Network,
    IPv6Address,
    IPv6Network,
    ip_address,
    ip_network,
    summarize_address_range,
)

from plugins.module_utils._base.data import Json, dig

from .pods import SIMULATE
from .world import Request, World, annotation, path_of, warning

__all__ = ["assign_addresses"]

_Address = IPv4Address | IPv6Address
# Reserved for documentation, so it leads nowhere.
_CLOUD = {"metadata": {"name": "cloud"}, "spec": {"addresses": ["203.0.113.1-203.0.113.254"]}}


def _networks(pool: Json) -> list[IPv4Network | IPv6Network]:
    found: list[IPv4Network | IPv6Network] = []
    for text in dig(pool, "spec", "addresses", default=[]):
        first, dash, last = (part.strip() for part in text.partition("-"))
        # MetalLB's webhook would have refused an entry that cannot be read. Here it holds no address.
        with contextlib.suppress(ValueError, TypeError):
            if dash:
                found.extend(summarize_address_range(ip_address(first), ip_address(last)))
            else:
                found.append(ip_network(first, strict=False))
    return found


def _usable(pool: Json, address: _Address) -> bool:
    buggy = dig(pool, "spec", "avoidBuggyIPs") and address.version == 4 and int(address) % 256 in (0, 255)
    return not buggy and any(address in network for network in _networks(pool))


def _setting(service: Json, name: str) -> str:
    return annotation(service, f"metallb.io/{name}") or annotation(service, f"metallb.universe.tf/{name}")


def _held(service: Json) -> list[_Address]:
    entries = dig(service, "status", "loadBalancer", "ingress", default=[])
    return [ip_address(entry["ip"]) for entry in entries if "ip" in entry]


def _open_to(service: Json, pool: Json) -> bool:
    namespaces = dig(pool, "spec", "serviceAllocation", "namespaces")
    named = _setting(service, "address-pool") in ("", pool["metadata"]["name"])
    return named and (not namespaces or service["metadata"]["namespace"] in namespaces)


def _choose(service: Json, pools: list[Json] | None, taken: set[_Address]) -> list[_Address]:
    """The addresses that `service` should have. `pools` is None on a cloud. A ValueError says why there are none."""
    asked = _setting(service, "loadBalancerIPs") or service["spec"].get("loadBalancerIP", "")
    allowed = [_CLOUD] if pools is None else [pool for pool in pools if _open_to(service, pool)]
    if asked:
        addresses = [ip_address(text.strip()) for text in asked.split(",")]
        for address in addresses:
            if pools is not None and not any(_usable(pool, address) for pool in allowed):
                raise ValueError(f"{address} is in no pool that this Service may use")
            if address in taken and not _setting(service, "allow-shared-ip"):
                raise ValueError(f"{address} is in use by another Service")
        return addresses
    held = _held(service)
    if held and (pools is None or all(any(_usable(pool, address) for pool in allowed) for address in held)):
        return held
    for pool in allowed:
        if dig(pool, "spec", "autoAssign", default=True) or _setting(service, "address-pool"):
            # The sandbox's Services are IPv4.
            for address in (address for network in _networks(pool) if network.version == 4 for address in network):
                if address not in taken and _usable(pool, address):
                    return [address]
    raise ValueError("no available IPs")


def assign_addresses(world: World) -> Iterator[Request]:
    pools = world.all("ipaddresspools") if world.serves("ipaddresspools") else None
    if pools is not None and "ipaddresspools" not in world.objects:
        return  # Acting before the pools have been listed would take addresses away.
    services = [service for service in world.all("services") if service["spec"].get("type") == "LoadBalancer"]
    holdings = {service["metadata"]["uid"]: _held(service) for service in services}
    for service in services:
        uid = service["metadata"]["uid"]
        if annotation(service, SIMULATE) or (pools is None and service["spec"].get("loadBalancerClass")):
            continue
        taken = {address for holder, held in holdings.items() if holder != uid for address in held}
        try:
            addresses = _choose(service, pools, taken)
        except ValueError as error:
            addresses, message = [], f"Failed to allocate IP: {error}"
            yield warning(world, "Service", service, reason="AllocationFailed", message=message, source="controller")
        if addresses != holdings[uid]:
            holdings[uid] = addresses
            status = {"loadBalancer": {"ingress": [{"ip": str(address)} for address in addresses] or None}}
            body = {"metadata": {"uid": uid}, "status": status}
            yield Request("PATCH", f"{path_of('services', service)}/status", body, "controller", "services")

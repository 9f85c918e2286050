"""All of an API model's common mistakes at once. The engine knows more rules, but stops at the first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from .._base.data import Json
from .model import get

__all__ = ["problems"]


def _whole(value: Any, allowed: range | tuple[int, ...]) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and value in allowed


def problems(model: Json) -> Iterator[str]:
    """No line quotes a secret."""
    properties = get(model, "properties")
    if not isinstance(properties, dict) or not get(model, "apiVersion"):
        yield "apiVersion and properties are required"
        return
    for name in ("orchestratorRelease", "orchestratorVersion"):
        if not isinstance(version := get(properties, f"orchestratorProfile.{name}", ""), str):
            yield f"orchestratorProfile.{name} was read as the number {version}; put it in quotes"
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9-]{1,43}[A-Za-z0-9]", str(get(properties, "masterProfile.dnsPrefix", ""))):
        yield "masterProfile.dnsPrefix needs 3 to 45 letters, digits and hyphens, a letter first and no hyphen last"
    if not _whole(get(properties, "masterProfile.count"), (1, 3, 5)):
        yield "masterProfile.count must be 1, 3 or 5, without quotes"
    keys = get(properties, "linuxProfile.ssh.publicKeys", [])
    if (
        not get(properties, "linuxProfile.adminUsername")
        or not isinstance(keys, list)
        or not keys
        or not get(keys[0], "keyData")
    ):
        yield "linuxProfile needs adminUsername and ssh.publicKeys[0].keyData"
    if get(properties, "orchestratorProfile.kubernetesConfig.useManagedIdentity") is False:
        principal = get(properties, "servicePrincipalProfile")
        if not get(principal, "clientId") or bool(get(principal, "secret")) == bool(
            get(principal, "keyvaultSecretRef")
        ):
            yield "servicePrincipalProfile needs clientId, and either secret or keyvaultSecretRef"
    pools = get(properties, "agentPoolProfiles", [])
    if not isinstance(pools, list):
        yield "agentPoolProfiles must be a list"
        return
    yield from _of_pools(pools)
    if any(get(pool, "osType") == "Windows" for pool in pools):
        yield from _of_windows(get(properties, "windowsProfile"))


def _of_pools(pools: list[Any]) -> Iterator[str]:
    names = [str(get(pool, "name", "")) for pool in pools]
    for index, (name, pool) in enumerate(zip(names, pools, strict=True)):
        if not re.fullmatch(r"[a-z][a-z0-9]{0,11}", name):
            yield f"the pool name {name!r} needs 1 to 12 lowercase letters and digits, a letter first"
        if name in names[:index]:
            yield f"the pool name {name!r} is used twice"
        if not _whole(get(pool, "count"), range(1, 1001)):
            yield f"the pool {name} needs a count from 1 to 1000, without quotes"
        if not get(pool, "vmSize"):
            yield f"the pool {name} needs a vmSize"
    if len(kinds := {str(kind) for pool in pools if (kind := get(pool, "availabilityProfile"))}) > 1:
        yield f"all pools must have the same availabilityProfile, and there are {sorted(kinds)}"


def _of_windows(profile: Any) -> Iterator[str]:
    user, password = str(get(profile, "adminUsername", "")), str(get(profile, "adminPassword", ""))
    classes = sum(bool(re.search(pattern, password)) for pattern in ("[a-z]", "[A-Z]", "[0-9]", "[^a-zA-Z0-9]"))
    if not user or not password:
        yield "a Windows pool needs windowsProfile.adminUsername and windowsProfile.adminPassword"
    # The engine has no rule for the length; Azure refuses it only when the machines are deployed.
    elif classes < 3 or not 8 <= len(password) <= 123 or password.lower() == user.lower():
        yield (
            "windowsProfile.adminPassword needs 8 to 123 characters, three of lowercase, uppercase, digits and others, "
            "and must not be the user's name"
        )

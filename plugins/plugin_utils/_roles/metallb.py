"""MetalLB's two add-ons: the controller with its speakers, then the pools that its webhook must admit."""

from __future__ import annotations

from typing import Any

from ...module_utils._base.data import Json, merge
from ...module_utils._base.errors import InputError
from .charts import Settings, absent, chart_source, no_other_copy, placement
from .metallb_pools import configuration
from .objects import PRIVILEGED
from .variables import role_variables

__all__ = ["metallb_addons"]

# A range that is reserved for documentation, so it can be no one's real address.
_EXAMPLE_POOL = {"name": "example", "addresses": ["192.0.2.240-192.0.2.250"]}

_ON_A_CLOUD = {
    "api_version": "v1",
    "kind": "Node",
    "matching": {"spec.providerID": "^(aws|azure|gce|digitalocean|ibm)://"},
    "level": "warn",
    "msg": "These nodes are on a cloud whose network ignores MetalLB's announcements, so its addresses will not"
    " answer. Use the cloud's own load balancers, and leave metallb out of bootstrap_addons.",
}

_IPVS_WITHOUT_STRICT_ARP = {
    "api_version": "v1",
    "kind": "ConfigMap",
    "namespace": "kube-system",
    "name": "kube-proxy",
    "matching": {r"data.config\.conf": r"""(?ms)\A(?=.*^mode: *["']?ipvs)(?!.*^ +strictARP: *true)"""},
    "msg": "kube-proxy runs in IPVS mode without strictARP, so every node would answer ARP for MetalLB's addresses."
    " To have the role switch it on and restart kube-proxy, add -e metallb_strict_arp=set;"
    " to go on without it, -e metallb_strict_arp=ignore.",
}


def metallb_addons(variables: Any, settings: Settings) -> list[Json]:
    metallb = role_variables("metallb", variables)
    if metallb["state"] == "absent":
        return [absent("metallb", "metallb")]
    if metallb["pools"] is None and settings["sandbox"]:
        metallb["pools"] = role_variables("metallb", {"metallb_pools": [_EXAMPLE_POOL]})["pools"]
    if metallb["pools"] is None:
        raise InputError(
            "metallb_pools is not set, and MetalLB can hand out no address without a pool.",
            hint="""Name free addresses: -e '{"metallb_pools": [{"name": "lan", "addresses": ["FIRST-LAST"]}]}'."""
            """ For no pool of Slipway's at all: -e '{"metallb_pools": []}'.""",
        )
    place = placement("metallb", metallb)
    manifests = configuration(metallb)
    pools = {
        "name": "metallb-pools",
        "role": "metallb",
        "namespace": metallb["namespace"],
        "needs": ["metallb-controller"],
        "manifests": manifests,
        # The webhook refuses a renamed pool or peer for as long as its predecessor exists.
        "prune_first": ["IPAddressPool", "BGPPeer"],
    }
    controller = {
        "name": "metallb-controller",
        **place,
        **chart_source("metallb", metallb["version"], settings),
        "namespace_labels": PRIVILEGED,
        "values": merge(_backend(metallb["backend"]), metallb["values"]),
        "checks": _checks(metallb),
    }
    return [controller, pools if manifests else absent("metallb-pools", "metallb")]


def _backend(backend: str) -> Json:
    # The chart's default moved in 0.16, so both switches are always set. It pins its pods to Linux by itself.
    return {"frrk8s": {"enabled": backend == "frr-k8s"}, "speaker": {"frr": {"enabled": backend == "frr"}}}


def _checks(metallb: Json) -> list[Json]:
    by_chart, by_manifest = "app.kubernetes.io/name=metallb", "app=metallb,component=controller"
    checks = [no_other_copy("MetalLB", "metallb", label_selector=labels) for labels in (by_chart, by_manifest)]
    uses_arp = any("l2" in pool["advertise"] for pool in metallb["pools"])
    return [
        *checks,
        _ON_A_CLOUD,
        *([_IPVS_WITHOUT_STRICT_ARP] if uses_arp and metallb["strict_arp"] == "check" else []),
    ]

import ipaddress
import itertools
import random
import re

import pytest

from plugins.module_utils._base.errors import InputError
from tests.support.roles import REAL, declare, of_kind, present

PEER = {"name": "router", "address": "192.0.2.1", "asn": 64500, "my_asn": 64501}


def pool(*addresses, name="lan", **more):
    return {"name": name, "addresses": list(addresses), **more}


def manifests(**variables):
    return present(declare("metallb", **variables))["metallb-pools"]["manifests"]


def test_the_example_pool_is_only_for_the_sandbox():
    assert [item["kind"] for item in manifests()] == ["IPAddressPool", "L2Advertisement"]
    with pytest.raises(InputError, match="metallb_pools is not set"):
        declare("metallb", REAL)
    assert list(present(declare("metallb", REAL, pools=[]))) == ["metallb-controller"]


def test_each_pool_gets_the_advertisements_it_asks_for():
    pools = [
        pool("192.0.2.0/28", "2001:db8::1-2001:db8::9", l2={"interfaces": ["eth0"]}, advertisement_name="old"),
        pool("198.51.100.0/24", name="wan", advertise=["bgp"], bgp={"localPref": 50}, auto_assign=False),
    ]
    assert [(item["kind"], item["metadata"]["name"], item["spec"]) for item in manifests(pools=pools)] == [
        ("IPAddressPool", "lan", {"addresses": ["192.0.2.0/28", "2001:db8::1-2001:db8::9"]}),
        ("L2Advertisement", "old", {"ipAddressPools": ["lan"], "interfaces": ["eth0"]}),
        ("IPAddressPool", "wan", {"addresses": ["198.51.100.0/24"], "autoAssign": False}),
        ("BGPAdvertisement", "wan", {"ipAddressPools": ["wan"], "localPref": 50}),
    ]


def test_a_peer_s_password_is_only_in_its_secret_and_keeps_its_blanks():
    objects = manifests(peers=[{**PEER, "password": " q,w\\e "}])
    (secret,), (peer,) = of_kind(objects, "Secret"), of_kind(objects, "BGPPeer")
    assert (secret["type"], secret["stringData"]) == ("kubernetes.io/basic-auth", {"password": " q,w\\e "})
    assert peer["spec"]["passwordSecret"] == {"name": secret["metadata"]["name"], "namespace": "metallb-system"}
    assert "q,w" not in str(peer)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"pools": [pool("192.0.2.9-192.0.2.1")]}, "192.0.2.9-192.0.2.1 of pool lan is reversed"),
        ({"pools": [pool("192.0.2.9")]}, "neither a CIDR nor a range"),
        ({"pools": [pool("192.0.2.0/33")]}, "neither a CIDR nor a range"),
        ({"pools": [pool("192.0.2.1-2001:db8::1")]}, "mixes IPv4 and IPv6"),
        ({"pools": [pool()]}, "pool lan has no addresses"),
        ({"pools": [pool("192.0.2.0/28"), pool("192.0.2.32/28")]}, "names lan twice"),
        (
            {"pools": [pool("192.0.2.0/28"), pool("192.0.2.15-192.0.2.20", name="dmz")]},
            "192.0.2.0/28 of pool lan and 192.0.2.15-192.0.2.20 of pool dmz",
        ),
        ({"pools": [pool("2001:db8::/120", advertise="bgp")]}, "-e metallb_backend=frr-k8s"),
        ({"pools": [pool("192.0.2.0/28", bgp={"localPref": 1})]}, "does not list bgp"),
        ({"peers": [{**PEER, "spec": {"bfdProfile": "fast"}}]}, "sets bfdProfile, which the native backend lacks"),
        ({"peers": [{**PEER, "spec": {"password": "x"}}]}, "would show its password"),
        ({"peers": [{**PEER, "asn": 2**32}]}, "peer router: asn must be between"),
        ({"peers": [{**PEER, "address": "router.test"}]}, "is not an IP address"),
    ],
)
def test_refusals(variables, message):
    with pytest.raises(InputError, match=re.escape(message)):
        declare("metallb", **variables)


def test_pools_are_refused_exactly_when_they_share_an_address():
    generator, outcomes = random.Random(4), set()
    for _round in range(200):
        spans = [(generator.choice([4, 6]), *sorted(generator.choices(range(40), k=2))) for _pool in range(3)]
        kinds = {4: ipaddress.IPv4Address, 6: ipaddress.IPv6Address}
        pools = [pool(f"{kinds[v](low)}-{kinds[v](high)}", name=f"p{n}") for n, (v, low, high) in enumerate(spans)]
        members = [{(v, number) for number in range(low, high + 1)} for v, low, high in spans]
        shared = any(one & other for one, other in itertools.combinations(members, 2))
        outcomes.add(shared)
        if shared:
            with pytest.raises(InputError, match="overlap"):
                manifests(pools=pools)
        else:
            assert len(manifests(pools=pools)) == 6
    assert outcomes == {True, False}


@pytest.mark.parametrize(("backend", "switches"), [("native", [0, 0]), ("frr-k8s", [1, 0]), ("frr", [0, 1])])
def test_both_backend_switches_are_always_set(backend, switches):
    values = declare("metallb", backend=backend)[0]["values"]
    assert [values["frrk8s"]["enabled"], values["speaker"]["frr"]["enabled"]] == switches

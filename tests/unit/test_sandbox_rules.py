"""The simulator's rules, which are pure: a world goes in and requests come out."""

import pytest

from roles.sandbox.files.sandbox.simulator.addresses import assign_addresses
from roles.sandbox.files.sandbox.simulator.controllers import fill_ca_bundles, register_brokers
from roles.sandbox.files.sandbox.simulator.pods import SIMULATE, run_pods
from roles.sandbox.files.sandbox.simulator.world import CRDS, World


def item(name, *, namespace="demo", annotations=None, labels=None, **body):
    metadata = {"name": name, "uid": name, "resourceVersion": "1", "generation": 1, "labels": labels}
    metadata.update(annotations=annotations, creationTimestamp="1970-01-01T00:01:40Z")
    return {"metadata": {**metadata, **({"namespace": namespace} if namespace else {})}, **body}


def world(**resources):
    objects = {name: {entry["metadata"]["uid"]: entry for entry in items} for name, items in resources.items()}
    return World(objects, now=100, ca_bundle="Q0E=")


def balancer(name="a", *, held=None, annotations=None, **spec):
    status = {"loadBalancer": {"ingress": [{"ip": held}] if held else []}}
    return item(name, annotations=annotations, spec={"type": "LoadBalancer", **spec}, status=status)


def pool(*addresses, name="main", **spec):
    return item(name, spec={"addresses": addresses, **spec})


def outcome(services, pools):
    """Each request as an address, None for taking one away, or the reason given in an event."""
    metallb = {CRDS: [item("ipaddresspools.metallb.io", namespace=None)], "ipaddresspools": pools}
    return [
        request.body["message"].partition(": ")[2]
        if request.method == "POST"
        else (request.body["status"]["loadBalancer"]["ingress"] or [{"ip": None}])[0]["ip"]
        for request in assign_addresses(world(services=services, **({} if pools is None else metallb)))
    ]


RANGE = pool("192.0.2.10 - 192.0.2.11")
MANUAL = pool("192.0.2.64/30", name="manual", autoAssign=False)
NONE_LEFT = "no available IPs"


@pytest.mark.parametrize(
    ("services", "pools", "expected"),
    [
        ([balancer("a"), balancer("b")], None, ["203.0.113.1", "203.0.113.2"]),
        ([balancer(loadBalancerIP="198.51.100.7")], None, ["198.51.100.7"]),
        ([balancer(held="198.51.100.7")], None, []),
        ([balancer(loadBalancerClass="other")], None, []),
        ([balancer(annotations={SIMULATE: "NotReady"})], None, []),
        ([balancer()], [], [NONE_LEFT]),
        ([balancer("a"), balancer("b", held="192.0.2.10"), balancer("c")], [RANGE], ["192.0.2.11", NONE_LEFT]),
        ([balancer(annotations={"metallb.io/loadBalancerIPs": "192.0.2.11"})], [RANGE], ["192.0.2.11"]),
        ([balancer(loadBalancerIP="192.0.2.9")], [RANGE], ["192.0.2.9 is in no pool that this Service may use"]),
        (
            [balancer("a", loadBalancerIP="192.0.2.10"), balancer("b", held="192.0.2.10")],
            [RANGE],
            ["192.0.2.10 is in use by another Service"],
        ),
        ([balancer()], [MANUAL], [NONE_LEFT]),
        ([balancer(annotations={"metallb.io/address-pool": "manual"})], [RANGE, MANUAL], ["192.0.2.64"]),
        ([balancer()], [pool("2001:db8::/32", "nonsense", "192.0.2.0/24", avoidBuggyIPs=True)], ["192.0.2.1"]),
        ([balancer()], [pool("192.0.2.0/24", serviceAllocation={"namespaces": ["other"]})], [NONE_LEFT]),
        ([balancer(held="192.0.2.99")], [RANGE], ["192.0.2.10"]),
        ([balancer(held="192.0.2.99")], [], [NONE_LEFT, None]),
    ],
)
def test_addresses(services, pools, expected):
    assert outcome(services, pools) == expected


def test_no_address_is_touched_before_the_pools_are_listed():
    unlisted = world(
        services=[balancer(held="192.0.2.10")], **{CRDS: [item("ipaddresspools.metallb.io", namespace="")]}
    )
    assert list(assign_addresses(unlisted)) == []


def pod(**annotations):
    spec = {"nodeName": "linux-1", "containers": [{"name": "main", "image": "demo:1"}]}
    return item("pod", annotations=annotations, labels={"app": "demo"}, spec=spec)


def settle(state):
    """The pod's first container, once the rule has nothing more to say."""
    state.all("pods")[0].update(status=list(run_pods(state))[-1].body["status"])
    assert list(run_pods(state)) == []
    return state.all("pods")[0]["status"]["containerStatuses"][0]


def test_a_delayed_pod_sets_an_alarm_and_is_ready_after_it():
    state = world(pods=[pod(**{"sandbox.slipway.dev/start-seconds": "5"})])
    assert not settle(state)["ready"]
    state.now = state.alarms[0]
    assert state.now >= 105
    assert settle(state)["ready"]


@pytest.mark.parametrize("annotations", [{SIMULATE: "Typo"}, {"sandbox.slipway.dev/start-seconds": "soon"}])
def test_a_misspelt_annotation_does_not_pass_for_ready(annotations):
    assert "takes one of" in settle(world(pods=[pod(**annotations)]))["state"]["waiting"]["message"]


def served(*, ready, **resources):
    backend = {**pod(), "status": {"conditions": [{"type": "Ready", "status": str(ready)}]}}
    return world(pods=[backend], services=[item("backend", spec={"selector": {"app": "demo"}})], **resources)


@pytest.mark.parametrize(
    ("name", "ready", "patched"),
    [
        ("metallb-webhook", True, ["metallb-webhook-cert", "bgppeers.metallb.io", "metallb-webhook"]),
        ("metallb-webhook", False, []),
        ("somebody-else", True, []),
    ],
)
def test_bundles_are_filled_only_by_a_known_controller_that_is_ready(name, ready, patched):
    webhook = {"name": "hook", "clientConfig": {"service": {"name": "backend", "namespace": "demo"}}}
    state = served(
        ready=ready,
        validatingwebhookconfigurations=[item(name, namespace=None, webhooks=[webhook])],
        **{CRDS: [item("bgppeers.metallb.io", namespace=None)]},
    )
    assert [request.path.rpartition("/")[2] for request in fill_ca_bundles(state)] == patched


@pytest.mark.parametrize("ready", [True, False])
def test_a_broker_is_as_ready_as_its_pod(ready):
    broker = item("osba", namespace=None, spec={"url": "https://backend.demo.svc.cluster.local:443"})
    state = served(ready=ready, clusterservicebrokers=[broker])
    (request,) = register_brokers(state)
    assert request.body["status"]["conditions"][0]["status"] == str(ready)
    broker.update(request.body)
    assert list(register_brokers(state)) == []

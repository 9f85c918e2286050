"""The programs of a sandbox and their flags. Paths are relative, because the folder may be too deep for a socket."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from plugins.module_utils._base.errors import MissingRequirementError
from plugins.module_utils._base.files import write_file
from plugins.module_utils._base.requirements import find_program

from .credentials import SYSTEM
from .home import Home, Record

__all__ = ["APISERVER", "ETCD", "ON_DUTY", "command", "names", "prepare"]

ETCD, APISERVER = "etcd", "kube-apiserver"
# This program itself: the simulator and the caretaker, or only the caretaker where nothing is simulated.
_SIMULATOR, _CARETAKER = "simulator", "caretaker"
#: What either writes to its log once it knows which processes to end.
ON_DUTY = "Looking after the sandbox."
_CONTROLLERS, _SCHEDULER = "kube-controller-manager", "kube-scheduler"
_SOCKETS = ("client.sock:0", "peer.sock:0")
_CLIENT = ("--kubeconfig=pki/system.kubeconfig", "--secure-port=0", "--leader-elect=false")
_RATE = ("--kube-api-qps=200", "--kube-api-burst=400")

# The reviews in these groups are questions, although they are sent as POST.
_REVIEWS = [{"group": "authorization.k8s.io"}, {"group": "authentication.k8s.io"}]
_AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "rules": [
        {"level": "None", "users": [SYSTEM, "system:apiserver"]},
        {"level": "None", "resources": _REVIEWS},
        {"level": "Metadata", "verbs": ["create", "update", "patch", "delete", "deletecollection"]},
    ],
}


def names(record: Record) -> tuple[str, ...]:
    """The components in the order of their start. The last one looks after the others."""
    rest = (_CARETAKER,) if record.mode == "api" else (_CONTROLLERS, _SCHEDULER, _SIMULATOR)
    return (ETCD, APISERVER, *rest)


def _program(name: str) -> str:
    remedy = (
        "The sandbox needs etcd, kube-apiserver, kube-controller-manager and kube-scheduler. "
        "On Linux x86-64, `make tools` in a Slipway checkout puts them in .tools/bin; put that on PATH."
    )
    if not Path("/proc/self/stat").exists():
        raise MissingRequirementError("The sandbox runs only on Linux.", hint="Use a real cluster here.")
    return find_program(name, remedy=remedy)


def _etcd() -> list[str]:
    client, peer = (f"unix://{name}" for name in _SOCKETS)
    return [
        "--data-dir=etcd",
        f"--listen-client-urls={client}",
        f"--advertise-client-urls={client}",
        f"--listen-peer-urls={peer}",
        f"--initial-advertise-peer-urls={peer}",
        f"--initial-cluster=default={peer}",
        "--logger=zap",
        "--log-level=error",
    ]


def _apiserver(record: Record) -> list[str]:
    # Nothing would lift the not-ready taint, since no node controller runs.
    disabled = ["TaintNodesByCondition"]
    if not record.webhooks:
        disabled += ["MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"]
    return [
        f"--etcd-servers=unix://{_SOCKETS[0]}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        f"--secure-port={record.port}",
        "--endpoint-reconciler-type=none",
        "--tls-cert-file=pki/apiserver.crt",
        "--tls-private-key-file=pki/apiserver.key",
        "--client-ca-file=pki/ca.crt",
        "--token-auth-file=pki/tokens.csv",
        "--anonymous-auth=false",
        "--authorization-mode=RBAC",
        "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
        "--service-account-key-file=pki/service-accounts.key",
        "--service-account-signing-key-file=pki/service-accounts.key",
        "--service-cluster-ip-range=10.96.0.0/16",
        "--allow-privileged",
        f"--disable-admission-plugins={','.join(disabled)}",
        "--enable-aggregator-routing",
        "--egress-selector-config-file=egress.json",
        "--audit-policy-file=audit-policy.json",
        "--audit-log-path=audit/audit.log",
        "--audit-log-maxsize=20",
        "--audit-log-maxbackup=1",
        "--profiling=false",
    ]


def command(name: str, record: Record) -> list[str]:
    if name in (_SIMULATOR, _CARETAKER):
        return [sys.executable, str(Path(__file__).resolve().parent), "simulate", "--dir=."]
    flags = {
        ETCD: _etcd(),
        APISERVER: _apiserver(record),
        _CONTROLLERS: [
            *_CLIENT,
            *_RATE,
            # Simulated nodes renew no lease, so this controller would declare them dead.
            "--controllers=*,-node-lifecycle-controller",
            "--service-account-private-key-file=pki/service-accounts.key",
            "--root-ca-file=pki/ca.crt",
            # Its default lies under /usr, and is created if it is missing.
            "--flex-volume-plugin-dir=volume-plugins",
        ],
        _SCHEDULER: [*_CLIENT, *_RATE],
    }
    return [_program(name), *flags[name]]


def prepare(name: str, home: Home, record: Record) -> None:
    """Put the folder in the state in which `name` can start."""
    if name == ETCD:
        for socket in _SOCKETS:
            (home.path / socket).unlink(missing_ok=True)
    if name == APISERVER:
        # The API server dials whatever a conversion webhook, an APIService or a node names.
        # Sending those calls to a proxy that does not exist keeps them all on this machine.
        nowhere = {"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": "the-sandbox-dials-nothing"}}}
        networks = ["cluster"] if record.webhooks else ["cluster", "controlplane"]
        egress = {
            "apiVersion": "apiserver.k8s.io/v1beta1",
            "kind": "EgressSelectorConfiguration",
            "egressSelections": [{"name": network, "connection": nowhere} for network in networks],
        }
        write_file(home.path / "egress.json", json.dumps(egress))
        write_file(home.path / "audit-policy.json", json.dumps(_AUDIT_POLICY))

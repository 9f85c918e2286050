"""Traefik's add-on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...module_utils._base.data import Json, merge
from ...module_utils._base.errors import InputError, bullet_list
from .charts import Settings, absent, chart_source, no_other_copy, placement, version_of
from .objects import LINUX, check_address, check_name, given, manifest
from .variables import role_variables

__all__ = ["traefik_addons"]

_OLDEST_CHART = 40

# The schema leaves `service` open, so with an old `service.type: ClusterIP` the chart makes a public load balancer.
_MOVED_INTO_SPEC = (
    "type",
    "externalIPs",
    "externalTrafficPolicy",
    "ipFamilies",
    "ipFamilyPolicy",
    "loadBalancerClass",
    "loadBalancerIP",
    "loadBalancerSourceRanges",
)
_REPLACED = {
    "ssl": "traefik_tls and traefik_redirect",
    "serviceType": "traefik_service_type",
    "loadBalancerIP": "traefik_address",
    "replicas": "traefik_replicas",
    "dashboard": "traefik_dashboard",
}
_REPLACED_IN_PORT = {"redirectTo": "http.redirections", "redirections": "http.redirections", "tls": "http.tls"}


def traefik_addons(variables: Any, settings: Settings) -> list[Json]:
    traefik = role_variables("traefik", variables)
    if traefik["state"] == "absent":
        return [absent("traefik", "traefik")]
    place = placement("traefik", traefik)
    _check(traefik)
    secret = traefik["certificate_secret"]
    manifests = []
    if traefik["certificate"]:
        secret = f"{traefik['release_name']}-default-certificate"
        data = {"tls.crt": traefik["certificate"], "tls.key": traefik["certificate_key"]}
        manifests.append(manifest("v1", "Secret", secret, type="kubernetes.io/tls", stringData=data))
    lift = " To run a second one, give it its own traefik_ingress_class and add -e traefik_allow_other_copies=true."
    checks = [
        no_other_copy("Traefik", "traefik", kind=kind, label_selector="app.kubernetes.io/name=traefik", lift=lift)
        for kind in (() if traefik["allow_other_copies"] else ("Deployment", "DaemonSet"))
    ]
    addon = {
        "name": "traefik",
        **place,
        **chart_source("traefik", traefik["version"], settings),
        "values": merge(_values(traefik, secret), traefik["values"]),
        **given(secret_values=traefik["secret_values"], manifests=manifests, checks=checks),
    }
    return [addon]


def _values(traefik: Json, secret: str | None) -> Json:
    ports: Json = {}
    if not traefik["tls"]:
        ports["websecure"] = {"expose": {"default": False}}
    if traefik["redirect"]:
        target = {"to": "websecure", "scheme": "https", "permanent": True}
        ports["web"] = {"http": {"redirections": {"entryPoint": target}}}
    service = given(
        spec=given(type=traefik["service_type"], loadBalancerIP=traefik["address"]),
        annotations=given(**{"metallb.io/address-pool": traefik["address_pool"]}),
    )
    return {
        "global": {"checkNewVersion": False, "sendAnonymousUsage": False},
        "nodeSelector": LINUX,
        "deployment": {"replicas": traefik["replicas"]},
        "service": service,
        "ingressClass": {"name": traefik["ingress_class"], "isDefaultClass": traefik["default_ingress_class"]},
        "api": {"dashboard": traefik["dashboard"]},
        "ingressRoute": {"dashboard": {"enabled": traefik["dashboard"]}},
        **given(ports=ports, tlsStore=secret and {"default": {"defaultCertificate": {"secretName": secret}}}),
    }


def _check(traefik: Json) -> None:
    check_name(traefik["ingress_class"], "traefik_ingress_class")
    if traefik["version"] and version_of(traefik["version"], "traefik_version")[0] < _OLDEST_CHART:
        raise InputError(
            f"traefik_version {traefik['version']} is older than chart {_OLDEST_CHART}, whose values the role sets.",
            hint="It is the chart's version, such as 41.3.0, and not the proxy's.",
        )
    if old := list(_old_names(traefik["values"])):
        raise InputError(f"traefik_values has names from an older chart:\n{bullet_list(old)}")
    for key in ("redirect", "certificate", "certificate_secret"):
        if traefik[key] and not traefik["tls"]:
            raise InputError(f"traefik_{key} needs TLS, which is off.", hint="Unset it, or add -e traefik_tls=true")
    for key in ("address", "address_pool"):
        if traefik[key] and traefik["service_type"] != "LoadBalancer":
            raise InputError(f"traefik_{key} needs traefik_service_type LoadBalancer, not {traefik['service_type']}.")
    if traefik["address"]:
        check_address(traefik["address"], "traefik_address")
    if traefik["certificate"] and traefik["certificate_secret"]:
        raise InputError("traefik_certificate and traefik_certificate_secret exclude each other.")
    if bool(traefik["certificate"]) != bool(traefik["certificate_key"]):
        raise InputError("traefik_certificate and traefik_certificate_key must be set together.")
    if traefik["certificate"]:
        _check_pair(traefik["certificate"], traefik["certificate_key"])


def _old_names(values: Json) -> Iterator[str]:
    def section(parent: Json, key: str) -> Json:
        return child if isinstance(child := parent.get(key), dict) else {}

    yield from (f"{key}: use {new}" for key, new in _REPLACED.items() if key in values)
    service, ports = section(values, "service"), section(values, "ports")
    others = section(service, "additionalServices")
    services = {"service": service, **{f"service.additionalServices.{name}": section(others, name) for name in others}}
    for path, fields in services.items():
        yield from (f"{path}.{key}: use {path}.spec.{key}" for key in _MOVED_INTO_SPEC if key in fields)
    for name in ports:
        moved = _REPLACED_IN_PORT.items()
        yield from (f"ports.{name}.{key}: use ports.{name}.{new}" for key, new in moved if key in section(ports, name))


def _check_pair(certificate: str, key: str) -> None:
    """With a pair that it cannot load, Traefik turns ready all the same and serves a self-signed certificate."""
    # ansible-core depends on this package. It is imported late because that takes longer than all the rest.
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    hint = "Give the PEM text itself, for example with lookup('ansible.builtin.file', ...)."
    try:
        public = x509.load_pem_x509_certificate(certificate.encode()).public_key()
    except ValueError:
        raise InputError("traefik_certificate is not a PEM certificate.", hint=hint) from None
    try:
        private = load_pem_private_key(key.encode(), password=None)
    except (ValueError, TypeError):
        raise InputError("traefik_certificate_key is not a PEM key without a passphrase.", hint=hint) from None
    if private.public_key() != public:
        raise InputError("traefik_certificate_key is not the key of the first certificate in traefik_certificate.")

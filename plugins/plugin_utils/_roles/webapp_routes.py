"""The objects that lead a host name to a web application, and a share of it to its canary."""

from __future__ import annotations

import re

from ...module_utils._base.data import Json
from ...module_utils._base.errors import InputError
from ...module_utils._kube.objects import DNS_LABEL
from .objects import check_name, given, manifest, texts

__all__ = ["routes"]


def routes(app: Json, title: str) -> list[Json]:
    if not app["host"]:
        if unused := [key for key in ("canary", "tls_secret") if app[key]]:
            raise InputError(f"{title}: {unused[0]} needs a host.")
        return []
    if not re.fullmatch(rf"{DNS_LABEL}(\.{DNS_LABEL})*", app["host"]):
        raise InputError(f"{title}: host must be a DNS name in lower case, without a scheme, port or wildcard.")
    if not re.fullmatch(r"[\w/.~%@:+=,-]+", app["path"], re.ASCII):
        raise InputError(f"{title}: path must be the plain beginning of a URL's path, such as /api.")
    if app["canary"]:
        check_name(app["canary"]["name"], f"{title}: canary.name")
        if app["canary"]["weight"] > 100:
            raise InputError(f"{title}: canary.weight is a percentage, so at most 100.")
        if app["route"] == "ingress":
            raise InputError(f"{title}: an Ingress has no weights.", hint="Set `route: traefik` or `route: istio`.")
    objects = {"ingress": _ingress, "traefik": _traefik, "istio": _istio}[app["route"]](app)
    for item in objects:
        item["metadata"].update(given(annotations=texts(app["route_annotations"], f"{title}: route_annotations")))
    return objects


def _shares(app: Json) -> list[tuple[str, int]]:
    canary = app["canary"]
    if not canary:
        return [(app["name"], 100)]
    return [(app["name"], 100 - canary["weight"]), (canary["name"], canary["weight"])]


def _ingress(app: Json) -> list[Json]:
    backend = {"service": {"name": app["name"], "port": {"name": "http"}}}
    rule = {"host": app["host"], "http": {"paths": [{"path": app["path"], "pathType": "Prefix", "backend": backend}]}}
    tls = app["tls_secret"] and [{"hosts": [app["host"]], "secretName": app["tls_secret"]}]
    spec = given(ingressClassName=app["ingress_class"], rules=[rule], tls=tls)
    return [manifest("networking.k8s.io/v1", "Ingress", app["name"], spec=spec)]


def _traefik(app: Json) -> list[Json]:
    route = {
        "kind": "Rule",
        "match": f"Host(`{app['host']}`) && PathPrefix(`{app['path']}`)",
        "services": [{"name": name, "port": 80, "weight": weight} for name, weight in _shares(app)],
    }
    specs: dict[str, Json] = {app["name"]: {"entryPoints": ["web", "websecure"]}}
    if app["tls_secret"]:
        # A route with a certificate answers HTTPS only.
        specs[app["name"]] = {"entryPoints": ["web"]}
        specs[f"{app['name']}-tls"] = {"entryPoints": ["websecure"], "tls": {"secretName": app["tls_secret"]}}
    return [
        manifest("traefik.io/v1alpha1", "IngressRoute", name, spec={**spec, "routes": [route]})
        for name, spec in specs.items()
    ]


def _istio(app: Json) -> list[Json]:
    hosts = [app["host"]]
    servers: list[Json] = [{"hosts": hosts, "port": {"name": "http", "number": 80, "protocol": "HTTP"}}]
    if app["tls_secret"]:
        tls = {"mode": "SIMPLE", "credentialName": app["tls_secret"]}
        servers.append({"hosts": hosts, "port": {"name": "https", "number": 443, "protocol": "HTTPS"}, "tls": tls})
    route = {
        "match": [{"uri": {"prefix": app["path"]}}],
        "route": [
            {"destination": {"host": name, "port": {"number": 80}}, "weight": weight} for name, weight in _shares(app)
        ],
    }
    specs = {
        "Gateway": {"selector": app["gateway_selector"], "servers": servers},
        "VirtualService": {"hosts": hosts, "gateways": [app["name"]], "http": [route]},
    }
    return [manifest("networking.istio.io/v1", kind, app["name"], spec=spec) for kind, spec in specs.items()]

"""Istio's add-ons: CRDs, control planes, node agents, gateways, and the namespaces of the mesh."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from ...module_utils._base.data import Json, dig, merge
from ...module_utils._base.errors import InputError
from .charts import Settings, absent, chart_source, no_other_copy, placement, unstamped
from .istio_revisions import CANARY_MINORS, Revision, Revisions, revisions_of
from .objects import LINUX, PRIVILEGED, check_address, check_name, check_unique, given, manifest
from .variables import role_variables

__all__ = ["istio_addons"]

# From each release's announcement. The charts carry no kubeVersion, so Helm itself would never object.
_KUBERNETES = {
    "1.27": ["1.29", "1.33"],
    "1.28": ["1.29", "1.34"],
    "1.29": ["1.31", "1.35"],
    "1.30": ["1.32", "1.36"],
    "1.31": ["1.32", "1.36"],
    "1.32": ["1.33", "1.37"],
}

# istiod would switch its webhooks from Ignore to Fail by itself, and then disagree with every later render.
_FAIL_CLOSED = {"base": {"validationFailurePolicy": "Fail"}}

_AMBIENT_IN_USE = {
    "when": "absent",
    "api_version": "v1",
    "kind": "Namespace",
    "label_selector": "istio.io/dataplane-mode=ambient",
    "msg": "These namespaces are still in the ambient mesh, and their pods would lose the network without ztunnel."
    " Remove their istio.io/dataplane-mode label first.",
}


def istio_addons(variables: Any, settings: Settings) -> list[Json]:
    istio = role_variables("istio", variables)
    if istio["state"] == "absent":
        return [absent("istio", "istio")]
    placement("istio", istio)
    check_name(istio["gateway_namespace"], "istio_gateway_namespace")
    for part in ("base", "ingress", "egress"):
        check_name(istio[f"{part}_release_name"], f"istio_{part}_release_name", longest=40)
    mesh = _Mesh(istio, revisions_of(istio), settings)
    return [
        mesh.base(),
        *map(mesh.istiod, mesh.revisions.present),
        mesh.cni() if mesh.uses_cni else absent("istio-cni", "istio"),
        mesh.ztunnel() if mesh.ambient else absent("ztunnel", "istio"),
        mesh.ingress() if istio["ingress_gateway"] else absent("istio-ingress", "istio"),
        mesh.gateway("egress", {"type": "ClusterIP"}) if istio["egress_gateway"] else absent("istio-egress", "istio"),
        mesh.members(),
        *(absent(revision.named("istiod"), "istio") for revision in mesh.revisions.absent),
    ]


@dataclass(frozen=True)
class _Mesh:
    istio: Json
    revisions: Revisions
    settings: Settings

    @property
    def ambient(self) -> bool:
        return bool(self.istio["mode"] == "ambient")

    @property
    def uses_cni(self) -> bool:
        return self.ambient or self.istio["cni"]

    @property
    def control_plane(self) -> str:
        return self.revisions.active.named("istiod")

    def base(self) -> Json:
        values = {
            **_FAIL_CLOSED,
            "global": {"istioNamespace": self.istio["namespace"]},
            "defaultRevision": self.revisions.active.name,
        }
        other_copy = f"metadata.namespace!={self.istio['namespace']}"
        return {
            **self._addon("istio-base", "base", self.revisions.newest_version, values, self.istio["base_values"]),
            "release_name": self.istio["base_release_name"],
            "max_minor_step": CANARY_MINORS if self.istio["revisions"] else 1,
            "checks": [no_other_copy("Istio", "istio", label_selector="app=istiod", field_selector=other_copy)],
        }

    def istiod(self, revision: Revision) -> Json:
        values = {
            **_FAIL_CLOSED,
            **self._shared(),
            "nodeSelector": LINUX,
            **given(
                revision=revision.label,
                # Without a revision, istiod's own webhook is the default one already.
                revisionTags=[tag for tag in revision.tags if revision.label or tag != "default"],
                meshConfig=self.istio["mesh_config"],
                cni={"enabled": True} if self.istio["cni"] and not self.ambient else None,
            ),
        }
        if not revision.label and revision is not self.revisions.active:
            # Its webhook selects the same pods as the default tag, so both would inject them.
            values["global"]["operatorManageWebhooks"] = True
        own = merge(self.istio["values"], revision.values)
        supported = dict(_KUBERNETES)
        if (minor := unstamped("istiod", revision.version, self.settings).rpartition(".")[0]) in supported:
            supported["1.0"] = supported[minor]
        return {
            **self._addon(revision.named("istiod"), "istiod", revision.version, values, own, tag="global.tag"),
            "release_name": revision.named(self.istio["release_name"]),
            "needs": ["istio-base"],
            "max_minor_step": 1,
            "kubernetes_versions": supported,
            "checks": [self._unused(revision)],
        }

    def cni(self) -> Json:
        version, own = self.revisions.active.version, self.istio["cni_values"]
        return {
            **self._addon("istio-cni", "cni", version, self._shared(), own, tag="global.tag"),
            "needs": ["istio-base"],
            "version_from": self.control_plane,
            "namespace_labels": PRIVILEGED,
        }

    def ztunnel(self) -> Json:
        active = self.revisions.active
        values = given(
            hub=self._hub(),
            istioNamespace=self.istio["namespace"],
            revision=active.label,
            **{"global": given(platform=self.istio["platform"])},
        )
        return {
            **self._addon("ztunnel", "ztunnel", active.version, values, self.istio["ztunnel_values"], tag="tag"),
            "needs": [self.control_plane, "istio-cni"],
            "version_from": self.control_plane,
            "namespace_labels": PRIVILEGED,
            "checks": [_AMBIENT_IN_USE],
        }

    def ingress(self) -> Json:
        kind, address = self.istio["ingress_service_type"], self.istio["ingress_address"]
        if address:
            check_address(address, "istio_ingress_address")
            if kind != "LoadBalancer":
                raise InputError(f"istio_ingress_address needs istio_ingress_service_type LoadBalancer, not {kind}.")
        return self.gateway("ingress", given(type=kind, loadBalancerIP=address))

    def gateway(self, direction: str, service: Json) -> Json:
        """Its image is the placeholder `auto` until the injector replaces it, so it must follow istiod."""
        active, namespace = self.revisions.active, self.istio["gateway_namespace"]
        values = given(nodeSelector=LINUX, service=service, revision=active.label, platform=self.istio["platform"])
        opted_out = {
            "api_version": "v1",
            "kind": "Namespace",
            "name": namespace,
            "matching": {"metadata.labels.istio-injection": "^disabled$"},
            "msg": "The gateway's namespace has the label istio-injection=disabled, so its pods would never get"
            " their image. Remove the label, or set istio_gateway_namespace.",
        }
        return {
            **self._addon(f"istio-{direction}", "gateway", active.version, values, self.istio[f"{direction}_values"]),
            "namespace": namespace,
            "release_name": self.istio[f"{direction}_release_name"],
            "needs": [self.control_plane],
            "version_from": self.control_plane,
            "checks": [opted_out],
        }

    def members(self) -> Json:
        manifests = [self._namespace(entry) for entry in self.istio["namespaces"]]
        check_unique((item["metadata"]["name"] for item in manifests), "istio_namespaces")
        if self.istio["strict_mtls"]:
            spec = {"mtls": {"mode": "STRICT"}}
            manifests.append(manifest("security.istio.io/v1", "PeerAuthentication", "default", spec=spec))
        if not manifests:
            return absent("istio-mesh", "istio")
        root = dig(
            merge({"meshConfig": self.istio["mesh_config"]}, self.istio["values"]), "meshConfig", "rootNamespace"
        )
        needs = [revision.named("istiod") for revision in self.revisions.present]
        return {
            "name": "istio-mesh",
            "role": "istio",
            "namespace": root or self.istio["namespace"],
            "needs": needs + ["istio-cni"] * self.uses_cni + ["ztunnel"] * self.ambient,
            "manifests": manifests,
        }

    def _namespace(self, entry: str) -> Json:
        name, _equals, target = entry.partition("=")
        check_name(name, "istio_namespaces")
        if name in ("kube-system", self.istio["namespace"]):
            raise InputError(f"istio_namespaces: {name} cannot join the mesh, which depends on its pods.")
        if target and target not in self.revisions.targets:
            known = ", ".join(dict.fromkeys(self.revisions.targets))
            raise InputError(f"istio_namespaces: {entry} names no revision or tag.", hint=f"There are: {known}.")
        default = {"istio.io/dataplane-mode": "ambient"} if self.ambient else {"istio-injection": "enabled"}
        labels = {"istio.io/rev": target} if target else default
        return manifest("v1", "Namespace", name, metadata={"name": name, "labels": labels})

    def _hub(self) -> str:
        # The 1.30 charts default to a registry that has been shut. The proxy's image is in no pod template,
        # so a private registry must be named here as well.
        registry = self.settings.get("image_registry") or "docker.io"
        return str(self.istio["hub"] or f"{registry.rstrip('/')}/istio")

    def _shared(self) -> Json:
        common = given(hub=self._hub(), istioNamespace=self.istio["namespace"], platform=self.istio["platform"])
        return {"global": common, **given(profile="ambient" if self.ambient else None)}

    def _addon(self, name: str, chart: str, version: str | None, ours: Json, own: Json, *, tag: str = "") -> Json:
        """`tag` is the chart's value for the image tag, which says "latest" unless Istio's release tool packed it."""
        addon = {"name": name, "role": "istio", "namespace": self.istio["namespace"]}
        if tag and (release := unstamped(chart, version, self.settings)):
            ours = merge(ours, {"global": {"tag": release}} if tag == "global.tag" else {tag: release})
        elif tag:
            addon["version_values"] = [tag]
        return {**addon, **chart_source(chart, version, self.settings), "values": merge(ours, own)}

    def _unused(self, revision: Revision) -> Json:
        """Our own gateways do not count: a run moves or removes them before it removes their control plane."""
        gateways = [self.istio[f"{direction}_release_name"] for direction in ("ingress", "egress")]
        return {
            "when": "absent",
            "api_version": "v1",
            "kind": "Pod",
            "label_selector": f"app.kubernetes.io/name notin ({','.join(gateways)})",
            "field_selector": "status.phase!=Succeeded,status.phase!=Failed",
            "matching": {
                r"metadata.annotations.istio\.io/rev": f"^{re.escape(revision.name)}$",
                r"metadata.annotations.sidecar\.istio\.io/status": ".",
            },
            "msg": f"These pods still have a proxy of the Istio revision {revision.name}. Move their namespace to"
            " another revision or out of the mesh, and restart them, before that revision is removed.",
        }

"""A web application as an add-on of its own: a Deployment, a Service and a route, with safe defaults."""

from __future__ import annotations

from typing import Any

from ...module_utils._base.data import Json, digest, merge
from ...module_utils._base.errors import InputError
from .charts import absent
from .objects import LINUX, check_image, check_name, check_port, check_unique, environment, given, manifest, texts
from .variables import converted, options_of
from .webapp_routes import routes

__all__ = ["webapp_addons"]

_RESOURCES = {"requests": {"cpu": "50m", "memory": "64Mi"}, "limits": {"memory": "512Mi"}}


def webapp_addons(items: Any, variable: str = "webapp_apps") -> list[Json]:
    """One add-on for each item. `variable` is what errors call the list."""
    apps = converted(items, options_of("webapp")["webapp_apps"], variable)
    check_unique((app["name"] for app in apps), variable)
    for app in apps:
        check_name(app["name"], variable, longest=50)
        app["namespace"] = app["namespace"] or app["name"]
    by_name = {app["name"]: app for app in apps}
    return [
        absent(app["name"], "webapp")
        if app["state"] == "absent"
        else _addon(app, by_name, f"{variable}: {app['name']}")
        for app in apps
    ]


def _addon(app: Json, apps: dict[str, Json], title: str) -> Json:
    _check(app, apps, title)
    name = app["name"]
    selector = {"matchLabels": {"app.kubernetes.io/name": name}}
    port = {"name": "http", "port": 80, "targetPort": "http", "protocol": "TCP"}
    manifests = [
        _deployment(app, selector, title),
        manifest("v1", "Service", name, spec={"selector": selector["matchLabels"], "ports": [port]}),
        *routes(app, title),
    ]
    if app["replicas"] > 1:
        budget = {"maxUnavailable": 1, "selector": selector}
        manifests.append(manifest("policy/v1", "PodDisruptionBudget", name, spec=budget))
    if app["secret_env"]:
        data = texts(app["secret_env"], f"{title}: secret_env")
        manifests.append(manifest("v1", "Secret", f"{name}-env", stringData=data))
    return {
        "name": name,
        "role": "webapp",
        "namespace": app["namespace"],
        "needs": app["needs"] + ([app["canary"]["name"]] if app["canary"] else []),
        "manifests": manifests,
    }


def _check(app: Json, apps: dict[str, Json], title: str) -> None:
    if not app["name"][0].isalpha():
        raise InputError(f"{title}: a Service's name must start with a letter.")
    if not app["image"]:
        raise InputError(f"{title} needs an image.")
    check_image(app["image"], f"{title}: image")
    check_name(app["namespace"], f"{title}: namespace")
    check_port(app["port"], f"{title}: port")
    for key in ("path", "health_path"):
        if app[key] and not app[key].startswith("/"):
            raise InputError(f"{title}: {key} must start with a slash.")
    if app["canary"] and (other := apps.get(app["canary"]["name"])):
        if other is app or other["state"] == "absent":
            raise InputError(f"{title}: its canary must be another application that is present.")
        if other["namespace"] != app["namespace"]:
            hint = f"Give it `namespace: {app['namespace']}`."
            raise InputError(f"{title}: its canary {other['name']} is in another namespace.", hint=hint)


def _deployment(app: Json, selector: Json, title: str) -> Json:
    user = app["run_as_user"]
    spread = {"maxSkew": 1, "topologyKey": "kubernetes.io/hostname", "whenUnsatisfiable": "ScheduleAnyway"}
    pod = {
        "nodeSelector": LINUX,
        "automountServiceAccountToken": False,
        "securityContext": {
            "runAsNonRoot": user != 0,
            "runAsUser": user,
            "runAsGroup": user,
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "topologySpreadConstraints": [{**spread, "labelSelector": selector}],
        "containers": [merge(_container(app, title), app["container"])],
        "volumes": [{"name": "tmp", "emptyDir": {}}],
    }
    # A pod reads its environment once, so a changed secret must change the template.
    checksum = app["secret_env"] and {"slipway.dev/secret-env": digest([app["namespace"], app["secret_env"]])}
    annotations = {**checksum, **texts(app["pod_annotations"], f"{title}: pod_annotations")}
    spec = {
        "replicas": app["replicas"],
        "selector": selector,
        "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxUnavailable": 0, "maxSurge": 1}},
        "template": {
            "metadata": given(labels=selector["matchLabels"], annotations=annotations),
            "spec": merge(pod, app["pod"]),
        },
    }
    return manifest("apps/v1", "Deployment", app["name"], spec=spec)


def _container(app: Json, title: str) -> Json:
    path = app["health_path"]
    probe = {"httpGet": {"path": path, "port": "http"}} if path else {"tcpSocket": {"port": "http"}}
    return given(
        name=app["name"],
        image=app["image"],
        command=app["command"],
        args=app["args"],
        env=environment(app["env"], f"{title}: env"),
        envFrom=[{"secretRef": {"name": f"{app['name']}-env"}}] if app["secret_env"] else None,
        ports=[{"name": "http", "containerPort": app["port"], "protocol": "TCP"}],
        startupProbe={**probe, "periodSeconds": 2, "failureThreshold": 90},
        readinessProbe={**probe, "periodSeconds": 5},
        livenessProbe={**probe, "periodSeconds": 10, "failureThreshold": 6},
        # Routers learn of a terminating pod a moment after it is told to stop.
        lifecycle={"preStop": {"sleep": {"seconds": 5}}},
        resources=app["resources"] or _RESOURCES,
        securityContext={
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": app["read_only"],
            "capabilities": {"drop": ["ALL"]},
        },
        volumeMounts=[{"name": "tmp", "mountPath": "/tmp"}],
    )

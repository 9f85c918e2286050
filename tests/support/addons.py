"""Small objects and charts, and a way to run the add-on modules in a namespace of one test's own."""

import base64
import json
from textwrap import dedent

from tests.support.ansible import finish_module, start_module

SIMULATE = "sandbox.slipway.dev/simulate"


def obj(api_version, kind, name, metadata=None, **rest):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **(metadata or {})}, **rest}


def config_map(name, metadata=None, **data):
    return obj("v1", "ConfigMap", name, metadata, data=data)


def pod_template(name, image="example.test/app:1", simulate=None, **spec):
    metadata = {"labels": {"app": name}, **({"annotations": {SIMULATE: simulate}} if simulate else {})}
    return {"metadata": metadata, "spec": {"containers": [{"name": "main", "image": image}], **spec}}


def deployment(name, replicas=1, kind="Deployment", **pod):
    spec = {"selector": {"matchLabels": {"app": name}}, "template": pod_template(name, **pod)}
    return obj("apps/v1", kind, name, spec=spec if kind == "DaemonSet" else {**spec, "replicas": replicas})


def job(name, metadata=None, **pod):
    spec = {"backoffLimit": 0, "template": pod_template(name, restartPolicy="Never", **pod)}
    return obj("batch/v1", "Job", name, metadata, spec=spec)


def hook(events, weight=0, policy=None):
    marks = {"helm.sh/hook": events, "helm.sh/hook-weight": str(weight)}
    return {"annotations": {**marks, **({"helm.sh/hook-delete-policy": policy} if policy else {})}}


def service(name, port=80, metadata=None, **spec):
    return obj(
        "v1",
        "Service",
        name,
        metadata,
        spec={"selector": {"app": name}, "ports": [{"name": "web", "port": port}], **spec},
    )


def widget_crd(group, **properties):
    spec = {"type": "object", "required": ["size"], "properties": {"size": {"type": "integer"}, **properties}}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    versions = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    definition = {
        "group": group,
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": versions,
    }
    return obj("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"widgets.{group}", spec=definition)


def widget(group, name="one", **spec):
    return obj(f"{group}/v1", "Widget", name, spec=spec)


def write_chart(folder, *templates, version="1.0.0", files=None):
    """A chart whose templates are texts or objects."""
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("templates/*"):
        old.unlink()
    content = {f"templates/{index}.yaml": template for index, template in enumerate(templates)}
    content["Chart.yaml"] = f"apiVersion: v2\nname: {folder.name}\nversion: {version}\n"
    for name, text in {**content, **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text) if isinstance(text, str) else json.dumps(text, indent=1))
    return folder


def actions(result, key="changes"):
    """The changes as "action Kind name", without those of namespaces."""
    return [
        f"{entry['action']} {entry['kind']} {entry['name']}" for entry in result[key] if entry["kind"] != "Namespace"
    ]


def secret_data(secret):
    return {key: base64.b64decode(value).decode() for key, value in secret["data"].items()}


class Site:
    """One test's part of a cluster. Its add-ons and their record live in one namespace."""

    def __init__(self, cluster, namespace):
        self.cluster = cluster
        self.namespace = namespace
        self.group = f"{namespace}.example.test"

    def addon(self, name, *manifests, **options):
        return {"name": name, "namespace": self.namespace, "manifests": list(manifests), **options}

    def start(self, module, *, check=False, diff=False, env=None, **options):
        arguments = {
            "kubeconfig": self.cluster.kubeconfig,
            "record_namespace": f"{self.namespace}-record",
            "timeout": 120,
        }
        return start_module(module, {**arguments, **options}, check=check, diff=diff, env=env)

    def run(self, *addons, fails=False, **options):
        return finish_module(self.start("addons", addons=addons, **options), fails=fails)

    def rollback(self, *, fails=False, **options):
        return finish_module(self.start("addons_rollback", **options), fails=fails)

    def info(self, *, fails=False, **options):
        result = finish_module(self.start("addons_info", **options), fails=fails)
        return {addon["name"]: addon for addon in result["addons"]}

    def quiet(self, *addons, **options):
        """Run, and insist that no write request is sent."""
        before = len(self.cluster.writes())
        result = self.run(*addons, **options)
        assert self.cluster.writes()[before:] == []
        return result

    def unchanged(self, *addons, **options):
        result = self.quiet(*addons, **options)
        assert (result["changed"], result["changes"]) == (False, [])
        return result

    def get(self, kind, name=None):
        return self.cluster.get(kind, name, self.namespace)

    def names(self, kinds):
        return sorted(
            item["metadata"]["name"]
            for item in self.get(kinds)["items"]
            if item["metadata"]["name"] != "kube-root-ca.crt"
        )

    def kubectl(self, *arguments, **options):
        return self.cluster.kubectl("--namespace", self.namespace, *arguments, **options)

    def create_namespace(self):
        self.cluster.kubectl("create", "namespace", self.namespace)

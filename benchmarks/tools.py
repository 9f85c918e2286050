"""Slipway and its peers. Each function writes a tool's files into `folder` and returns its command.

None waits for pods, and each finds the cluster through KUBECONFIG.
"""

import json
import shlex
import subprocess

import yaml

from benchmarks.measure import PEERS, tool_environment
from benchmarks.workload import ADDRESSES, POOL, RELEASES
from tests.support.ansible import ROOT


def playbook(folder, tasks):
    play = {"hosts": "localhost", "gather_facts": False, "vars": {"ansible_pipelining": True}, "tasks": tasks}
    (folder / "play.yml").write_text(json.dumps([play], default=str))
    return ["ansible-playbook", folder / "play.yml"]


def _script(folder, lines):
    (folder / "run.sh").write_text("\n".join(["set -eo pipefail", *lines]))
    return ["bash", folder / "run.sh"]


def _apply_pool(workload):
    return f"kubectl apply --server-side -f {shlex.quote(str(workload.pool))}"


def shell(folder, workload):
    namespaces = [
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}
        for name in sorted({release.namespace for release in RELEASES})
    ]
    (folder / "namespaces.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": namespaces}))
    lines = ["kubectl apply --server-side -f namespaces.json"]
    for release in RELEASES:
        template = [
            "helm",
            "template",
            release.name,
            workload.chart(release),
            "-n",
            release.namespace,
            "--include-crds",
            "-f",
            workload.values(release),
        ]
        apply = f"kubectl apply --server-side --force-conflicts -n {release.namespace} -f -"
        lines.append(f"{shlex.join(map(str, template))} | {apply}")
    return _script(folder, [*lines, _apply_pool(workload)])


def helmfile(folder, workload):
    namespaces = {release.name: release.namespace for release in RELEASES}
    releases = [
        {
            "name": release.name,
            "namespace": release.namespace,
            "chart": str(workload.chart(release)),
            "values": [str(workload.values(release))],
            "needs": [f"{namespaces[need]}/{need}" for need in release.needs],
        }
        for release in RELEASES
    ]
    (folder / "helmfile.yaml").write_text(yaml.safe_dump({"releases": releases}))
    return _script(folder, ["helmfile sync --skip-deps", _apply_pool(workload)])


def terraform_helm(folder, workload):
    releases = {
        release.name: {
            "name": release.name,
            "namespace": release.namespace,
            "create_namespace": True,
            "wait": False,
            "chart": str(workload.chart(release)),
            "values": [json.dumps(release.values)],
            "depends_on": [f"helm_release.{need}" for need in release.needs],
        }
        for release in RELEASES
    }
    providers = {"required_providers": {"helm": {"source": "registry.terraform.io/hashicorp/helm"}}}
    (folder / "main.tf.json").write_text(json.dumps({"terraform": providers, "resource": {"helm_release": releases}}))
    init = ["tofu", "init", f"-plugin-dir={PEERS / 'plugins'}"]
    subprocess.run(init, cwd=folder, env=tool_environment(folder, ""), check=True, capture_output=True)
    return _script(folder, ['KUBE_CONFIG_PATH="$KUBECONFIG" tofu apply -auto-approve', _apply_pool(workload)])


def _k8s(definition, **options):
    return {"kubernetes.core.k8s": {"definition": definition, **options}}


def core_helm(folder, workload):
    tasks = [
        {
            "kubernetes.core.helm": {
                "name": release.name,
                "chart_ref": workload.chart(release),
                "release_namespace": release.namespace,
                "create_namespace": True,
                "values": release.values,
            }
        }
        for release in RELEASES
    ]
    return playbook(folder, [*tasks, _k8s(POOL)])


def core_template(folder, workload):
    tasks = [
        _k8s(
            [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": release.namespace}} for release in RELEASES]
        )
    ]
    for release in RELEASES:
        template = {
            "release_name": release.name,
            "chart_ref": workload.chart(release),
            "release_namespace": release.namespace,
        }
        tasks.append(
            {
                "kubernetes.core.helm_template": {**template, "include_crds": True, "values": release.values},
                "register": "rendered",
            }
        )
        server_side = {"field_manager": "ansible", "force_conflicts": True}
        tasks.append(
            _k8s("{{ rendered.stdout }}", namespace=release.namespace, apply=True, server_side_apply=server_side)
        )
    return playbook(folder, [*tasks, _k8s(POOL)])


def addons_task(folder, workload):
    return playbook(folder, [{"slipway.cluster.addons": {"addons": workload.addons(), "wait": False}}])


def bootstrap(folder, workload):
    variables = {
        "slipway_kubeconfig": "{{ lookup('env', 'KUBECONFIG') }}",
        "slipway_charts": str(workload.folder),
        "slipway_wait": False,
        "bootstrap_addons": ["metallb", "istio", "traefik"],
        "metallb_pools": [{"name": "default", "addresses": ADDRESSES}],
        # The chart's default, which the peers get.
        "metallb_backend": "frr-k8s",
    }
    (folder / "variables.json").write_text(json.dumps(variables))
    return ["ansible-playbook", ROOT / "bootstrap.yml", "-e", "@variables.json"]


SHELL, CORE_HELM, TASK, BOOTSTRAP = (
    "helm template, kubectl apply",
    "kubernetes.core.helm",
    "Slipway, one addons task",
    "Slipway, bootstrap.yml",
)
TOOLS = {
    SHELL: shell,
    "helmfile sync": helmfile,
    "Terraform helm provider": terraform_helm,
    CORE_HELM: core_helm,
    "kubernetes.core.helm_template, k8s": core_template,
    TASK: addons_task,
    BOOTSTRAP: bootstrap,
}

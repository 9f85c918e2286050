"""Each example's bootstrap half, on the sandbox, with the command that its README gives for that."""

import contextlib
import json
import shlex
import shutil

from tests.support.ansible import ROOT, run_command
from tests.support.cluster import sandbox


@contextlib.contextmanager
def tried(example, tmp_path):
    """Yield a way to read the cluster, after a run that changes it and one that does not."""
    folder = shutil.copytree(ROOT / "examples" / example, tmp_path / example, ignore=shutil.ignore_patterns(".slipway"))
    (line,) = (line for line in (folder / "README.md").read_text().splitlines() if "provision_with=sandbox" in line)

    def get(*arguments):
        (kubeconfig,) = folder.glob(".slipway/*/kubeconfig")
        return json.loads(
            run_command("kubectl", "--kubeconfig", kubeconfig, "get", "-o", "json", *arguments, cwd=folder).output
        )

    try:
        assert run_command(*shlex.split(line), cwd=folder).changed
        assert run_command(*shlex.split(line), cwd=folder).changed == 0
        yield get
    finally:
        for started in folder.glob(".slipway/*/sandbox"):
            sandbox("down", started)


def test_ibm_istio(tmp_path):
    with tried("ibm-istio", tmp_path) as get:
        assert get("namespace", "shop")["metadata"]["labels"]["istio-injection"] == "enabled"
        assert [item["spec"]["mtls"]["mode"] for item in get("peerauthentications", "-A")["items"]] == ["STRICT"]
        assert set(get("secret", "database", "-n", "shop")["data"]) == {"host", "password"}


def test_azure_windows(tmp_path):
    with tried("azure-windows", tmp_path) as get:
        assert get("node", "windows-1")["spec"]["taints"] == [{"key": "os", "value": "windows", "effect": "NoSchedule"}]
        on_windows = get("pods", "-A", "--field-selector=spec.nodeName=windows-1")["items"]
        assert [pod["metadata"]["generateName"] for pod in on_windows] == ["windows-agent-"]
        assert len(get("clusterservicebrokers")["items"]) == 1
        assert {port["port"] for port in get("service", "traefik", "-n", "traefik")["spec"]["ports"]} == {80, 443}


def test_aws_kops(tmp_path):
    with tried("aws-kops", tmp_path) as get:
        assert get("service", "database", "-n", "shop")["spec"]["externalName"] == "db.example.org"
        assert get("deployment", "traefik", "-n", "traefik")["status"]["readyReplicas"] == 2


def test_homelab(tmp_path):
    with tried("homelab", tmp_path) as get:
        assert [item["spec"]["ipAddressPools"] for item in get("l2advertisements", "-A")["items"]] == [["lan"]]
        assert (
            get("service", "traefik", "-n", "traefik")["status"]["loadBalancer"]["ingress"][0]["ip"] == "192.168.1.240"
        )

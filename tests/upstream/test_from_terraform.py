"""Moving a MetalLB that Terraform's helm_release installed over to the role, as docs/metallb.md describes."""

import re
import subprocess

from tests.support.ansible import ROOT, environment, run_playbook
from tests.support.cluster import start_cluster
from tests.support.roles import UNDER_TEST

PROVIDER = """
terraform {
  required_providers {
    helm = { source = "registry.terraform.io/hashicorp/helm" }
  }
}
provider "helm" {
  kubernetes = { config_path = "%s" }
}
"""
RELEASE = """
resource "helm_release" "metallb" {
  name             = "metallb"
  namespace        = "metallb"
  create_namespace = true
  chart            = "%s/metallb"
}
"""
POOL = {
    "apiVersion": "metallb.io/v1beta1",
    "kind": "IPAddressPool",
    "metadata": {"name": "lan", "namespace": "metallb"},
    "spec": {"addresses": ["192.0.2.240-192.0.2.250"]},
}
ADVERTISEMENT = {
    **POOL,
    "kind": "L2Advertisement",
    "metadata": {"name": "lan-l2", "namespace": "metallb"},
    "spec": {"ipAddressPools": ["lan"]},
}


def documented(language):
    """The first block of that language under the manual's heading."""
    section = (ROOT / "docs/metallb.md").read_text().partition("## Moving from Terraform")[2]
    return re.search(rf"```{language}\n(.*?)```", section, re.DOTALL)[1]


def identities(cluster):
    kinds = "pods,deployments,daemonsets,services,ipaddresspools,l2advertisements"
    objects = cluster.get(kinds, namespace="metallb")["items"] + cluster.get("crds")["items"]
    return {(item["kind"], item["metadata"]["name"], item["metadata"]["uid"]) for item in objects}


def test_nothing_is_deleted_or_restarted(tmp_path):
    def run(*command, fails=False):
        done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True, check=False)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stdout

    def role(*flags, **options):
        plays = [{"hosts": "localhost", "gather_facts": False, "roles": ["slipway.cluster.metallb"]}]
        variables = {"slipway_kubeconfig": cluster.kubeconfig, "slipway_charts": UNDER_TEST["charts"]}
        return run_playbook(plays, "-e", "@metallb.yml", *flags, cwd=tmp_path, variables=variables, **options)

    with start_cluster(tmp_path) as cluster:
        (tmp_path / "provider.tf").write_text(PROVIDER % cluster.kubeconfig)
        (tmp_path / "main.tf").write_text(RELEASE % UNDER_TEST["charts"])
        run("terraform", "init", f"-plugin-dir={ROOT}/.tools/upstream/plugins")
        run("terraform", "apply", "-auto-approve")
        cluster.apply(POOL, ADVERTISEMENT)
        before = identities(cluster)
        assert "Pod" in {kind for kind, _name, _uid in before}

        (tmp_path / "main.tf").write_text(documented("hcl"))
        assert "0 destroyed" in run("terraform", "apply", "-auto-approve")
        assert run("terraform", "state", "list") == ""

        (tmp_path / "metallb.yml").write_text(documented("yaml"))
        assert "adopt" in role(fails=True).output
        role("-e", "slipway_adopt=true")
        assert role().changed == 0
        run("helm", "uninstall", "metallb", "--namespace=metallb", f"--kubeconfig={cluster.kubeconfig}", fails=True)
        assert identities(cluster) == before

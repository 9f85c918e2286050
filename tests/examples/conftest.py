import json

import pytest

from tests.support.documented import example  # noqa: F401
from tests.support.runs import write

STACK = """
variable "name" {}
module "workers" {
  source = "./workers"
  name   = var.name
}
output "cluster_name" { value = var.name }
output "kubeconfig" {
  value = yamlencode({ clusters = [{ name = var.name, cluster = { server = "https://127.0.0.1:1" } }] })
}
"""
WORKERS = """
variable "name" {}
resource "terraform_data" "pool" { triggers_replace = var.name }
"""


@pytest.fixture
def contexts(cluster, tmp_path):
    """The environment of a user whose kubeconfig has the contexts dev and production, and no current one."""
    config = json.loads(cluster.kubeconfig.read_text())
    config["contexts"] = [{**config["contexts"][0], "name": name} for name in ("dev", "production")]
    del config["current-context"]
    return {"KUBECONFIG": write(tmp_path / "own-kubeconfig", config)}


@pytest.fixture
def windows_taints(cluster):
    """Reads the taints of the Windows node, which has none when the test starts."""
    cluster.kubectl("patch", "node", "windows-1", "--patch", '{"spec": {"taints": []}}')

    def read():
        taints = cluster.get("node", "windows-1")["spec"].get("taints", [])
        return ["{key}={value}:{effect}".format(**taint) for taint in taints]

    return read


@pytest.fixture
def stack(tmp_path):
    """A user's Terraform stack in infrastructure/, with a module for its workers. Its kubeconfig holds its name."""
    write(tmp_path / "infrastructure/workers/main.tf", WORKERS)
    return write(tmp_path / "infrastructure/main.tf", STACK).parent

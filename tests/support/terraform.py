"""Small stacks that need no provider, and ways to see what a run left behind."""

import shutil
from pathlib import Path

import pytest

from tests.support.ansible import environment

KUBECONFIG = (
    "clusters: [{name: default, cluster: {server: 'https://127.0.0.1:1'}}]\nusers: [{user: {token: kube-marker-123}}]\n"
)

SIMPLE = """
variable "size" { default = "small" }
variable "generation" { default = 1 }
resource "terraform_data" "cluster" {
  input            = { size = var.size }
  triggers_replace = var.generation
}
output "size" { value = terraform_data.cluster.output.size }
"""


def needs(program):
    missing = not shutil.which(program, path=environment()["PATH"])
    return pytest.mark.skipif(missing, reason=f"{program} is not on PATH")


both_binaries = pytest.mark.parametrize("binary", ["tofu", pytest.param("terraform", marks=needs("terraform"))])


def write_tree(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def snapshot(root):
    """Every file with its content, and every folder."""
    return {str(path.relative_to(root)): path.is_file() and path.read_bytes() for path in Path(root).rglob("*")}


def files_holding(root, marker):
    return [name for name, content in snapshot(root).items() if content and marker.encode() in content]


def actions(result):
    return {change["address"]: change["action"] for change in result["changes"]}

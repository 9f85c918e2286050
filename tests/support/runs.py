"""What the tests of whole playbooks share."""

import json
import re
from pathlib import Path

# A stack that "builds" a cluster which a test has started.
STACK = """
variable "kubeconfig_file" { type = string }
variable "colour" { default = "red" }
resource "terraform_data" "cluster" { input = var.colour }
output "colour" { value = terraform_data.cluster.output }
output "kubeconfig" {
  value     = file(var.kubeconfig_file)
  sensitive = true
}
"""


def write(path, content):
    """Write text, or data as JSON, which is YAML too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, default=str))
    return path


def inventory(folder, **hosts):
    return write(folder / "inventory.yml", {"clusters": {"hosts": hosts}})


def config_addon(name, **data):
    """An add-on of one ConfigMap, in a namespace of its name."""
    manifest = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data}
    return {"name": name, "namespace": name, "manifests": [manifest]}


def plan_of(play):
    """The line that a plan's summary tells the user to pass."""
    return re.search(r"-e (slipway_expected_plan=\S+)", play.output)[1]


def summary_of(play):
    return play.output.rpartition("Summary] *")[2].partition("\n")[2].partition("PLAY RECAP")[0]


def processes_in(folder):
    """The ids of the processes whose working folder or arguments lie in `folder`."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"{folder}/" in f"{(process / 'cwd').readlink()}/ {(process / 'cmdline').read_text(errors='replace')}":
                found.append(int(process.name))
        except OSError:
            continue
    return found

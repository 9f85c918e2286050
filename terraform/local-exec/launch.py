"""Start Ansible for Terraform's local-exec: with blocking streams, its input in private files, and secrets masked.

The one argument names the environment variable that holds the request. This runs on any Python from 3.9,
without the collection, as Terraform may have fetched the module alone.
"""

from __future__ import annotations

import base64
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

COLLECTION = Path(__file__).resolve().parents[2]


def as_yaml(value: Any) -> str:
    """JSON, with the tag that keeps Ansible from templating it. On a single string, that tag would retype "1.30"."""
    return "!unsafe " + json.dumps(value, ensure_ascii=False)


def secrets_of(request: dict[str, Any]) -> list[str]:
    """Each spelling of each secret, the longest first. Masking shorter ones would only garble the log."""
    found = re.findall(r"""(?:token|password|secret|key-data)["']?\s*:\s*["']?([^\s"',}]+)""", request["kubeconfig"])
    for text in filter(None, request["secret_variables"].values()):
        found += [*text.splitlines(), json.dumps(text)[1:-1], base64.b64encode(text.encode()).decode().rstrip("=")]
    return sorted({text for text in found if len(text.strip()) >= 5}, key=len, reverse=True)


def environment() -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if not name.startswith(("K8S_AUTH_", "TF_VAR_"))}
    # The collection around this module is the one whose content Terraform watches, so it is the one that must run.
    roots = [COLLECTION / "collections", *list(COLLECTION.parents)[2:3]]
    if own := [str(root) for root in roots if (root / "ansible_collections/slipway/cluster").is_dir()]:
        others = env.get("ANSIBLE_COLLECTIONS_PATH", "~/.ansible/collections:/usr/share/ansible/collections")
        env["ANSIBLE_COLLECTIONS_PATH"] = os.pathsep.join([own[0], others])
    return {**env, "SLIPWAY_UNDER_TERRAFORM": "1", "PYTHONUNBUFFERED": "1"}


def run(command: list[str], secrets: list[str]) -> int:
    try:
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment()
        )
    except OSError as error:
        print(f"Cannot run {command[0]}: {error.strerror}. Install ansible-core, or set ansible_playbook.")
        return 127
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _frame: child.send_signal(received))
    os.set_blocking(sys.stdout.fileno(), True)
    for raw in child.stdout or ():
        line = raw.decode(errors="replace")
        for secret in secrets:
            line = line.replace(secret, "********")
        sys.stdout.buffer.write(line.encode())
        sys.stdout.flush()
    return child.wait()


def remove_when_gone(folder: str) -> None:
    """Terraform kills a provisioner that it stops. So another process removes `folder` once this one has ended."""
    listen, _open_until_exit = os.pipe()
    script = 'trap "" INT TERM HUP; read _; rm -rf "$0"'
    null = subprocess.DEVNULL
    subprocess.Popen(["sh", "-c", script, folder], stdin=listen, stdout=null, stderr=null, start_new_session=True)
    os.close(listen)


def main() -> int:
    request = json.loads(os.environ.pop(sys.argv[1]))
    with tempfile.TemporaryDirectory(prefix="slipway-") as folder:
        remove_when_gone(folder)
        kubeconfig, variables = Path(folder, "kubeconfig"), Path(folder, "variables.yml")
        ours = {"provision_with": "existing", "slipway_kubeconfig": str(kubeconfig), "slipway_name": request["name"]}
        given = {**request["variables"], **request["secret_variables"], **ours}
        for file, text in ((kubeconfig, request["kubeconfig"]), (variables, as_yaml(given))):
            file.touch(mode=0o600)
            file.write_text(text, encoding="utf-8")
        return run([*request["command"], "--extra-vars", f"@{variables}"], secrets_of(request))


if __name__ == "__main__":
    sys.exit(main())

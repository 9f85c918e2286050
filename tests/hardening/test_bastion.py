"""The main job over SSH, on a loopback bastion from which the controller's files are hidden."""

import getpass
import os
import shutil
import socket
import subprocess
import sys

import pytest

from tests.support.addons import config_map, secret_data, write_chart
from tests.support.ansible import ROOT, environment, run_command, run_playbook
from tests.support.cluster import eventually
from tests.support.runs import STACK, inventory, write

SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: app}\nstringData: {password: {{ .Values.password }}}\n"


@pytest.fixture
def bastion(tmp_path):
    """The variables of a host behind an sshd that sees neither the collection nor the folder `controller`."""
    if os.geteuid():
        pytest.skip("hiding files from sshd takes a mount namespace, and so root")
    for name in ("host", "user"):
        run_command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name, cwd=tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {
        "ListenAddress": f"127.0.0.1:{port}",
        "HostKey": tmp_path / "host",
        "AuthorizedKeysFile": tmp_path / "user.pub",
        "StrictModes": "no",
        "PidFile": "none",
        "PasswordAuthentication": "no",
        "Subsystem": "sftp internal-sftp",
    }
    config = write(tmp_path / "sshd_config", "".join(f"{name} {value}\n" for name, value in settings.items()))
    (tmp_path / "controller").mkdir()
    # sshd wants an account and an empty folder of its own. It gets both inside the namespace.
    accounts = write(tmp_path / "passwd", "root::0:0::/root:/bin/sh\nsshd:*:65534:65534::/var/empty:/bin/false\n")
    hidden = [tmp_path / "controller", ROOT / "plugins", ROOT / "roles", ROOT / "terraform", "/root", "/var"]
    script = "".join(
        f"mount -t tmpfs -o mode=755 none '{path}' && " for path in hidden if not ROOT.is_relative_to(path)
    )
    script += f"mkdir -p /var/empty && mount --bind '{accounts}' /etc/passwd && "
    script += f"exec '{shutil.which('sshd')}' -De -f '{config}'"
    with subprocess.Popen(["unshare", "--mount", "sh", "-c", script], env=environment()) as server:
        try:
            eventually(lambda: server.poll() is not None or socket.socket().connect_ex(("127.0.0.1", port)) == 0)
            assert server.poll() is None
            yield {
                "ansible_host": "127.0.0.1",
                "ansible_port": port,
                "ansible_user": getpass.getuser(),
                "ansible_ssh_private_key_file": tmp_path / "user",
                "ansible_ssh_args": "-F none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null",
                "ansible_python_interpreter": sys.executable,
                "slipway_dir": tmp_path / "on-the-bastion",
            }
        finally:
            server.terminate()


def test_stack_charts_values_and_manifests_are_carried_over(bastion, cluster, namespace, tmp_path):
    folder = tmp_path / "controller"
    write(folder / "stack/main.tf", STACK)
    write_chart(folder / "chart", SECRET)
    write(folder / "more/app.yml", config_map("app", text="größe"))
    write(folder / "vault", "open sesame")
    run_command(
        "ansible-vault",
        "encrypt",
        write(folder / "values.yml", {"password": "carried"}),
        "--vault-password-file=vault",
        cwd=folder,
    )
    host = {
        **bastion,
        "provision_path": "stack",
        "provision_variables": {"kubeconfig_file": cluster.kubeconfig},
        "slipway_charts": "sample",
        "bootstrap_addons": ["traefik"],
        "nodes_taints": [{"selector": "kubernetes.io/os=windows", "taints": ["os=windows:NoSchedule"]}],
        "bootstrap_extra_addons": [
            {
                "name": "app",
                "namespace": namespace,
                "chart": "chart",
                "values_files": ["values.yml"],
                "manifests": ["more"],
            }
        ],
    }
    flags = ["-i", inventory(folder, far=host), "--vault-password-file=vault"]

    first, again = (run_playbook("bootstrap.yml", *flags, cwd=folder) for _turn in range(2))

    assert (first.changed > 0, again.changed) == (True, 0)
    assert secret_data(cluster.get("secret", "app", namespace)) == {"password": "carried"}
    assert cluster.get("configmap", "app", namespace)["data"] == {"text": "größe"}
    assert "traefik" in run_playbook("playbooks/status.yml", *flags, cwd=folder).output

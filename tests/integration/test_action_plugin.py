"""The controller's side of the modules, through real playbooks."""

import json
import subprocess

from tests.support.addons import Site, config_map, secret_data, write_chart
from tests.support.ansible import environment, run_playbook

BRACES = "{{ .Pod.Name }} and {{ 6*7 }}"
SECRET = """
    apiVersion: v1
    kind: Secret
    metadata: {name: app}
    stringData: {{ toJson .Values.auth }}
"""


def vault(folder, *arguments):
    argv = ["ansible-vault", *arguments, "--vault-password-file", "password"]
    return subprocess.run(
        argv, cwd=folder, env=environment(), capture_output=True, text=True, input="", check=True
    ).stdout


def test_relative_paths_vaulted_files_and_braces(cluster, namespace, tmp_path, temporary):
    site, folder = Site(cluster, namespace), tmp_path / "my inventory"
    write_chart(folder / "charts/app", SECRET, config_map("braces", text="{{ `" + BRACES + "` }}"))
    (folder / "hosts").write_text(
        "here ansible_connection=local ansible_python_interpreter='{{ ansible_playbook_python }}'\n"
    )
    (tmp_path / "password").write_text("open sesame")
    (tmp_path / "whole.yml").write_text("auth: {whole: whole-marker}\n")
    vault(tmp_path, "encrypt", "whole.yml")
    inline = vault(tmp_path, "encrypt_string", "inline-marker", "--name", "inline").replace("\n", "\n  ")
    (folder / "inline.yml").write_text(f"# Grüße\nauth:\n  {inline.rstrip()}\n  plain: after\n")
    chart = {"name": "app", "namespace": namespace, "chart": "charts/app", "values_files": ["whole.yml", "inline.yml"]}
    config = json.loads(cluster.kubeconfig.read_text())
    connection = {"kubeconfig": json.dumps(config)}
    copy = {"name": "copy", "namespace": f"{namespace}-copy", "manifests": [config_map("copy", text="{{ kept }}")]}
    tasks = [
        {"slipway.cluster.helm_render": {**chart, "dest": "out.yml"}, "register": "rendered"},
        {"set_fact": {"kept": "{{ (rendered.objects | selectattr('kind', 'eq', 'ConfigMap') | first).data.text }}"}},
        {"slipway.cluster.addons": {**connection, "record_namespace": namespace, "addons": [chart, copy]}},
    ]
    plays = [{"hosts": "here", "gather_facts": False, "tasks": tasks}]

    output = run_playbook(
        plays,
        "-i",
        folder / "hosts",
        "--vault-password-file=password",
        "-vvv",
        "--diff",
        cwd=tmp_path,
        env={"TMPDIR": temporary},
    ).output

    assert secret_data(site.get("secret", "app")) == {
        "whole": "whole-marker",
        "inline": "inline-marker",
        "plain": "after",
    }
    assert cluster.get("configmap", "copy", f"{namespace}-copy")["data"]["text"] == BRACES
    assert (folder / "out.yml").exists()
    assert "[here] app: applying 2 objects" in output
    assert "-marker" not in output
    assert config["users"][0]["user"]["token"] not in output
    assert [path for path in temporary.rglob("*") if path.is_file()] == []
    assert "Cannot decrypt" in run_playbook(plays, "-i", folder / "hosts", cwd=tmp_path, fails=True).output

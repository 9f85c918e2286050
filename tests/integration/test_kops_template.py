"""The kops_template module. Go templates need the real kops."""

import subprocess

import pytest

from tests.support.ansible import environment, run_module, run_tasks
from tests.support.kops import CLUSTER, EXAMPLE, GROUP, OUTPUTS
from tests.support.terraform import needs, write_tree


def test_dest_is_written_only_on_change_and_with_a_diff(tmp_path):
    arguments = {**EXAMPLE, "values": OUTPUTS, "dest": tmp_path / "out/cluster.yaml"}
    assert run_module("kops_template", arguments, check=True)["changed"] and not (tmp_path / "out").exists()
    assert len(run_module("kops_template", arguments)["objects"]) == 5
    written = arguments["dest"].stat()
    assert not run_module("kops_template", arguments)["changed"] and arguments["dest"].stat().st_ino == written.st_ino
    arguments["values"] = {**OUTPUTS, "node_groups": {"nodes": {"max": 17}}}
    diff = run_module("kops_template", arguments, diff=True)["diff"]
    assert "maxSize: 6" in diff["before"] and "maxSize: 17" in diff["after"]


def test_paths_start_at_the_launch_folder(tmp_path):
    write_tree(
        tmp_path,
        {"t/c.yaml.j2": CLUSTER.replace("1.34.3", "{{ version }}") + "---\n" + GROUP, "v.yml": "version: 1.33.1"},
    )
    task = {
        "slipway.cluster.kops_template": {
            "name": "a.k8s.local",
            "templates": ["t"],
            "values_files": ["v.yml"],
            "dest": "out.yaml",
        }
    }
    assert run_tasks([task], cwd=tmp_path).changed == 1
    assert "kubernetesVersion: 1.33.1" in (tmp_path / "out.yaml").read_text()


GO = {
    "templates/1-cluster.yaml": CLUSTER.replace("a.k8s.local", "{{ .clusterName }}")
    + '  cloudLabels:\n    {{ include "labels.txt" . | indent 4 }}\n',
    "templates/2-group.yaml": GROUP + "  minSize: {{ .nodes.min }}\n  maxSize: {{ .nodes.max }}\n",
    "snippets/labels.txt": "team: a\nsize: s{{ .nodes.max }}",
    "defaults.yaml": "nodes: {min: 1, max: 2}",
    "blue.yaml": "nodes: {max: 5}",
}


@pytest.fixture
def go(tmp_path):
    root = write_tree(tmp_path / "a, b", GO)
    files = [root / "defaults.yaml", root / "blue.yaml"]
    return {
        "name": "a.k8s.local",
        "templates": [root / "templates"],
        "snippets": [root / "snippets"],
        "values_files": files,
    }


@needs("kops")
def test_go_templates_give_the_bytes_of_kops(go, tmp_path):
    run_module("kops_template", {**go, "dest": tmp_path / "out.yaml"})
    flags = ["--template=templates", "--snippets=snippets", "--values=defaults.yaml", "--values=blue.yaml"]
    command = ["kops", "toolbox", "template", "--name=a.k8s.local", "--channel=none", *flags]
    real = subprocess.run(command, cwd=tmp_path / "a, b", env=environment(), check=True, capture_output=True).stdout
    assert (tmp_path / "out.yaml").read_bytes() == real
    assert b"    team: a\n    size: s5\n" in real and b"minSize: 1\n  maxSize: 5" in real


@needs("kops")
def test_a_missing_value_in_a_go_snippet_is_named_with_file_and_line(go, tmp_path):
    snippet = tmp_path / "a, b/snippets/labels.txt"
    snippet.write_text('team: a\nowner: {{ .owner | default "nobody" }}')
    message = run_module("kops_template", go, fails=True)["msg"]
    assert f"{snippet}, line 2" in message and 'no entry for key "owner"' in message
    lenient = {**go, "fail_on_missing": False}
    assert run_module("kops_template", lenient)["objects"][0]["spec"]["cloudLabels"]["owner"] == "nobody"
    snippet.write_text("owner: {{ .owner }}")
    assert "null or missing" in run_module("kops_template", lenient, fails=True)["msg"]

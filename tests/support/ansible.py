"""Running modules and playbooks the way Ansible does, in processes of their own."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_AMBIENT = ("K8S_AUTH_", "KUBE", "ANSIBLE_", "TF_", "HELM_", "AWX_", "AZURE_", "ARM_", "AWS_")


def environment(**changes):
    """This process's environment, less whatever could point a test at a real cluster or cloud."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_AMBIENT) and name != "CI"}
    # Each module run would otherwise compile the whole collection again.
    kept.pop("PYTHONDONTWRITEBYTECODE", None)
    return {
        **kept,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "ANSIBLE_COLLECTIONS_PATH": str(ROOT / "collections"),
        "ANSIBLE_NOCOLOR": "1",
        "KUBECONFIG": os.devnull,
        "CHECKPOINT_DISABLE": "1",
        "AWS_EC2_METADATA_DISABLED": "true",
        **{name: str(value) for name, value in changes.items()},
    }


def start_module(name, arguments, *, check=False, diff=False, env=None, cwd=None):
    """Start a module without its action plugin, which is ten times quicker than a playbook."""
    process = subprocess.Popen(
        [sys.executable, "-m", f"plugins.modules.{name}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=cwd or ROOT,
        env=environment(**{"PYTHONPATH": ROOT, **(env or {})}),
    )
    flags = {"_ansible_check_mode": check, "_ansible_diff": diff}
    process.stdin.write(json.dumps({"ANSIBLE_MODULE_ARGS": {**arguments, **flags}}, default=str))
    process.stdin.close()
    process.stdin = None
    return process


def finish_module(process, *, fails=False):
    """The result of a started module, which must fail if and only if `fails`. None accepts both."""
    stdout, stderr = process.communicate(timeout=600)
    assert stdout.strip(), stderr
    result = json.loads(stdout)
    # This is how a module tells Ansible what to mask. It is never shown.
    result.pop("_ansible_new_secrets", None)
    assert "This is a bug" not in result.get("msg", ""), result["msg"]
    assert fails is None or result.get("failed", False) == fails, result.get("msg", result)
    return result


def run_module(name, arguments, *, fails=False, **options):
    return finish_module(start_module(name, arguments, **options), fails=fails)


def warnings_of(result):
    return json.dumps(result.get("warnings", []))


@dataclass
class Play:
    code: int
    output: str

    @property
    def changed(self):
        """The sum of the recap's changed counts."""
        counts = re.findall(r" : ok=\d+ +changed=(\d+)", self.output)
        assert counts, self.output
        return sum(map(int, counts))


def run_command(*argv, cwd, env=None, fails=False):
    done = subprocess.run(
        argv,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        cwd=cwd,
        env=environment(**(env or {})),
        timeout=1200,
        check=False,
    )
    assert (done.returncode != 0) == fails, done.stdout
    return Play(done.returncode, re.sub(r"\x1b\[[0-9;]*m", "", done.stdout))


def run_playbook(playbook, *flags, cwd, variables=None, env=None, fails=False):
    """Run a playbook, given as a path from the repository's root, an absolute path or a list of plays."""
    if isinstance(playbook, list):
        path = Path(cwd) / "play.yml"
        path.write_text(json.dumps(playbook, default=str))
    else:
        path = ROOT / playbook
    if variables:
        file = Path(cwd) / "extra-vars.json"
        file.write_text(json.dumps(variables, default=str))
        flags = (*flags, "-e", f"@{file}")
    return run_command("ansible-playbook", path, *flags, cwd=cwd, env=env, fails=fails)


def run_tasks(tasks, *flags, cwd, **options):
    """Run tasks on localhost with Ansible's own Python."""
    play = {"hosts": "localhost", "gather_facts": False, "tasks": tasks}
    return run_playbook([play], *flags, cwd=cwd, **options)

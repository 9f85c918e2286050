"""The examples that `ansible-doc` shows, and running them as they stand."""

import base64
import functools
import json
import re
import socket

import pytest
import yaml

from tests.support.ansible import ROOT, run_command, run_playbook
from tests.support.runs import write

COLLECTION = "slipway.cluster"
#: The inventory variables of a host whose modules run on the controller.
LOCAL = {"ansible_connection": "local", "ansible_python_interpreter": "{{ ansible_playbook_python }}"}


def _ansible_doc(kind, *arguments):
    output = run_command("ansible-doc", "--type", kind, "--json", *arguments, cwd=ROOT).output
    return json.JSONDecoder().raw_decode(output[output.index("{") :])[0]


@functools.cache
def examples_of(kind):
    """The text for each plugin or role, by short name. A role's other entry points go by `<role>_<entry point>`."""
    found = {}
    for name, shown in _ansible_doc(kind, *_ansible_doc(kind, "--list", COLLECTION)).items():
        for entry, page in shown.get("entry_points", {"main": shown}).items():
            found[name.removeprefix(f"{COLLECTION}.") + ("" if entry == "main" else f"_{entry}")] = page.get("examples")
    return found


class Example:
    """The example that a test is named after, as in test_module_addons, and a user's folder to run it in."""

    def __init__(self, test_name, folder):
        _test, self.kind, self.name = test_name.split("_", 2)
        self.folder = folder
        self.ran = False

    def run(self, *flags, variables=None, env=None, defaults=None, keep=None, fails=False):
        """Run it. `defaults` are module_defaults for its module. The variable named `keep` becomes `kept`."""
        items = yaml.safe_load(examples_of(self.kind)[self.name])
        plays = items if "hosts" in items[0] else [{"hosts": "localhost", "gather_facts": False, "tasks": items}]
        if defaults:
            plays = [{**play, "module_defaults": {f"{COLLECTION}.{self.name}": defaults}} for play in plays]
        if keep:
            task = {"debug": {"msg": f"kept:{{{{ {keep} | to_json | b64encode }}}}:"}}
            plays.append({"hosts": plays[-1]["hosts"], "gather_facts": False, "tasks": [task]})
        with socket.socket() as closed:
            # A proxy that refuses every connection, lest an example that names a real site reach it.
            closed.bind(("127.0.0.1", 0))
            proxy = {"https_proxy": f"http://127.0.0.1:{closed.getsockname()[1]}", "no_proxy": "127.0.0.1"}
            env = {**proxy, **{name.upper(): value for name, value in proxy.items()}, **(env or {})}
            play = run_playbook(plays, *flags, cwd=self.folder, variables=variables, env=env, fails=fails)
        self.ran = True
        if keep:
            self.kept = json.loads(base64.b64decode(re.search(r"kept:(.*?):", play.output)[1]))
        return play

    def write(self, name, content):
        return write(self.folder / name, content)

    def read(self, name):
        return (self.folder / name).read_text()


@pytest.fixture
def example(request, tmp_path):
    made, failures = Example(request.node.name, tmp_path), request.session.testsfailed
    yield made
    assert made.ran or request.session.testsfailed > failures, "The test did not run its example."

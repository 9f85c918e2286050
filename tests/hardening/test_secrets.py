"""The sweep itself: that it finds each kind of leak, and that no secret option goes without a marker."""

import base64
import re

import pytest
import yaml

from tests.support.ansible import ROOT
from tests.support.runs import inventory, write
from tests.support.sweep import marker

SAMPLE = marker("the sample")


@pytest.mark.parametrize("offset", range(3))
def test_base64_is_found_within_longer_text(sweep, offset):
    assert sweep.leaks(base64.b64encode(f"{'x' * offset}{SAMPLE}rest".encode()).decode(), "the text")


def test_each_kind_of_leak_is_found(sweep):
    script = """
        printenv SAMPLE | base64
        /bin/true "$SAMPLE"
        touch "$TMPDIR/forgotten"
        mkdir -p .slipway/one .slipway/two
        (umask 022; echo "$SAMPLE" > .slipway/one/kubeconfig)
        (umask 077; echo "$SAMPLE" | tee .slipway/two/kubeconfig > .slipway/two/stray)
    """
    inventory(sweep.folder)
    task = {"ansible.builtin.shell": {"cmd": script, "chdir": sweep.folder}}
    play = write(sweep.folder / "play.yml", [{"hosts": "localhost", "gather_facts": False, "tasks": [task]}])
    with pytest.raises(AssertionError) as caught:
        sweep.run(play, env={"SAMPLE": SAMPLE})
    found = str(caught.value)
    for place in ("the output:", "an argument list:", "job_events", "forgotten was left", "one/kubeconfig:", "stray:"):
        assert place in found
    assert "two/kubeconfig:" not in found


def secret_options(options, prefix=""):
    for name, option in options.items():
        yield from [prefix + name] if option.get("no_log") else secret_options(option.get("options", {}), f"{name}.")


def test_every_secret_option_has_a_marker():
    of_roles = {
        name
        for file in ROOT.glob("roles/*/meta/argument_specs.yml")
        for entry in yaml.safe_load(file.read_text())["argument_specs"].values()
        for name in secret_options(entry.get("options", {}))
    }
    source = "".join(file.read_text() for file in ROOT.glob("plugins/**/*.py"))
    of_modules = re.findall(r'"(\w+)": \{(?:[^{}]|\{\})*"no_log": True', source)
    # The playbooks hand each of the modules' secret options on from one of these inputs.
    inputs = {
        "api_key": ["K8S_AUTH_API_KEY"],
        "password": ["addons.password"],
        "secret_values": ["addons.secret_values", "provision_acs_secret_values"],
        "secret_variables": ["provision_secret_variables"],
    }
    assert sorted(of_modules) == sorted(option for option, names in inputs.items() for _name in names)
    tests = "".join(file.read_text() for file in ROOT.glob("tests/hardening/test_secrets_*.py"))
    planted = set(re.findall(r'(?:marker|renewable|watch)\("([^"]+)"', tests))
    assert of_roles and of_roles.union(*inputs.values()) - planted == set()

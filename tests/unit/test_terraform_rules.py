"""The parts of the Terraform support that need no program."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.module_utils._base.errors import SlipwayError
from plugins.module_utils._base.stored import read_record
from plugins.module_utils._terraform.location import declared_backend, locate
from plugins.module_utils._terraform.options import Options
from plugins.module_utils._terraform.plan import read_plan
from plugins.module_utils._terraform.sources import RECORD, copy_stack
from plugins.module_utils._terraform.verdict import allowed
from plugins.module_utils._terraform.versions import satisfies
from plugins.plugin_utils._provision import VARIABLES, module_arguments, refuse_shared_state
from tests.support.ansible import ROOT
from tests.support.terraform import snapshot, write_tree


@pytest.mark.parametrize(
    ("address", "pattern", "verdict"),
    [
        ("aws_vpc.a", "aws_vpc.a", True),
        ("aws_vpc.ab", "aws_vpc.a", False),
        ('aws_subnet.a["x"]', "aws_subnet.a", True),
        ("aws_subnet.a[0]", "aws_subnet.a[0]", True),
        ("aws_subnet.a0", "aws_subnet.a[0]", False),
        ("module.pool.aws_instance.a", "module.pool", True),
        ("module.pools.aws_instance.a", "module.pool", False),
        ("module.pool.aws_instance.a", "aws_instance.*", False),
        ("network:aws_vpc.a", "network:*", True),
    ],
)
def test_allow_destroy(address, pattern, verdict):
    assert allowed(address, [pattern]) == verdict


@pytest.mark.parametrize(
    ("constraints", "verdict"),
    [
        ("1.11.5", True),
        ("1.11", False),
        ("~> 1.11.0", True),
        ("~> 1.10.0", False),
        ("~> 1.9", True),
        (">= 1.9, < 1.11", False),
    ],
)
def test_version_constraints(constraints, verdict):
    assert satisfies("1.11.5", constraints) == verdict


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.tf": 'terraform {\n  # backend "s3" {}\n  /* backend "gcs" {}\n */\n}'}, (None, {})),
        ({"a.tf": 'resource "x" "y" {\n  backend pool {\n }\n}\n# terraform'}, (None, {})),
        (
            {"a.tf": '\ufeffterraform {\r\n  backend "s3" {\r\n    key = "a#b" # c\r\n  }\r\n}\r\n'},
            ("s3", {"key": "a#b"}),
        ),
        ({"a.tf": 'terraform {\n  cloud {\n    workspaces { name = "w" }\n  }\n}'}, ("cloud", {"name": "w"})),
        ({"a.tf.json": '{"terraform": [{"backend": {"gcs": {"bucket": "b"}}}]}'}, ("gcs", {"bucket": "b"})),
        ({"z.tf": 'terraform {\n backend "s3" {}\n}', "a_override.tf": 'terraform {\n backend "pg" {}\n}'}, ("pg", {})),
    ],
)
def test_the_declared_backend(tmp_path, files, expected):
    assert declared_backend(write_tree(tmp_path, files)) == expected


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(["terraform", "backend", '"s3"', "{", "}", "\n", " ", "#", '"', "/*", "<<E\n", "E", "=", "\\"]),
        max_size=40,
    )
)
def test_any_text_gives_a_backend_or_none(tmp_path_factory, words):
    folder = write_tree(tmp_path_factory.getbasetemp() / "fuzz", {"main.tf": "".join(words)})
    kind, _settings = declared_backend(folder)
    assert kind is None or kind in "".join(words)


def test_a_login_is_no_part_of_a_states_name(tmp_path):
    write_tree(tmp_path, {"main.tf": 'terraform {\n backend "s3" {\n bucket = "b"\n }\n}'})
    names = {
        locate(Options(path=str(tmp_path), backend={"key": "k", "access_key": key})).name
        for key in ("first-key", "other-key")
    }
    assert names == {"s3 bucket=b key=k"}


def test_a_copy_drops_what_the_source_dropped_and_keeps_what_was_made_in_it(tmp_path):
    files = {"s/main.tf": "", "s/old.tf": "", "s/.terraform/big": "", f"s/work/{RECORD}": "", "unrelated": ""}
    write_tree(tmp_path, files)
    (tmp_path / "s/loop").symlink_to(tmp_path / "s")
    copy = copy_stack(tmp_path / "s", tmp_path / "copy")
    (copy / "made").write_text("")
    (tmp_path / "s/old.tf").unlink()
    assert set(snapshot(copy_stack(tmp_path / "s", tmp_path / "copy"))) == {"main.tf", "made"}


def test_a_newer_record_is_refused(tmp_path):
    with pytest.raises(SlipwayError, match="has format 2"):
        read_record(write_tree(tmp_path, {"record": '{"format": 2}'}) / "record")


def test_a_value_is_masked_on_both_sides_if_either_marks_it():
    change = {
        "actions": ["update"],
        "before": {"auth": [{"key": "old-plan-marker"}]},
        "after": {"auth": [{"key": "new-plan-marker"}], "copy": "x new-plan-marker"},
        "after_sensitive": {"auth": [{"key": True}]},
    }
    (found,) = read_plan({"resource_changes": [{"address": "a.b", "mode": "managed", "change": change}]}).changes
    assert "marker" not in json.dumps(found.diff()) and found.summary()["fields"] == ["auth[0].key", "copy"]


def test_survey_text_becomes_typed_arguments():
    variables = {
        "inventory_hostname": "dev",
        "_provision_dir": "/d/dev",
        "_provision_state": "present",
        "_provision_expected_plan": "",
        "provision_path": "stack",
        "provision_allow_destroy": "a.b\nc.d",
        "provision_allow_local_state": "false",
        "provision_lock_timeout": "0",
        "provision_workspace": "",
        "provision_gitlab_project": 7,
    }
    arguments = module_arguments("terraform", variables)
    assert arguments["allow_destroy"] == ["a.b", "c.d"] and arguments["allow_local_state"] is False
    assert arguments["lock_timeout"] == 0 and "workspace" not in arguments
    assert arguments["gitlab"] == {"project": "7", "state": "dev"}


def test_hosts_differ_by_workspace_or_key():
    shared = {"provision_path": "aws-kops", "provision_backend_type": "s3", "provision_backend": {"key": "k"}}
    hosts = {
        "a": shared,
        "b": {**shared, "provision_workspace": "b"},
        "c": {**shared, "provision_backend": {"key": "c"}},
    }
    refuse_shared_state("a", hosts)
    with pytest.raises(SlipwayError, match="a and d"):
        refuse_shared_state("a", {**hosts, "d": shared})


def test_the_argument_spec_lists_the_variables_that_are_read():
    spec = yaml.safe_load((ROOT / "roles/provision/meta/argument_specs.yml").read_text())["argument_specs"]["main"]
    read = {
        prefix + name.removeprefix("kops_")
        for groups in VARIABLES.values()
        for prefix in groups
        for name in groups[prefix]
    }
    assert set(spec["options"]) == read | {"provision_with", "provision_state", "provision_upstream"}


@pytest.mark.parametrize(
    ("module", "given", "stack"),
    [
        ("kops", {"provision_variables": {"region": "eu-west-1"}}, "aws-kops"),
        ("kops", {}, None),
        ("terraform", {"provision_with": "acs_engine"}, "azure-acs"),
        ("terraform", {"provision_with": "acs_engine", "provision_path": "mine"}, "mine"),
    ],
)
def test_the_default_stack(module, given, stack):
    entry = {"_provision_dir": "/d/dev", "_provision_state": "present", "_provision_expected_plan": ""}
    assert module_arguments(module, {"inventory_hostname": "dev", **entry, **given}).get("path") == stack

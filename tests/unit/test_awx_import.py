"""AWX drops unknown fields and nulls unresolved references without a word, so its rules are checked here."""

import pytest
import yaml

from plugins.plugin_utils._roles.variables import options_of
from plugins.plugin_utils._run.spelling import SLIPWAY_VARIABLES
from tests.support.ansible import ROOT

ASSETS = yaml.safe_load((ROOT / "awx/import.yml").read_text())
TEMPLATES = ASSETS["job_templates"] + ASSETS["workflow_job_templates"]


def mappings(value):
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from mappings(item)


def test_every_reference_names_an_object_of_the_file():
    defined = [item for item in mappings(ASSETS) if "natural_key" in item]
    keys = [item["natural_key"] for item in defined]
    types = {key["type"] for key in keys}
    assert [item for item in mappings(ASSETS) if item.get("type") in types and item not in keys] == []
    assert all(
        item["natural_key"].get(field) == item.get(field) for item in defined for field in ("name", "identifier")
    )


@pytest.mark.parametrize("template", ASSETS["job_templates"], ids=lambda template: template["name"])
def test_awx_can_discover_the_playbook(template):
    assert "\n  hosts:" in (ROOT / template["playbook"]).read_text()


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template["name"])
def test_surveys_are_valid_and_ask_for_variables_that_exist(template):
    survey = template["related"]["survey_spec"]
    known = {*SLIPWAY_VARIABLES, *options_of("bootstrap"), *options_of("provision")}
    assert template["survey_enabled"]
    assert {"name", "description", "spec"} == set(survey)
    for question in survey["spec"]:
        assert question["variable"] in known
        assert question["type"] in ("text", "textarea", "multiplechoice")
        assert isinstance(question["required"], bool)
        assert question["default"] in ("", *question.get("choices", ()))


def test_credential_types_set_nothing_that_awx_forbids():
    names = [name for kind in ASSETS["credential_types"] for name in kind["injectors"].get("env", ())]
    assert names
    assert [name for name in names if name.startswith("ANSIBLE_") or name in ("PATH", "PYTHONPATH")] == []

"""Whatever `ansible-doc` lists has an example, and a test here that is named after it and runs it."""

import re
from pathlib import Path

import pytest

from tests.support.ansible import ROOT
from tests.support.documented import COLLECTION, examples_of

_NOT_PLUGINS = {"action", "doc_fragments", "module_utils", "plugin_utils", "__pycache__"}
_FOLDERS = {folder.name for folder in (ROOT / "plugins").iterdir() if folder.is_dir()} - _NOT_PLUGINS


@pytest.mark.parametrize("kind", ["role", *sorted(name.replace("modules", "module") for name in _FOLDERS)])
def test_each_has_an_example_and_a_test(kind):
    source = "".join(file.read_text() for file in Path(__file__).parent.glob("test_*.py"))
    tested = set(re.findall(rf"^def test_{kind}_(\w+)\(\s*example\b", source, re.MULTILINE))

    assert set(examples_of(kind)) == tested != set()
    for name, text in examples_of(kind).items():
        used = re.findall(rf"{COLLECTION}\.(\w+)", text or "")
        assert any(f"{name}_".startswith(f"{word}_") if kind == "role" else name == word for word in used), name


def test_ansible_doc_lists_every_module_and_role():
    """A role without an argument spec, or an action without a page, would slip past the test above."""
    files = [*ROOT.glob("plugins/modules/*.py"), *ROOT.glob("plugins/action/*.py")]

    assert {file.stem for file in files} == set(examples_of("module"))
    assert {folder.name for folder in ROOT.glob("roles/*/")} - {"__pycache__"} <= set(examples_of("role"))

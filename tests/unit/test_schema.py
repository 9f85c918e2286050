"""Custom resources against a CRD that no server has yet."""

import pytest

from plugins.module_utils._kube.schema import problems
from tests.support.addons import widget, widget_crd

CRD = widget_crd(
    "example.test",
    port={"x-kubernetes-int-or-string": True},
    mode={"type": "string", "enum": ["a", "b"], "default": "a"},
    word={"type": "string", "pattern": "^[a-z]+$"},
    posix={"type": "string", "pattern": "^[[:alpha:]]+$"},
    note={"type": "string", "nullable": True},
    free={"type": "object", "x-kubernetes-preserve-unknown-fields": True},
    labels={"type": "object", "additionalProperties": {"type": "string"}},
    rules={
        "type": "array",
        "items": {"type": "object", "required": ["mode"], "properties": {"mode": {"type": "string", "default": "x"}}},
    },
)


def test_what_the_server_accepts_passes():
    spec = {
        "size": 1,
        "port": "web",
        "word": None,
        "posix": "abc",
        "note": None,
        "free": {"any": {"thing": 1}},
        "rules": [{}],
    }

    assert problems(widget("example.test", **spec), CRD) == []


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({"size": None}, "spec: 'size' is a required property"),
        ({"size": True}, "spec.size: True is not of type 'integer'"),
        ({"port": 1.5}, "spec.port: must be an integer or text"),
        ({"mode": "c"}, "spec.mode: 'c' is not one of ['a', 'b']"),
        ({"word": "A"}, "spec.word: 'A' does not match '^[a-z]+$'"),
        ({"labels": {"a": 1}}, "spec.labels.a: 1 is not of type 'string'"),
        ({"rules": [{"mod": "x"}]}, "spec.rules[0].mod: unknown field"),
    ],
)
def test_each_problem_names_its_field(spec, expected):
    assert problems(widget("example.test", **{"size": 1, **spec}), CRD) == [expected]

import pytest

from plugins.module_utils._base.errors import InputError
from plugins.plugin_utils._convert import as_bool, as_choice, as_int, as_list, as_mapping, as_text, as_texts


@pytest.mark.parametrize("blank", [None, "", "  ", "\n"])
def test_a_blank_means_the_default(blank):
    assert as_bool(blank, "x", True) is True
    assert as_int(blank, "x", 7) == 7
    assert as_text(blank, "x", "d") == "d"
    assert as_choice(blank, "x", ("a", "b"), "b") == "b"
    assert as_list(blank, "x", ["d"]) == ["d"]
    assert as_mapping(blank, "x", {"k": 1}) == {"k": 1}


@pytest.mark.parametrize(
    ("convert", "given", "meant"),
    [
        (as_bool, "false", False),
        (as_bool, " No ", False),
        (as_bool, 0, False),
        (as_bool, "True", True),
        (as_int, " 30", 30),
        (as_int, 30.0, 30),
        (as_text, 41, "41"),
        (as_texts, "istio, traefik,", ["istio", "traefik"]),
        (as_texts, "istio\r\ntraefik\n", ["istio", "traefik"]),
        (as_texts, '["a,b", c]', ["a,b", "c"]),
        (as_list, "- name: a\n- name: b", [{"name": "a"}, {"name": "b"}]),
        (as_mapping, "a: 1\nb: x", {"a": 1, "b": "x"}),
    ],
)
def test_text_becomes_what_was_meant(convert, given, meant):
    assert convert(given, "x") == meant


def test_false_zero_and_an_empty_list_are_answers():
    assert (as_bool(False, "x", True), as_int(0, "x", 5), as_list("[]", "x", ["d"])) == (False, 0, [])


@pytest.mark.parametrize(
    ("convert", "given"),
    [
        (as_bool, "maybe"),
        (as_int, "10m"),
        (as_int, True),
        (as_int, -1),
        (as_text, 1.30),
        (as_text, ["a"]),
        (as_list, {"a": 1}),
        (as_list, "[a"),
        (as_mapping, "just words"),
    ],
)
def test_a_wrong_value_is_refused_by_name(convert, given):
    with pytest.raises(InputError, match="the_variable"):
        convert(given, "the_variable")


def test_a_long_value_is_not_quoted_because_it_may_be_a_secret():
    with pytest.raises(InputError) as refusal:
        as_bool("correct-horse-battery", "x")
    assert "horse" not in str(refusal.value)

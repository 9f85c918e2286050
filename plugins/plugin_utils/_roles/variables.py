"""A role's variables, converted as its argument spec describes them.

Ansible checks a spec only when the role's own tasks run, and converts nothing even then. The `bootstrap` role runs
none of those tasks, so the spec is applied here, and stays the one place that says what a role takes.
"""

from __future__ import annotations

import difflib
import functools
from typing import Any

from ...module_utils._base.data import Json, plain
from ...module_utils._base.errors import InputError
from ...module_utils._base.yaml_text import load_mapping
from .._convert import as_bool, as_choice, as_int, as_list, as_mapping, as_text, is_blank
from .._paths import COLLECTION

__all__ = ["ROLES", "converted", "options_of", "role_variables"]

ROLES = COLLECTION / "roles"


@functools.cache
def options_of(role: str) -> Json:
    options: Json = load_mapping(ROLES / role / "meta" / "argument_specs.yml")["argument_specs"]["main"]["options"]
    return options


def role_variables(role: str, given: Any) -> Json:
    """Every variable of `role`, without the role's prefix. A blank one has its default, or is None."""
    fields = _fields(as_mapping(plain(given), f"The input of {role}"), options_of(role), place="")
    return {name.removeprefix(f"{role}_"): value for name, value in fields.items()}


def converted(value: Any, option: Json, name: str) -> Any:
    """One variable, which errors call `name`."""
    return _value(plain(value), option, name)


def _fields(given: Json, options: Json, *, place: str) -> Json:
    for key in given:
        if key not in options:
            near = difflib.get_close_matches(key, options, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"Known: {', '.join(options)}."
            raise InputError(f"{place}{key} is not a known option.", hint=hint)
    return {key: _value(given.get(key), option, place + key) for key, option in options.items()}


def _value(value: Any, option: Json, name: str) -> Any:
    if is_blank(value):
        if option.get("required"):
            raise InputError(f"{name} is required.")
        value = option.get("default")
        if value is None:
            return None
    match option["type"]:
        case "list":
            element: Json = {key: option[key] for key in ("options", "choices") if key in option}
            element["type"] = option["elements"]
            return [_value(item, element, f"{name}[{index}]") for index, item in enumerate(as_list(value, name))]
        case "dict":
            mapping = as_mapping(value, name)
            return _fields(mapping, option["options"], place=f"{name}.") if "options" in option else mapping
        case "bool":
            return as_bool(value, name)
        case "int":
            return as_int(value, name)
        case "str":
            return _text(value, option, name)
    return value


def _text(value: Any, option: Json, name: str) -> str:
    if option.get("no_log"):
        # A secret keeps its blanks. A number is refused because YAML has already changed 0123 into 83.
        if not isinstance(value, str):
            raise InputError(f"{name} must be text.", hint="Put it in quotes.")
        return value
    return as_choice(value, name, option["choices"]) if "choices" in option else as_text(value, name)

"""Variables as the user meant them.

Role argument specs check types but convert nothing, and `-e name=value` and AWX surveys give only text.
So "false" must become False here, and a blank answer must mean the default.
An error names the variable but quotes no text that could be a secret.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..module_utils._base.data import Json
from ..module_utils._base.errors import InputError
from ..module_utils._base.yaml_text import load

__all__ = ["as_bool", "as_choice", "as_int", "as_list", "as_mapping", "as_text", "as_texts", "is_blank"]

_TRUTH = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}


def is_blank(value: Any) -> bool:
    """Null and empty text are blank. False, 0 and an empty list are answers."""
    return value is None or (isinstance(value, str) and not value.strip())


def as_bool(value: Any, name: str, default: bool = False) -> bool:
    if is_blank(value):
        return default
    if (truth := _TRUTH.get(str(value).strip().lower())) is None:
        raise InputError(f"{name} must be true or false, not {_shown(value)}.")
    return truth


def as_int(value: Any, name: str, default: int = 0, *, minimum: int = 0, maximum: int | None = None) -> int:
    if is_blank(value):
        return default
    match = re.fullmatch(r"([-+]?[0-9]{1,18})(\.0*)?", str(value).strip())
    if not match:
        raise InputError(f"{name} must be a whole number, not {_shown(value)}.")
    number = int(match[1])
    if number < minimum or (maximum is not None and number > maximum):
        bounds = f"at least {minimum}" if maximum is None else f"between {minimum} and {maximum}"
        raise InputError(f"{name} must be {bounds}, not {number}.")
    return number


def as_text(value: Any, name: str, default: str = "") -> str:
    """Text without the blanks around it. A decimal number is refused, because YAML reads 1.30 as 1.3."""
    if is_blank(value):
        return default
    if isinstance(value, (bool, float)):
        raise InputError(f"{name} must be text, but YAML read it as {value}.", hint="Put it in quotes.")
    if isinstance(value, (Mapping, list, tuple)):
        raise InputError(f"{name} must be text, not {_shown(value)}.")
    return str(value).strip()


def as_choice(value: Any, name: str, choices: Sequence[str], default: str = "") -> str:
    text = as_text(value, name)
    if text and text not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}; not {text!r}.")
    return text or default


def as_list(value: Any, name: str, default: Sequence[Any] = ()) -> list[Any]:
    """A list, also from YAML or JSON text, or from words that commas or line ends separate."""
    if is_blank(value):
        return list(default)
    if isinstance(value, str):
        if value.lstrip().startswith(("[", "- ")):
            value = _parsed(value, name)
        else:
            value = [word.strip() for word in re.split(r"[,\n]", value)]
    if not isinstance(value, (list, tuple)):
        raise InputError(f"{name} must be a list, not {_shown(value)}.")
    return [item for item in value if not is_blank(item)]


def as_texts(value: Any, name: str, default: Sequence[str] = ()) -> list[str]:
    return [as_text(item, f"Each item of {name}") for item in as_list(value, name, default)]


def as_mapping(value: Any, name: str, default: Mapping[str, Any] | None = None) -> Json:
    """A mapping, also from YAML or JSON text."""
    if is_blank(value):
        return dict(default or {})
    if isinstance(value, str):
        value = _parsed(value, name)
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be a mapping of keys to values.")
    return dict(value)


def _parsed(text: str, name: str) -> Any:
    documents = load(str(text), source=name)
    return documents[0].value if len(documents) == 1 else None


def _shown(value: Any) -> str:
    if isinstance(value, Mapping):
        return "a mapping"
    if isinstance(value, (list, tuple)):
        return "a list"
    return repr(str(value)) if len(str(value)) <= 12 else "a longer text"

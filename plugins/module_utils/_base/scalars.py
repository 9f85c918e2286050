"""What an unquoted YAML scalar means to kubectl, helm and kops, which share one YAML library."""

from __future__ import annotations

import math
import re

__all__ = ["Scalar", "resolve"]

Scalar = str | int | float | bool | None

_WORDS: dict[str, Scalar] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE"), True),
    **dict.fromkeys(("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE"), False),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan),
    **dict.fromkeys((".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF"), math.inf),
    **dict.fromkeys(("-.inf", "-.Inf", "-.INF"), -math.inf),
}
_INTEGER = re.compile(r"[-+]?(?:(0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|[1-9][0-9]*)|(0[0-7]*))")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_FRACTION = re.compile(r"\.[0-9]+(_[0-9]+)*([eE][-+]?[0-9]+(_[0-9]+)*)?")
_INT64 = 2**63


def resolve(text: str) -> Scalar:
    """Dates, times and `=` stay text; `y` and `off` are booleans; `0440` is octal; `731e4` is a number."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "+-.0123456789" or len(text) > 400:
        return text
    if text[0] == "." and not _FRACTION.fullmatch(text):
        return text
    digits = text.replace("_", "")
    if match := _INTEGER.fullmatch(digits):
        whole = int(digits, 0 if match[1] else 8)
        if -_INT64 <= whole < (_INT64 if digits[0] == "+" else 2 * _INT64):
            return whole
    if re.fullmatch(r"0b[-+][01]{1,63}", digits):
        return int(digits[2:], 2)
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        # These programs pass YAML on as JSON, where 1.0 and 1 are the same.
        return int(number) if number.is_integer() and abs(number) <= 2**53 else number
    return text

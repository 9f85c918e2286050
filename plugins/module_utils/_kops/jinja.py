"""Jinja2 templates, rendered strictly and without access to Python's insides."""

from __future__ import annotations

import base64
import json
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._base.data import Json
from .._base.errors import InputError
from .._base.files import read_text
from .._base.requirements import import_package
from .._base.yaml_text import dump

__all__ = ["render_jinja"]


def _evaluated(value: Any) -> Any:
    # The only objects that JSON does not know are generators and undefined values, which fail by name when listed.
    return json.loads(json.dumps(value, default=list))


def _to_json(value: Any) -> str:
    return json.dumps(_evaluated(value), ensure_ascii=False)


def _to_yaml(value: Any, **_layout: Any) -> str:
    return dump([_evaluated(value)]).removeprefix("---").removesuffix("...\n").strip(" \n")


def _printed(value: Any) -> Any:
    """Python's spellings, such as None and ['a'], are not YAML's."""
    if value is None:
        raise ValueError("a value that is printed here is null")
    return _to_json(value) if isinstance(value, (bool, list, tuple, dict)) else value


def render_jinja(template: Path, snippets: Mapping[str, Path], values: Json) -> str:
    jinja2 = import_package("jinja2", package="Jinja2")
    base = import_package("jinja2.sandbox", package="Jinja2").ImmutableSandboxedEnvironment

    def key_first(self: Any, obj: Any, name: str) -> Any:
        """`group.values` and `group.items` are the user's keys, if there are such, not a dict's methods."""
        return obj[name] if isinstance(obj, dict) and name in obj else base.getattr(self, obj, name)

    def source(name: str) -> tuple[str, str, None] | None:
        file = template if name == str(template) else snippets.get(name)
        return (read_text(file), str(file), None) if file else None

    environment = type("Environment", (base,), {"getattr": key_first})(
        loader=jinja2.FunctionLoader(source),
        undefined=jinja2.StrictUndefined,
        finalize=_printed,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        to_json=_to_json,
        to_yaml=_to_yaml,
        to_nice_yaml=_to_yaml,
        b64encode=lambda text: base64.b64encode(str(text).encode()).decode(),
    )
    try:
        return str(environment.get_template(str(template)).render(values))
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.message}") from None
    except (
        jinja2.TemplateError,
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        ours = {str(file) for file in (template, *snippets.values())}
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in ours]
        place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else str(template)
        cause = f"there is no snippet called {error}" if isinstance(error, jinja2.TemplateNotFound) else error
        raise InputError(f"{place}: {cause}.") from None

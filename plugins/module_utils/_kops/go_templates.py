"""Go templates, which only kops itself renders exactly: it has an `indent` and an `include` of its own."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import Path

from .._base.data import Json
from .._base.errors import InputError, SlipwayError
from .._base.files import read_text, scratch_dir, write_file
from .inputs import Inputs
from .program import Kops, find_kops

__all__ = ["render_go"]

_PLACE = re.compile(r"template: (\S+?):(\d+)(?::\d+)?: (?:executing \S+ )?")


def render_go(template: Path, snippets: Mapping[str, Path], values: Json, inputs: Inputs) -> str:
    binary = find_kops(inputs.kops_binary)
    snippets = {name: file for name, file in snippets.items() if file.suffix != ".j2"}
    with scratch_dir() as scratch:
        # Copies have no byte order mark, no carriage return, and no comma in their path, at which kops would split it.
        write_file(scratch / "template", read_text(template))
        write_file(scratch / "values.json", json.dumps(values, ensure_ascii=False))
        for name, file in snippets.items():
            write_file(scratch / "snippets" / name, read_text(file))
        try:
            text = Kops(binary=binary, name=values["clusterName"], scratch=scratch).run(
                "toolbox",
                "template",
                "--template=template",
                "--values=values.json",
                f"--channel={inputs.channel}",
                f"--fail-on-missing={str(inputs.fail_on_missing).lower()}",
                *(["--snippets=snippets"] if snippets else []),
            )
        except SlipwayError as error:
            raise _located(error, template, snippets) from None
    for number, line in enumerate(text.splitlines(), 1):
        if "<no value>" in line:
            raise InputError(
                f"{template}, line {number} of its output: a value is null or missing in `{line.strip()}`."
            )
    return text


def _located(error: SlipwayError, template: Path, snippets: Mapping[str, Path]) -> SlipwayError:
    """kops names its own copies. The last place that it gives is the innermost."""
    if not (places := list(_PLACE.finditer(error.message))):
        return SlipwayError(f"{template}: {error.message}")
    cause = error.message[places[-1].end() :].strip()
    hint = "To use `default` on a missing value, set fail_on_missing to false." if "no entry for key" in cause else ""
    return InputError(f"{snippets.get(places[-1][1], template)}, line {places[-1][2]}: {cause}", hint=hint)

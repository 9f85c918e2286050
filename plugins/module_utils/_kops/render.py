"""From templates and values to checked kops manifests."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from .._base.data import Json
from .._base.errors import InputError, bullet_list
from .._base.files import YAML_SUFFIXES, holds, read_text, write_file
from .._base.yaml_text import load
from .checks import problems
from .go_templates import render_go
from .inputs import Inputs, expand
from .jinja import render_jinja

__all__ = ["Rendered", "render", "render_to"]


@dataclass(frozen=True)
class Rendered:
    text: str
    objects: list[Json]


def render(inputs: Inputs, values: Json) -> Rendered:
    templates = expand(inputs.templates)
    if not templates:
        raise InputError("There is no template to render.", hint="Name files or folders in `templates`.")
    # As in kops, a snippet is known by its file's name, and a later one hides an earlier one.
    snippets = {file.name: file for file in expand(inputs.snippets)}
    pieces, objects = [], []
    for template in templates:
        if template.suffix == ".j2":
            text = render_jinja(template, snippets, values)
        elif "{{" in (text := read_text(template)):
            text = render_go(template, snippets, values, inputs)
        documents = load(text, source=f"The output of {template}")
        for document in documents:
            if not isinstance(document.value, dict):
                raise InputError(f"The output of {template}, line {document.line}: an object is expected.")
            objects.append(document.value)
        pieces += [re.sub(r"\A---\n", "", text if text.endswith("\n") else text + "\n")] if documents else []
    if found := problems(objects, values["clusterName"], _crds(inputs.crds)):
        raise InputError(f"The manifests of {values['clusterName']} are not sound:\n{bullet_list(found)}")
    return Rendered("---\n".join(pieces), objects)


def _crds(names: list[str]) -> list[Json]:
    files = expand(names, suffixes=YAML_SUFFIXES)
    documents = [document.value for file in files for document in load(read_text(file), source=str(file))]
    crds = [item for item in documents if isinstance(item, dict) and item.get("kind") == "CustomResourceDefinition"]
    if names and not crds:
        raise InputError(f"There is no CustomResourceDefinition in {', '.join(names)}.")
    return crds


def render_to(inputs: Inputs, dest: str | None, *, check_mode: bool, diff: bool) -> Json:
    """The result of the `kops_template` module."""
    rendered = render(inputs, inputs.layered({}))
    result: Json = {"changed": bool(dest) and not holds(dest or "", rendered.text), "objects": rendered.objects}
    if dest and result["changed"]:
        if diff:
            before = read_text(dest) if Path(dest).is_file() else ""
            result["diff"] = {"before_header": dest, "after_header": dest, "before": before, "after": rendered.text}
        if not check_mode:
            write_file(dest, rendered.text)
    return result

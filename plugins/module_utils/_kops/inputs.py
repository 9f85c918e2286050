"""What a render starts from: templates, snippets and layers of values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from .._base.data import Json, merge
from .._base.errors import InputError
from .._base.files import YAML_SUFFIXES, visible_files
from .._base.yaml_text import load_mapping

__all__ = ["TEMPLATE_SPEC", "Inputs", "expand"]

#: The options of the doc fragment `slipway.cluster.kops`.
TEMPLATE_SPEC: Json = {
    "name": {"type": "str"},
    "templates": {"type": "list", "elements": "path", "default": []},
    "snippets": {"type": "list", "elements": "path", "default": []},
    "values_files": {"type": "list", "elements": "path", "default": []},
    "values": {"type": "dict", "default": {}},
    "crds": {"type": "list", "elements": "path", "default": []},
    "fail_on_missing": {"type": "bool", "default": True},
    "channel": {"type": "str", "default": "none"},
    "kops_binary": {"type": "str"},
}


def expand(names: Iterable[str], *, suffixes: tuple[str, ...] = ("",)) -> list[Path]:
    """Files as given, and those within folders in kops' order."""
    files = []
    for path in map(Path, names):
        if path.is_dir():
            files += visible_files(path, suffixes)
        elif path.exists():
            files.append(path)
        else:
            raise InputError(f"{path} does not exist.")
    return files


@dataclass(frozen=True, kw_only=True)
class Inputs:
    name: str | None
    templates: list[str]
    snippets: list[str]
    values_files: list[str]
    values: Json
    crds: list[str]
    fail_on_missing: bool
    channel: str
    kops_binary: str | None

    @classmethod
    def of(cls, params: Mapping[str, Any]) -> Inputs:
        return cls(**{option.name: params[option.name] for option in fields(cls)})

    def layered(self, outputs: Json) -> Json:
        """The values files, then Terraform's outputs, then `values`. `clusterName` is always set, as by kops."""
        files = expand(self.values_files, suffixes=YAML_SUFFIXES)
        values = merge(*map(load_mapping, files), outputs, self.values)
        given = values.get("clusterName") if isinstance(values.get("clusterName"), str) else None
        if self.name and given and given != self.name:
            raise InputError(f"The cluster is called {self.name}, but the value clusterName says {given}.")
        name = self.name or given or values.get("cluster_name")
        if not name or not isinstance(name, str):
            raise InputError("The cluster has no name.", hint="Set `name`, or the value clusterName or cluster_name.")
        return {**values, "clusterName": name}

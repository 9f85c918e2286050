"""What a caller can ask of one Terraform stack."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from .._base.data import Json

__all__ = ["PLAN_SPEC", "STACK_SPEC", "Options"]

#: The options of the doc fragment `slipway.cluster.plan`: they apply to whatever ends in a Terraform plan.
PLAN_SPEC: Json = {
    "binary": {"type": "str"},
    "required_version": {"type": "str"},
    "variables": {"type": "dict", "default": {}},
    "secret_variables": {"type": "dict", "default": {}, "no_log": True},
    "lock_timeout": {"type": "int", "default": 60},
    "plugin_dirs": {"type": "list", "elements": "path", "default": []},
    "allow_destroy": {"type": "list", "elements": "str", "default": []},
    "allow_local_state": {"type": "bool", "default": True},
    "untaint": {"type": "list", "elements": "str", "default": []},
    "expected_plan": {"type": "str"},
    "kubeconfig_dest": {"type": "path"},
    "outputs_dest": {"type": "path"},
    "report_dest": {"type": "path"},
    "check_dir": {"type": "path"},
    "lock_id": {"type": "str"},
    "switch_state": {"type": "bool", "default": False},
    "owner": {"type": "str"},
    "claims_dir": {"type": "path"},
    "state": {"type": "str", "choices": ["present", "absent", "outputs", "unlocked"], "default": "present"},
}

#: The options of the doc fragment `slipway.cluster.plan.stack`, and `path`: which stack, and which state.
STACK_SPEC: Json = {
    "path": {"type": "path"},
    "copy": {"type": "bool", "default": False},
    "state_file": {"type": "path"},
    "variable_files": {"type": "list", "elements": "path", "default": []},
    "workspace": {"type": "str"},
    "backend": {"type": "dict", "default": {}},
    "backend_type": {"type": "str"},
    "backend_files": {"type": "list", "elements": "path", "default": []},
    "gitlab": {
        "type": "dict",
        "options": {
            "project": {"type": "str"},
            "state": {"type": "str", "required": True},
            "url": {"type": "str"},
        },
    },
}

_PATHS = {"work_dir", *(name for name, spec in {**PLAN_SPEC, **STACK_SPEC}.items() if "path" in spec.values())}


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of the `terraform` module, whose documentation describes them."""

    path: str | None = None
    state: str = "present"
    binary: str | None = None
    required_version: str | None = None
    variables: Json = field(default_factory=dict)
    secret_variables: Json = field(default_factory=dict)
    variable_files: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    workspace: str | None = None
    backend: Json = field(default_factory=dict)
    backend_type: str | None = None
    backend_files: list[str] = field(default_factory=list)
    gitlab: Json | None = None
    state_file: str | None = None
    switch_state: bool = False
    allow_local_state: bool = True
    lock_timeout: int = 60
    lock_id: str | None = None
    plugin_dirs: list[str] = field(default_factory=list)
    allow_destroy: list[str] = field(default_factory=list)
    untaint: list[str] = field(default_factory=list)
    expected_plan: str | None = None
    work_dir: str | None = None
    copy: bool = False
    kubeconfig_dest: str | None = None
    outputs_dest: str | None = None
    report_dest: str | None = None
    check_dir: str | None = None
    owner: str | None = None
    claims_dir: str | None = None
    check_mode: bool = False
    diff: bool = False

    @classmethod
    def of(cls, params: Mapping[str, Any], **more: Any) -> Options:
        """The options among a module's parameters. Blank ones keep their default."""
        known = {option.name for option in fields(cls)}
        given = {key: value for key, value in {**params, **more}.items() if key in known and value not in (None, "")}
        # Terraform runs in another folder than the module, which on a bastion is given relative paths.
        for key in given.keys() & _PATHS:
            value = given[key]
            given[key] = list(map(_absolute, value)) if isinstance(value, list) else _absolute(value)
        return cls(**given)


def _absolute(path: str) -> str:
    return str(Path(path).absolute())

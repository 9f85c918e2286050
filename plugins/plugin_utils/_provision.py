"""The `provision_*` variables as the arguments of the module that provisions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ..module_utils._base.data import Json
from ..module_utils._base.errors import SlipwayError
from ..module_utils._terraform.location import locate
from ..module_utils._terraform.options import Options
from ..module_utils._terraform.safeguards import shared_state
from ._convert import as_bool, as_int, as_mapping, as_text, as_texts, is_blank
from ._paths import search_roots
from ._stack_action import find_stack

__all__ = ["VARIABLES", "module_arguments", "refuse_shared_state"]

Converters = Mapping[str, Callable[[Any, str], Any]]


def _path_or_mapping(value: Any, name: str) -> Any:
    return value if isinstance(value, Mapping) else as_text(value, name)


_PLAN: Converters = {
    **dict.fromkeys(("path", "binary", "required_version", "lock_id", "outputs_dest", "report_dest"), as_text),
    **dict.fromkeys(("variables", "secret_variables"), as_mapping),
    **dict.fromkeys(("allow_destroy", "untaint", "plugin_dirs"), as_texts),
    **dict.fromkeys(("allow_local_state", "switch_state"), as_bool),
    "lock_timeout": as_int,
}
_STATE: Converters = {
    **dict.fromkeys(("path", "workspace", "backend_type", "state_file"), as_text),
    "backend": as_mapping,
    "backend_files": as_texts,
}
_STACK: Converters = {**_PLAN, **_STATE, "variable_files": as_texts, "copy": as_bool}
_GITLAB: Converters = dict.fromkeys(("project", "state", "url"), as_text)
_KOPS: Converters = {
    **dict.fromkeys(("name", "state_store", "out_dir", "channel", "kops_binary"), as_text),
    **dict.fromkeys(("templates", "snippets", "values_files", "crds"), as_texts),
    **dict.fromkeys(("values", "cluster_backend"), as_mapping),
    **dict.fromkeys(("validate_timeout", "admin_hours"), as_int),
    **dict.fromkeys(("rolling_update", "fail_on_missing"), as_bool),
}
_ACS: Converters = {"apimodel": _path_or_mapping, "cluster": as_mapping, "secret_values": as_mapping, "engine": as_text}

#: For each module, the prefixes of its variables, and how each option is read.
VARIABLES: Mapping[str, Mapping[str, Converters]] = {
    "terraform": {"provision_": {**_STACK, "targets": as_texts}, "provision_gitlab_": _GITLAB},
    "terragrunt": {"provision_": {**_PLAN, "filters": as_texts}},
    "kops": {"provision_": _STACK, "provision_gitlab_": _GITLAB, "provision_kops_": _KOPS},
    "acs_engine": {"provision_": {"allow_local_state": as_bool}, "provision_acs_": _ACS},
}
_DEFAULT_STACKS = {"kops": "aws-kops", "acs_engine": "azure-acs"}


def _read(variables: Mapping[str, Any], groups: Mapping[str, Converters]) -> Json:
    arguments: Json = {}
    for prefix, converters in groups.items():
        given = {}
        for option, convert in converters.items():
            name = prefix + option.removeprefix("kops_")
            if not is_blank(value := variables.get(name)):
                given[option] = convert(value, name)
        if prefix != "provision_gitlab_":
            arguments.update(given)
        elif given:
            arguments["gitlab"] = {"state": variables["inventory_hostname"], **given}
    return arguments


def module_arguments(module: str, variables: Mapping[str, Any]) -> Json:
    """`variables` include those that the provision role's entry point sets."""
    arguments = {"allow_local_state": False, **_read(variables, VARIABLES[module])}
    folder, state = Path(variables["_provision_dir"]), variables["_provision_state"]
    if module == "acs_engine":
        return {**arguments, "dest": str(folder / "acs-engine")}
    if module == "kops":
        # The shipped stack cannot run without variables. With none, the values describe the network.
        if {"variables", "variable_files"} & set(arguments):
            arguments.setdefault("path", _DEFAULT_STACKS[module])
    elif as_text(variables.get("provision_with"), "provision_with") == "acs_engine":
        arguments.setdefault("path", _DEFAULT_STACKS["acs_engine"])
    if expected := variables["_provision_expected_plan"]:
        arguments["expected_plan"] = expected
    return {
        **arguments,
        "state": "unlocked" if state == "unlock" else state,
        "work_dir": str(folder / module),
        "kubeconfig_dest": str(folder / "kubeconfig"),
        "owner": variables["inventory_hostname"],
        "claims_dir": str(folder.parent / ".states"),
    }


def _state_of(variables: Mapping[str, Any]) -> str | None:
    """The name of a host's state, unless that is in the host's own folder or cannot be told from the inventory."""
    try:
        given = _read(variables, {"provision_": _STATE, "provision_gitlab_": _GITLAB})
        chosen = as_text(variables.get("provision_with"), "provision_with", "terraform")
        if chosen not in ("terraform", *_DEFAULT_STACKS):
            return None
        roots = search_roots(variables.get("inventory_dir"))
        stack, shipped = find_stack(given.get("path") or _DEFAULT_STACKS.get(chosen, ""), roots)
        if not stack:
            return None
        if "state_file" in given:
            given["state_file"] = str(roots[0] / given["state_file"])
        given["backend_files"] = [str(roots[0] / name) for name in given.get("backend_files", ())]
        location = locate(Options.of(given, path=str(stack), copy=shipped, work_dir="."))
    except SlipwayError:
        # That host's own task will say what is wrong.
        return None
    if location.file:
        return None if location.file == location.private or variables.get("ansible_host") else location.name
    return location.name


def refuse_shared_state(host: str, hosts: Mapping[str, Mapping[str, Any]]) -> None:
    """`hosts` are all of the inventory's clusters, as a state is no less shared when --limit leaves one out."""
    if len(hosts) > 1 and host in hosts and (state := _state_of(hosts[host])):
        sharing = [name for name, variables in hosts.items() if name == host or _state_of(variables) == state]
        if len(sharing) > 1:
            raise shared_state(state, sharing)

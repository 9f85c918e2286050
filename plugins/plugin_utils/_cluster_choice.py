"""Which cluster a host stands for, and how it is reached. Whatever is unclear is refused, never guessed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..module_utils._base.errors import InputError
from ._convert import as_choice, is_blank
from ._variables import NotYetKnownError

__all__ = ["PROVISIONERS", "auth_variable", "in_awx", "is_local", "is_set", "play_hosts", "provisioner", "runs_locally"]

PROVISIONERS = ("sandbox", "existing", "terraform", "terragrunt", "kops", "acs_engine")

_LOCALHOST = ("localhost", "127.0.0.1", "::1")
_NAME_IT = (
    "  -e slipway_context=NAME       a context of your kubeconfig\n"
    "  -e slipway_kubeconfig=FILE    a cluster that exists"
)


def play_hosts(groups: Mapping[str, Sequence[str]]) -> str:
    """The playbooks' host pattern. Hosts outside `clusters` are visited only to be refused, under any --limit."""
    if groups.get("clusters"):
        return "clusters"
    return "all" if groups.get("all") else "localhost"


def is_local(connection: str) -> bool:
    return connection.rpartition(".")[2] == "local"


def runs_locally(variables: Mapping[str, Any]) -> bool:
    """A task's variables hold the connection in use. A host's entry in hostvars holds only what the inventory says."""
    if not is_blank(connection := variables.get("ansible_connection")):
        return is_local(str(connection))
    return is_blank(variables.get("ansible_host"))


def in_awx(variables: Mapping[str, Any], environ: Mapping[str, str]) -> bool:
    return "awx_job_id" in variables or "tower_job_id" in variables or "AWX_PRIVATE_DATA_DIR" in environ


def auth_variable(environ: Mapping[str, str]) -> str:
    """The environment variable that names a cluster, if any. KUBECONFIG does not count: it is set for other work."""
    return next((name for name in ("K8S_AUTH_HOST", "K8S_AUTH_KUBECONFIG") if environ.get(name, "").strip()), "")


def is_set(variables: Mapping[str, Any], name: str) -> bool:
    try:
        return not is_blank(variables.get(name))
    except NotYetKnownError:
        return True


def provisioner(variables: Mapping[str, Any], environ: Mapping[str, str], *, local: bool) -> str:
    """The value of `provision_with`, given or implied."""
    groups = variables.get("groups") or {}
    strays = [] if groups.get("clusters") else [host for host in groups.get("all", ()) if host not in _LOCALHOST]
    # A play of the user's own chooses its hosts itself. Ours load vars/connection.yml, which defines this variable.
    if strays and "_slipway_local" in variables:
        raise InputError(
            f"The inventory has hosts ({', '.join(strays[:3])}{', ...' * (len(strays) > 3)}) but no group `clusters`.",
            hint="Put one host for each cluster into a group named `clusters`.",
        )
    named = is_set(variables, "slipway_kubeconfig") or is_set(variables, "slipway_context")
    chosen = as_choice(variables.get("provision_with"), "provision_with", PROVISIONERS)
    if not chosen and is_set(variables, "provision_path"):
        chosen = "terraform"
    elif not chosen and (named or auth_variable(environ)):
        chosen = "existing"
    elif not chosen:
        if groups.get("clusters") or strays or in_awx(variables, environ):
            raise InputError(
                f"Nothing says which cluster {variables['inventory_hostname']} is.",
                hint=f"Set one of these, in the inventory or for this run:\n{_NAME_IT}\n"
                "  -e provision_path=FOLDER      a Terraform stack that builds it\n"
                "  -e provision_with=sandbox     a simulated cluster on this machine",
            )
        chosen = "sandbox"
    _check(chosen, variables, named=named, by_environment=local and bool(auth_variable(environ)))
    return chosen


def _check(chosen: str, variables: Mapping[str, Any], *, named: bool, by_environment: bool) -> None:
    if chosen == "existing" and not (named or by_environment):
        raise InputError(
            "provision_with is `existing`, but no cluster is named. The current kubectl context is never assumed, "
            "and K8S_AUTH_* variables do not reach a bastion.",
            hint=f"Name the cluster:\n{_NAME_IT}",
        )
    if chosen in ("terraform", "terragrunt") and not is_set(variables, "provision_path"):
        raise InputError(
            f"provision_with is `{chosen}`, but no stack is named.", hint="Name its folder: -e provision_path=FOLDER"
        )

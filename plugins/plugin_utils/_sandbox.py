"""Where the sandbox program is, and where it can run."""

from __future__ import annotations

from ..module_utils._base.errors import InputError
from ._cluster_choice import is_local
from ._paths import COLLECTION

__all__ = ["PROGRAM", "require_controller"]

PROGRAM = COLLECTION / "roles/sandbox/files/sandbox"


def require_controller(transport: str, what: str) -> None:
    if not is_local(transport):
        raise InputError(
            f"{what} runs only on the controller, but this host is a bastion.",
            hint="Use a host that sets neither ansible_host nor ansible_connection.",
        )

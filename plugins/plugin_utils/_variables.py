"""One host's variables, templated only when they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ansible.errors import AnsibleError, AnsibleUndefinedVariable

from ..module_utils._base.errors import InputError, SlipwayError

__all__ = ["NotYetKnownError", "Variables"]


class NotYetKnownError(InputError):
    """A variable is made from one of the stack's outputs, and the stack has not given that yet."""


class Variables(Mapping[str, Any]):
    """Ansible's errors, which quote the source and so may quote a secret, become short ones of ours."""

    def __init__(self, raw: Mapping[str, Any], template: Callable[[Any], Any] = lambda value: value) -> None:
        self._raw = raw
        self._template = template

    def __getitem__(self, name: str) -> Any:
        if name not in self._raw:
            raise KeyError(name)
        try:
            return self._template(self._raw[name])
        except AnsibleError as error:
            raise self._explained(name, error) from None

    def __contains__(self, name: object) -> bool:
        return name in self._raw

    def __iter__(self) -> Iterator[str]:
        return iter(self._raw)

    def __len__(self) -> int:
        return len(self._raw)

    def _explained(self, name: str, error: Any) -> SlipwayError:
        cause: BaseException | None = error
        while cause is not None:
            if isinstance(cause, SlipwayError):
                return cause
            cause = cause.__cause__ or cause.__context__
        message = f"Cannot work out {name}: {error.message}"
        if isinstance(error, AnsibleUndefinedVariable) and self._awaits_outputs(error.message):
            return NotYetKnownError(message)
        return InputError(message)

    def _awaits_outputs(self, message: str) -> bool:
        if "provision_outputs" not in self._raw:
            return "'provision_outputs'" in message or "'provision_upstream_outputs'" in message
        # A plan gives only the outputs that are known before the apply.
        planned = self._raw.get("provision_result") or {}
        return bool(planned.get("changed") and planned.get("check")) and "has no attribute" in message

"""What the API server, or the way to it, answers when a request fails, and which failures pass."""

from __future__ import annotations

import re

from .._base.data import Json, dig
from .._base.errors import SlipwayError

__all__ = ["ApiError", "UnreachableError"]

_PASSING = re.compile(
    r"etcdserver: (request timed out|leader changed|no leader|too many requests)"
    r"|not yet ready to handle request"  # admission plugins answer 403 until their caches have filled
    r"|status unknown for quota|Operation cannot be fulfilled on resourcequotas"
    r"|serviceaccount \"default\" not found"  # a new namespace gets it a moment later
)
_POLICY_LOADING = re.compile(r"not yet synced to use for admission|failed to find resource referenced by paramKind")
_WEBHOOK_DOWN = re.compile(r'failed calling webhook "([^"]+)"|conversion webhook for \S+ Kind=(\w+) failed')
_SCHEMA = re.compile(r"failed to create typed (patch|live) object|failed to convert new object")


class UnreachableError(SlipwayError):
    """No answer came. `lasting` marks a cause, such as an untrusted certificate, that time will not mend."""

    def __init__(self, message: str, *, lasting: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting


class ApiError(SlipwayError):
    def __init__(self, code: int, status: Json, *, retry_after: float = 0) -> None:
        self.code = code
        self.reason = str(status.get("reason", ""))
        self.text = str(status.get("message", "")).strip()
        self.causes: list[Json] = dig(status, "details", "causes", default=[])
        self.retry_after = retry_after
        hint = "The server does not accept these credentials; they may have expired." if code == 401 else ""
        super().__init__(f"{self.text or self.reason or 'no reason given'} (HTTP {code})", hint=hint)

    @property
    def dead_webhook(self) -> str:
        """The name of the admission webhook, or the kind of the conversion webhook, that did not answer."""
        match = _WEBHOOK_DOWN.search(self.text)
        return (match[1] or match[2]) if match else ""

    @property
    def breaks_schema(self) -> bool:
        """Server-side apply answers an unknown field with HTTP 500, which must not be retried."""
        return bool(_SCHEMA.search(self.text))

    @property
    def awaits_policy(self) -> bool:
        """An admission policy denies all until the server has found the kind of its parameters, if there is one."""
        return bool(_POLICY_LOADING.search(self.text))

    @property
    def transient(self) -> bool:
        return self.code in (429, 502, 503, 504) or self.reason == "ServerTimeout" or bool(_PASSING.search(self.text))

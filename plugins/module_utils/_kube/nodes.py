"""Finding nodes."""

from __future__ import annotations

from collections.abc import Mapping

from .._base.data import Json, dig
from .client import Client

__all__ = ["is_ready", "list_nodes", "selector_text"]


def selector_text(selector: str | Mapping[str, object] | None) -> str:
    """A label selector as the API takes it, from that text or from a mapping of labels."""
    if isinstance(selector, Mapping):
        return ",".join(
            f"{key}={str(value).lower() if isinstance(value, bool) else value}" for key, value in selector.items()
        )
    return str(selector or "")


def list_nodes(client: Client, selector: str | Mapping[str, object] | None) -> list[Json]:
    return client.items("/api/v1/nodes", labels=selector_text(selector))


def is_ready(node: Json) -> bool:
    conditions = dig(node, "status", "conditions", default=[])
    return any(condition["type"] == "Ready" and condition["status"] == "True" for condition in conditions)

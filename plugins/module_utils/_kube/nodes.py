"""Finding nodes."""

from __future__ import annotations

from collections.abc import Mapping

from .._base.data import Json
from .client import Client
from .objects import condition, selector_text

__all__ = ["is_ready", "list_nodes"]


def list_nodes(client: Client, selector: str | Mapping[str, object] | None) -> list[Json]:
    return client.items("/api/v1/nodes", labels=selector_text(selector))


def is_ready(node: Json) -> bool:
    return condition(node, "Ready").get("status") == "True"

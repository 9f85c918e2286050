"""The chart and values options that helm_render and the items of addons share."""

from __future__ import annotations

from .._base.data import Json

__all__ = ["CHART_SPEC"]

CHART_SPEC: Json = {
    "chart": {"type": "str"},
    "repo": {"type": "str"},
    "version": {"type": "str"},
    "username": {"type": "str"},
    "password": {"type": "str", "no_log": True},
    "ca_file": {"type": "path"},
    "plain_http": {"type": "bool", "default": False},
    "namespace": {"type": "str"},
    "values_files": {"type": "list", "elements": "path", "default": []},
    "values": {"type": "dict", "default": {}},
    "secret_values": {"type": "dict", "default": {}, "no_log": True},
    "hooks": {"type": "bool", "default": True},
}

"""Switching on kube-proxy's strictARP, without which IPVS makes every node answer for a load balancer's address."""

from __future__ import annotations

from .._base.data import Json, dig, merge
from .._base.errors import SlipwayError
from .._base.yaml_text import dump, load
from .client import MERGE_PATCH, Client
from .errors import ApiError

__all__ = ["set_strict_arp"]

_CONFIG_MAP = "/api/v1/namespaces/kube-system/configmaps/kube-proxy"
_DAEMON_SET = "/apis/apps/v1/namespaces/kube-system/daemonsets/kube-proxy"
_KEY = "config.conf"
# The edit leaves this on the ConfigMap, and the restart copies it to the pods. So a run that dies between the two
# leaves them different, and the next one still restarts.
_EDIT = "slipway.dev/strict-arp"


def set_strict_arp(client: Client, *, check: bool) -> Json:
    while True:
        try:
            return _set(client, check=check)
        except ApiError as error:
            if error.code != 409 or not client.deadline.pause(0.2):
                raise


def _set(client: Client, *, check: bool) -> Json:
    held = client.get(_CONFIG_MAP) or {}
    documents = load(dig(held, "data", _KEY, default=""), source=f"{_KEY} of ConfigMap kube-system/kube-proxy")
    config = documents[0].value if documents else {}
    if dig(config, "mode") != "ipvs":
        return {"changed": False, "ipvs": False}
    edit = not dig(config, "ipvs", "strictARP")
    mark = held["metadata"]["resourceVersion"] if edit else dig(held, "metadata", "annotations", _EDIT)
    pods = client.get(_DAEMON_SET) if mark else None
    if edit and not pods:
        raise SlipwayError(
            "kube-proxy needs strictARP, but there is no DaemonSet kube-system/kube-proxy to restart.",
            hint="Set ipvs.strictARP with the tool that runs kube-proxy, and restart it.",
        )
    restart = bool(pods) and dig(pods, "spec", "template", "metadata", "annotations", _EDIT) != mark
    if edit and not check:
        text = dump([merge(config, {"ipvs": {"strictARP": True}})]).removeprefix("---\n")
        patch = {"metadata": {"resourceVersion": mark, "annotations": {_EDIT: mark}}, "data": {_KEY: text}}
        client.request("PATCH", _CONFIG_MAP, patch, content_type=MERGE_PATCH)
    if restart and not check:
        patch = {"spec": {"template": {"metadata": {"annotations": {_EDIT: mark}}}}}
        client.request("PATCH", _DAEMON_SET, patch, content_type=MERGE_PATCH)
    diff = {"diff": {"before": "strictARP: false\n", "after": "strictARP: true\n"}} if edit else {}
    return {"changed": edit or restart, "ipvs": True, **diff}

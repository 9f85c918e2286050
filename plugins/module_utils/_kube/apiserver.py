"""Waiting until an API server is ready, stays ready and lets us in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._base.data import Json, dig
from .._base.deadline import Deadline
from .._base.errors import MissingRequirementError, SlipwayError
from .._base.masking import scrub
from .._base.progress import report
from .client import Client
from .discovery import Discovery, api_names
from .errors import ApiError
from .kubeconfig import Target, resolve
from .nodes import is_ready, list_nodes
from .transport import Transport

__all__ = ["wait_until_ready"]

_REQUEST_SECONDS = 5.0
_REPORT_SECONDS = 10


class _Probe:
    """One round of checks. The kubeconfig is read anew each time, since its provisioner may still be writing it."""

    def __init__(self, params: Mapping[str, Any]) -> None:
        self._params = params
        self._connection: tuple[Target, Transport] | None = None
        self.check = ""

    def run(self) -> Json:
        self.check = "kubeconfig"
        target = resolve(self._params)
        if not self._connection or self._connection[0] != target:
            self._connection = (resolve(self._params), Transport(target))
        transport = self._connection[1]
        self.check = "readyz"
        self._readyz(transport)
        client = Client(transport, Deadline(0))
        self.check = "authenticated read"
        result = {"cluster_uid": _cluster_uid(client), "server": transport.server}
        result["version"] = client.request("GET", "/version")["gitVersion"]
        if wanted := self._params["apis"]:
            self.check = "apis"
            resources = Discovery(client).resources
            served = api_names(resources) | {resource.group for resource in resources}
            if missing := [name for name in wanted if name not in served]:
                raise SlipwayError(f"not served yet: {', '.join(missing)}")
        if needed := max(self._params["min_nodes"], bool(self._params["node_selector"])):
            self.check = "nodes"
            nodes = list_nodes(client, self._params["node_selector"])
            if (ready := sum(map(is_ready, nodes))) < needed:
                raise SlipwayError(f"{ready} of the {needed} nodes needed are ready ({len(nodes)} match)")
        return result

    def _readyz(self, transport: Transport) -> None:
        reply = transport.send("GET", "/readyz", None, {}, timeout=_REQUEST_SECONDS)
        # Some clusters forbid the health paths to a valid user. The authenticated read then decides.
        if reply.code not in (200, 401, 403, 404):
            lines = reply.body.decode(errors="replace").splitlines()
            failing = [line for line in lines if "[-]" in line] or lines[:1]
            raise ApiError(reply.code, {"message": scrub("; ".join(failing))[:500]})


def _cluster_uid(client: Client) -> str:
    """The uid of kube-system, or nothing for a valid user who may not read it."""
    try:
        return str(dig(client.request("GET", "/api/v1/namespaces/kube-system"), "metadata", "uid"))
    except ApiError as error:
        if error.code != 403 or "system:anonymous" in error.text:
            raise
    client.request("GET", "/api")
    return ""


def wait_until_ready(params: Mapping[str, Any]) -> Json:
    deadline = Deadline(params["timeout"])
    probe = _Probe(params)
    streak, failure, reported = 0, "", 0.0
    while True:
        try:
            result = probe.run()
            streak += 1
        except MissingRequirementError:
            raise
        except SlipwayError as error:
            streak, failure = 0, f"{probe.check}: {error.message}"
            if deadline.elapsed >= reported:
                reported = deadline.elapsed + _REPORT_SECONDS
                report(f"waiting for the API server: {failure}")
        else:
            if streak >= params["successes"]:
                return {**result, "elapsed": round(deadline.elapsed, 2)}
        # Only a server that has been seen to fail is given time to fail again between its good answers.
        if failure and not deadline.pause(params["interval"]):
            raise SlipwayError(
                f"The API server was not ready within {params['timeout']} s "
                f"({streak} of {params['successes']} good answers in a row). The last failing check was {failure}",
                result={"elapsed": round(deadline.elapsed, 2)},
            )

"""Requests that outlast passing faults, within a deadline."""

from __future__ import annotations

import contextlib
import json
import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from urllib.parse import urlencode

from .._base.data import Json, dig
from .._base.deadline import Deadline
from .._base.masking import scrub
from .._base.progress import report
from .errors import ApiError, UnreachableError
from .kubeconfig import resolve
from .transport import CONNECTIONS, Reply, Transport

__all__ = ["APPLY", "JSON_PATCH", "MERGE_PATCH", "Client", "connect", "in_parallel"]

APPLY = "application/apply-patch+yaml"
JSON_PATCH = "application/json-patch+json"
MERGE_PATCH = "application/merge-patch+json"

# A server that has never answered is more likely a wrong address than a restart.
_FIRST_CONTACT_SECONDS = 20
_SHORTEST_TRY_SECONDS = 4.0
_UNEXPLAINED_500_TRIES = 6
# The server looks for new kinds every 30 s.
_POLICY_SECONDS = 45
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_parallel(work: Callable[[_Item], _Result], items: Iterable[_Item], *, width: int = CONNECTIONS) -> list[_Result]:
    """Results in order. After a failure nothing more starts, and what has started ends before this raises."""
    todo = list(items)
    if len(todo) < 2:
        return [work(item) for item in todo]
    with ThreadPoolExecutor(min(width, len(todo))) as pool:
        return list(pool.map(work, todo))


class Client:
    def __init__(self, transport: Transport, deadline: Deadline) -> None:
        self.transport = transport
        self.deadline = deadline
        #: Called before each try of a write. It raises to forbid the write.
        self.before_write: Callable[[], None] = lambda: None
        self._answered = False

    def within(self, seconds: float) -> Client:
        """The same connection and write guard, with a deadline of its own."""
        other = Client(self.transport, Deadline(seconds))
        other.before_write, other._answered = self.before_write, self._answered
        return other

    def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        query: Mapping[str, str] | None = None,
        content_type: str = "application/json",
        accept: str = "application/json",
        patient: Callable[[ApiError], bool] = lambda error: error.transient or bool(error.dead_webhook),
        warnings: list[str] | None = None,
    ) -> Json:
        """The server's answer. Lost connections, and the errors that `patient` accepts, are retried."""
        query = {name: value for name, value in (query or {}).items() if value}
        url = f"{path}?{urlencode(query)}" if query else path
        data = None if body is None else json.dumps(body, ensure_ascii=False).encode(errors="replace")
        headers = {"Accept": accept, **({"Content-Type": content_type} if data else {})}
        waited, tries, silences, puzzles = Deadline(_FIRST_CONTACT_SECONDS), 0, 0, 0
        failure: ApiError | UnreachableError | None = None
        while True:
            tries += 1
            if method != "GET" and "dryRun" not in query:
                self.before_write()
            try:
                timeout = max(_SHORTEST_TRY_SECONDS, min(5.0 * 2 ** min(silences, 4), self.deadline.remaining / 2))
                return self._parse(self.transport.send(method, url, data, headers, timeout=timeout), warnings)
            except UnreachableError as error:
                silences += 1
                if error.lasting or not (self._answered or waited.remaining):
                    raise
                # The last try has little time, and its timeout says less than an earlier answer.
                failure = failure if isinstance(failure, ApiError) and not self.deadline.remaining else error
            except ApiError as error:
                unexplained = error.code == 500 and not error.breaks_schema and not error.dead_webhook
                puzzles += unexplained
                may_pass = (unexplained and puzzles < _UNEXPLAINED_500_TRIES) or (
                    error.awaits_policy and waited.elapsed < _POLICY_SECONDS
                )
                if not patient(error) and not may_pass:
                    raise
                failure = error
            if tries % 8 == 0:
                report(f"retrying {method} {path}: {failure.message}")
            pause = min(0.05 * 2 ** min(tries, 6), 2.0) * random.uniform(0.7, 1.0)
            if not self.deadline.pause(max(pause, getattr(failure, "retry_after", 0))):
                raise failure

    def _parse(self, reply: Reply, warnings: list[str] | None) -> Json:
        self._answered = True
        try:
            value = json.loads(reply.body)
        except ValueError:
            value = None
        if not 200 <= reply.code < 300:
            if not isinstance(status := value, dict):
                status = {"message": scrub(reply.body.decode(errors="replace"))[:2000]}
            retry_after = reply.headers.get("Retry-After", "")
            raise ApiError(reply.code, status, retry_after=int(retry_after) if retry_after.isdigit() else 0)
        if not isinstance(value, dict):
            raise UnreachableError(
                f"{self.transport.server} does not answer like a Kubernetes API server", lasting=True
            )
        if warnings is not None:
            for header in reply.headers.getlist("Warning"):
                warnings.append(re.sub(r'^299 \S+ "(.*)"$', r"\1", header).replace('\\"', '"'))
        return value

    def get(self, path: str, **options: Any) -> Json | None:
        """The object at `path`, or None if there is none."""
        try:
            return self.request("GET", path, **options)
        except ApiError as error:
            if error.code == 404:
                return None
            raise

    def items(self, path: str, *, labels: str = "", fields: str = "", **options: Any) -> list[Json]:
        """Every object of a collection, read page by page."""
        found: list[Json] = []
        query = {"labelSelector": labels, "fieldSelector": fields, "limit": "500"}
        while page := self.get(path, query=query, **options):
            found += page.get("items") or ()
            query["continue"] = dig(page, "metadata", "continue", default="")
            if not query["continue"]:
                break
        return found

    def delete(self, path: str, *, uid: str = "", dry_run: bool = False) -> None:
        """Delete the object at `path` if it is still the one with `uid`. One that is gone already is fine."""
        body: Json = {"propagationPolicy": "Background", **({"preconditions": {"uid": uid}} if uid else {})}
        try:
            # With a body, the server reads dryRun from there and ignores the query, which is for logs.
            body.update({"dryRun": ["All"]} if dry_run else {})
            self.request("DELETE", path, body, query={"dryRun": "All" if dry_run else ""})
        except ApiError as error:
            if error.code != 404 and not (error.code == 409 and "UID" in error.text):
                raise


@contextlib.contextmanager
def connect(params: Mapping[str, Any], *, timeout: float = 0) -> Iterator[Client]:
    """A client for a module's connection options. It gives up after `timeout`, by default the module's own."""
    transport = Transport(resolve(params))
    try:
        yield Client(transport, Deadline(timeout or params.get("timeout") or 120))
    finally:
        transport.close()

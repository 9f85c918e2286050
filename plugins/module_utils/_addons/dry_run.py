"""Asking the server what it would make of an object, and telling real refusals from those that the run will cure."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .._base.data import Json
from .._base.masking import scrub
from .._kube.errors import ApiError
from .._kube.objects import Ref
from .fields import entries, is_tool, manager_for, stale_default
from .plan import AddonPlan
from .scope import Scope

__all__ = ["Answer", "DryRun"]

_STAND_IN = "default"
_IMMUTABLE = re.compile(
    r"is immutable|may not change once set|cannot change roleRef|updates to statefulset spec for fields other than"
    r"|pod updates may not change|updates to \w+ are forbidden|may not be changed in an update"
)
_DENIED = re.compile(r"denied the request|denied request")
_QUOTED_VALUE = re.compile(r"Invalid value: .{120,}: (?=field is immutable)", re.DOTALL)


@dataclass
class Answer:
    #: The object as it would be stored.
    result: Json | None = None
    problems: list[str] = field(default_factory=list)
    #: Why the server's word could not be had.
    unchecked: str = ""
    immutable: bool = False
    #: The managers whose hand edits are in the way.
    takeover: list[str] = field(default_factory=list)


class DryRun:
    def __init__(self, scope: Scope, addon: AddonPlan) -> None:
        self._scope = scope
        self._cluster = scope.cluster
        self._addon = addon

    def apply(self, desired: Json, live: Json | None) -> Answer:
        ref = Ref.of(desired)
        if ref.namespace in self._scope.new_namespaces:
            return self._in_stand_in(desired)
        said: list[str] = []
        try:
            result = self._apply(desired, said)
        except ApiError as error:
            return self._refusal(error, desired, live)
        if not live or result.get("spec") != live.get("spec"):
            self._scope.findings.warnings += [f"{self._addon.name}: {ref}: {text}" for text in said]
        return Answer(result)

    def create(self, desired: Json) -> Answer:
        """Judge `desired` as a new object, though one of its name may still exist."""
        if Ref.of(desired).namespace in self._scope.new_namespaces:
            return self._in_stand_in(desired)
        error = self._send("POST", desired)
        return self._refusal(error, desired, None) if error else Answer()

    def _patient(self, error: ApiError) -> bool:
        return error.transient or bool(error.dead_webhook and not self._scope.brings_webhook(error.dead_webhook))

    def _apply(self, desired: Json, said: list[str]) -> Json:
        manager = manager_for(self._addon.name, Ref.of(desired))
        return self._cluster.apply(desired, manager=manager, dry_run=True, patient=self._patient, warnings=said)

    def _send(self, method: str, obj: Json) -> ApiError | None:
        """A plain create or update, which unlike an apply lists every unknown field."""
        ref = Ref.of(obj)
        path = self._cluster.resource(ref).path(ref.namespace, ref.name if method == "PUT" else "")
        try:
            self._cluster.client.request(
                method, path, obj, query={"dryRun": "All", "fieldValidation": "Strict"}, patient=self._patient
            )
        except ApiError as error:
            # The server looks for a namesake last, so that answer means that all else passed.
            return None if error.reason == "AlreadyExists" else error
        return None

    def _in_stand_in(self, desired: Json) -> Answer:
        """Validation is the same in any namespace. Quotas, rights and some policies are not, so those do not count."""
        moved = {**desired, "metadata": {**desired["metadata"], "namespace": _STAND_IN}}
        try:
            self._apply(moved, [])
            return Answer()
        except ApiError as error:
            failure = error if error.breaks_schema else self._send("POST", moved)
        if not failure:
            return Answer()
        denied = _DENIED.search(failure.text)
        local = (
            re.search(rf"namespace|\b{_STAND_IN}\b", failure.text[denied.end() :], re.IGNORECASE)
            if denied
            else failure.code == 403
        )
        if local:
            return Answer(
                unchecked=f"its namespace is still to come, and a dry run in {_STAND_IN} gave: {failure.text}"
            )
        return self._refusal(failure, moved, None)

    def _refusal(self, error: ApiError, desired: Json, live: Json | None) -> Answer:
        ref = Ref.of(desired)
        if error.dead_webhook and self._scope.brings_webhook(error.dead_webhook):
            return Answer(unchecked=f"the webhook {error.dead_webhook}, which is part of this run, does not answer yet")
        succeeds = any(step.ref.kind == ref.kind for step in self._addon.early_removals)
        taken = "already allocated" in error.text and (succeeds or (not live and self._cluster.seen(ref)))
        if taken or (succeeds and _DENIED.search(error.text)):
            return Answer(unchecked=f"it is refused while the {ref.kind} that it replaces exists: {error.text}")
        if error.code in (400, 403, 404) and (missing := self._still_to_come(error.text, ref)):
            return Answer(unchecked=f"it needs {missing}, which is still to come")
        if error.breaks_schema:
            listed = self._send("POST", desired)
            return Answer(problems=_lines(listed if listed and listed.code == 400 else error))
        lines = _lines(error)
        if live and error.code == 422:
            if all(_IMMUTABLE.search(line) or "`selector` does not match" in line for line in lines):
                return Answer(problems=lines, immutable=any(map(_IMMUTABLE.search, lines)))
            # A hand edit of a list's key, such as a port, leaves an item that clashes with ours.
            editors = sorted({entry["manager"] for entry in entries(live) if is_tool(entry.get("manager", ""))})
            whole = {
                **desired,
                "metadata": {**desired["metadata"], "resourceVersion": live["metadata"]["resourceVersion"]},
            }
            if (editors or stale_default(error, desired)) and (
                (again := self._send("PUT", whole)) is None or again.code == 409
            ):
                return Answer(takeover=[] if stale_default(error, desired) else editors)
            return Answer(problems=lines, immutable=any(map(_IMMUTABLE.search, lines)))
        return Answer(problems=lines)

    def _still_to_come(self, text: str, own: Ref) -> Ref | None:
        if not re.search(r"not found|no PriorityClass with name", text):
            return None
        words = set(re.findall(r"[\w.:-]+", text))
        for ref in (*self._scope.wanted, *(hook.ref for hook in self._addon.hooks("pre"))):
            named = ref.name in words and ref.kind.lower() in text.lower().replace(" ", "")
            if named and ref != own and ref.namespace in ("", own.namespace) and not self._cluster.seen(ref):
                return ref
        return None


def _lines(error: ApiError) -> list[str]:
    """One line for each field."""
    if unknown := re.findall(r'unknown field "([^"]+)"', error.text):
        return [f"{path}: unknown field" for path in unknown]
    causes = [f"{cause['field']}: {cause.get('message', '')}" for cause in error.causes if cause.get("field")]
    lines = causes or [re.sub(r"^failed to create typed patch object \(.*?\): ", "", error.text) or error.message]
    return [scrub(_QUOTED_VALUE.sub("", line))[:600] for line in lines]

"""The `checks` of an add-on: conditions on objects that are not its own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from .._base.data import Json, canonical, split_path
from .._kube.errors import ApiError
from .._kube.objects import Ref, label
from .plan import AddonPlan
from .revision import OWNER_LABEL
from .scope import Scope

__all__ = ["run_checks"]

_NAMED = 5


def run_checks(scope: Scope, addon: AddonPlan) -> None:
    installed = addon.head.current is not None
    moments = (
        ("present", *(() if installed else ("install",))) if addon.goal.revision else ("absent",) if installed else ()
    )
    for check in (check for check in (*addon.revision.policy.checks, *addon.goal.checks) if check["when"] in moments):
        try:
            found = _find(scope, check)
        except ApiError as error:
            if error.code != 403:
                raise
            scope.findings.warnings.append(
                f"{addon.name}: a check was skipped, for lack of the right to list {check['kind']}."
            )
            continue
        if bool(found) != check["missing"]:
            named = ", ".join(map(str, found[:_NAMED])) + (f" and {len(found) - _NAMED} more" if found[_NAMED:] else "")
            text = f"{addon.name}: {check['msg']}" + (f" Found: {named}." if found else "")
            (scope.findings.problems if check["level"] == "refuse" else scope.findings.warnings).append(text)


def _find(scope: Scope, check: Json) -> list[Ref]:
    fields = ",".join(
        filter(None, (check.get("field_selector"), check.get("name") and f"metadata.name={check['name']}"))
    )
    listed = scope.cluster.find(
        check["api_version"],
        check["kind"],
        check.get("namespace") or "",
        labels=check.get("label_selector") or "",
        fields=fields,
    )
    matching = [
        obj
        for obj in listed
        if all(
            any(re.search(str(pattern), text) for text in _texts(obj, split_path(path)))
            for path, pattern in check["matching"].items()
        )
    ]
    return [Ref.of(obj) for obj in matching if check["missing"] or not _is_exempt(scope, obj, check["when"])]


def _is_exempt(scope: Scope, obj: Json, moment: str) -> bool:
    """Before a removal, only what goes with it is out of the way. Otherwise all that is the run's own."""
    ref = Ref.of(obj)
    if any(step.ref == ref and step.action != "retain" for addon in scope.addons for step in addon.removals):
        return True
    if ref.is_namespace:
        # An add-on's `namespace` option alone does not make that namespace, or its labels, the run's.
        staying = (manifest for addon in scope.addons if addon.goal.revision for manifest in addon.revision.objects)
        return any(manifest.ref == ref and manifest.source for manifest in staying)
    return moment != "absent" and (ref in scope.wanted or label(obj, OWNER_LABEL) in scope.names)


def _texts(value: Any, keys: list[str]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _texts(item, keys)
    elif not keys:
        yield value if isinstance(value, str) else canonical(value)
    elif isinstance(value, dict) and keys[0] in value:
        yield from _texts(value[keys[0]], keys[1:])

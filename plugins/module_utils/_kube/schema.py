"""Checking a custom resource against its CRD, before any server knows that CRD."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from .._base.data import Json, dig
from .._base.requirements import import_package

__all__ = ["has_rules", "problems"]

_METADATA = {
    *("name", "generateName", "namespace", "labels", "annotations", "finalizers", "ownerReferences", "uid", "selfLink"),
    *("resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds"),
    "managedFields",
}


def _schema(obj: Json, crd: Json) -> Json | None:
    name = obj["apiVersion"].rpartition("/")[2]
    versions = dig(crd, "spec", "versions")
    version = (
        next((item for item in versions if dig(item, "name") == name), None) if isinstance(versions, list) else None
    )
    return None if version is None else dig(version, "schema", "openAPIV3Schema", default={})


def has_rules(obj: Json, crd: Json) -> bool:
    """Whether the schema has CEL rules, which only a server can evaluate."""
    return "'x-kubernetes-validations'" in repr(_schema(obj, crd))


def problems(obj: Json, crd: Json) -> list[str]:
    """One line for each field that the server would refuse, unknown ones included."""
    schema = _schema(obj, crd)
    if schema is None:
        return [f"apiVersion: the CRD has no version {obj['apiVersion']}"]
    try:
        return _problems(obj, schema)
    except (TypeError, AttributeError, import_package("jsonschema").exceptions.UnknownType):
        # Checking each schema beforehand would take longer than all the rest.
        return ["it cannot be checked, because the schema of its CRD is not valid"]


def _problems(obj: Json, schema: Json) -> list[str]:
    found = [f"metadata.{key}: unknown field" for key in obj.get("metadata", {}) if key not in _METADATA]
    for section in ("labels", "annotations"):
        entries = dig(obj, "metadata", section, default={})
        found += [f"metadata.{section}.{key}: must be text" for key in entries if not isinstance(entries[key], str)]
    value = _as_stored(obj, {**schema, "x-kubernetes-embedded-resource": True}, "", found)
    jsonschema = import_package("jsonschema")
    validator = jsonschema.validators.extend(jsonschema.Draft4Validator, {"pattern": _pattern, "type": _type})
    for error in validator(schema).iter_errors(value):
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
        message = error.message if len(error.message) < 200 else f"does not satisfy the schema's {error.validator}"
        found.append(f"{path.lstrip('.') or 'the object'}: {message}")
    return found


def _as_stored(value: Any, schema: Json, path: str, found: list[str]) -> Any:
    """`value` with nulls dropped and defaults filled in, as the server does before it validates."""
    if schema.get("x-kubernetes-int-or-string") and (isinstance(value, bool) or not isinstance(value, (int, str))):
        found.append(f"{path}: must be an integer or text")
    if isinstance(value, list) and isinstance(schema.get("items"), dict):
        return [_as_stored(item, schema["items"], f"{path}[{index}]", found) for index, item in enumerate(value)]
    if not isinstance(value, dict) or schema.get("type", "object") != "object":
        return value
    properties, others = schema.get("properties") or {}, schema.get("additionalProperties")
    stored = {key: item["default"] for key, item in properties.items() if "default" in item}
    for key, item in value.items():
        inner, where = properties.get(key, others), f"{path}.{key}".lstrip(".")
        if schema.get("x-kubernetes-embedded-resource") and key in ("apiVersion", "kind", "metadata"):
            stored[key] = item
        elif not isinstance(inner, dict):
            if not inner and not schema.get("x-kubernetes-preserve-unknown-fields"):
                found.append(f"{where}: unknown field")
            stored[key] = item
        elif item is not None:
            stored[key] = _as_stored(item, inner, where, found)
        elif inner.get("nullable"):
            stored[key] = None
    return stored


def _type(validator: Any, expected: str, value: Any, schema: Json) -> Iterator[Any]:
    if not (value is None and schema.get("nullable")):
        yield from import_package("jsonschema").Draft4Validator.VALIDATORS["type"](validator, expected, value, schema)


def _pattern(_validator: Any, pattern: str, value: Any, _schema: Json) -> Iterator[Any]:
    # Go's expressions are not quite Python's. One that Python would misread is left to the server.
    try:
        matches = not isinstance(value, str) or "[:" in pattern or re.search(pattern, value)
    except re.error:
        return
    if not matches:
        yield import_package("jsonschema").ValidationError(f"{value!r} does not match {pattern!r}")

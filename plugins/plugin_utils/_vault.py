"""Plain copies of files that Ansible Vault encrypted, whole or value by value."""

from __future__ import annotations

import contextlib
import json
import shutil
from pathlib import Path
from typing import Any

from ..module_utils._base.data import dig
from ..module_utils._base.errors import InputError
from ..module_utils._base.files import YAML_SUFFIXES, decode, read_bytes, visible_files, write_file
from ..module_utils._base.masking import remember
from ..module_utils._base.yaml_text import events, load
from ..module_utils._terraform import hcl

__all__ = ["decrypted_copy"]

_HEADER = b"$ANSIBLE_VAULT;"
_HCL = (".tfvars", ".tfbackend", ".hcl")


def decrypted_copy(path: Path, target: Path, *, vault: Any) -> Path:
    """`path` itself if nothing in it is encrypted, else `target`, which then holds it in the clear."""
    files = visible_files(path, YAML_SUFFIXES) if path.is_dir() else [path]
    encrypted = [file for file in files if _HEADER in read_bytes(file)]
    if not encrypted:
        return path
    if path.is_dir():
        shutil.copytree(path, target)
    for file in encrypted:
        write_file(target / file.relative_to(path), _decrypt(file, vault))
    return target


def _decrypt(file: Path, vault: Any) -> bytes:
    data = read_bytes(file)
    if data.startswith(_HEADER):
        plain = bytes(vault.decrypt(data))
        if file.suffix in _HCL:
            text = decode(plain, source=str(file))
            remember([text, *map(_unquoted, hcl.strings(text))])
            return plain
        # The module knows which parts of a Kubernetes object are secret. In any other file, all values may be.
        with contextlib.suppress(InputError):
            values = [document.value for document in load(decode(plain, source=str(file)), source=str(file))]
            remember([value for value in values if not dig(value, "apiVersion")])
        return plain
    # Only the encrypted values are replaced, so that the rest is still read as kubectl would read it.
    text = decode(data, source=str(file))
    for event in reversed([event for event in events(text, source=str(file)) if getattr(event, "tag", "") == "!vault"]):
        start, end = event.start_mark.index, event.end_mark.index
        remember(secret := vault.decrypt(event.value).decode())
        text = text[:start] + json.dumps(secret, ensure_ascii=False) + "\n" * text.count("\n", start, end) + text[end:]
    return text.encode()


def _unquoted(string: str) -> str:
    try:
        return str(json.loads(string))
    except ValueError:
        return string[1:-1]

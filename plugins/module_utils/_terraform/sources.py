"""The files that make up a stack, and copies of them in which relative paths still lead somewhere."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from .._base.errors import InputError
from .._base.files import private_dir, read_bytes, write_file
from .._base.stored import read_record, write_record
from . import hcl

__all__ = ["RECORD", "configuration_files", "copy_stack", "set_backend"]

#: Marks a working folder, which is never part of a stack even if it lies within one.
RECORD = "slipway-terraform.json"
MAX_FILES = 20_000

_CODE = (".tf", ".tf.json", ".tofu", ".tofu.json")
_LEADS_UP = re.compile(r"""(?:(?<=")|(?<=\}/))(?:\./)?((?:\.\./)*\.\.(?:/[^"$%*\\\n]*)?)(["$%*])""")


def configuration_files(folder: Path) -> list[Path]:
    return sorted(
        path for path in folder.iterdir() if path.name.endswith(_CODE) and path.name[0] != "." and path.is_file()
    )


def _walk(top: Path) -> Iterator[Path]:
    if top.is_file():
        yield top
    seen: set[Path] = set()
    for folder, folders, names in os.walk(top, followlinks=True):
        real = Path(folder).resolve()
        if RECORD in names or real in seen:
            folders.clear()
            continue
        seen.update(real.parents if folder == str(top) else (), [real] if folders else ())
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (path for name in names if (path := Path(folder, name)).is_file())


def _references(file: Path, stack: Path) -> Iterator[Path]:
    """What `file` names through `../`, which Terraform may read from the file's folder or from the stack's."""
    for target, end in _LEADS_UP.findall("\n".join(hcl.strings(read_bytes(file).decode(errors="replace")))):
        known = target if end == '"' else target.rpartition("/")[0]
        places = (Path(os.path.normpath(base / known)) for base in (file.parent, stack))
        if found := next(filter(os.path.exists, places), None):
            yield found


def _closure(stack: Path) -> set[Path]:
    files: set[Path] = set()
    pending, visited = [stack], {stack}
    while pending:
        top = pending.pop()
        for file in _walk(top):
            if file not in files and file.name.endswith((*_CODE, ".tfvars", ".tfvars.json")):
                new = set(_references(file, stack)) - visited
                visited |= new
                pending += new
            files.add(file)
            if len(files) > MAX_FILES:
                raise InputError(
                    f"Cannot copy the stack {stack}: with {top}, it has more than {MAX_FILES:,} files.",
                    hint="Give the stack a folder of its own, and let it name the files that it needs outside it.",
                )
    return files


def copy_stack(stack: Path, target: Path) -> Path:
    """Bring the copy in `target` up to date and return the stack's folder in it. Files made there are kept."""
    files = _closure(stack)
    base = Path(os.path.commonpath([stack, *files])).parent
    wanted = {str(file.relative_to(base)): file for file in files}
    listing = private_dir(target) / RECORD
    for gone in set(read_record(listing).get("files", ())) - set(wanted):
        (target / gone).unlink(missing_ok=True)
    write_record(listing, {"files": sorted(wanted)})
    for name, file in wanted.items():
        copy, original = target / name, file.stat()
        held = copy.stat() if copy.exists() else None
        if not held or (held.st_size, held.st_mtime_ns) != (original.st_size, original.st_mtime_ns):
            private_dir(copy.parent)
            shutil.copyfile(file, copy)
            copy.chmod(original.st_mode & 0o100 | 0o600)
            os.utime(copy, ns=(original.st_atime_ns, original.st_mtime_ns))
    return private_dir(target / stack.relative_to(base))


def set_backend(copy: Path, kind: str | None) -> None:
    """Give a copied stack a backend of this kind, or with None its own again."""
    override = copy / "zz_slipway_override.tf.json"
    if kind:
        write_file(override, json.dumps({"terraform": {"backend": {kind: {}}}}))
    else:
        override.unlink(missing_ok=True)

"""Where a stack's state is, worked out before Terraform has run or written anything."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._base.data import Json
from .._base.errors import InputError
from .._base.files import read_bytes, read_text
from .._base.masking import SECRET_NAME, remember, scrub
from . import hcl
from .gitlab import gitlab_address
from .options import Options
from .sources import configuration_files

__all__ = ["Location", "declared_backend", "local_file", "locate", "remote_name"]

_WORKSPACE = re.compile(r"[\w.~$&+:=@-]+", re.ASCII)
# The settings that tell one state from another, over all backends. The rest are logins and tuning.
_NAMING = (
    "address",
    "hostname",
    "organization",
    "storage_account_name",
    "container_name",
    "bucket",
    "namespace",
    "schema_name",
    "workspace_key_prefix",
    "prefix",
    "path",
    "key",
    "name",
    "secret_suffix",
)


@dataclass(frozen=True, kw_only=True)
class Location:
    kind: str
    #: Whether the backend is not the one that the stack declares, so that a copy must be given it.
    overridden: bool = False
    setting_files: Sequence[str] = ()
    workspace: str
    #: Names the state in messages. Equal names mean one state.
    name: str
    #: The state, if it is local.
    file: Path | None = None
    #: The local state that Terraform would use if run by hand in the stack's folder.
    beside: Path | None = None
    #: The local state of the working folder.
    private: Path | None = None
    copied: bool = False


def _first(value: Any) -> Json:
    """A block of Terraform's JSON syntax, which may stand in a list."""
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {}


def _json(file: Path) -> Json:
    try:
        return _first(json.loads(read_text(file)))
    except json.JSONDecodeError as error:
        raise InputError(f"{file}, line {error.lineno}: invalid JSON: {error.msg}.") from None


def declared_backend(stack: Path) -> tuple[str | None, Json]:
    """The kind and the literal settings of the stack's backend block. Override files come last, and win."""
    found: tuple[str | None, Json] = (None, {})
    for file in sorted(configuration_files(stack), key=lambda file: "override." in file.name):
        if file.suffix == ".json":
            block = _first(_json(file).get("terraform"))
            backends = {"cloud": block["cloud"]} if "cloud" in block else _first(block.get("backend"))
            found = next(((kind, _first(body)) for kind, body in backends.items()), found)
        elif b"terraform" in (data := read_bytes(file)):
            found = hcl.backend(data.decode("utf-8-sig", errors="replace")) or found
    return found


def _workspace(options: Options, stack: Path | None) -> str:
    """The one asked for, else the one that the user's own commands would get."""
    chosen = stack / os.environ.get("TF_DATA_DIR", ".terraform") / "environment" if stack else None
    name = options.workspace or os.environ.get("TF_WORKSPACE") or (chosen and chosen.is_file() and read_text(chosen))
    name = (name or "default").strip()
    if not _WORKSPACE.fullmatch(name) or not name.strip("."):
        raise InputError(f"{name!r} cannot be the name of a workspace.", hint="Use letters, digits, - and _.")
    return name


def local_file(folder: Path, workspace: str, settings: Json) -> Path:
    if workspace == "default":
        return folder / str(settings.get("path") or "terraform.tfstate")
    return folder / str(settings.get("workspace_dir") or "terraform.tfstate.d") / workspace / "terraform.tfstate"


def remote_name(kind: str, settings: Json, workspace: str) -> str:
    naming = [f"{key}={settings[key]}" for key in _NAMING if settings.get(key)]
    return scrub(" ".join([kind, *naming, *([] if workspace == "default" else [f"workspace={workspace}"])]))


def locate(options: Options) -> Location:
    stack = Path(options.path) if options.path else None
    declared, literal = declared_backend(stack) if stack else (None, {})
    kind = "http" if options.gitlab else options.backend_type or declared or "local"
    if (options.backend or options.backend_files) and not (declared or options.backend_type or options.gitlab):
        raise InputError(
            f"Backend settings were given, but {stack or 'the stack'} has no backend block to take them.",
            hint="Name the kind of backend, for example: -e provision_backend_type=s3",
        )
    files = list(options.backend_files)
    # AWX's Terraform credential leaves it to the caller to pass its file on.
    if kind != "local" and not options.gitlab and (credential := os.environ.get("TF_BACKEND_CONFIG_FILE")):
        files.insert(0, credential)
    # GitLab's address replaces whatever the block says, so a block that says anything is overridden too.
    overridden = kind != (declared or "local") or bool(options.gitlab and literal)
    settings = {} if overridden else dict(literal)
    for name in files:
        settings.update(_json(Path(name)) if name.endswith(".json") else hcl.settings(read_text(name)))
    settings.update(options.backend)
    remember([value for key, value in settings.items() if SECRET_NAME.search(key)])
    if kind == "http":
        ambient = settings.get("address") or os.environ.get("TF_HTTP_ADDRESS")
        settings["address"] = gitlab_address(options.gitlab) if options.gitlab else ambient

    workspace = _workspace(options, stack)
    copied = options.copy or overridden or not stack
    own = settings if kind == "local" else literal if declared == "local" else {}
    beside = local_file(stack, workspace, own) if stack else None
    private = local_file(Path(options.work_dir), workspace, {}) if options.work_dir else None
    if kind == "local":
        file = _choose_file(options, own, beside=beside, private=private, copied=copied)
        name = str(file.resolve())
    elif options.state_file:
        raise InputError(f"state_file is for local state, but this stack uses the {kind} backend.")
    else:
        file, name = None, remote_name(kind, settings, workspace)
    return Location(
        kind=kind,
        overridden=overridden,
        setting_files=files,
        workspace=workspace,
        name=name,
        file=file,
        beside=beside,
        private=private,
        copied=copied,
    )


def _choose_file(options: Options, own: Json, *, beside: Path | None, private: Path | None, copied: bool) -> Path:
    if options.state_file:
        return Path(options.state_file)
    chosen = own.get("path") or own.get("workspace_dir")
    if beside and chosen and (not copied or Path(chosen).is_absolute()):
        return beside
    if private:
        return private
    if beside and not copied:
        return beside
    raise InputError(
        "A stack that is copied needs a place for its state.", hint="Set work_dir, state_file or a backend."
    )

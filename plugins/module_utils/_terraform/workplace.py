"""An initialised folder in which Terraform can run, made without writing anything that lasts in check mode."""

from __future__ import annotations

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

from .._base.data import digest
from .._base.errors import InputError, SlipwayError
from .._base.files import locked, private_dir, read_bytes, write_file
from .._base.progress import report
from .._base.stored import read_record, write_record
from .gitlab import gitlab_environment
from .location import Location
from .options import Options
from .program import LOCK_FILE, Program, base_environment
from .sources import configuration_files, copy_stack, set_backend

__all__ = ["Workplace"]

_STAMP = "slipway-init.json"
# `init` makes these, but fails on a damaged one.
_INIT_FILES = ("terraform.tfstate", "modules/modules.json")
# These backends choose their workspaces themselves, and know none called "default".
_HOSTED = ("cloud", "remote")


class Workplace:
    def __init__(self, options: Options, location: Location, *, binary: str, scratch: Path, lasting: bool) -> None:
        """Only a `lasting` workplace writes outside `scratch`."""
        self._options, self._location, self._scratch, self._lasting = options, location, scratch, lasting
        self._stack = Path(options.path) if options.path else private_dir(scratch / "empty")
        self._settings = dict(options.backend)
        env = base_environment()
        if location.kind == "http":
            env.update(
                {
                    f"TF_HTTP_{key.upper()}": str(self._settings.pop(key))
                    for key in ("username", "password")
                    if key in self._settings
                }
            )
            env.update(gitlab_environment(options.gitlab) if options.gitlab else {})
        if location.workspace != "default" or location.kind not in _HOSTED:
            env["TF_WORKSPACE"] = location.workspace
        self.program = Program(
            command=[binary], label=options.path or location.name, cwd=self._stack, env=env, scratch=scratch
        )

    def prepare(self) -> None:
        options, location = self._options, self._location
        home = Path(options.work_dir) if options.work_dir and options.path else None
        # Even to plan, the local backend makes a folder for a workspace.
        makes_folder = location.file and location.workspace != "default"
        cwd = self._stack
        if location.copied or (makes_folder and not self._lasting):
            cwd = self._copy(
                home / "stack" if home and self._lasting else self._scratch / "stack",
                location.kind if location.overridden else None,
            )
        if home:
            data = home / "data"
        elif location.copied:
            data = self._scratch / "data"
        else:
            data = self._stack / os.environ.get("TF_DATA_DIR", ".terraform")
            # Parallel runs share this folder, and the user's own choice of workspace is stored in it.
            data /= f"slipway-{location.workspace}" if location.workspace != "default" else ""
        elsewhere = cwd != self._stack or location.file != location.beside
        self._aim(cwd=cwd, data=data, state_file=location.file if elsewhere else None)
        if self._lasting and location.file:
            private_dir(location.file.parent)
        damaged = [file for name in _INIT_FILES if _is_damaged(file := data / name)]
        for file in damaged if self._lasting else ():
            file.unlink()
        if damaged or read_record(data / _STAMP).get("digest") != self._fingerprint():
            self.initialise()

    def _copy(self, target: Path, backend: str | None) -> Path:
        kept = Path(self._options.work_dir, "stack") if self._options.work_dir else target
        if kept != target and kept.is_dir():
            # A preview must see the lock file, and whatever else earlier runs made in the lasting copy.
            shutil.copytree(kept, target, symlinks=True, dirs_exist_ok=True)
        copy = copy_stack(self._stack, target)
        set_backend(copy, backend)
        # The copy's state is never this one, and `init` would offer to migrate it.
        (copy / "terraform.tfstate").unlink(missing_ok=True)
        return copy

    def _aim(self, *, cwd: Path, data: Path, state_file: Path | None) -> None:
        self._data = data
        self.program = replace(
            self.program, cwd=cwd, env={**self.program.env, "TF_DATA_DIR": str(data)}, state_file=state_file
        )

    def _fingerprint(self) -> str:
        """Of all that `init` reads at the top. Terraform itself notices what changes in modules further down."""
        cwd, binary = self.program.cwd, Path(self.program.command[0])
        files = [file for file in (*configuration_files(cwd), cwd / LOCK_FILE) if file.exists()]
        return digest(
            [
                {file.name: digest(read_bytes(file)) for file in files},
                [digest(read_bytes(name)) for name in self._location.setting_files],
                [str(binary), binary.stat().st_mtime_ns, self._settings, self._options.plugin_dirs],
                self._location.name,
                # A hand-run `init` may have aimed a shared data folder at another backend.
                digest(read_bytes(file)) if (file := self._data / "terraform.tfstate").exists() else None,
            ]
        )

    def initialise(self) -> None:
        in_place = self.program.cwd == self._stack and bool(self._options.path)
        if not self._lasting:
            self._aim(cwd=self.program.cwd, data=self._scratch / "data", state_file=self.program.state_file)
        report(f"{self.program.name} init")
        # Hosts that share a stack share its lock file and perhaps a plugin cache, which `init` writes unguarded.
        with locked(self.program.cwd):
            failure = self._init(*(["-lockfile=readonly"] if in_place and not self._lasting else []))
            if in_place and not self._lasting and "lock" in failure.lower():
                self._aim(
                    cwd=self._copy(self._scratch / "stack", None), data=self._data, state_file=self._location.file
                )
                failure = self._init()
            elif "locked provider" in failure and not (self._stack / LOCK_FILE).exists():
                # The lock file is one that an earlier version of the copied stack left.
                failure = self._init("-upgrade")
        if failure:
            raise SlipwayError(f"{self.program.name} init failed for {self.program.label}:\n{failure}")
        self._find_workspace()
        if self._lasting:
            write_record(self._data / _STAMP, {"digest": self._fingerprint()})

    def _in_default_workspace(self) -> Program:
        if self._location.kind in _HOSTED:
            return self.program
        return replace(self.program, env={**self.program.env, "TF_WORKSPACE": "default"})

    def _init(self, *flags: str, backend: bool = True) -> str:
        files = list(self._location.setting_files) if backend else []
        if self._settings and backend:
            files.append(str(self._scratch / "backend.json"))
            write_file(files[-1], json.dumps(self._settings))
        for folder in self._options.plugin_dirs:
            if not Path(folder).is_dir():
                raise InputError(f"plugin_dirs: {folder} is not a folder.")
        private_dir(self._data)
        # Without a stack only the state is read. That needs no provider, yet `init` would fetch those that it names.
        folders = self._options.plugin_dirs if self._options.path else [str(self._stack)]
        done = self._in_default_workspace().call(
            "init",
            "-no-color",
            *(["-reconfigure"] if self._location.kind != "cloud" or not backend else []),
            f"-lock-timeout={self._options.lock_timeout}s",
            *(f"-backend-config={file}" for file in files),
            *(f"-plugin-dir={folder}" for folder in folders),
            *flags,
        )
        if done.interrupted:
            raise SlipwayError(f"{self.program.name} init was interrupted.")
        if not self._options.path and "Failed to query available provider packages" in done.complaint:
            return ""
        return done.complaint[max(0, done.complaint.find("Error:")) :] if done.code else ""

    def _find_workspace(self) -> None:
        name = self._location.workspace
        if name == "default" or self._location.kind in ("local", *_HOSTED):
            return
        if name in self._in_default_workspace().read("workspace", "list", "-no-color").replace("* ", " ").split():
            return
        if self._lasting and self._options.state == "present":
            self.program.read("workspace", "new", "-no-color", f"-lock-timeout={self._options.lock_timeout}s", name)
        else:
            # A workspace that is still to be created has an empty state.
            self.detach("")

    def detach(self, state: str) -> None:
        """Aim `program` at a throwaway state with this content, to preview what depends on a write."""
        file = self._scratch / "detached.tfstate"
        if state:
            write_file(file, state)
        self._lasting = False
        self._aim(
            cwd=self._copy(self._scratch / "detached", "local"), data=self._scratch / "detached-data", state_file=file
        )
        if failure := self._init(backend=False):
            raise SlipwayError(f"{self.program.name} init failed for {self.program.label}:\n{failure}")


def _is_damaged(file: Path) -> bool:
    try:
        return file.is_file() and not json.loads(read_bytes(file))
    except ValueError:
        return True

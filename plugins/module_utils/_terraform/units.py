"""The units of a Terragrunt folder, each as a Terraform that Terragrunt wraps."""

from __future__ import annotations

import json
import os
import shlex
import shutil
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from .._base.data import Json, dig
from .._base.errors import InputError, SlipwayError
from .._base.files import private_dir, read_text
from .._base.process import run
from .._base.requirements import find_program
from .location import Location, local_file, remote_name
from .options import Options
from .program import Program, base_environment, find_binary
from .sources import configuration_files
from .versions import require_version

__all__ = ["CACHE", "Terragrunt", "Unit"]

#: Terragrunt looks for no units in a folder of this name.
CACHE = ".terragrunt-cache"
_NO_OUTPUTS = "detected no outputs"


class Terragrunt:
    def __init__(self, options: Options, *, filters: list[str], scratch: Path) -> None:
        self.root = Path(options.path or "").resolve()
        if not self.root.is_dir():
            raise InputError(f"{options.path} is not a folder on the machine that runs Terragrunt.")
        self.options, self.scratch, self._filters = options, scratch, filters
        self.program = find_program("terragrunt")
        self.lasting_cache = Path(options.work_dir or "", CACHE)
        self.cache = self.lasting_cache
        if options.check_mode:
            # A unit without a backend has its state in the cache, so a preview needs a copy of that.
            self.cache = scratch / CACHE
            if self.lasting_cache.is_dir():
                shutil.copytree(
                    self.lasting_cache, self.cache, symlinks=True, ignore=shutil.ignore_patterns(".terraform")
                )
        self.env = {
            **base_environment(),
            "TF_DATA_DIR": None,
            "TG_DOWNLOAD_DIR": str(private_dir(self.cache)),
            "TG_NON_INTERACTIVE": "true",
            "TG_NO_COLOR": "true",
            "TG_TF_FORWARD_STDOUT": "true",
            "TG_LOG_LEVEL": "error",
            # A retried apply would be given a plan that has become stale.
            "TG_NO_AUTO_RETRY": "true",
        }
        # Otherwise the choice is Terragrunt's, which a unit can make with `terraform_binary`.
        if options.binary or options.required_version:
            self.env["TG_TF_PATH"] = binary = find_binary(options.binary)
            require_version(binary, options.required_version)
        if options.plugin_dirs:
            flags = shlex.join(f"-plugin-dir={folder}" for folder in options.plugin_dirs)
            self.env["TF_CLI_ARGS_init"] = f"{os.environ.get('TF_CLI_ARGS_init', '')} {flags}"  # noqa: SIM112
        self._units: dict[Path, Unit] = {}

    def unit(self, folder: Path) -> Unit:
        folder = folder.resolve()
        folder = folder.parent if folder.is_file() else folder
        if folder not in self._units:
            name = os.path.relpath(folder, self.root) if folder != self.root else folder.name
            self._units[folder] = Unit(self, folder, name, [])
        return self._units[folder]

    def units(self) -> list[Unit]:
        """Those to be run, each after its dependencies."""
        flags = ["--json", "--dag", "--dependencies", "--no-hidden", "--as=apply"]
        done = run(
            [self.program, "find", *flags, *(f"--filter={text}" for text in self._filters)], cwd=self.root, env=self.env
        )
        if done.code:
            raise SlipwayError(f"Terragrunt cannot list the units in {self.root}:\n{done.complaint}")
        units = []
        for found in json.loads(done.stdout or "[]"):
            unit = self.unit(self.root / found["path"])
            if found["type"] == "unit" and not unit.only_included:
                unit.needs[:] = [self.unit(self.root / path) for path in found.get("dependencies", ())]
                units.append(unit)
        if not units:
            raise InputError(
                f"Terragrunt finds no unit in {self.root}.",
                hint="Check the filters. For a terragrunt.stack.hcl, first run `terragrunt stack generate`.",
            )
        for index, unit in enumerate(units):
            if later := [need.name for need in unit.needs if need in units[index:]]:
                raise InputError(f"The dependencies of the units {unit.name} and {later[0]} form a cycle.")
        return units


@dataclass(eq=False)
class Unit:
    terragrunt: Terragrunt
    folder: Path
    name: str
    needs: list[Unit]
    #: As `terraform output -json` gives them, once they have been read.
    known_outputs: Json | None = None

    @property
    def only_included(self) -> bool:
        """Older layouts call the shared file at the top terragrunt.hcl too, though it has nothing to run."""
        file = self.folder / "terragrunt.hcl"
        if self.folder != self.terragrunt.root or not file.is_file() or configuration_files(self.folder):
            return False
        return "source" not in read_text(file) and any(self.folder.glob("*/**/terragrunt.hcl"))

    @cached_property
    def program(self) -> Program:
        # Terragrunt kills Terraform 30 s after an interrupt, which would strand the lock. So a unit is left to finish.
        return Program(
            command=[self.terragrunt.program, "run", "--"],
            label=f"the unit {self.name}",
            cwd=self.folder,
            env=self.terragrunt.env,
            scratch=self.terragrunt.scratch,
            interruptible=False,
        )

    def _ask(self, *arguments: str) -> Json:
        return replace(self.program, command=[self.terragrunt.program]).read_json(*arguments)

    @cached_property
    def configuration(self) -> Json:
        return self._ask("render", "--json")

    @cached_property
    def run_dir(self) -> Path:
        """Where Terragrunt runs Terraform."""
        return Path(self._ask("info", "print")["working_dir"])

    def outputs(self) -> Json:
        if self.known_outputs is None:
            try:
                self.known_outputs = self.program.read_json("output", "-json")
            except SlipwayError as error:
                if not self.lacks_inputs(error):
                    raise
                self.known_outputs = {}
        return self.known_outputs

    @staticmethod
    def lacks_inputs(error: SlipwayError) -> bool:
        """Whether Terragrunt could not run a unit because one that it depends on is not applied."""
        return _NO_OUTPUTS in error.message

    def mocked(self) -> list[str]:
        """The outputs for which Terragrunt would hand this unit a mock."""
        found = []
        for name, block in dig(self.configuration, "dependency", default={}).items() if self.needs else ():
            if not block.get("mock_outputs") or block.get("enabled") is False:
                continue
            real = {} if block.get("skip") else self.terragrunt.unit(self.folder / block["config_path"]).outputs()
            strategy = block.get("mock_outputs_merge_strategy_with_state")
            merges = strategy not in (None, "no_merge") or block.get("mock_outputs_merge_with_state")
            if merges or not real:
                values = {key: output.get("value") for key, output in real.items()}
                missing = _missing(block["mock_outputs"], values, deep=strategy == "deep_map_only")
                found += [f"dependency.{name}.outputs.{key}" for key in missing]
        return found

    def location(self) -> Location:
        """The state, as `init` has recorded it."""
        record = self.run_dir / ".terraform" / "terraform.tfstate"
        backend = dig(json.loads(read_text(record)), "backend", default={}) if record.is_file() else {}
        kind, settings = backend.get("type", "local"), backend.get("config", {})
        workspace = os.environ.get("TF_WORKSPACE") or "default"
        if kind != "local":
            settings = {**settings, "address": settings.get("address") or os.environ.get("TF_HTTP_ADDRESS")}
            return Location(kind=kind, workspace=workspace, name=remote_name(kind, settings, workspace))
        run_dir = Path(str(self.run_dir).replace(str(self.terragrunt.cache), str(self.terragrunt.lasting_cache), 1))
        file = local_file(run_dir, workspace, settings).resolve()
        cached = () if settings.get("path") else self.folder.glob(f"{CACHE}/*/*/**/terraform.tfstate")
        by_hand = next((state for state in cached if state.parent.name != ".terraform"), None)
        return Location(kind=kind, workspace=workspace, name=str(file), file=file, beside=by_hand)


def _missing(mock: Json, real: Json, *, deep: bool) -> list[str]:
    missing = [key for key in mock if key not in real]
    for key in mock if deep else ():
        if isinstance(mock[key], dict) and isinstance(real.get(key), dict):
            missing += [f"{key}.{inner}" for inner in _missing(mock[key], real[key], deep=True)]
    return missing

"""Terraform or OpenTofu, aimed at one folder and one state."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._base.data import Json
from .._base.errors import SlipwayError
from .._base.process import run
from .._base.requirements import find_program
from .supervise import supervise
from .transcript import Transcript

__all__ = ["LOCK_FILE", "Program", "base_environment", "find_binary"]

LOCK_FILE = ".terraform.lock.hcl"

# AWX's Azure credential sets the names on the left, and the azurerm provider and backend read those on the right.
_AZURE = {
    "AZURE_SUBSCRIPTION_ID": "ARM_SUBSCRIPTION_ID",
    "AZURE_TENANT": "ARM_TENANT_ID",
    "AZURE_CLIENT_ID": "ARM_CLIENT_ID",
    "AZURE_SECRET": "ARM_CLIENT_SECRET",
}


def find_binary(name: str | None, stack: Path | None = None) -> str:
    """The program that was named, else the one that wrote the stack's lock file, else OpenTofu, else Terraform."""
    if name:
        return find_program(str(Path(name).expanduser()))
    lock = stack / LOCK_FILE if stack else None
    if lock and lock.is_file() and b"registry.opentofu.org" not in lock.read_bytes():
        return find_program("terraform", "tofu")
    return find_program("tofu", "terraform")


def base_environment() -> dict[str, str | None]:
    """What every command gets on top of this process's environment."""
    if os.environ.get("SLIPWAY_UNDER_TERRAFORM"):
        raise SlipwayError(
            "Terraform started this playbook, which must not run Terraform in turn: it would wait for its own lock.",
            hint="Give the local-exec module a playbook that only bootstraps, such as slipway.cluster.addons.",
        )
    env: dict[str, str | None] = {"TF_IN_AUTOMATION": "1", "TF_INPUT": "0", "CHECKPOINT_DISABLE": "1"}
    # Half of one identity must not be completed with half of another.
    names = list(_AZURE)[:1] if os.environ.get("ARM_CLIENT_ID") else _AZURE
    env.update(
        {_AZURE[name]: os.environ[name] for name in names if os.environ.get(name) and _AZURE[name] not in os.environ}
    )
    return env


@dataclass(frozen=True, kw_only=True)
class Program:
    #: What stands before the subcommand: the binary, or a wrapper such as Terragrunt.
    command: Sequence[str]
    #: What messages call the stack.
    label: str
    cwd: Path
    env: Mapping[str, str | None]
    #: A private folder for variables, plans and logs.
    scratch: Path
    #: The local state, where it is not in the place that Terraform would choose.
    state_file: Path | None = None
    interruptible: bool = True

    @property
    def name(self) -> str:
        return Path(self.command[0]).name

    @property
    def state_flags(self) -> list[str]:
        return [f"-state={self.state_file}"] if self.state_file else []

    def call(self, *arguments: str) -> Transcript:
        """Run a command that may lock or write, showing its progress."""
        transcript = Transcript()
        ended = supervise(
            [*self.command, *arguments],
            cwd=self.cwd,
            env=self.env,
            scratch=self.scratch,
            on_line=transcript.add,
            interruptible=self.interruptible,
        )
        transcript.code, transcript.interrupted = ended.code, ended.interrupted
        return transcript

    def read(self, *arguments: str) -> str:
        """The output of a command that only reads."""
        done = run([*self.command, *arguments], cwd=self.cwd, env=self.env)
        if done.code:
            raise SlipwayError(f"{self.name} {arguments[0]} failed for {self.label}:\n{done.complaint}")
        return done.stdout

    def read_json(self, *arguments: str) -> Json:
        text = self.read(*arguments)
        # Warnings and the output of hooks can stand around the document.
        for start in re.finditer(r"^\{", text, re.MULTILINE):
            try:
                document: Json = json.JSONDecoder().raw_decode(text, start.start())[0]
            except ValueError:
                continue
            return document
        raise SlipwayError(f"{self.name} {arguments[0]} printed no JSON for {self.label}.")

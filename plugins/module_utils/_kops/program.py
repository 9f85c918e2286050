"""The kops program, kept away from the user's kubeconfig and settings."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from .._base.errors import SlipwayError
from .._base.masking import scrub
from .._base.process import run
from .._base.progress import report
from .._base.requirements import find_program
from .._terraform.supervise import supervise

__all__ = ["Kops", "find_kops"]

_CHATTER = re.compile(r"[IW]\d{4} \d\d:")


def find_kops(name: str | None) -> str:
    return find_program(name or "kops", remedy="Install it from https://kops.sigs.k8s.io, or name it with kops_binary.")


@dataclass(frozen=True, kw_only=True)
class Kops:
    binary: str
    name: str
    scratch: Path
    store: str = ""

    @property
    def kubeconfig(self) -> Path:
        """The only kubeconfig that kops gets to see."""
        return self.scratch / "kubeconfig"

    def _argv(self, arguments: tuple[str, ...]) -> list[str]:
        store = [f"--state={self.store}"] if self.store else []
        return [self.binary, *arguments, f"--name={self.name}", *store]

    def _env(self) -> dict[str, str | None]:
        env: dict[str, str | None] = {"KUBECONFIG": str(self.kubeconfig), "KOPS_CLUSTER_NAME": None}
        # kops reads the login of Azure under the names of Azure's SDK, not those of AWX's credential.
        for awx, sdk in (("AZURE_TENANT", "AZURE_TENANT_ID"), ("AZURE_SECRET", "AZURE_CLIENT_SECRET")):
            env[sdk] = os.environ.get(sdk) or os.environ.get(awx)
        return env

    def _failure(self, arguments: tuple[str, ...], lines: list[str]) -> SlipwayError:
        command = " ".join(word for word in arguments if not word.startswith("-"))
        said = "\n".join(line for line in lines if not _CHATTER.match(line)).strip() or "\n".join(lines[-3:])
        return SlipwayError(f"kops {command} failed for {self.name}:\n{scrub(said)[-4000:]}")

    def run(self, *arguments: str, stdin: str = "") -> str:
        done = run(self._argv(arguments), env=self._env(), stdin=stdin, cwd=self.scratch)
        if done.code:
            raise self._failure(arguments, (done.stderr or done.stdout).splitlines())
        return done.stdout

    def watch(self, *arguments: str) -> None:
        """Run a command that takes minutes, showing what it says."""
        lines: list[str] = []

        def show(line: str) -> None:
            lines.append(line)
            if _CHATTER.match(line):
                report(line.partition("] ")[2])

        ended = supervise(self._argv(arguments), cwd=self.scratch, env=self._env(), scratch=self.scratch, on_line=show)
        if ended.code or ended.interrupted:
            raise self._failure(
                arguments, lines[-40:] + [line.partition("] ")[2] for line in lines[-2:] if _CHATTER.match(line)]
            )

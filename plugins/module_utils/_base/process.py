"""Running a program to its end, without a shell."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import SlipwayError
from .masking import SECRET_NAME, remember, scrub

__all__ = ["Finished", "environment", "run"]

_CLOUD = re.compile(r"(ARM|AWS|AZURE|CI_JOB|DIGITALOCEAN|GITLAB|GOOGLE|HCLOUD|IBMCLOUD|IC|OS|S3|SCW|TF|TG)_")


@dataclass(frozen=True)
class Finished:
    code: int
    stdout: str
    stderr: str

    @property
    def complaint(self) -> str:
        """The end of what the program said about its failure, without secrets."""
        return scrub(self.stderr.strip() or self.stdout.strip())[-4000:] or f"exit code {self.code}"


def environment(changes: Mapping[str, str | None] | None = None) -> dict[str, str]:
    """This process's environment with `changes` laid over it. None removes a variable.

    The program that gets it may echo a cloud's credentials, so those become known secrets.
    """
    remember([value for name, value in os.environ.items() if _CLOUD.match(name) and SECRET_NAME.search(name)])
    return {name: value for name, value in {**os.environ, **(changes or {})}.items() if value is not None}


def run(
    argv: Sequence[str | Path],
    *,
    env: Mapping[str, str | None] | None = None,
    stdin: str = "",
    cwd: str | Path | None = None,
    timeout: float | None = None,
) -> Finished:
    """Run `argv`, which must hold no secret: those go in `stdin`, `env` or a private file."""
    name = Path(argv[0]).name
    try:
        done = subprocess.run(
            argv, input=stdin.encode(), capture_output=True, env=environment(env), cwd=cwd, timeout=timeout, check=False
        )
    except subprocess.TimeoutExpired:
        raise SlipwayError(f"{name} did not finish within {timeout:.0f} s.") from None
    except OSError as error:
        raise SlipwayError(f"Cannot run {argv[0]}: {error.strerror}.") from error
    return Finished(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))

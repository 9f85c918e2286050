"""Running helm."""

from __future__ import annotations

import functools
import os
import re
import threading
from collections.abc import Mapping
from pathlib import Path

from .._base.errors import MissingRequirementError
from .._base.process import Finished, run
from .._base.requirements import find_program

__all__ = ["helm", "server_flags"]

_SECONDS = 300
# Renders are bound by the processor, and each takes about 100 MB.
_slots = threading.BoundedSemaphore(max(3, min(8, os.cpu_count() or 1)))


@functools.cache
def _program() -> str:
    return find_program("helm")


def helm(*arguments: str | Path, stdin: str = "", env: Mapping[str, str] | None = None) -> Finished:
    """Helm sees no cluster but the one in `env`: neither the ambient context nor the pod that it runs in."""
    ambient = [name for name in os.environ if name.startswith(("HELM_KUBE", "KUBERNETES_", "HELM_DEBUG"))]
    changes = {**dict.fromkeys(ambient), "KUBECONFIG": os.devnull, "HELM_NO_PLUGINS": "1", **(env or {})}
    with _slots:
        done = run([_program(), *arguments], stdin=stdin, env=changes, timeout=_SECONDS)
    if done.code and (flag := re.search(r"unknown flag: (\S+)", done.stderr)):
        raise MissingRequirementError(f"{_program()} does not know {flag[1]}.", hint="Install Helm 3.19 or later.")
    return done


@functools.cache
def server_flags() -> list[str]:
    """What makes `helm template` take its capabilities and lookups from a server."""
    major_three = helm("version", "--short").stdout.startswith("v3.")
    return ["--dry-run=server", *(["--validate"] if major_three else [])]

"""The Terraform files that kops generates, in a folder that they share with the user's own."""

from __future__ import annotations

import re
import shutil
import tempfile
from pathlib import Path

from .._base.files import read_bytes, read_text, write_file
from .program import Kops

__all__ = ["generate", "publish"]

_MAIN = "kubernetes.tf"
_DATA = re.compile(r'\$\{path\.module\}/(data/[^"/]+)"')
# With the Terraform target these are the only tasks that write, to the state store.
_READ_ONLY = "Keypair=ExistsAndWarnIfChanges,Secret=ExistsAndWarnIfChanges,MirrorKeystore=Ignore,MirrorSecrets=Ignore"


def generate(kops: Kops, *, read_only: bool) -> Path:
    """Run `kops update` into a new scratch folder. Unless `read_only`, it creates the keys that the cluster lacks."""
    folder = Path(tempfile.mkdtemp(dir=kops.scratch))
    flags = [f"--lifecycle-overrides={_READ_ONLY}"] if read_only else []
    kops.run("update", "cluster", "--target=terraform", f"--out={folder}", "--create-kube-config=false", *flags)
    return folder


def _generated_in(folder: Path) -> set[str]:
    """kops' files are its main file and the data that this names, so no list of them need be kept."""
    return {_MAIN, *_DATA.findall(read_text(folder / _MAIN))} if (folder / _MAIN).is_file() else set()


def publish(fresh: Path, folder: Path) -> None:
    """Make kops' files in `folder` those of `fresh`, and leave all others alone."""
    names = {str(file.relative_to(fresh)) for file in fresh.rglob("*") if file.is_file()}
    for stale in _generated_in(folder) - names:
        (folder / stale).unlink(missing_ok=True)
    for name in sorted(names):
        write_file(folder / name, read_bytes(fresh / name))
    shutil.rmtree(fresh)

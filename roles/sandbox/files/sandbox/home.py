"""A sandbox's folder, and the record in it."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from plugins.module_utils._base.errors import InputError
from plugins.module_utils._base.files import read_text, write_file
from plugins.module_utils._base.stored import require_format

from .processes import Process

__all__ = ["FORMAT", "MODES", "Home", "Record"]

FORMAT = 1
MODES = {
    "full": "everything, with two Linux nodes and a Windows node (the default)",
    "empty": "everything but nodes and a storage class",
    "api": "only etcd and the API server",
}


@dataclass
class Record:
    format: int = FORMAT
    mode: str = "full"
    webhooks: bool = False
    port: int = 0
    #: Whether the last start got to its end. An interrupted one is done again.
    started: bool = False
    #: Where the folder was at that start. The programs hold absolute paths, so a move needs a restart.
    folder: str = ""
    owner: Process | None = None
    processes: dict[str, Process] = field(default_factory=dict)


@dataclass(frozen=True)
class Home:
    path: Path

    @property
    def record_file(self) -> Path:
        return self.path / "sandbox.json"

    @property
    def kubeconfig(self) -> Path:
        return self.path / "kubeconfig"

    @property
    def pki(self) -> Path:
        return self.path / "pki"

    def log(self, name: str) -> Path:
        return self.path / "logs" / f"{name}.log"

    def read(self) -> Record | None:
        if not self.record_file.exists():
            return None
        try:
            stored = json.loads(read_text(self.record_file))
            require_format(stored["format"], FORMAT, f"The sandbox in {self.path}")
            listed = {name: Process(**fields) for name, fields in stored["processes"].items()}
            # The record in a copy of the folder names the processes of the original.
            processes = {name: process for name, process in listed.items() if not process.works_outside(self.path)}
            return Record(**{**stored, "processes": processes, "owner": stored["owner"] and Process(**stored["owner"])})
        except (ValueError, TypeError, KeyError, AttributeError):
            raise InputError(
                f"{self.record_file} is damaged.",
                hint=f"Delete {self.path} to start afresh. The sandbox's processes then end by themselves.",
            ) from None

    def write(self, record: Record) -> None:
        write_file(self.record_file, json.dumps(asdict(record), indent=2) + "\n")

    def create(self) -> Record:
        """Claim the folder. It must be empty, because `down` deletes all of it."""
        if any(not entry.name.startswith(".sandbox.json.") for entry in self.path.iterdir()):
            raise InputError(f"{self.path} holds other files and is not a sandbox.", hint="Name a new or empty folder.")
        self.path.chmod(0o700)
        record = Record()
        self.write(record)
        return record

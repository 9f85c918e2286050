"""Reading files as people save them, and writing them atomically and privately."""

from __future__ import annotations

import codecs
import contextlib
import fcntl
import os
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .errors import InputError, SlipwayError

__all__ = [
    "MAX_FILE_BYTES",
    "YAML_SUFFIXES",
    "decode",
    "holds",
    "locked",
    "private_dir",
    "read_bytes",
    "read_text",
    "scratch_dir",
    "visible_files",
    "write_file",
]

MAX_FILE_BYTES = 64 * 1024 * 1024
YAML_SUFFIXES = (".yaml", ".yml", ".json")

# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: str | Path) -> bytes:
    try:
        with Path(path).open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB.")
    return data


def decode(data: bytes, *, source: str) -> str:
    """Text from UTF-8, UTF-16 or UTF-32, without a byte order mark and with Unix line ends."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and data[:2].count(0) == 1:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return data.decode(encoding).replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{source}, line {line}: this is not UTF-8 or UTF-16 text.", hint="Save it as UTF-8."
        ) from None


def read_text(path: str | Path) -> str:
    return decode(read_bytes(path), source=str(path))


def private_dir(path: str | Path) -> Path:
    """Create `path` and its missing parents with mode 0700. Folders that exist keep their mode."""
    folder = Path(path)
    try:
        for missing in reversed([part for part in (folder, *folder.parents) if not part.is_dir()]):
            missing.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise SlipwayError(f"Cannot create the folder {folder}: {error.strerror}.") from error
    return folder


@contextlib.contextmanager
def scratch_dir() -> Iterator[Path]:
    """A folder with mode 0700 that is removed afterwards, on failure too."""
    with tempfile.TemporaryDirectory(prefix="slipway-", ignore_cleanup_errors=True) as name:
        yield Path(name)


def holds(path: str | Path, content: str | bytes, *, mode: int = 0o600) -> bool:
    """Whether `write_file` would leave `path` alone."""
    data = content.encode() if isinstance(content, str) else content
    try:
        return stat.S_IMODE(Path(path).stat().st_mode) == mode and Path(path).read_bytes() == data
    except OSError:
        return False


def write_file(path: str | Path, content: str | bytes, *, mode: int = 0o600) -> bool:
    """Replace `path` in one step, and say whether it changed. A full disk leaves the old file whole."""
    if holds(path, content, mode=mode):
        return False
    target = Path(path).resolve()
    private_dir(target.parent)
    try:
        descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
        try:
            with os.fdopen(descriptor, "wb") as stream:
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fchmod(descriptor, mode)
                os.fsync(descriptor)
            Path(name).replace(target)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise SlipwayError(f"Cannot write {path}: {error.strerror}.") from error
    return True


def visible_files(folder: Path, suffixes: tuple[str, ...] = ("",)) -> list[Path]:
    """The files below `folder` with one of these endings, in order, less hidden ones and editors' backups."""
    inside = sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return [
        folder / file
        for file in inside
        if file.name.lower().endswith(suffixes) and not file.name.endswith("~") and "/." not in f"/{file}"
    ]


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One process at a time. The lock is on the folder itself, so taking it writes nothing."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        # Some network file systems have no locks on folders.
        with contextlib.suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)

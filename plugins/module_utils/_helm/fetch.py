"""Finding a chart: a folder, an archive, a folder of charts, a repository or an OCI registry."""

from __future__ import annotations

import base64
import json
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from .._base.errors import InputError, SlipwayError
from .._base.files import private_dir, write_file
from .._base.masking import remember
from .chart import Chart
from .mirror_index import MIRROR_INDEX, is_whole, read_index
from .program import helm

__all__ = ["fetch", "same_version"]


_EXACT = re.compile(r"v?\d+\.\d+\.\d+([-+]\S+)?")
_PASSING = re.compile(r"timeout|connection reset|EOF|\b(429|50[0234])\b|TLS handshake", re.IGNORECASE)
_TRIES = 3


def same_version(one: str, other: str) -> bool:
    return one.removeprefix("v") == other.removeprefix("v")


def fetch(options: Mapping[str, Any], folder: Path, *, installed: str = "", pinned: str = "") -> Chart:
    """The chart that `options` name, downloaded into `folder` if need be.

    Without a `version` option, `installed` is taken, else `pinned`. An unpacked chart is what it is.
    """
    name, repo, version = options["chart"], options.get("repo") or "", options.get("version") or ""
    path = Path(name).expanduser()
    if repo and "://" not in repo:
        path = _in_folder(Path(repo).expanduser(), name, required=version or installed, preferred=pinned)
    elif repo or "://" in name or (not path.exists() and re.fullmatch(r"\w[\w-]*/\w[\w-]*", name)):
        path = _pull({**options, "version": version or installed or pinned}, folder)
    elif not path.exists():
        raise InputError(f"The chart {name} is no file or folder.", hint="For a chart in a repository, set repo.")
    chart = Chart(path)
    if _EXACT.fullmatch(version) and not same_version(version, chart.version):
        raise InputError(f"The chart {path} has version {chart.version}, but {version} was asked for.")
    return chart


def _in_folder(folder: Path, name: str, *, required: str, preferred: str) -> Path:
    if not folder.is_dir():
        raise InputError(f"The repo {folder} is neither a folder nor a URL.")
    archives = {
        version.removeprefix("v"): file
        for file in sorted(folder.glob(f"{name}-*.tgz"))
        if _EXACT.fullmatch(version := file.name[len(name) + 1 : -4])
    }
    archive = archives.get((required or preferred).removeprefix("v"))
    if not archive and (folder / name).is_dir():
        return folder / name
    if not archive and not required and len(archives) == 1:
        (archive,) = archives.values()
    if not archive:
        raise InputError(
            f"{folder} holds neither {name}/ nor {name}-{required or preferred or '<version>'}.tgz.",
            hint=f"It has {', '.join(archives)}: set the version to use." if archives else "",
        )
    if (index := folder / MIRROR_INDEX).exists() and not is_whole(archive, read_index(folder)):
        raise InputError(f"{archive} does not have the digest that {index} records for it.", hint="Mirror it again.")
    return archive


def _pull(options: Mapping[str, Any], folder: Path) -> Path:
    """Download a chart's archive into the private `folder`. Credentials reach helm in files there."""
    name, repo = options["chart"], (options.get("repo") or "").rstrip("/")
    reference = f"{repo}/{name}" if repo.startswith("oci://") else name
    username, password = options.get("username") or "", options.get("password") or ""
    login = base64.b64encode(f"{username}:{password}".encode()).decode()
    remember([password, login, urlsplit(repo).password])
    downloads = private_dir(folder / "download")
    flags = ["--destination", str(downloads)]
    flags += ["--version", options["version"]] if options.get("version") else []
    flags += ["--ca-file", options["ca_file"]] if options.get("ca_file") else []
    flags += ["--plain-http"] if options.get("plain_http") else []
    env = {"HELM_CONTENT_CACHE": str(folder / "content")}
    what = f"the chart {name} {options.get('version') or ''}".strip() + (f" from {repo}" if repo else "")
    if "@" in urlsplit(reference).netloc or (password and not repo and not reference.startswith("oci://")):
        raise InputError(f"Credentials for {what} go in username and password, with repo or an oci:// address.")
    if reference.startswith("oci://") and password:
        env["HELM_REGISTRY_CONFIG"] = str(folder / "registry.json")
        write_file(folder / "registry.json", json.dumps({"auths": {urlsplit(reference).netloc: {"auth": login}}}))
    elif repo and not repo.startswith("oci://"):
        entry = {"name": "source", "url": repo, "username": username, "password": password}
        entry["caFile"] = options.get("ca_file") or ""
        write_file(folder / "repositories.yaml", json.dumps({"repositories": [entry]}))
        env.update(
            HELM_REPOSITORY_CONFIG=str(folder / "repositories.yaml"), HELM_REPOSITORY_CACHE=str(folder / "index")
        )
        _download(what, ["repo", "update", "source"], env)
        reference = f"source/{name}"
    _download(what, ["pull", *flags, "--", reference], env)
    return next(downloads.iterdir())


def _download(what: str, arguments: list[str], env: Mapping[str, str]) -> None:
    for attempt in range(1, _TRIES + 1):
        done = helm(*arguments, env=env)
        # Helm 3 reports a repository that it could not read on standard output, and exits with 0.
        unread = re.search(r"Unable to get an update[^\n]*\n\s*(.*)", done.stdout)
        if not done.code and not unread:
            return
        cause = unread[1] if unread else done.complaint
        if attempt == _TRIES or not _PASSING.search(cause):
            raise SlipwayError(f"Cannot download {what}: {cause.removeprefix('Error: ')}")
        time.sleep(attempt)

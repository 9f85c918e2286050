"""Container images of one layer, made from local programs, because the node can reach no registry."""

import hashlib
import io
import json
import re
import subprocess
import tarfile
from pathlib import Path

_LOADER = "/lib64/ld-linux-x86-64.so.2"


def _add(archive, name, data, mode=0o644):
    entry = tarfile.TarInfo(name.lstrip("/"))
    entry.size, entry.mode = len(data), mode
    archive.addfile(entry, io.BytesIO(data))


def _libraries(program):
    """The shared libraries of `program`, by the paths at which the image needs them."""
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=False).stdout
    return {f"/lib/{name}": path for name, path in re.findall(r"(\S+) => (/.*) \(0x", listing)}


def write_image(archive, name, programs, *, entrypoint, texts=None, user=""):
    """Write a `docker save` archive. `programs` maps paths in the image to local files, and `texts` to content."""
    # ldd calls a program static that needs the loader and no library, as conda-forge's Go programs do.
    files = {**programs, _LOADER: _LOADER}
    for program in programs.values():
        files.update(_libraries(program))
    layer = io.BytesIO()
    with tarfile.open(fileobj=layer, mode="w") as content:
        for target, source in files.items():
            _add(content, target, Path(source).read_bytes(), 0o755)
        for target, text in (texts or {}).items():
            _add(content, target, text.encode())
    config = {
        "architecture": "amd64",
        "os": "linux",
        "config": {"Entrypoint": entrypoint, "User": user, "Env": ["PATH=/bin:/usr/local/bin", "LD_LIBRARY_PATH=/lib"]},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer.getbuffer()).hexdigest()}"]},
    }
    manifest = [{"Config": "config.json", "RepoTags": [name], "Layers": ["layer.tar"]}]
    with tarfile.open(archive, "w") as image:
        _add(image, "layer.tar", layer.getvalue())
        _add(image, "config.json", json.dumps(config).encode())
        _add(image, "manifest.json", json.dumps(manifest).encode())
    return archive

"""Running the engine's `generate` only when its input changed, and never at the cost of the cluster's certificates."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from .._base.data import Json, digest
from .._base.errors import InputError, SlipwayError, bullet_list
from .._base.files import private_dir, read_bytes, scratch_dir, write_file
from .._base.masking import scrub_all
from .._base.process import run
from .._base.progress import report
from .._base.requirements import find_program
from .._base.stored import read_record, write_record
from .._base.yaml_text import load_mapping
from .checks import problems
from .model import get, masked, put

__all__ = ["generate"]

_ENGINES = ("aks-engine-azurestack", "aks-engine", "acs-engine")
_RECORD = "slipway-acs.json"
_MODEL, _TEMPLATE, _PARAMETERS = "apimodel.json", "azuredeploy.json", "azuredeploy.parameters.json"
_CERTIFICATES = "properties.certificateProfile"
_CONFIG = "properties.orchestratorProfile.kubernetesConfig"
# The certificates name these, so they cannot change while the certificates stay.
_FIXED = ("location", "properties.masterProfile.dnsPrefix", "properties.masterProfile.count")
_IN_KUBECONFIG = (_CERTIFICATES, "properties.aadProfile", f"{_CONFIG}.privateCluster")


@dataclass(frozen=True)
class _Engine:
    binary: str
    scratch: Path

    def run(self, *arguments: str) -> str:
        # The engine opens ~/.ssh/known_hosts for writing, whatever the command.
        done = run([self.binary, *arguments], env={"HOME": str(self.scratch)}, cwd=self.scratch)
        if done.code:
            said = [line for line in done.complaint.splitlines() if line.startswith("Error") or "level=fatal" in line]
            raise SlipwayError(f"{Path(self.binary).name} {arguments[0]} failed: {' '.join(said) or done.complaint}")
        return done.stdout

    def generate(self, model: Json, folder: str) -> dict[str, bytes]:
        """The generated files, by relative path."""
        write_file(self.scratch / "model.json", json.dumps(model))
        self.run("generate", "--api-model=model.json", f"--output-directory={folder}")
        top = self.scratch / folder
        return {str(file.relative_to(top)): read_bytes(file) for file in top.rglob("*") if file.is_file()}


def generate(
    model: Json, dest: Path, *, engine: str | None, check_mode: bool, check_dir: str | None, diff: bool
) -> Json:
    """The result of the `acs_engine` module."""
    shown = scrub_all(masked(model))
    if found := list(problems(model)):
        raise InputError(f"The API model is not sound:\n{bullet_list(found)}")
    if not (location := str(get(model, "location", "")).lower().replace(" ", "")):
        raise InputError("The API model needs a location at its top, as the kubeconfig depends on it.")
    files = {"template": _TEMPLATE, "parameters": _PARAMETERS, "kubeconfig": f"kubeconfig/kubeconfig.{location}.json"}
    remedy = "Install one from its GitHub releases. For a new cluster, use the stack azure-aks instead."
    record, folder = read_record(dest / _RECORD), dest
    with scratch_dir() as scratch:
        program = _Engine(find_program(*([engine] if engine else _ENGINES), remedy=remedy), scratch)
        stamp = digest([model, program.run("version")])
        changed = record.get("digest") != stamp or not all(
            (dest / name).is_file() for name in (_MODEL, *files.values())
        )
        if changed:
            report(f"{Path(program.binary).name} generate")
            generated = _generate(program, model, dest, files["kubeconfig"])
            folder = Path(check_dir or scratch, "acs-engine") if check_mode else dest
            private_dir(folder)
            # The model goes first: it holds every key, so that a run which dies here loses none.
            for name in sorted(generated, key=lambda name: name != _MODEL):
                write_file(folder / name, generated[name])
            write_record(folder / _RECORD, {"digest": stamp, "model": shown})
    # Without a check_dir, what check mode generated went with the scratch folder.
    folder = folder if check_dir else dest
    result: Json = {"changed": changed, "folder": str(folder), "location": location}
    result.update({key: str(folder / name) for key, name in files.items()})
    if diff and changed:
        before, after = (json.dumps(item, indent=2, sort_keys=True) + "\n" for item in (record.get("model", {}), shown))
        result["diff"] = {"before_header": "API model", "after_header": "API model", "before": before, "after": after}
    return result


def _generate(engine: _Engine, model: Json, dest: Path, kubeconfig: str) -> dict[str, bytes]:
    previous = _previous(dest)
    model = _carried_forward(model, previous, dest) if previous else model
    generated = engine.generate(model, "out")
    if kubeconfig in generated:
        return generated
    # Given all certificates, the engine writes no kubeconfig.
    now = json.loads(generated[_MODEL])
    if (dest / kubeconfig).is_file() and all(get(now, path) == get(previous, path) for path in _IN_KUBECONFIG):
        return {**generated, kubeconfig: read_bytes(dest / kubeconfig)}
    lacking = put(put(model, f"{_CERTIFICATES}.etcdClientCertificate", ""), f"{_CERTIFICATES}.etcdClientPrivateKey", "")
    return {**generated, kubeconfig: engine.generate(lacking, "again")[kubeconfig]}


def _previous(dest: Path) -> Json:
    previous = load_mapping(dest / _MODEL) if (dest / _MODEL).is_file() else {}
    masked(previous)
    if not get(previous, f"{_CERTIFICATES}.caCertificate") and any(
        (dest / name).exists() for name in ("ca.crt", _RECORD)
    ):
        raise SlipwayError(
            f"{dest / _MODEL} is missing or has lost its certificates, and new ones would lock you out of the cluster.",
            hint=f"Restore it from a backup. To start a new cluster, remove {dest}.",
        )
    return previous


def _carried_forward(model: Json, previous: Json, dest: Path) -> Json:
    for path in _FIXED:
        old, new = (str(get(item, path, "")).lower().replace(" ", "") for item in (previous, model))
        if old and old != new:
            raise SlipwayError(
                f"{path} cannot change from {old} to {new}: the cluster's certificates were made for it.",
                hint=f"For a new cluster, use another folder than {dest}.",
            )
    authority = f"{_CERTIFICATES}.caCertificate"
    if get(model, authority, "") in ("", get(previous, authority)):
        for name, value in get(previous, _CERTIFICATES, {}).items():
            model = model if get(model, f"{_CERTIFICATES}.{name}") else put(model, f"{_CERTIFICATES}.{name}", value)
    if (key := get(previous, f"{_CONFIG}.etcdEncryptionKey")) and not get(model, f"{_CONFIG}.etcdEncryptionKey"):
        model = put(model, f"{_CONFIG}.etcdEncryptionKey", key)
    return model

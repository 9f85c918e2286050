"""Handing outputs over: plain ones in the result, secret ones in private files."""

from __future__ import annotations

import json
from pathlib import Path

from .._base.data import Json
from .._base.errors import SlipwayError
from .._base.files import holds, write_file
from .._base.masking import remember
from .options import Options

__all__ = ["deliver", "place_file"]


def deliver(result: Json, outputs: Json, options: Options) -> Json:
    """`result` with the return values for `outputs`, which are as `terraform output -json` gives them."""
    secret = sorted(name for name, output in outputs.items() if output.get("sensitive") or name == "kubeconfig")
    values = {name: output.get("value") for name, output in outputs.items()}
    remember([values[name] for name in secret])
    result = {
        "changed": False,
        **result,
        "outputs": {name: value for name, value in values.items() if name not in secret},
        "sensitive_outputs": secret,
        "kubeconfig": None,
        "outputs_file": None,
    }
    files = {"outputs_file": (options.outputs_dest, json.dumps(values, indent=2, sort_keys=True) if values else None)}
    if options.kubeconfig_dest:
        given = values.get("kubeconfig")
        if isinstance(given, str) and given and "clusters" not in given.replace("/clusters", "") and _is_file(given):
            result["kubeconfig"] = given
        else:
            files["kubeconfig"] = (options.kubeconfig_dest, _kubeconfig_text(given, changed=result["changed"]))
    for key, (dest, content) in files.items():
        if dest:
            result[key], changed = place_file(dest, content, options)
            result["changed"] |= changed
    return result


def _is_file(text: str) -> bool:
    return "\n" not in text and len(text) < 255 and Path(text).is_absolute() and Path(text).is_file()


def _kubeconfig_text(value: object, *, changed: bool) -> str | None:
    if not value:
        return None
    text = value if isinstance(value, str) else json.dumps(value, indent=2)
    if "clusters" not in text or "server" not in text:
        raise SlipwayError(
            "The stack's output `kubeconfig` is neither a kubeconfig nor the absolute path of one.",
            hint="Let it hold the file's text, through base64decode() if the provider encodes it.",
            result={"changed": changed},
        )
    return text


def place_file(dest: str, content: str | None, options: Options) -> tuple[str | None, bool]:
    """The path at which `content` can now be read, and whether that counts as a change.

    Bringing a file up to date on an empty disk changes no infrastructure, so only its removal counts.
    """
    if content is None:
        removed = options.state == "absent" and not options.targets and Path(dest).exists()
        if removed and not options.check_mode:
            Path(dest).unlink()
        return None, removed
    if options.check_mode and not holds(dest, content):
        if not options.check_dir:
            return None, False
        dest = str(Path(options.check_dir, Path(dest).name))
    write_file(dest, content)
    return dest, False

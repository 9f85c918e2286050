"""Starting a module where it lies, when it is to run on the controller with Ansible's own Python.

Ansible would first parse the module and all that it imports, and pack them for a remote machine. That takes about
0.7 s a task, a quarter of a whole rerun.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

from ansible.executor import module_common
from ansible.module_utils.common.json import Direction, get_module_encoder
from ansible.release import __version__

from ..module_utils._base.data import Json

__all__ = ["KNOWN_ANSIBLE", "unpacked_module"]

#: The payload's class is private to Ansible, so any other version packs the module as usual.
KNOWN_ANSIBLE = __version__.startswith(("2.19.", "2.20.", "2.21.", "2.22."))

_PROFILE = "legacy"
_PLUGINS = Path(__file__).parents[1]
_SCRIPT = """#!{python}
import io, runpy, sys
sys.dont_write_bytecode = True
sys.path[:0 if sys.flags.safe_path else 1] = [{root!r}]
sys.stdin = io.TextIOWrapper(io.BytesIO({arguments!r}))
runpy.run_module({module!r}, run_name="__main__", alter_sys=True)
"""


def unpacked_module(name: str, arguments: Json) -> tuple[Any, str]:
    """What ActionBase._configure_module returns: the payload, and the module's path."""
    encoder = get_module_encoder(_PROFILE, Direction.CONTROLLER_TO_MODULE)
    script = _SCRIPT.format(
        python=sys.executable,
        root=str(_PLUGINS.parents[3]),
        arguments=json.dumps({"ANSIBLE_MODULE_ARGS": arguments}, cls=encoder).encode(),
        module=f"ansible_collections.slipway.cluster.plugins.modules.{name}",
    )
    payload = module_common._BuiltModule(
        b_module_data=script.encode(), module_style="new", shebang=f"#!{sys.executable}", serialization_profile=_PROFILE
    )
    return payload, str(_PLUGINS / "modules" / f"{name}.py")

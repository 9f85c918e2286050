"""The controller's side of every module: paths, vaulted files, bastions and live progress."""

from __future__ import annotations

import contextlib
import json
import re
import shlex
import sys
import tarfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from ansible.errors import AnsibleActionFail, AnsibleError
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..module_utils._base.data import Json
from ..module_utils._base.errors import SlipwayError
from ..module_utils._base.files import scratch_dir
from ..module_utils._base.masking import scrub, scrub_all
from ..module_utils._base.progress import PROGRESS_VARIABLE
from ..module_utils._kube.kubeconfig import refuse_encoded
from ._cluster_choice import is_local
from ._launch import KNOWN_ANSIBLE, unpacked_module
from ._paths import find_path, rewrite, search_roots
from ._vault import decrypted_copy

__all__ = ["ClusterAction", "SlipwayAction"]


_SHOWN = ("msg", "problems", "unchecked", "diagnosis", "rollback_errors", "diff")
_WARNING = re.compile(r'("event": \{"msg": )("(?:\\.|[^"\\])*")')


class SlipwayAction(ActionBase):
    """Subclasses list their path options."""

    #: Files and folders that the module only reads. They are decrypted, and carried to a bastion.
    #: Text that names nothing on the controller, such as a URL, is passed on as it is.
    INPUTS: ClassVar[tuple[str, ...]] = ()
    #: Paths on the machine that runs the module. They need not exist yet.
    PLACES: ClassVar[tuple[str, ...]] = ()

    _supports_async = True

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        super().run(tmp, task_vars)
        self._roots = search_roots((task_vars or {}).get("inventory_dir"))
        self._local = is_local(self._connection.transport)
        self._copies: dict[str, str] = {}
        try:
            with scratch_dir() as self._scratch:
                arguments = self.arguments(dict(self._task.args), task_vars or {})
                with self._progress((task_vars or {}).get("inventory_hostname", "")):
                    result: Json = self._execute_module(
                        module_args=arguments, task_vars=task_vars, wrap_async=bool(self._task.async_val)
                    )
        except SlipwayError as error:
            raise AnsibleActionFail(str(error)) from None
        finally:
            if not self._task.async_val:
                self._remove_tmp_path(self._connection._shell.tmpdir)
        return self._fit_to_show(result)

    def _configure_module(self, module_name: str, module_args: Json, task_vars: Json) -> Any:
        task = self._task
        plain = self._local and not (task.async_val or task.delegate_to or self._connection.become)
        if (
            KNOWN_ANSIBLE
            and plain
            and self._templar.template(task_vars.get("ansible_python_interpreter")) == sys.executable
        ):
            return unpacked_module(module_name.rpartition(".")[2], module_args)
        return super()._configure_module(module_name, module_args, task_vars)

    def _parse_returned_data(self, res: Json, profile: str) -> Any:
        """Ansible takes a module's warnings as it parses them, so vaulted values must be gone by then."""
        stdout = _WARNING.sub(lambda found: found[1] + json.dumps(scrub(json.loads(found[2]))), res["stdout"])
        return super()._parse_returned_data({**res, "stdout": stdout}, profile)

    def _fit_to_show(self, result: Json) -> Json:
        """The module knows neither the files' own paths nor which of their values Ansible Vault had encrypted."""
        moved = {copy: original for original, copy in self._copies.items() if copy != original}
        if not moved:
            return result
        for copy, original in moved.items():
            result.update({"msg": result["msg"].replace(copy, original)} if "msg" in result else {})
        shown = {key: scrub_all(result[key]) for key in _SHOWN if key in result}
        # Ansible has already made its own copy of a failure's message, and prints that one.
        return {**{key: value for key, value in result.items() if key != "exception"}, **shown}

    def arguments(self, given: Json, task_vars: Json) -> Json:
        """The task's arguments as the module should see them."""
        for option in self.PLACES:
            given = rewrite(given, option, self.place)
        for option in self.INPUTS:
            given = rewrite(given, option, self.input)
        return given

    def place(self, name: str) -> str:
        refuse_encoded(name, "A file's name")
        if not self._local or name.lstrip().startswith(("~", "$", "{")) or "\n" in name:
            return name
        return str(find_path(name, self._roots) or self._roots[0] / name)

    def input(self, name: str) -> str:
        path = find_path(name, self._roots)
        if path is None:
            return name
        if str(path) not in self._copies:
            self._copies[str(path)] = self._deliver(path, str(len(self._copies)))
        return self._copies[str(path)]

    def _deliver(self, path: Path, slot: str) -> str:
        try:
            plain = decrypted_copy(path, self._scratch / slot / path.name, vault=self._loader._vault)
        except AnsibleError as error:
            raise SlipwayError(
                f"Cannot decrypt {path}: {error.message}", hint="Pass --vault-password-file or --ask-vault-pass."
            ) from None
        if self._local:
            if plain != path and self._task.async_val:
                raise SlipwayError(f"The decrypted copy of {path} cannot outlive the task.", hint="Remove `async`.")
            return str(plain)
        folder = self._connection._shell.tmpdir or self._make_tmp_path()
        archive, remote = self._scratch / f"{slot}.tar", f"{folder.rstrip('/')}/{slot}.tar"
        with tarfile.open(archive, "w", dereference=True) as tar:
            tar.add(plain, f"{slot}/{path.name}")
        self._transfer_file(str(archive), remote)
        unpacked = self._low_level_execute_command(shlex.join(["tar", "-xf", remote, "-C", folder]), sudoable=False)
        if unpacked["rc"]:
            raise SlipwayError(f"Cannot carry {path} to the host: {unpacked['stderr'].strip()}")
        return f"{folder.rstrip('/')}/{slot}/{path.name}"

    @contextlib.contextmanager
    def _progress(self, host: str) -> Iterator[None]:
        if not self._local or self._task.no_log or self._task.async_val:
            yield
            return
        file = self._scratch / "progress"
        file.touch()
        declared: Any = self._task.environment or []
        self._task.environment = [
            *(declared if isinstance(declared, list) else [declared]),
            {PROGRESS_VARIABLE: str(file)},
        ]
        finished = threading.Event()
        relay = threading.Thread(target=_relay, args=(file, host, finished), daemon=True)
        relay.start()
        try:
            yield
        finally:
            finished.set()
            relay.join()
            self._task.environment = declared


class ClusterAction(SlipwayAction):
    """For a module that has the connection options."""

    PLACES: ClassVar[tuple[str, ...]] = ("kubeconfig", "ca_cert", "client_cert", "client_key")


def _relay(file: Path, host: str, finished: threading.Event) -> None:
    with file.open(encoding="utf-8", errors="replace") as stream:
        last = False
        while not last:
            last = finished.wait(0.3)
            for line in stream.readlines():
                Display().display(f"  [{host}] {scrub(line.rstrip())}")

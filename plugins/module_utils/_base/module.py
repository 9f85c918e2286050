"""The one error boundary that every module shares."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from ansible.module_utils.basic import AnsibleModule

from .data import Json
from .errors import SlipwayError
from .masking import remember, scrub

__all__ = ["SlipwayModule"]


class SlipwayModule(AnsibleModule):
    """A module that never echoes its arguments: no_log cannot reach a secret inside a manifest or a kubeconfig."""

    def log(self, msg: str, log_args: Mapping[str, Any] | None = None) -> None:
        """Keep the arguments out of the system log."""

    def exit_json(self, **kwargs: Any) -> None:
        super().exit_json(**kwargs, invocation={})

    def fail_json(self, msg: str, **kwargs: Any) -> None:
        super().fail_json(msg=scrub(str(msg)), **{"exception": "", **kwargs}, invocation={})

    def execute(self, work: Callable[[SlipwayModule], Json]) -> NoReturn:
        """Call `work` and exit with its result. A list under "warnings" becomes Ansible's warnings."""
        remember(self.no_log_values)
        try:
            self.exit_json(**self._without_warnings(work(self)))
        except SlipwayError as error:
            self.fail_json(str(error), **self._without_warnings(error.result))
        except OSError as error:
            self.fail_json(f"The operating system refused an operation: {error}.")
        except Exception as error:  # noqa: BLE001 - Ansible would print the exception's text unscrubbed
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{Path(place.filename).name}:{place.lineno}"
            self.fail_json(f"This is a bug in Slipway: {type(error).__name__} in {where}: {error}")
        raise SystemExit(1)

    def _without_warnings(self, result: Json) -> Json:
        for warning in result.pop("warnings", ()):
            self.warn(scrub(warning))
        return result

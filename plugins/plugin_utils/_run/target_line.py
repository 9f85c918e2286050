"""The first line of every run."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping
from typing import Any

from ...module_utils._base.errors import SlipwayError
from ...module_utils._base.masking import scrub
from ...module_utils._kube.kubeconfig import resolve
from .._cluster_choice import auth_variable
from .._settings import Settings

__all__ = ["target_line"]


def target_line(settings: Settings, variables: Mapping[str, Any], environ: Mapping[str, str], *, check: bool) -> str:
    if settings.sandbox:
        what = f"the sandbox in {settings.host_dir}"
    elif settings.provision_with == "existing":
        what = _existing(settings, environ)
    else:
        stack = variables.get("provision_path")
        what = f"the cluster that {settings.provision_with} builds" + (f" from {stack}" if stack else "")
        if workspace := variables.get("provision_workspace"):
            what += f", workspace {workspace}"
        if settings.connection.get("kubeconfig", settings.kubeconfig) != settings.kubeconfig:
            what += f", reached by {_existing(settings, environ)}"
        elif context := settings.connection.get("context"):
            what += f", context {context}"
    through = "" if settings.local else f", through {variables.get('ansible_host') or 'its bastion'}"
    mode = " (check mode: nothing is written)" if variables.get("ansible_check_mode", check) else " (planning first)"
    return scrub(f"Target {settings.name}: {what}{through}{mode if check else ''}")


def _existing(settings: Settings, environ: Mapping[str, str]) -> str:
    source, context = settings.connection.get("kubeconfig"), settings.connection.get("context")
    if source is None and settings.local and (variable := auth_variable(environ)):
        # K8S_AUTH_KUBECONFIG may hold the kubeconfig itself.
        named = variable == "K8S_AUTH_HOST" or os.path.exists(environ[variable])  # noqa: PTH110 - tolerates any text
        shown = environ[variable] if named else "a kubeconfig"
        return f"{shown}, from {variable}" + (f", context {context}" if context else "")
    server = ""
    if isinstance(source, Mapping) or (source and settings.local):
        # Whatever is wrong with the file, the modules will say so.
        with contextlib.suppress(SlipwayError):
            target = resolve(settings.connection)
            context, server = target.context, target.server
    place = "an inline kubeconfig" if isinstance(source, Mapping) else source or "your kubeconfig"
    return (f"context {context} of " if context else "") + place + (f" ({server})" if server else "")

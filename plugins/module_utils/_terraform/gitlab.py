"""GitLab-managed state: the settings of the http backend, all given through the environment."""

from __future__ import annotations

import os
from urllib.parse import quote, unquote

from .._base.data import Json
from .._base.errors import InputError

__all__ = ["gitlab_address", "gitlab_environment"]


def gitlab_address(gitlab: Json) -> str:
    project = str(gitlab.get("project") or os.environ.get("CI_PROJECT_ID", ""))
    name = str(gitlab["state"])
    if not project:
        raise InputError("GitLab-managed state needs a project.", hint="Pass -e provision_gitlab_project=group/name")
    if not name or "/" in name or len(name) > 255:
        raise InputError(f"GitLab refuses the state name {name!r}: it takes 1 to 255 characters and no slash.")
    api = (gitlab.get("url") or os.environ.get("CI_API_V4_URL") or "https://gitlab.com").rstrip("/")
    root = api.removesuffix("/api/v4")
    return f"{root}/api/v4/projects/{quote(unquote(project), safe='')}/terraform/state/{quote(name, safe='')}"


def gitlab_environment(gitlab: Json) -> dict[str, str]:
    """A password given as a backend setting would be stored in the data folder and in each plan; this one is not."""
    address = gitlab_address(gitlab)
    for variable in ("TF_HTTP_PASSWORD", "GITLAB_TOKEN", "CI_JOB_TOKEN"):
        if token := os.environ.get(variable):
            break
    else:
        raise InputError(
            f"There is no token for the state at {address}.",
            hint="Export GITLAB_TOKEN with the api scope. In a GitLab job, CI_JOB_TOKEN is used.",
        )
    # With an access token GitLab ignores the user name, but a job token needs this one.
    user = "gitlab-ci-token" if variable == "CI_JOB_TOKEN" else os.environ.get("TF_HTTP_USERNAME", "gitlab-ci-token")
    return {
        "TF_HTTP_ADDRESS": address,
        "TF_HTTP_LOCK_ADDRESS": f"{address}/lock",
        "TF_HTTP_UNLOCK_ADDRESS": f"{address}/lock",
        "TF_HTTP_LOCK_METHOD": "POST",
        "TF_HTTP_UNLOCK_METHOD": "DELETE",
        "TF_HTTP_USERNAME": user,
        "TF_HTTP_PASSWORD": token,
    }

"""The kubeconfig's `oidc` auth provider."""

from __future__ import annotations

import base64
import contextlib
import json
import stat
import time
import urllib.request
from urllib.parse import quote_plus, urlencode

from .._base.data import Json, dig
from .._base.errors import InputError, SlipwayError
from .._base.files import read_text, write_file
from .._base.masking import remember
from .kubeconfig import Target
from .tls import pem, tls_context

__all__ = ["id_token"]

_MARGIN_SECONDS = 10


def id_token(target: Target, *, force: bool) -> tuple[str, float]:
    """A token and the time at which to ask again."""
    provider = dig(target.user, "auth-provider", "name")
    if provider != "oidc":
        raise InputError(
            f"The kubeconfig uses the auth provider {provider}, which kubectl dropped in 1.26.",
            hint="Switch to its exec plugin, such as kubelogin or gke-gcloud-auth-plugin.",
        )
    config = dig(target.user, "auth-provider", "config", default={})
    if _expiry(config.get("id-token") or "") <= time.time() or (force and config.get("refresh-token")):
        _save(target, config, _refresh(config))
    return config["id-token"], _expiry(config["id-token"])


def _expiry(token: str) -> float:
    try:
        return float(json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))["exp"]) - _MARGIN_SECONDS
    except (ValueError, LookupError, TypeError):
        return 0.0


def _refresh(config: Json) -> Json:
    if missing := [key for key in ("refresh-token", "idp-issuer-url", "client-id") if not config.get(key)]:
        raise InputError(f"The OIDC token has expired, and the kubeconfig has no {missing[0]}.", hint="Log in again.")
    issuer = config["idp-issuer-url"].rstrip("/")
    tls = urllib.request.HTTPSHandler(context=tls_context(pem(config, "idp-certificate-authority")))
    opener = urllib.request.build_opener(tls)
    form = {"grant_type": "refresh_token", "refresh_token": config["refresh-token"], "client_id": config["client-id"]}
    headers = {}
    if config.get("client-secret"):
        pair = f"{quote_plus(config['client-id'])}:{quote_plus(config['client-secret'])}"
        headers["Authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
    try:
        with opener.open(f"{issuer}/.well-known/openid-configuration", timeout=30) as response:
            request = urllib.request.Request(json.load(response)["token_endpoint"], urlencode(form).encode(), headers)
        with opener.open(request, timeout=30) as response:
            answer = json.load(response)
        return {"id-token": answer["id_token"], "refresh-token": answer.get("refresh_token") or config["refresh-token"]}
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = f"its answer has no {error}" if isinstance(error, KeyError) else error
        raise SlipwayError(f"Cannot refresh the OIDC token at {issuer}: {cause}.", hint="Log in again.") from None


def _save(target: Target, config: Json, tokens: Json) -> None:
    """Many issuers accept a refresh token once, so its successor must reach the file, as with kubectl."""
    remember(tokens)
    if target.user_file and tokens["refresh-token"] != config["refresh-token"]:
        with contextlib.suppress(SlipwayError, OSError):
            text = read_text(target.user_file)
            for key in tokens:
                text = text.replace(config[key], tokens[key]) if config.get(key) else text
            write_file(target.user_file, text, mode=stat.S_IMODE(target.user_file.stat().st_mode))
    config.update(tokens)

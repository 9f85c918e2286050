"""Proof of who we are, renewed when it expires.

The kubernetes package's own loader is not used for this: it carries on anonymously when a plugin
fails, never rereads a token file, and refreshes OIDC tokens without verifying the issuer.
"""

from __future__ import annotations

import base64
import json
import math
import threading
import time
from dataclasses import dataclass, replace
from datetime import datetime
from urllib.parse import quote

from .._base.data import Json, dig
from .._base.errors import InputError, SlipwayError
from .._base.files import read_text
from .._base.masking import SECRET_NAME, remember, scrub
from .._base.process import run
from .._base.requirements import find_program
from . import oidc
from .kubeconfig import Target
from .tls import pem

__all__ = ["Credential", "Login"]

_PLUGIN_SECONDS = 120
_TOKEN_FILE_SECONDS = 30


@dataclass(frozen=True)
class Credential:
    authorization: str = ""
    certificate: str = ""
    key: str = ""
    expires: float = math.inf


class Login:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._lock = threading.Lock()
        self._credential: Credential | None = None

    def current(self, *, refused: Credential | None = None) -> Credential:
        """A credential that has not expired, and is newer than the one that the server has just `refused`."""
        with self._lock:
            held = self._credential
            if held is None or held is refused or held.expires <= time.time():
                held = self._credential = self._obtain(again=refused is not None)
                remember([held.authorization.partition(" ")[2], held.key])
            return held

    def impersonation(self) -> list[tuple[str, str]]:
        user = self._target.user
        headers = [
            (f"Impersonate-{name}", user[key]) for name, key in (("User", "as"), ("Uid", "as-uid")) if key in user
        ]
        headers += [("Impersonate-Group", group) for group in user.get("as-groups", ())]
        extras = user.get("as-user-extra", {})
        return headers + [
            (f"Impersonate-Extra-{quote(key, safe='')}", item) for key in extras for item in extras[key] or ()
        ]

    def _obtain(self, *, again: bool) -> Credential:
        user = self._target.user
        static = Credential(certificate=pem(user, "client-certificate"), key=pem(user, "client-key"))
        if "tokenFile" in user:
            try:
                token = read_text(user["tokenFile"]).strip() or user.get("token")
            except InputError:
                if not (token := user.get("token")):
                    raise
            if not token:
                raise InputError(f"The token file {user['tokenFile']} is empty.")
            return replace(static, authorization=f"Bearer {token}", expires=time.time() + _TOKEN_FILE_SECONDS)
        if "token" in user:
            return replace(static, authorization=f"Bearer {user['token'].strip()}")
        if "username" in user:
            pair = f"{user['username']}:{user.get('password', '')}"
            return replace(static, authorization=f"Basic {base64.b64encode(pair.encode()).decode()}")
        if "auth-provider" in user:
            token, expires = oidc.id_token(self._target, force=again)
            return replace(static, authorization=f"Bearer {token}", expires=expires)
        return _from_plugin(self._target) if "exec" in user and not static.certificate else static


def _from_plugin(target: Target) -> Credential:
    plugin = target.user["exec"]
    if not dig(plugin, "command") or not dig(plugin, "apiVersion"):
        raise InputError(f"The exec plugin of the kubeconfig's user {target.user_name} needs command and apiVersion.")
    name = f"The credential plugin {plugin['command']}"
    if plugin.get("interactiveMode") == "Always":
        raise InputError(f"{name} needs a terminal (interactiveMode: Always), and a task has none.")
    program = find_program(plugin["command"], remedy=plugin.get("installHint") or "The kubeconfig needs it to log in.")
    spec: Json = {
        "interactive": False,
        **({"cluster": _cluster_info(target)} if plugin.get("provideClusterInfo") else {}),
    }
    request = json.dumps({"apiVersion": plugin["apiVersion"], "kind": "ExecCredential", "spec": spec})
    env = {item["name"]: item.get("value") or "" for item in plugin.get("env") or () if item.get("name")}
    remember([value for key, value in env.items() if SECRET_NAME.search(key)])
    argv = [program, *(plugin.get("args") or ())]
    done = run(argv, env={**env, "KUBERNETES_EXEC_INFO": request}, timeout=_PLUGIN_SECONDS)
    if done.code:
        raise SlipwayError(f"{name} failed with exit code {done.code}: {scrub(done.stderr.strip())[-1000:]}")
    try:
        answer = json.loads(done.stdout)
        status = answer["status"]
        expiry = status.get("expirationTimestamp")
        credential = Credential(
            f"Bearer {status['token']}" if status.get("token") else "",
            status.get("clientCertificateData") or "",
            status.get("clientKeyData") or "",
            datetime.fromisoformat(expiry).timestamp() if expiry else math.inf,
        )
    except (ValueError, KeyError, TypeError, AttributeError):
        raise SlipwayError(f"{name} did not print an ExecCredential.") from None
    if answer.get("apiVersion") != plugin["apiVersion"]:
        raise SlipwayError(f"{name} answered with {answer.get('apiVersion')}, not {plugin['apiVersion']}.")
    if not credential.authorization and not (credential.certificate and credential.key):
        raise SlipwayError(f"{name} gave neither a token nor a certificate with its key.")
    return credential


def _cluster_info(target: Target) -> Json:
    cluster = target.cluster
    info: Json = {
        key: cluster[key]
        for key in ("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url")
        if key in cluster
    }
    if authority := pem(cluster, "certificate-authority"):
        info["certificate-authority-data"] = base64.b64encode(authority.encode()).decode()
    for extension in cluster.get("extensions", ()):
        if extension.get("name") == "client.authentication.k8s.io/exec":
            info["config"] = extension.get("extension")
    return info

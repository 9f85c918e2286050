"""Certificates from a kubeconfig, trusted as kubectl trusts them."""

from __future__ import annotations

import base64
import ssl
from collections.abc import Mapping
from typing import Any

from .._base.errors import InputError
from .._base.files import decode, read_text, scratch_dir, write_file

__all__ = ["pem", "tls_context"]


def pem(stanza: Mapping[str, Any], key: str) -> str:
    """The text under `<key>-data`, else that of the file under `key`, else nothing."""
    if stanza.get(f"{key}-data"):
        try:
            return decode(base64.b64decode(stanza[f"{key}-data"]), source=f"{key}-data")
        except (ValueError, TypeError):
            raise InputError(f"The kubeconfig's {key}-data is not base64.") from None
    return read_text(stanza[key]) if stanza.get(key) else ""


def tls_context(authority: str, *, verify: bool = True, certificate: str = "", key: str = "") -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cadata=authority.encode("ascii", "ignore").decode() or None)
    except ssl.SSLError:
        raise InputError("The certificate authority holds no PEM certificate.") from None
    # Python 3.13 refuses the CAs of older clusters, which lack key identifiers. Chain and name are still verified.
    context.verify_flags = context.verify_flags & ~ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
    if not verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    if certificate:
        with scratch_dir() as folder:
            write_file(folder / "client.pem", f"{certificate}\n{key}")
            try:
                context.load_cert_chain(folder / "client.pem", password="")
            except ssl.SSLError:
                raise InputError("The client certificate and key are not a matching, unencrypted PEM pair.") from None
    return context

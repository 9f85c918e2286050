"""What generated certificates and keys say about each other."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from .._base.requirements import import_package

__all__ = ["expiry", "families", "is_pem", "serves_same_names"]


def is_pem(text: str) -> bool:
    return text.startswith("-----BEGIN ")


def _certificate(text: str) -> Any:
    if not text.startswith("-----BEGIN CERTIFICATE"):
        return None
    try:
        return import_package("cryptography.x509").load_pem_x509_certificate(text.encode())
    except ValueError:
        return None


def _public_key(text: str) -> Any:
    serialization = import_package("cryptography.hazmat.primitives.serialization")
    try:
        return serialization.load_pem_private_key(text.encode(), None, unsafe_skip_rsa_key_validation=True).public_key()
    except (ValueError, TypeError):
        return None


def families(texts: Iterable[str]) -> list[list[str]]:
    """The PEM blocks that work only together: a CA, the certificates that it signed, and their keys."""
    blocks = {text: _certificate(text) for text in texts if is_pem(text)}
    certificates = [certificate for certificate in blocks.values() if certificate]
    issuers = {certificate.subject: certificate.issuer for certificate in certificates}
    grouped: dict[object, list[str]] = {}
    for text, certificate in blocks.items():
        if not certificate and (key := _public_key(text)):
            certificate = next((candidate for candidate in certificates if candidate.public_key() == key), None)
        root = certificate.issuer if certificate else text
        for _step in issuers:
            root = issuers.get(root, root)
        grouped.setdefault(root, []).append(text)
    return list(grouped.values())


def serves_same_names(fresh: str, kept: str) -> bool:
    """Whether `kept` can stand in for `fresh`: a certificate must cover the names that the chart now asks for."""
    if not (wanted := _certificate(fresh)):
        return is_pem(kept)
    held = _certificate(kept)
    return bool(held) and _names(wanted) <= _names(held)


def _names(certificate: Any) -> set[object]:
    x509 = import_package("cryptography.x509")
    try:
        return set(certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
    except x509.ExtensionNotFound:
        return set()


def expiry(texts: Iterable[str]) -> str:
    """The day on which the first of the certificates among `texts` expires, or nothing."""
    ends: list[datetime] = [certificate.not_valid_after_utc for certificate in map(_certificate, texts) if certificate]
    return min(ends).astimezone(UTC).date().isoformat() if ends else ""

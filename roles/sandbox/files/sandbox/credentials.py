"""The sandbox's certificate authority, tokens and kubeconfigs."""

from __future__ import annotations

import base64
import datetime
import ipaddress
import json
import secrets
from collections.abc import Sequence
from typing import Any

from plugins.module_utils._base.data import Json
from plugins.module_utils._base.files import read_bytes, read_text, write_file
from plugins.module_utils._base.requirements import import_package

from .home import Home

__all__ = ["ADMIN", "SYSTEM", "create", "issue", "kubeconfig", "token", "write_kubeconfigs"]

ADMIN = "sandbox-admin"
#: The controllers and the simulator. The audit log leaves their requests out.
SYSTEM = "sandbox-system"


def _crypto(module: str) -> Any:
    return import_package(f"cryptography.{module}", package="cryptography")


def _new_key() -> Any:
    curves = _crypto("hazmat.primitives.asymmetric.ec")
    return curves.generate_private_key(curves.SECP256R1())


def _key_text(key: Any) -> bytes:
    forms = _crypto("hazmat.primitives.serialization")
    return bytes(key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.TraditionalOpenSSL, forms.NoEncryption()))


def _certificate(name: str, key: Any, signer: Any, extensions: Sequence[Any]) -> bytes:
    x509 = _crypto("x509")
    now = datetime.datetime.now(datetime.UTC)
    builder = x509.CertificateBuilder(
        issuer_name=x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "sandbox-ca")]),
        subject_name=x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)]),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - datetime.timedelta(days=1),
        not_valid_after=now + datetime.timedelta(days=3650),
    )
    identifiers = (
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
    )
    for extension in (*identifiers, *extensions):
        builder = builder.add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
    signed = builder.sign(signer, _crypto("hazmat.primitives.hashes").SHA256())
    return bytes(signed.public_bytes(_crypto("hazmat.primitives.serialization").Encoding.PEM))


def issue(home: Home, name: str, *, addresses: Sequence[str] = (), hosts: Sequence[str] = ()) -> tuple[bytes, bytes]:
    """A certificate and its key: a server's if it has addresses, else that of the user `name`."""
    x509 = _crypto("x509")
    signer = _crypto("hazmat.primitives.serialization").load_pem_private_key(read_bytes(home.pki / "ca.key"), None)
    purpose = x509.ExtendedKeyUsageOID.SERVER_AUTH if addresses else x509.ExtendedKeyUsageOID.CLIENT_AUTH
    extensions = [x509.ExtendedKeyUsage([purpose])]
    if addresses:
        names = [*(x509.IPAddress(ipaddress.ip_address(text)) for text in addresses), *map(x509.DNSName, hosts)]
        extensions.append(x509.SubjectAlternativeName(names))
    key = _new_key()
    return _certificate(name, key, signer, extensions), _key_text(key)


def create(home: Home) -> None:
    """Make the keys once. The token file comes last, so it marks a whole set."""
    if (home.pki / "tokens.csv").exists():
        return
    x509, authority = _crypto("x509"), _new_key()
    unused = ("content_commitment", "key_encipherment", "data_encipherment", "key_agreement", "crl_sign")
    usage = x509.KeyUsage(
        digital_signature=True, key_cert_sign=True, **dict.fromkeys((*unused, "encipher_only", "decipher_only"), False)
    )
    constraints = x509.BasicConstraints(ca=True, path_length=None)
    write_file(home.pki / "ca.key", _key_text(authority))
    write_file(home.pki / "ca.crt", _certificate("sandbox-ca", authority, authority, [constraints, usage]))
    certificate, key = issue(home, "kube-apiserver", addresses=["127.0.0.1"], hosts=["localhost"])
    write_file(home.pki / "apiserver.crt", certificate)
    write_file(home.pki / "apiserver.key", key)
    write_file(home.pki / "service-accounts.key", _key_text(_new_key()))
    rows = (f"{secrets.token_hex(24)},{user},{user},system:masters\n" for user in (ADMIN, SYSTEM))
    write_file(home.pki / "tokens.csv", "".join(rows))


def token(home: Home, user: str) -> str:
    rows = (line.split(",") for line in read_text(home.pki / "tokens.csv").splitlines())
    return next(row[0] for row in rows if row[1] == user)


def kubeconfig(home: Home, port: int, user: str, proof: Json) -> str:
    authority = base64.b64encode(read_bytes(home.pki / "ca.crt")).decode()
    cluster = {"server": f"https://127.0.0.1:{port}", "certificate-authority-data": authority}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "sandbox", "cluster": cluster}],
        "users": [{"name": user, "user": proof}],
        "contexts": [{"name": "sandbox", "context": {"cluster": "sandbox", "user": user}}],
        "current-context": "sandbox",
    }
    return json.dumps(config, indent=2) + "\n"


def write_kubeconfigs(home: Home, port: int) -> bool:
    """Say whether the user's kubeconfig changed."""
    write_file(home.pki / "system.kubeconfig", kubeconfig(home, port, SYSTEM, {"token": token(home, SYSTEM)}))
    return write_file(home.kubeconfig, kubeconfig(home, port, ADMIN, {"token": token(home, ADMIN)}))

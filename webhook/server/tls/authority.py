"""Making a CA and a serving certificate.

Each certificate has a CA of its own, whose key signs once and is never stored.
"""

import ipaddress
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from webhook.server.tls.pair import Pair

# The API server's clock may be behind ours.
_BACKDATED = timedelta(hours=1)


def issue(hosts: Iterable[str], lifetime: float, *, client: bool = False) -> Pair:
    """A pair that is valid for `lifetime` seconds. `client` makes it one for a TLS client."""
    ca_key, key = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
    now = datetime.now(UTC)
    # CAs overlap in the bundle, and verifiers look them up by name.
    issuer = _name(f"fluxward-ca-{secrets.token_hex(4)}")

    def certificate(subject: x509.Name, own: ec.EllipticCurvePrivateKey) -> x509.CertificateBuilder:
        return (
            x509.CertificateBuilder(
                issuer_name=issuer,
                subject_name=subject,
                public_key=own.public_key(),
                serial_number=x509.random_serial_number(),
                not_valid_before=now - _BACKDATED,
                not_valid_after=now + timedelta(seconds=lifetime),
            )
            .add_extension(x509.BasicConstraints(ca=own is ca_key, path_length=None), critical=True)
            .add_extension(_usage(ca=own is ca_key), critical=True)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(own.public_key()), critical=False)
            .add_extension(
                x509.AuthorityKeyIdentifier.from_issuer_public_key(ca_key.public_key()), critical=False
            )
        )

    purpose = ExtendedKeyUsageOID.CLIENT_AUTH if client else ExtendedKeyUsageOID.SERVER_AUTH
    leaf = (
        certificate(_name("fluxward"), key)
        .add_extension(x509.SubjectAlternativeName([subject_name(host) for host in hosts]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([purpose]), critical=False)
    )
    pem = serialization.Encoding.PEM
    return Pair(
        certificate=leaf.sign(ca_key, hashes.SHA256()).public_bytes(pem),
        key=key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()),
        ca=certificate(issuer, ca_key).sign(ca_key, hashes.SHA256()).public_bytes(pem),
    )


def subject_name(host: str) -> x509.IPAddress | x509.DNSName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)


def _name(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name)])


def _usage(*, ca: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=True,
        key_cert_sign=ca,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        crl_sign=False,
        encipher_only=False,
        decipher_only=False,
    )

"""A CA like those of older EKS and MicroK8s clusters, which lacks extensions that Python 3.13 asks for."""

import secrets
import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


def serve_old_style(folder):
    """Write a new old-ca.crt and its pair for `localhost`. Returns the API server's flag to serve that."""
    ca_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    issuer, now = x509.Name.from_rfc4514_string(f"CN=kubernetes-{secrets.token_hex(4)}"), datetime.now(UTC)

    def certificate(subject, own, extension):
        dates = now - timedelta(hours=1), now + timedelta(days=1)
        builder = x509.CertificateBuilder(
            issuer, subject, own.public_key(), x509.random_serial_number(), *dates
        )
        return (
            builder.add_extension(extension, False).sign(ca_key, hashes.SHA256()).public_bytes(Encoding.PEM)
        )

    subject, names = x509.Name.from_rfc4514_string("CN=kube-apiserver"), [x509.DNSName("localhost")]
    (folder / "old-ca.crt").write_bytes(certificate(issuer, ca_key, x509.BasicConstraints(True, None)))
    (folder / "old.crt").write_bytes(certificate(subject, key, x509.SubjectAlternativeName(names)))
    (folder / "old.key").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    return f"--tls-sni-cert-key={folder / 'old.crt'},{folder / 'old.key'}:localhost"


def verify_as_python_313(monkeypatch):
    create = ssl.create_default_context

    def strict(*arguments, **options):
        context = create(*arguments, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)

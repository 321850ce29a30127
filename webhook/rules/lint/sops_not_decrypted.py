"""sops-not-decrypted: a Kustomization with no `decryption` applies what SOPS has encrypted."""

from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.kinds import CONFIG_MAP, SECRET, Kind
from webhook.model.kube.raw import Json, annotations_of, dig, mapping, ref_of, text
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.registry import declare

SOPS_NOT_DECRYPTED = declare(
    Rule(
        "sops-not-decrypted",
        summary="An encrypted object is applied without decryption",
        kinds=(KUSTOMIZATION,),
        action=Action.ENFORCE,
        field=("sops",),
    )
)

_OPT_OUT = "kustomize.toolkit.fluxcd.io/decrypt"
_CIPHERTEXT = b"ENC[AES256_GCM,"


def check_decryption(kind: Kind, obj: Json, kustomization: Json) -> Iterator[Finding]:
    """Other kinds may be meant for an operator that decrypts them, and so may a file inside a Secret."""
    if kind not in (SECRET, CONFIG_MAP) or dig(kustomization, "spec", "decryption"):
        return
    is_whole = "sops" in obj
    if text(annotations_of(obj), _OPT_OUT).lower() == "disabled":
        return
    if is_whole or (kind == SECRET and any(map(_is_encrypted, mapping(obj, "data").values()))):
        problem = (
            f"SOPS has encrypted {'it' if is_whole else 'its data'}, and Kustomization "
            f"{ref_of(kustomization)} has no spec.decryption, so the cluster gets the ciphertext or nothing."
        )
        fix = "Add spec.decryption there: a Kustomization does not inherit its parent's."
        yield Finding.of(SOPS_NOT_DECRYPTED, kind, ref_of(obj), problem, fix, advisory=not is_whole)


def _is_encrypted(value: object) -> bool:
    with suppress(ValueError):
        return isinstance(value, str) and _CIPHERTEXT in b64decode(value)
    return False

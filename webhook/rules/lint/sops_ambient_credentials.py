"""sops-ambient-credentials: SOPS falls back on the controller's credentials, with no time limit."""

from collections.abc import Iterator

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.registry import Context, declare, flux_check

SOPS_AMBIENT_CREDENTIALS = declare(
    Rule(
        "sops-ambient-credentials",
        summary="SOPS falls back on the controller's credentials",
        kinds=(KUSTOMIZATION,),
        action=Action.WARN,
        field=("spec", "decryption"),
    )
)


@flux_check(SOPS_AMBIENT_CREDENTIALS)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    if obj.ambient_sops:
        problem = (
            "SOPS will try the controller's own credentials. If that hangs, spec.timeout does not stop it."
        )
        fix = "Set spec.decryption.secretRef or serviceAccountName."
        yield Finding.of(SOPS_AMBIENT_CREDENTIALS, obj.kind, obj.ref, problem, fix)

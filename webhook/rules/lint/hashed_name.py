"""hashed-name: kustomize adds a hash to a generated object's name, and not to Flux's reference to it."""

import re
from collections.abc import Collection, Iterator

from webhook.kinds import FLUX_KINDS
from webhook.model.findings import Finding
from webhook.model.kube.raw import name_of
from webhook.model.names import Action
from webhook.model.objects import FluxObject, Target
from webhook.model.rule import Rule
from webhook.rules.registry import declare

HASHED_NAME = declare(
    Rule(
        "hashed-name",
        summary="A reference lacks the hash that kustomize added to a name",
        kinds=FLUX_KINDS,
        action=Action.ENFORCE,
        field=("spec", "valuesFrom"),
    )
)

# kustomize writes hexadecimal with other letters for 0, 1, 3, a and e, so that a hash spells no word.
_HASHED = re.compile(r"(.+)-[2456789bcdfghkmt]{10}")


def by_unhashed_name(applied: Collection[Target]) -> dict[Target, Target]:
    """The ConfigMaps and Secrets that exist only under a name with a hash."""
    found = {Target(item.kind, name[1]): item for item in applied if (name := _HASHED.fullmatch(item.ref))}
    return {plain: hashed for plain, hashed in found.items() if plain not in applied}


def check_inputs(obj: FluxObject, hashed: dict[Target, Target]) -> Iterator[Finding]:
    required = {item.target: item.field for item in obj.inputs}
    usual = "spec.valuesFrom" if obj.kind.name == "HelmRelease" else "spec.postBuild.substituteFrom"
    for target, field in (dict.fromkeys(obj.optional_inputs, usual) | required).items():
        if target in hashed:
            problem = (
                f"{field} names {target}, but kustomize calls it {name_of(hashed[target].ref)}, "
                f"so Flux {'waits for ever' if target in required else 'goes on without it'}."
            )
            yield Finding.of(
                HASHED_NAME,
                obj.kind,
                obj.ref,
                problem,
                "Set the generator's disableNameSuffixHash, or add a nameReference for that field.",
                field=tuple(field.split(".")),
                key=str(target),
                advisory=target not in required,
            )

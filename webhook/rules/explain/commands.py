"""The commands that `why` suggests. They need only a shell, kubectl and flux."""

import shlex

from webhook.kinds import KINDS_BY_NAME, spec_of
from webhook.kinds.resourceset import PROVIDER, RECONCILE, RESOURCE_SET
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.names import REQUESTED_AT
from webhook.model.objects import Target

# Flux Operator's own command is a further install, and only sets these.
_ANNOTATIONS = {
    (RESOURCE_SET.name, "reconcile"): f'{REQUESTED_AT}="$(date +%s)"',
    (RESOURCE_SET.name, "resume"): f"{RECONCILE}=enabled",
    (PROVIDER.name, "force"): f'{REQUESTED_AT}="$now" reconcile.fluxcd.io/forceAt="$now"',
}


def command(verb: str, target: Target) -> str:
    """For `reconcile`, `resume` or `force`. Empty for a kind that has none."""
    if annotations := _ANNOTATIONS.get((target.kind, verb)):
        start = "now=$(date +%s); " * ("$now" in annotations)
        return f"{start}kubectl annotate --overwrite {_named(target)} {annotations}"
    template = spec_of(KINDS_BY_NAME[target.kind]).command
    arguments = shlex.join([name_of(target.ref), "-n", namespace_of(target.ref)])
    return template and f"{template.format(verb)} {arguments}"


def describe_command(target: Target, group: str = "") -> str:
    """It has the object's Events too, and shows something when those have expired or there are none."""
    return f"kubectl describe {_named(target, group)}"


def logs_command(target: Target, *flags: str) -> str:
    return f"kubectl logs {_named(target)} {shlex.join(flags)}".strip()


def _named(target: Target, group: str = "") -> str:
    """Projects reuse the names of each other's kinds, so a custom kind is named with its group."""
    kind = f"{target.kind.partition('.')[0]}.{group}" if "." in group else target.kind
    scope = ["-n", namespace_of(target.ref)] if namespace_of(target.ref) else []
    return shlex.join([f"{kind.lower()}/{name_of(target.ref)}", *scope])

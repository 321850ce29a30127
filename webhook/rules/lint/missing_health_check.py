"""missing-health-check: `healthChecks` names an object that does not exist, so the check times out."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from webhook.kinds import KINDS_BY_NAME
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.names import Action
from webhook.model.objects import FluxObject, Target
from webhook.model.rule import Rule
from webhook.rules.graph.missing_dependency import near_ref
from webhook.rules.near_names import names_near
from webhook.rules.registry import Context, declare, flux_check

MISSING_HEALTH_CHECK = declare(
    Rule(
        "missing-health-check",
        summary="A health check names an object that does not exist",
        kinds=(KUSTOMIZATION,),
        action=Action.WARN,
        field=("spec", "healthChecks"),
    )
)

_MOST_REPORTED = 10


@flux_check(MISSING_HEALTH_CHECK)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    """A Kustomization is written before what it applies, so a write is told only of a typo in one of that."""
    cluster = context.cluster
    absent = (
        (index, kind, target)
        for index, target in _entries(obj)
        if (kind := KINDS_BY_NAME.get(target.kind)) and kind in cluster and target.ref not in cluster[kind]
    )
    for index, kind, target in islice(absent, _MOST_REPORTED):
        others = () if cluster.has_tenant_readers else cluster[kind].namespaces_with.get(name_of(target.ref))
        own = obj.ref if kind == obj.kind else ""
        near = near_ref(cluster[kind], own, target.ref, others or [namespace_of(obj.ref)])
        is_typo = near and Target(kind.name, near) not in obj.health_checks
        if context.whole_cluster or (is_typo and near in cluster[kind].owned.get(obj.target, ())):
            found = _finding(obj, index, target, near, advisory=not (is_typo and context.whole_cluster))
            yield replace(found, path=(obj.ref, target.ref), dependency_kind=kind)


def check_other_kinds(obj: FluxObject, names: Mapping[tuple[str, str], Collection[str]]) -> Iterator[Finding]:
    """`names` has all that the files apply, by kind and namespace. A chart may make any other object."""
    for index, target in _entries(obj):
        namespace, name = namespace_of(target.ref), name_of(target.ref)
        beside = names.get((target.kind, namespace), ())
        if target.kind not in ("Kustomization", "HelmRelease") and name not in beside:
            near = (Target(target.kind, f"{namespace}/{other}") for other in names_near(name, beside))
            if meant := next((other for other in near if other not in obj.health_checks), None):
                yield _finding(obj, index, target, meant.ref, advisory=True)


def _entries(obj: FluxObject) -> Iterator[tuple[int, Target]]:
    """One with no namespace is left to wait-deadlock."""
    for index, target in enumerate(() if obj.waits else obj.health_checks):
        if namespace_of(target.ref) and target != obj.target and "${" not in target.ref:
            yield index, target


def _finding(obj: FluxObject, index: int, target: Target, near: str | None, *, advisory: bool) -> Finding:
    return Finding.of(
        MISSING_HEALTH_CHECK,
        obj.kind,
        obj.ref,
        f"healthChecks names {target}, which is not found. Without it, the check times out.",
        f"Did you mean {near}?" if near else "Create it, or remove the entry.",
        field=("spec", "healthChecks", index),
        key=str(target),
        advisory=advisory,
    )

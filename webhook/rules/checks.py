"""Every rule that applies to an object as it stands, or to a whole graph.

The mutating hook runs `check_object` on each write. `check_cluster` and `audit_cluster` share one walk,
which says of a stored graph what the graph hook says of a write.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from webhook.kinds import FLUX_KINDS
from webhook.kinds.claims import read_claims
from webhook.kinds.flux import read_object
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, annotations_of, namespace_of, ref_of, text
from webhook.model.names import Action
from webhook.model.objects import FluxObject, Target
from webhook.model.settings import Settings
from webhook.rules.graph.cycle import cycle_finding
from webhook.rules.graph.dependency_limit import too_many
from webhook.rules.graph.depth import depth_finding, long_chain_finding
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.graph.missing_dependency import missing_dependencies, missing_requirements
from webhook.rules.lint import wait_deadlock
from webhook.rules.policy import Policy
from webhook.rules.registry import Context, run_flux_checks, run_manifest_checks
from webhook.rules.tenants.limits import has_tenant_rules, tenant_findings
from webhook.rules.waits.needs import RenderedContents


class Audited(NamedTuple):
    finding: Finding
    action: Action
    uid: str


# The manual offers these two with their arguments, so there a cluster keeps the name `world`.
def check_object(
    kind: Kind,
    obj: Json,
    world: ClusterIndex,
    policy: Policy,
    *,
    in_files: bool = False,
    now: float | None = None,
    whole_cluster: bool = False,
) -> Iterator[Finding]:
    """Findings on one object, after mutation, other than those about its edges."""
    context = Context(world, policy.settings_for(obj), now, in_files=in_files, whole_cluster=whole_cluster)
    if kind not in FLUX_KINDS:
        return run_manifest_checks(kind, obj, context)
    written = read_object(kind, obj)
    findings = run_flux_checks(written, context)
    return chain(findings, _newly_missing(written, world)) if written.requirements else findings


def check_tenant(kind: Kind, obj: Json, policy: Policy) -> Iterator[Finding]:
    """The tenant rules' findings on one object. They have their own hook, and cover more kinds."""
    return tenant_findings(kind, ref_of(obj), read_claims(kind, obj), policy.settings_for(obj))


def _newly_missing(obj: FluxObject, cluster: ClusterIndex) -> Iterator[Finding]:
    """These never deny: nothing here says whether the same commit brings the object."""
    stored = cluster.find(obj.target)
    known = {item.target for item in stored.requirements} if stored else set()
    added = (item for item in obj.requirements if item.target not in known)
    return (replace(finding, advisory=True) for finding in missing_requirements(cluster, obj, added))


def check_cluster(
    world: ClusterIndex, policy: Policy, rendered: RenderedContents | None = None
) -> Iterator[Finding]:
    """Every finding on the cluster's Kustomizations and HelmReleases, whatever its rule's action."""
    return chain.from_iterable(findings for _, findings in _walk(world, policy, rendered, None))


def audit_cluster(
    cluster: ClusterIndex, policy: Policy, now: float, *, everywhere: bool = False
) -> Iterator[list[Audited]]:
    """Many small batches, most of them empty, so that a caller on an event loop can pause between them.

    `everywhere` overrides the policy's `audit.enabled`.
    """

    def judged(uid: str, annotations: Json, settings: Settings, findings: Iterable[Finding]) -> list[Audited]:
        listed = findings if everywhere or settings.audit.enabled else ()
        found = (Audited(finding, settings.action(finding, annotations), uid) for finding in listed)
        return [item for item in found if item.action is not Action.OFF]

    for obj, findings in _walk(cluster, policy, None, now):
        yield judged(obj.uid, obj.annotations, _settings(obj, policy), findings) if obj else []
    for kind, raw in cluster.outlines():
        findings = check_object(kind, raw, cluster, policy, now=now, whole_cluster=True)
        yield judged(text(raw, "metadata", "uid"), annotations_of(raw), policy.settings_for(raw), findings)
    for kind, by_ref in cluster.claims.items() if has_tenant_rules(policy.spec) else ():
        for ref, claims in list(by_ref.items()):
            settings = policy.settings(namespace_of(ref), {})
            yield judged("", {}, settings, tenant_findings(kind, ref, claims, settings))


def _walk(
    cluster: ClusterIndex, policy: Policy, rendered: RenderedContents | None, now: float | None
) -> Iterator[tuple[FluxObject | None, Iterable[Finding]]]:
    """Findings with the object that they are on. They are lazy, so leaving an object out is cheap."""
    cycles = [cycle_finding(kind, cycle) for kind, index in cluster.items() for cycle in index.graph.cycles()]
    for batch in chain([cycles], wait_deadlock.check_whole(cluster, rendered)):
        yield from ((cluster.find(Target(item.kind.name, item.ref)), [item]) for item in batch)
        yield None, ()
    for index in cluster.values():
        for obj in list(index.objects.values()):
            yield obj, _check_stored(obj, cluster, policy, now)


def _settings(obj: FluxObject, policy: Policy) -> Settings:
    return policy.settings(namespace_of(obj.ref), obj.labels)


def _check_stored(
    obj: FluxObject, cluster: ClusterIndex, policy: Policy, now: float | None
) -> Iterator[Finding]:
    """A chain that is too deep is reported once, on the object at its top."""
    settings = _settings(obj, policy)
    graph, limits = cluster[obj.kind].graph, settings.graph
    if graph.above(obj.ref) == 1:
        depth = graph.below(obj.ref)
        if depth > limits.max_depth:
            yield depth_finding(obj.kind, obj.ref, graph.chain_below(obj.ref), limits.max_depth)
        elif depth > limits.warn_depth:
            yield long_chain_finding(obj.kind, obj.ref, depth, limits.warn_depth)
    if crowded := too_many(obj.kind, obj.ref, len(obj.dependencies)):
        yield crowded
    yield from missing_dependencies(cluster, obj.kind, obj.ref, obj.dependencies)
    if obj.requirements:
        yield from missing_requirements(cluster, obj, obj.requirements)
    yield from run_flux_checks(obj, Context(cluster, settings, now, whole_cluster=True))

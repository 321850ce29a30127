"""The webhook's verdict on one cluster's files: mutate each object, then run every rule on the result."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from webhook.kinds import APPLIER_KINDS, FLUX_KINDS, read_applier
from webhook.kinds.flux import TYPED_FIELDS, names_own_kind, without_typed_fields
from webhook.kinds.resourceset import PROVIDER
from webhook.model import names
from webhook.model.findings import Finding, plain
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.raw import Json, annotations_of, entries, labels_of, name_of, namespace_of
from webhook.model.names import Action
from webhook.model.objects import Target
from webhook.model.stored.policy import PolicyError, PolicySpec
from webhook.repository.contents import Cluster, Fault, FileRule, Unchecked
from webhook.repository.findings.absent import ABOUT_ABSENCE, Absence
from webhook.repository.findings.applied import check_applied
from webhook.repository.findings.cycles import few_cycles, masked_by_stored, new_cycles, newest_edge
from webhook.repository.findings.live_merge import Live, merge_live
from webhook.repository.findings.owners import check_owners, rendered_contents
from webhook.repository.findings.shape import check_shape, unresolved_names, unresolved_value
from webhook.repository.flux_setup import READY_EXPR_SINCE, TYPED_ENTRIES_SINCE
from webhook.repository.plan.findings import plan_findings
from webhook.repository.plan.planner import make_plan
from webhook.repository.plan.state import ClusterState
from webhook.repository.plan.steps import CommitPlan
from webhook.repository.yaml.places import Manifest, Place
from webhook.rules.checks import check_cluster, check_object, check_tenant
from webhook.rules.graph.cycle import CYCLE, cycle_finding
from webhook.rules.graph.dependency_graph import Edge
from webhook.rules.graph.depth import DEPTH
from webhook.rules.graph.index import ClusterIndex, index_of
from webhook.rules.inject.mutation import mutate
from webhook.rules.lint.invalid_policy import ambiguous_time_findings, invalid_policy_finding
from webhook.rules.lint.missing_health_check import MISSING_HEALTH_CHECK
from webhook.rules.lint.wait_deadlock import WAIT_DEADLOCK
from webhook.rules.lint.worker_starvation import check_workers
from webhook.rules.policy import Policy, parse_policy

# Their findings' paths are made of `dependsOn` entries, and the newest of those is blamed.
_ABOUT_EDGES = ABOUT_ABSENCE | {CYCLE.name, DEPTH.name}
# Their warnings are errors here, unless the policy's `lint` names the rule.
_FAIL_CHECK = ABOUT_ABSENCE | {WAIT_DEADLOCK.name, MISSING_HEALTH_CHECK.name}


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


SEVERITIES = {Action.ENFORCE: Severity.ERROR, Action.WARN: Severity.WARNING, Action.AUDIT: Severity.NOTE}
_STRICTNESS = list(Action).index


class PathStep(NamedTuple):
    """One `dependsOn` entry of a cycle or a chain. It has no place if it is only in the cluster."""

    dependent: str
    dependency: str
    place: Place | None


class Result(NamedTuple):
    rule: str
    severity: Severity
    message: str
    place: Place | None
    kind: str = ""
    ref: str = ""
    steps: tuple[PathStep, ...] = ()
    key: Hashable = ""
    """Tells it from the rule's other results on the object, and holds no line number."""


class ClusterChange(NamedTuple):
    """How a cluster differs from the same one at a Git revision. Edges are by the name of their kind."""

    base: str
    commit: str
    added_edges: dict[str, list[Edge]]
    removed_edges: dict[str, list[Edge]]
    old_results: list[Result]
    old_unchecked: set[Unchecked]


@dataclass
class ClusterReport:
    cluster: Cluster
    index: ClusterIndex
    results: list[Result]
    gaps: list[Unchecked]
    policy_from: str
    mutations: list[tuple[Manifest, Json]]
    change: ClusterChange | None = None
    """With this, `results` has only the new ones."""
    policy: Policy | None = None
    plan: CommitPlan | None = None


def judge(
    cluster: Cluster,
    given: PolicySpec | None = None,
    live: Live | None = None,
    base: ClusterReport | None = None,
) -> ClusterReport:
    """`base` is the report on the same cluster before the change."""
    return _Judge(cluster, given, live or Live(index_of()), base).verdict()


class _Judge:
    def __init__(
        self, cluster: Cluster, given: PolicySpec | None, live: Live, base: ClusterReport | None
    ) -> None:
        self._cluster, self._live, self._base = cluster, live, base
        self._manifests = {
            (item.kind, item.ref): item for item in (*cluster.others, *cluster.inventory.values())
        } | cluster.manifests
        for item in cluster.manifests.values():
            if item.namespace_assumed:
                self._manifests[item.kind, f"/{name_of(item.ref)}"] = item
        self._actions: dict[object, Action] = {}
        self._findings: list[Finding] = []
        self._gaps = list(cluster.gaps)
        spec, self._policy_from = self._policy_in_force(given)
        self._policy = Policy(spec)
        # Under this one, a rule that fails only `check` is off unless the policy gives it an action.
        unset = dict.fromkeys(_FAIL_CHECK, Action.OFF)
        self._explicit = Policy(spec.model_copy(update={"lint": unset | spec.lint}))
        self._before, self._absence = live.cluster, Absence(cluster)
        self._stored = {_identity(finding) for finding in check_cluster(self._before, self._policy)}

    def verdict(self) -> ClusterReport:
        manifests, faults = self._cluster.manifests.values(), list(self._cluster.faults)
        mutated: dict[Manifest, Json] = {}
        # The CRDs in the files will replace the cluster's.
        is_new = (self._cluster.flux.version or (0, 0)) >= TYPED_ENTRIES_SINCE
        known = dict.fromkeys(FLUX_KINDS if is_new else self._before.typed_kinds, True)
        known |= self._cluster.flux.typed_entries
        flux, typed = (
            replace(self._cluster.flux, typed_entries=known),
            {kind for kind in known if known[kind]},
        )
        deliveries = (item for item in self._cluster.deliveries.values() if not item.assumed)
        by_flux = {manifest for item in deliveries for manifest in item.objects}
        for manifest in dict.fromkeys((*manifests, *self._cluster.inventory.values())):
            faults += check_shape(manifest, flux, by_flux=manifest in by_flux)
        flux_has_ready_expr = self._cluster.flux.at_least(READY_EXPR_SINCE)
        for manifest in manifests:
            self._gaps += unresolved_names(manifest)
            has_field = flux_has_ready_expr and manifest.kind not in self._live.without_ready_expr
            mutation = mutate(manifest.kind, manifest.object, None, self._policy, ready_expr=has_field)
            mutated[manifest] = mutation.object
            self._findings += mutation.findings
        written = (
            read_applier(item.kind, obj if item.kind in typed else _untyped(item.kind, obj))
            for item, obj in mutated.items()
            if item.kind in APPLIER_KINDS
        )
        cluster_index = merge_live(self._cluster, written, self._live, self._absence.may_be_unnamed)
        cluster_index.typed_kinds = typed
        self._findings += check_cluster(cluster_index, self._policy, rendered_contents(self._cluster))
        cluster_index.providers.update(
            (item.ref, obj) for item, obj in mutated.items() if item.kind == PROVIDER
        )
        self._findings += check_workers(cluster_index, self._cluster.flux.workers)
        self._findings += check_owners(self._cluster, cluster_index, self._absence)
        self._findings += check_applied(self._cluster, cluster_index)
        if self._before.all_objects():
            self._findings += masked_by_stored(
                cluster_index, self._before, self._cluster.manifests, self._policy, self._findings
            )
        plan = None
        if base := self._base:
            self._findings += list(new_cycles(cluster_index, base.index, self._findings))
            before = ClusterState(base.cluster, base.index, base.policy or self._policy)
            after = ClusterState(self._cluster, cluster_index, self._policy, before)
            plan = make_plan(before, after)
            for finding, manifest in plan_findings(plan, before, after):
                self._manifests.setdefault((finding.kind, finding.ref), manifest)
                self._findings.append(finding)
        for manifest, obj in mutated.items():
            if manifest.kind not in FLUX_KINDS:
                self._findings += check_object(manifest.kind, obj, cluster_index, self._policy, in_files=True)
        for manifest in self._manifests.values():
            self._findings += check_tenant(
                manifest.kind, mutated.get(manifest, manifest.object), self._policy
            )

        results = list({fault[:3]: self._fault_result(fault) for fault in faults}.values())
        self._findings = few_cycles(
            self._findings, lambda cycle: self._strictest(cycle, cycle.path, cluster_index)
        )
        results += filter(None, (self._result(finding, cluster_index) for finding in self._findings))
        results = [_in_doubt(result, self._cluster) for result in _one_cycle_an_entry(results)]
        results.sort(key=lambda result: (list(Severity).index(result.severity), result.place or Place("")))
        changed = [(manifest, obj) for manifest, obj in mutated.items() if obj is not manifest.object]
        gaps = sorted(
            {item[:3]: item for item in self._gaps}.values(), key=lambda item: (item.place, item.message)
        )
        return ClusterReport(
            self._cluster, cluster_index, results, gaps, self._policy_from, changed, None, self._policy, plan
        )

    def _policy_in_force(self, given: PolicySpec | None) -> tuple[PolicySpec, str]:
        """`--policy`, else the files' own, else the cluster's. A bad one leaves the next in force."""
        found = (self._live.policy, "the cluster") if self._live.policy else (PolicySpec(), "the defaults")
        for manifest in self._cluster.manifests.values():
            if manifest.kind == POLICY:
                try:
                    spec = parse_policy(manifest.object)
                except PolicyError as error:
                    self._findings.append(invalid_policy_finding(manifest.ref, error))
                else:
                    self._findings += ambiguous_time_findings(manifest.ref, spec)
                    found = (
                        (spec, manifest.file.name) if name_of(manifest.ref) == names.POLICY_NAME else found
                    )
        return (given, "--policy") if given else found

    def _fault_result(self, fault: Fault) -> Result:
        is_tolerated = fault.rule is FileRule.UNSET_VARIABLE and not self._cluster.flux.strict
        severity, message = (
            Severity.WARNING if is_tolerated or fault.suspended else Severity.ERROR,
            plain(f"{fault.message} [{fault.rule}]"),
        )
        key = (fault.place.file, fault.key or message)
        return Result(fault.rule, severity, message, fault.place, ref=fault.ref, key=key)

    def _result(self, finding: Finding, cluster_index: ClusterIndex) -> Result | None:
        kind, manifests = finding.kind, self._manifests
        edges = list(pairwise(finding.path)) if finding.rule in _ABOUT_EDGES else []
        added = [edge for edge in edges if edge[1] not in self._before[kind].stored(edge[0])]
        places = {
            edge: held.edge_place(edge[1]) for edge in edges if (held := manifests.get((kind, edge[0])))
        }
        new = [edge for edge in added if self._base and edge[1] not in self._base.index[kind].stored(edge[0])]
        suspects = {edge: places[edge] for edge in new or added or edges if edge in places}
        blamed = newest_edge(suspects, cluster_index[kind].graph) if suspects else None
        if not blamed and (kind, finding.ref) not in manifests and _identity(finding) in self._stored:
            return None  # the audit's business, not this change's
        # The webhook judges a cycle or a chain by the settings of whichever of its objects is written last.
        judged = [ref for ref, _ in added if (kind, ref) in manifests] or [finding.ref]
        action = self._strictest(finding, judged, cluster_index)
        if action is Action.OFF:
            return None
        if blamed and finding.rule == CYCLE.name:
            edges = edges[edges.index(blamed) :] + edges[: edges.index(blamed)]
            finding = cycle_finding(kind, [blamed[0], *(dependency for _, dependency in edges)])
        misses = finding.rule in ABOUT_ABSENCE or (finding.declared is MISSING_HEALTH_CHECK and finding.path)
        excuse = self._absence.excuse(finding) if misses else None
        if edges and not added and finding.rule not in ABOUT_ABSENCE:
            excuse = "The cluster has it already."
        if excuse:
            finding = finding.with_note(excuse)
            action = max(action, Action.WARN, key=_STRICTNESS)

        place = places[blamed] if blamed else None
        if not blamed and (manifest := manifests.get((kind, finding.ref))):
            if unchecked := unresolved_value(finding, manifest):
                self._gaps.append(unchecked)
                return None
            place = manifest.place(*finding.field)
        steps = tuple(PathStep(*edge, places.get(edge)) for edge in edges if len(edges) > 1)
        ref = finding.ref.removeprefix("/")
        key = finding.path if finding.rule in ABOUT_ABSENCE else finding.key or frozenset(finding.path)
        return Result(finding.rule, SEVERITIES[action], finding.message, place, kind.name, ref, steps, key)

    def _strictest(self, finding: Finding, refs: Iterable[str], cluster_index: ClusterIndex) -> Action:
        keys = {(finding.rule, finding.advisory, finding.kind, ref): ref for ref in refs}
        for key in keys.keys() - self._actions.keys():
            self._actions[key] = self._action(finding, keys[key], cluster_index)
        return min((self._actions[key] for key in keys), key=_STRICTNESS)

    def _action(self, finding: Finding, ref: str, cluster_index: ClusterIndex) -> Action:
        """The webhook only warns of an absent dependency, which may be applied next. Here all is in view."""
        manifest, stored = (
            self._manifests.get((finding.kind, ref)),
            cluster_index.find(Target(finding.kind.name, ref)),
        )
        labels = labels_of(manifest.object) if manifest else stored.labels if stored else {}
        annotations = annotations_of(manifest.object) if manifest else stored.annotations if stored else {}
        action = self._policy.settings(namespace_of(ref), labels).action(finding, annotations)
        stricter = finding.rule in _FAIL_CHECK and not finding.advisory
        if stricter and action is Action.WARN and not self._policy.spec.audit_only:
            is_chosen = self._explicit.settings(namespace_of(ref), labels).action(finding) is not Action.OFF
            return action if is_chosen else Action.ENFORCE
        return action


def _untyped(kind: Kind, obj: Json) -> Json:
    """For a Flux that lacks the fields. An entry of another kind is an error already, and no edge."""
    listed = entries(obj, "spec", "dependsOn") if kind in FLUX_KINDS else []
    if all(map(TYPED_FIELDS.isdisjoint, listed)):
        return obj
    kept = [without_typed_fields(entry) for entry in listed if names_own_kind(kind, entry)]
    return obj | {"spec": obj["spec"] | {"dependsOn": kept}}


def _in_doubt(result: Result, cluster: Cluster) -> Result:
    """What may be left over is often out of date, but it never worked with a cycle."""
    is_doubtful = result.place and result.place.file in cluster.doubtful_files
    if not is_doubtful or result.severity is not Severity.ERROR or result.rule == CYCLE.name:
        return result
    said, _, rule = result.message.rpartition(" [")
    message = f"{said} This matters only if it is applied by hand. [{rule}"
    return result._replace(severity=Severity.WARNING, message=message)


def _one_cycle_an_entry(results: list[Result]) -> list[Result]:
    """One wrong entry can close many cycles. The shortest of them says all there is to say."""
    kept: dict[object, Result] = {}
    for result in sorted(results, key=lambda result: len(result.steps)):
        is_cycle = result.rule == CYCLE.name and result.steps
        kept.setdefault((result.kind, result.severity, result.steps[0]) if is_cycle else result, result)
    return list(kept.values())


def _identity(finding: Finding) -> object:
    """The same for one problem before and after the change, although its hint may differ."""
    return finding.rule, finding.kind, finding.ref, finding.path, finding.dependency_kind

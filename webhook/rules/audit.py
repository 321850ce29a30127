"""The webhook's rules over what a cluster already stores. The leader and `fluxward audit` share this."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, annotations_of, namespace_of, text
from webhook.model.names import Action
from webhook.model.objects import FluxObject, Target
from webhook.model.settings import Settings
from webhook.rules.checks import check_cycles, check_object, check_stored_object
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.lint import wait_deadlock
from webhook.rules.policy import Policy


class Audited(NamedTuple):
    finding: Finding
    action: Action
    uid: str


def audit_cluster(
    cluster: ClusterIndex,
    others: Iterable[tuple[Kind, Json]],
    policy: Policy,
    now: float,
    *,
    everywhere: bool = False,
) -> Iterator[list[Audited]]:
    """Many small batches, most of them empty, so that a caller on an event loop can pause between them.

    `others` are of the kinds that have no graph. `everywhere` overrides the policy's `audit.enabled`.
    """

    def judged(uid: str, annotations: Json, settings: Settings, findings: Iterable[Finding]) -> list[Audited]:
        """The findings are lazy, so an object that is left out costs nothing."""
        listed = findings if everywhere or settings.audit.enabled else ()
        found = (Audited(finding, settings.action(finding, annotations), uid) for finding in listed)
        return [item for item in found if item.action is not Action.OFF]

    def settings_of(obj: FluxObject) -> Settings:
        return policy.settings(namespace_of(obj.ref), obj.labels)

    for batch in chain([list(check_cycles(cluster))], wait_deadlock.check_whole(cluster)):
        subjects = ((cluster.find(Target(finding.kind.name, finding.ref)), finding) for finding in batch)
        yield [
            item
            for obj, finding in subjects
            if obj
            for item in judged(obj.uid, obj.annotations, settings_of(obj), [finding])
        ]
    for index in cluster.values():
        for obj in list(index.objects.values()):
            settings = settings_of(obj)
            findings = check_stored_object(obj, cluster, settings, now=now, whole_cluster=True)
            yield judged(obj.uid, obj.annotations, settings, findings)
    for kind, raw in others:
        findings = check_object(kind, raw, cluster, policy, now=now, whole_cluster=True)
        yield judged(text(raw, "metadata", "uid"), annotations_of(raw), policy.settings_for(raw), findings)

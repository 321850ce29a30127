"""POST /mutate: injection with the lint warnings, and holding back status writes that say nothing."""

from dataclasses import dataclass
from typing import Any

import jsonpatch

from webhook import metrics
from webhook.admission.write import Ruling, Verdict, Write
from webhook.cluster.cache import Cache
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.cluster.resyncs import Resyncs
from webhook.kinds import FLUX_KINDS, RESYNCING_KINDS, spec_of
from webhook.model.findings import Finding
from webhook.model.names import Action
from webhook.model.raw import Json, is_terminating
from webhook.model.rule import Rule
from webhook.rules.checks import check_object
from webhook.rules.graph.commits import note_of
from webhook.rules.graph.edges import change_of
from webhook.rules.inject.mutation import mutate
from webhook.rules.status.no_op import held_back, says_nothing
from webhook.rules.windows.label import window_of
from webhook.rules.windows.unknown_window import UNKNOWN_WINDOW


@dataclass
class Mutator:
    cache: Cache
    notebook: DryRunStore
    resyncs: Resyncs

    async def __call__(self, write: Write) -> Verdict:
        if write.request.sub_resource:
            return self._review_status(write)
        if write.dry_run and write.kind in FLUX_KINDS:
            self._note(write)
        if is_terminating(write.object):
            return Verdict()
        ready_expr = self.cache.has_ready_expr.get(write.kind, True)
        mutated, findings = mutate(write.kind, write.object, write.old, write.policy, ready_expr=ready_expr)
        findings += check_object(write.kind, mutated, self.cache.world, write.policy)
        if window_of(mutated) != window_of(write.old or {}):
            # The window hook, which fails closed, judges a new label.
            findings = [finding for finding in findings if finding.rule != UNKNOWN_WINDOW]
        if mutated is not write.object:
            metrics.MUTATIONS.labels(write.kind.name).inc()
        rulings = self._rule(write, findings)
        if any(ruling.deferred for ruling in rulings) and (applier := write.applier):
            self.notebook.mark_will_be_denied(applier.scope(write.kind))
        return Verdict(rulings, patch_between(write.object, mutated))

    def _rule(self, write: Write, findings: list[Finding]) -> list[Ruling]:
        kind, old, policy = write.kind, write.old, write.policy
        if old is None or all(write.settings.action(finding) is not Action.ENFORCE for finding in findings):
            return [write.rule(finding) for finding in findings]
        # What a changed policy does to the stored object is no fault of this write's either.
        before = (old, mutate(kind, old, old, policy).object)
        older = {
            _identity(found) for obj in before for found in check_object(kind, obj, self.cache.world, policy)
        }
        return [write.rule(finding, new=_identity(finding) not in older) for finding in findings]

    def _note(self, write: Write) -> None:
        """This hook sees every dry run. The graph hook would miss the ones that only remove edges."""
        if applier := write.applier:
            change = change_of(write.kind, write.object, write.old)
            self.notebook.note(applier.scope(write.kind), change.ref, note_of(change, write.old))

    def _review_status(self, write: Write) -> Verdict:
        kind, obj, old = write.kind, write.object, write.old
        if write.request.sub_resource != "status" or old is None or not spec_of(kind).status_writes:
            return Verdict()
        dropped = says_nothing(kind, obj, old, write.settings)
        if not write.dry_run:
            self.resyncs.record(kind, obj)
            # Most stored writes of the Grafana kinds never reach us, so the leader counts those by a watch.
            if dropped or kind not in RESYNCING_KINDS:
                metrics.STATUS_WRITES.labels(kind.name, "dropped" if dropped else "stored").inc()
        return Verdict(patch=patch_between(obj, held_back(obj, old)) if dropped else None)


def _identity(finding: Finding) -> tuple[Rule, bool, str]:
    return finding.rule, finding.advisory, finding.key


def patch_between(before: Json, after: Json) -> list[Any] | None:
    return None if after is before else list(jsonpatch.make_patch(*_differing(before, after)).patch)


def _differing(before: Json, after: Json) -> tuple[Json, Json]:
    """Both, cut down to where they differ. Rules share what they leave alone, so that is never walked."""
    old = {key: value for key, value in before.items() if after.get(key, ...) is not value}
    new = {key: value for key, value in after.items() if before.get(key, ...) is not value}
    for key in old.keys() & new.keys():
        if isinstance(old[key], dict) and isinstance(new[key], dict):
            old[key], new[key] = _differing(old[key], new[key])
    return old, new

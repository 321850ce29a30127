"""POST /validate: the graph, window and policy hooks."""

import asyncio
from dataclasses import dataclass

from webhook.admission.dependencies import DependencyValidator
from webhook.admission.write import CannotJudge, Ruling, Verdict, Write
from webhook.cluster.client import ApiError
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.kinds import FLUX_KINDS
from webhook.kinds.resourceset import PROVIDER
from webhook.model.kinds import POLICY
from webhook.model.ledger import Note
from webhook.model.names import POLICY_NAME, Action
from webhook.model.policy import PolicyError
from webhook.model.raw import dig, ref_of
from webhook.rules.graph.commits import merge_notes
from webhook.rules.inject.mutation import mutate
from webhook.rules.lint.invalid_policy import invalid_policy_finding, unused_policy_finding
from webhook.rules.policy import parse_policy
from webhook.rules.windows.label import window_of
from webhook.rules.windows.unknown_window import check_window_name

_POLICY_REF = f"/{POLICY_NAME}"


@dataclass
class Validator:
    gate: DependencyValidator
    notebook: DryRunStore

    async def __call__(self, write: Write) -> Verdict:
        if write.request.sub_resource:
            return Verdict()
        if write.kind in FLUX_KINDS:
            return Verdict(await self.gate.judge(write))
        if write.kind == PROVIDER:
            return Verdict(await self._judge_provider(write))
        return Verdict(self._judge_policy(write) if write.kind == POLICY else [])

    async def _judge_provider(self, write: Write) -> list[Ruling]:
        name = window_of(write.object)
        unknown = check_window_name(write.object, write.policy.spec)
        rulings = [write.rule(unknown)] if unknown and name != window_of(write.old or {}) else []
        if rulings and rulings[0].action is Action.ENFORCE:
            if not await self._commit_adds_window(write, name):
                return rulings
            rulings = [Ruling(rulings[0].finding, Action.AUDIT, excused=True)]
        # The mutating hook fails open, so this one makes sure that it ran.
        wanted = mutate(PROVIDER, write.object, write.old, write.policy).object
        if dig(wanted, "spec", "schedule") != dig(write.object, "spec", "schedule"):
            raise CannotJudge("the window's schedule was not filled in")
        return rulings

    async def _commit_adds_window(self, write: Write, name: str) -> bool:
        """Flux applies providers before the policy, but it has dry-run the policy by then."""
        if (applier := write.applier) is None or applier.is_helm:
            return False
        try:
            answers = await asyncio.wait_for(self.notebook.gather(applier.scope(POLICY)), write.timeout)
        except (TimeoutError, ApiError):
            raise CannotJudge("it could not ask the other replicas about this commit") from None
        note = merge_notes(answers or []).changes.get(_POLICY_REF)
        if note is not None and name in (note.names or ()):
            return True
        self.notebook.refuse(applier.scope(POLICY))
        return False

    def _judge_policy(self, write: Write) -> list[Ruling]:
        ref = ref_of(write.object)
        try:
            spec = parse_policy(write.object)
        except PolicyError as error:
            new = write.old is None or write.old.get("spec") != write.object.get("spec")
            finding = invalid_policy_finding(ref, error)
            return [write.rule(finding, new=new)]
        if ref != _POLICY_REF:
            return [write.rule(unused_policy_finding(ref))]
        if write.dry_run and (applier := write.applier):
            self.notebook.note(
                applier.scope(POLICY), ref, Note(uid="", generation=0, names=tuple(spec.windows))
            )
        return []

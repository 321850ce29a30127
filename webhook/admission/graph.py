"""The graph hook: writes that add a dependency. dependencies.py decides them."""

from dataclasses import dataclass

from webhook.admission.dependencies import DependencyValidator
from webhook.admission.hook import VALIDATE_PATH, AdmissionHook, FailurePolicy
from webhook.admission.write import Verdict, Write
from webhook.kinds import FLUX_KINDS
from webhook.model.names import GRAPH_HOOK, Action
from webhook.rules.graph.cycle import CYCLE
from webhook.rules.graph.depth import DEPTH


@dataclass
class GraphHook(AdmissionHook):
    name = GRAPH_HOOK
    paths = (VALIDATE_PATH,)
    failure_policy = FailurePolicy.FAIL

    validator: DependencyValidator

    def handles(self, write: Write) -> bool:
        return write.kind in FLUX_KINDS and not write.request.sub_resource

    async def review(self, write: Write) -> Verdict:
        return Verdict(await self.validator.judge(write))

    def is_enforcing(self, write: Write) -> bool:
        return Action.ENFORCE in (write.settings.actions[CYCLE.name], write.settings.actions[DEPTH.name])

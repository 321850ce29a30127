"""The graph hook: writes that add a dependency. dependencies.py decides them."""

from typing import ClassVar

from webhook.admission.dependencies import DependencyValidator
from webhook.admission.hook import (
    CREATE_OR_UPDATE,
    VALIDATE_PATH,
    AdmissionHook,
    FailurePolicy,
    Match,
    Services,
)
from webhook.admission.write import Verdict, Write
from webhook.kinds import FLUX_KINDS
from webhook.model.names import GRAPH_HOOK, Action
from webhook.rules.graph.cycle import CYCLE
from webhook.rules.graph.depth import DEPTH

# As `dependency_ref` has it: the entry `d` names the object's own kind, and waits for readiness.
_IS_EDGE = """(!has(d.ready) || d.ready != false)
            && (!has(d.kind) || d.kind == '' || d.kind == request.kind.kind)
            && (!has(d.apiVersion) || d.apiVersion == ''
            || d.apiVersion.startsWith(request.kind.group + '/'))"""


class GraphHook(AdmissionHook):
    """Denies cycles and chains that are too deep."""

    name = GRAPH_HOOK
    path = VALIDATE_PATH
    failure_policy = FailurePolicy.FAIL
    timeout = 10
    has_side_effects = True
    is_first = True
    is_essential = True
    matches = (Match(FLUX_KINDS, CREATE_OR_UPDATE),)
    conditions: ClassVar = {
        # Compares (namespace, name), not whole entries: while we are down an apply arrives without
        # our readyExpr, and must still pass. Past 500 entries the comparison would cost too much.
        "adds-a-dependency": f"""
            has(object.spec) && has(object.spec.dependsOn) && size(object.spec.dependsOn) > 0
            && (oldObject == null || !has(oldObject.spec) || !has(oldObject.spec.dependsOn)
            ? object.spec.dependsOn.exists(d, {_IS_EDGE})
            : object.spec.dependsOn != oldObject.spec.dependsOn
            && (size(object.spec.dependsOn) > 500 || size(oldObject.spec.dependsOn) > 500
            || [[object, oldObject].map(o, o.spec.dependsOn.map(d,
            {_IS_EDGE},
            (has(d.namespace) && d.namespace != '' ? d.namespace : request.namespace) + '/' + d.name))]
            .exists(lists, lists[0].exists(edge, !(edge in lists[1])))))
        """,
        "not-bypassed": """
            !(has(object.metadata.labels) && 'fluxward.io/bypass' in object.metadata.labels
            && object.metadata.labels['fluxward.io/bypass'] == 'true'
            && authorizer.group('fluxward.io').resource('fluxwardpolicies').name('default')
            .check('bypass').allowed())
        """,
    }

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._validator = DependencyValidator(
            services.client, services.cache, services.ledger, services.reservations, services.dry_runs
        )

    async def review(self, write: Write) -> Verdict:
        if (dry_run := await self.services.batches.join(write)) is None:
            return Verdict(await self._validator.judge(write))
        return Verdict(
            await dry_run.after_graph(
                await self._validator.judge(write, dry_run.earlier_objects(adds_edges=True))
            )
        )

    def is_enforcing(self, write: Write) -> bool:
        return Action.ENFORCE in (write.settings.actions[CYCLE.name], write.settings.actions[DEPTH.name])

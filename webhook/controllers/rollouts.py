"""Times each rollout, and in audit-only the waiting that a wake-up would have ended."""

from webhook.controllers.base import Controller, Result
from webhook.model.objects import Target
from webhook.rules.explain.rollouts import Rollouts
from webhook.rules.waits.summary import summarize
from webhook.rules.waits.waiting import WaitContext
from webhook.rules.wake.waking import wake_requests
from webhook.server import metrics


class RolloutTimer(Controller):
    name = "rollouts"
    cpu_share, shortest_rest = 0.01, 2.0

    async def start(self) -> None:
        self._rollouts, self._sampled = Rollouts(), self.now()

    async def reconcile(self, target: Target) -> Result:
        causes, since, self._sampled = self.parts.causes, self._sampled, self.now()
        if causes.are_watched:
            with self.measured():
                for source, seconds in self._rollouts.finished(causes.context, self._sampled):
                    metrics.ROLLOUTS.labels(source.kind).observe(seconds)
                if self.policies.current.spec.audit_only:
                    _count_avoidable(causes.context, max(0, self._sampled - since))
        return 0


def _count_avoidable(context: WaitContext, seconds: float) -> None:
    """Each object that the waker would wake just now stands for the time since the last sample."""
    for kind, index in context.cluster.items():
        waiting = (obj for obj in index.objects.values() if summarize(obj).wait)
        count = sum(any(request.certain for request in wake_requests(obj, context)) for obj in waiting)
        metrics.AVOIDABLE_WAIT.labels(kind.name).inc(count * seconds)

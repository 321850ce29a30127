"""The release's classes for putting a server together, on top of today's hooks."""

from collections.abc import Awaitable, Callable

from webhook.admission.dependencies import DependencyValidator
from webhook.admission.graph import GraphHook
from webhook.admission.hook import MUTATE_PATH, STATUS_PATH, VALIDATE_PATH, AdmissionHook, FailurePolicy
from webhook.admission.mutating import MutateHook
from webhook.admission.policy import PolicyHook
from webhook.admission.reviews import RouteReviewer
from webhook.admission.server import ReviewServer
from webhook.admission.status import StatusHook
from webhook.admission.window import WindowHook
from webhook.admission.write import Verdict, Write
from webhook.cluster.cache import Cache
from webhook.cluster.events import Events
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.cluster.policy import PolicySource
from webhook.cluster.resyncs import Resyncs
from webhook.model.names import Action
from webhook.rules.graph.cycle import CYCLE

Hook = Callable[[Write], Awaitable[Verdict]]


class _FirstThatHandles:
    def __init__(self, *hooks: AdmissionHook) -> None:
        self._hooks = hooks

    async def __call__(self, write: Write) -> Verdict:
        hook = next((hook for hook in self._hooks if hook.handles(write)), None)
        return await hook.review(write) if hook else Verdict()


class Mutator(_FirstThatHandles):
    def __init__(self, cache: Cache, notebook: DryRunStore, resyncs: Resyncs) -> None:
        super().__init__(MutateHook(cache, notebook), StatusHook(resyncs))
        self.cache, self.notebook, self.resyncs = cache, notebook, resyncs


class Validator(_FirstThatHandles):
    def __init__(self, gate: DependencyValidator, notebook: DryRunStore) -> None:
        super().__init__(GraphHook(gate), WindowHook(notebook), PolicyHook(notebook))
        self.gate, self.notebook = gate, notebook


class _FunctionHook(AdmissionHook):
    name, paths, failure_policy = "", (), FailurePolicy.FAIL

    def __init__(self, function: Hook, fails_open: bool) -> None:
        self._function, self._fails_open = function, fails_open

    def handles(self, write: Write) -> bool:
        return True

    async def review(self, write: Write) -> Verdict:
        return await self._function(write)

    def is_enforcing(self, write: Write) -> bool:
        return not self._fails_open and write.settings.actions[CYCLE] is Action.ENFORCE


class Reviewer(RouteReviewer):
    def __init__(self, hook: Hook, policies: PolicySource, events: Events, fails_open: bool) -> None:
        path = MUTATE_PATH if fails_open else VALIDATE_PATH
        super().__init__(path, [_FunctionHook(hook, fails_open)], policies, events, lambda _: "")
        self.hook, self.fails_open = hook, fails_open


class AdmissionServer(ReviewServer):
    def __init__(self, mutate: RouteReviewer, validate: RouteReviewer) -> None:
        super().__init__({MUTATE_PATH: mutate, STATUS_PATH: mutate, VALIDATE_PATH: validate})

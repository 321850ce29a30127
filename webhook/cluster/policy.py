"""The policy in force on this replica."""

import logging
from collections.abc import Callable

from webhook import metrics
from webhook.cluster.client import Client
from webhook.cluster.tasks import Signal
from webhook.cluster.watch import Watch
from webhook.model.kinds import POLICY
from webhook.model.names import POLICY_NAME
from webhook.model.policy import PolicyError, PolicySpec
from webhook.model.policy_status import describe_ignored
from webhook.model.raw import Json, dig, integer
from webhook.model.rule import Field
from webhook.rules.policy import Policy
from webhook.rules.stored_policy import parse_stored_policy

log = logging.getLogger(__name__)


class PolicySource:
    """The FluxwardPolicy named "default" if there is one, and else the `--policy` file or the defaults."""

    def __init__(
        self, client: Client, fallback: PolicySpec, adjust: Callable[[PolicySpec], PolicySpec]
    ) -> None:
        self.stored: Json | None = None
        self.problem = ""
        """Why the stored policy is not in force."""
        self.ignored: tuple[Field, ...] = ()
        """The fields and rules of the stored policy that this release does not know."""
        self.last_good: PolicySpec | None = None
        self.current = Policy(adjust(fallback))
        self.without_stored = self.current
        """What is in force while there is no FluxwardPolicy."""
        self.changed = Signal()
        self.watch = Watch(client, POLICY, self._put, self._drop, name=POLICY_NAME)
        self._fallback, self._adjust = fallback, adjust
        metrics.POLICY_VALID.set_function(lambda: not self.problem)
        metrics.POLICY_GENERATION.set_function(lambda: integer(self.stored, "metadata", "generation"))

    def readjust(self) -> None:
        """Call this when `adjust` would give another result than before."""
        self._enact()

    def _put(self, obj: Json) -> None:
        self.stored, before, ignored_before = obj, self.problem, self.ignored
        try:
            (self.last_good, self.ignored), self.problem = parse_stored_policy(obj), ""
            if self.ignored and self.ignored != ignored_before:
                log.warning("the policy is in force without %s", describe_ignored(self.ignored))
        except PolicyError as error:
            self.problem, self.ignored = str(error), ()
            if self.problem != before:
                log.error("the stored policy is invalid, and the last good one stays in force: %s", error)
            self.last_good = self.last_good or _remembered(obj)
        self._enact()

    def _drop(self, _: str) -> None:
        self.stored, self.last_good, self.problem, self.ignored = None, None, "", ()
        self._enact()

    def _enact(self) -> None:
        spec = self._adjust(self.last_good or self._fallback)
        # Which fields an override sets is part of its meaning, and equality does not compare that.
        if spec.model_dump(exclude_unset=True) != self.current.spec.model_dump(exclude_unset=True):
            self.current = Policy(spec)
            log.info("the policy changed")
        self.changed.fire()


def _remembered(obj: Json) -> PolicySpec | None:
    """A replica that starts while the policy is bad takes the last good one from its status."""
    spec = dig(obj, "status", "inForce")
    try:
        return None if spec is None else parse_stored_policy({"spec": spec}).spec
    except PolicyError:
        return None

"""The policy in force on this replica."""

import logging
import time
from collections.abc import Callable
from typing import NamedTuple

from webhook.cluster.client import Client
from webhook.cluster.tasks import Signal
from webhook.cluster.watch import Watch
from webhook.model.kinds import POLICY
from webhook.model.kube.raw import Json, integer, labels_of
from webhook.model.names import POLICY_NAME
from webhook.model.objects import Target, owners_of
from webhook.model.rule import Field
from webhook.model.stored.policy import PolicySpec
from webhook.model.stored.policy_status import describe_ignored
from webhook.rules.holds.context import PolicyStanding
from webhook.rules.policy import Policy, policy_in_force
from webhook.server import metrics

log = logging.getLogger(__name__)

LONGEST_GAP = 60
"""A policy that moves between Kustomizations is pruned before it is applied. For this long it is not gone."""


class HoldPolicy(NamedTuple):
    spec: PolicySpec
    appliers: tuple[Target, ...]
    standing: PolicyStanding


class PolicySource:
    """The FluxwardPolicy named "default" if there is one, and else the `--policy` file or the defaults."""

    def __init__(
        self,
        client: Client,
        fallback: PolicySpec,
        adjust: Callable[[PolicySpec], PolicySpec],
        clock: Callable[[], float] = time.monotonic,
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
        self._clock = clock
        self._gone_since: float | None = None
        self._deleted: tuple[PolicySpec, tuple[Target, ...]] | None = None
        """The last good policy of a FluxwardPolicy that has been deleted, and what had applied it."""
        metrics.POLICY_VALID.set_function(lambda: not self.problem)
        metrics.POLICY_GENERATION.set_function(lambda: integer(self.stored, "metadata", "generation"))

    def readjust(self) -> None:
        """Call this when `adjust` would give another result than before."""
        self._enact()

    def for_holds(self) -> HoldPolicy:
        """The policy that windows and freezes go by. A gap in it must release nothing."""
        spec, appliers = self.current.spec, owners_of(labels_of(self.stored or {}))
        if self.last_good:
            return HoldPolicy(spec, appliers, PolicyStanding.STORED)
        if spec.audit_only or self._has_long_been_gone():
            return HoldPolicy(spec, appliers, PolicyStanding.ABSENT)
        if self._deleted is None:
            return HoldPolicy(spec, appliers, PolicyStanding.UNKNOWN)
        return HoldPolicy(self._deleted[0], (*appliers, *self._deleted[1]), PolicyStanding.STORED)

    def _has_long_been_gone(self) -> bool:
        """A replica that starts with no FluxwardPolicy cannot know since when there has been none."""
        if self.stored is not None or not self.watch.synced:
            return False
        if self._gone_since is None:
            self._gone_since = self._clock()
        return self._clock() >= self._gone_since + LONGEST_GAP

    def _put(self, obj: Json) -> None:
        if self._has_long_been_gone():
            self._deleted = None
        self.stored, before, ignored_before = obj, self.problem, self.ignored
        spec, self.ignored, self.problem = policy_in_force(obj)
        # The status can lag behind what this replica has seen.
        self.last_good = (self.last_good or spec) if self.problem else spec
        if self.ignored and self.ignored != ignored_before:
            log.warning("the policy is in force without %s", describe_ignored(self.ignored))
        if self.problem and self.problem != before:
            log.error("the stored policy is invalid, and the last good one stays in force: %s", self.problem)
        self._enact()

    def _drop(self, _: str) -> None:
        self._gone_since = self._clock()
        if self.last_good:
            self._deleted = self._adjust(self.last_good), owners_of(labels_of(self.stored or {}))
        self.stored, self.last_good, self.problem, self.ignored = None, None, "", ()
        self._enact()

    def _enact(self) -> None:
        spec = self._adjust(self.last_good or self._fallback)
        # Which fields an override sets is part of its meaning, and equality does not compare that.
        if spec.model_dump(exclude_unset=True) != self.current.spec.model_dump(exclude_unset=True):
            self.current = Policy(spec)
            log.info("the policy changed")
        self.changed.fire()

"""Whether the policy in force may allow a write that we denied.

Only Flux has the denied object, so for most rules the one way to know is to let it try again.
"""

from dataclasses import dataclass, field
from typing import Self

from webhook.model.digests import digest
from webhook.model.failure_messages import OwnDenial
from webhook.model.kube.duration import parse_time
from webhook.model.kube.raw import Json, entries, namespace_of
from webhook.model.names import Action
from webhook.rules.policy import Policy

# No rule reads these, in the policy or in an override.
_UNJUDGED = ("status", "wake", "audit", "freezes")
# Flux reports a denial a little after we gave it, and the replica that gave it may have had an older policy.
_LAG = 10.0


@dataclass(frozen=True)
class PolicyVersion:
    policy: Policy = field(default_factory=Policy)
    identity: str = ""
    """The same for two policies that judge every write alike."""
    since: float = 0

    @classmethod
    def found(cls, policy: Policy, stored: Json | None) -> Self:
        """For a new leader, which has not seen the latest edit."""
        writes = (
            item for item in entries(stored, "metadata", "managedFields") if not item.get("subresource")
        )
        since = max((parse_time(item.get("time")) or 0 for item in writes), default=0)
        return cls(policy, _identity(policy), since)

    def then(self, policy: Policy, now: float) -> Self:
        identity = _identity(policy)
        return type(self)(policy, identity, self.since if identity == self.identity else now)

    def may_lift(self, denial: OwnDenial, denied_at: float | None) -> bool:
        if denial.window in self.policy.spec.windows:
            return True
        action = self.policy.settings(namespace_of(denial.ref), {}).actions.get(denial.rule)
        if denial.window and action is Action.ENFORCE:
            return False
        return denied_at is not None and self.since + _LAG > denied_at


def _identity(policy: Policy) -> str:
    spec = policy.spec.model_dump(mode="json", exclude_unset=True)
    for layer in (spec, *spec.get("overrides", ())):
        for name in _UNJUDGED:
            layer.pop(name, None)
    return digest(spec)

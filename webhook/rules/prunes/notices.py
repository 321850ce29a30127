"""What is said about deferred prunes: by `fluxward prunes` and `why`, and by the leader in Events."""

from collections.abc import Iterator
from typing import NamedTuple

from webhook.model.findings import first_few, plain
from webhook.model.kube.duration import format_time
from webhook.model.objects import FluxObject
from webhook.rules.holds.status import HoldNotice
from webhook.rules.prunes.context import Prune, PruneContext
from webhook.rules.prunes.waits import (
    BY_A_HOLD,
    WITH_ITS_OWNER,
    PruneReason,
    PruneWait,
    approve_command,
    shown_waits,
)

OVERDUE_AFTER = 3600
# Most waits for a peer are over by then.
_WORTH_AN_EVENT = 30
_MOST_NAMED = 5


class PruneGroup(NamedTuple):
    """The objects of one owner that have waited for the same things since the same run."""

    owner: FluxObject
    since: float
    waits: tuple[PruneWait, ...]
    prunes: list[Prune]

    @property
    def reason(self) -> PruneReason:
        return self.waits[0].reason

    def is_overdue(self, now: float) -> bool:
        """A hold has an end of its own."""
        return self.reason not in BY_A_HOLD and now > self.since + OVERDUE_AFTER

    def describe(self) -> str:
        named = first_few(list(map(str, self.prunes)), _MOST_NAMED)
        reasons = ", and for ".join(wait.text for wait in self.waits)
        return f"The prune of {named} is deferred since {format_time(self.since)}. It waits for {reasons}."

    def advice(self) -> str:
        is_ours = any(wait.reason is not PruneReason.OWNER for wait in self.waits)
        is_open = is_ours and not all(prune.deferral.approved_by for prune in self.prunes)
        return f"To see what would go, and to let it, run: {approve_command(self.owner)}" if is_open else ""


def prune_groups(context: PruneContext) -> list[PruneGroup]:
    groups: dict[object, PruneGroup] = {}
    for prune in context.prunes:
        owner, since, waits = prune.owner, prune.deferral.since, tuple(shown_waits(context, prune))
        groups.setdefault((owner.ref, since, waits), PruneGroup(owner, since, waits, [])).prunes.append(prune)
    return sorted(groups.values(), key=lambda group: (group.owner.ref, group.since))


def prune_notices(group: PruneGroup, now: float) -> Iterator[HoldNotice]:
    """The same words come on every pass, and are sent once."""
    approvers = {prune.deferral.approved_by for prune in group.prunes} - {"", WITH_ITS_OWNER}
    for who in sorted(approvers) if not group.owner.terminating else ():
        approved = [str(prune) for prune in group.prunes if prune.deferral.approved_by == who]
        yield HoldNotice(
            "PruneApproved", plain(f"{who} approved the prune of {first_few(approved, _MOST_NAMED)}."), False
        )
    message = plain(f"{group.describe()} {group.advice()}".strip())
    if group.is_overdue(now):
        yield HoldNotice("PruneOverdue", f"This has lasted over an hour. {message}", True)
    elif group.reason in (*BY_A_HOLD, PruneReason.APPROVAL) or now > group.since + _WORTH_AN_EVENT:
        yield HoldNotice("PruneDeferred", message, group.reason is PruneReason.APPROVAL)

"""All that a decision about holds depends on."""

from dataclasses import dataclass, field

from webhook.kinds import KINDS_BY_NAME
from webhook.kinds.sources import SOURCE_KINDS
from webhook.model.hold import hold_of
from webhook.model.objects import FluxObject, Target, owners_of
from webhook.model.policy import PolicySpec
from webhook.model.raw import Json, labels_of, text
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.windows.coverage import Coverage

# helm-controller adds this much of an OCI artifact's digest to the chart's version.
_SHORT_DIGEST = 12


@dataclass
class HoldContext:
    cluster: ClusterIndex
    policy: PolicySpec
    now: float
    coverage: Coverage
    policy_appliers: tuple[Target, ...] = ()
    related: dict[Target, Json | None] = field(default_factory=dict)
    """The few sources and ConfigMaps that bear on a decision. None for one that is missing or hidden."""
    unread: set[Target] = field(default_factory=set)
    """What was asked for and is not in `related`. Whoever decides reads these, and decides again."""

    def look_up(self, target: Target) -> Json | None:
        if target not in self.related:
            self.unread.add(target)
        return self.related.get(target)

    def appliers_of(self, target: Target) -> tuple[Target, ...]:
        return owners_of(labels_of(self.look_up(target) or {}))

    def waiting_change(self, obj: FluxObject) -> str | None:
        """What a held object would take if it were released, or None if its source could not be read.

        A change to a ConfigMap or Secret that it takes values from does not show.
        """
        hold, source = hold_of(obj), obj.artifact_source
        changes = ["a spec change"] if hold and 0 < hold.generation < obj.generation else []
        is_source = source is not None and KINDS_BY_NAME.get(source.kind) in SOURCE_KINDS
        revision = (
            text(self.look_up(source), "status", "artifact", "revision") if source and is_source else ""
        )
        if revision and not was_attempted(revision, obj.progress.attempted or obj.progress.applied):
            changes.append(f"revision {revision}")
        return " and ".join(changes) if changes or revision else None


def was_attempted(revision: str, attempted: str) -> bool:
    """A HelmRelease notes a chart's version, where its source says `tag@sha256:digest`."""
    _, has_digest, digest = revision.rpartition(":")
    return attempted in (revision, revision.partition("@")[0]) or bool(
        has_digest and attempted.endswith(digest[:_SHORT_DIGEST])
    )

"""no-such-shard: no controller's `--watch-label-selector` selects an object, so it never runs."""

from collections.abc import Iterator, Sequence

from webhook.kinds import FLUX_KINDS, reconciler_of
from webhook.kinds.sources import SOURCE_KINDS
from webhook.model.controllers import SHARD, FluxController
from webhook.model.findings import Finding, first_few, quote
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.registry import Context, declare, flux_check
from webhook.rules.waits.summary import current

NO_SUCH_SHARD = declare(
    Rule(
        "no-such-shard",
        summary="No controller selects an object's shard",
        kinds=(*FLUX_KINDS, *SOURCE_KINDS),
        action=Action.WARN,
        field=("metadata", "labels"),
    )
)

_MOST_NAMED = 4
# Far longer than a controller takes to restart, or to work through its queue.
_UNSERVED_AFTER = 15 * 60


@flux_check(NO_SUCH_SHARD)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    """For the audit. A replica may not read the controllers' flags, so it goes by Flux's silence."""
    if context.now is None or SHARD not in obj.labels or obj.suspended or current(obj, "Ready"):
        return
    if obj.changed and context.now - obj.changed > _UNSERVED_AFTER:
        problem = (
            f"it has the label {SHARD}={obj.labels[SHARD]}, and no {reconciler_of(obj.kind).name} has looked "
            f"at its spec in {_UNSERVED_AFTER // 60} minutes."
        )
        fix = "Correct the label, or run that shard."
        yield Finding.of(NO_SUCH_SHARD, obj.kind, obj.ref, problem, fix, advisory=True)


def check_shard(
    kind: Kind, ref: str, labels: Json, controllers: Sequence[FluxController]
) -> Iterator[Finding]:
    """An object with no shard's label is left alone: the main controller may be installed some other way."""
    keys = sorted({key for item in controllers for key in item.label_keys if key in labels})
    if not keys or "${" in str(labels[keys[0]]) or any(item.serves(labels) for item in controllers):
        return
    selectors = first_few([quote(item.selector) for item in controllers], _MOST_NAMED)
    problem = (
        f"no {controllers[0].program} in the files selects the label {keys[0]}={labels[keys[0]]}, "
        f"so Flux never runs it. They select {selectors}."
    )
    fix = "Correct the label, or add that shard."
    yield Finding.of(NO_SUCH_SHARD, kind, ref, problem, fix, field=("metadata", "labels", keys[0]))

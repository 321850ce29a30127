"""Objects with Flux's own statuses, and what is decided about them at an injected time."""

from datetime import datetime

from tests.support.helpers import owned_by
from tests.support.holds import status_of
from tests.windows.simulation import ARMED
from webhook.kinds import kind_of
from webhook.kinds.flux import read_object
from webhook.model.kube.raw import dig, labels_of, ref_of
from webhook.model.names import ALLOWED, HELD
from webhook.model.objects import Target
from webhook.model.stored.hold import Hold
from webhook.rules.graph.index import index_of
from webhook.rules.holds.context import HoldContext, PolicyStanding
from webhook.rules.holds.plan import plan_holds
from webhook.rules.policy import parse_policy
from webhook.sandbox.samples import kustomization


def at(text):
    return datetime.fromisoformat(text).timestamp()


def night_in(zone):
    return [{"cron": "0 1 * * 1-5", "timeZone": zone, "window": "3h"}]


WINDOWS = {"night": night_in("Asia/Tokyo"), "berlin": night_in("Europe/Berlin"), "any-time": []}
OPENS = at("2026-03-03T01:00+09:00")
NOON = OPENS - 13 * 3600
HOLIDAYS = {"name": "holidays", "from": "2026-03-01", "until": "2026-03-05", "timeZone": "Asia/Tokyo"}
STORED = PolicyStanding.STORED
SOURCE = Target("GitRepository", "n/fleet")


def stored(obj, state="ready", *, generation=1, observed=None):
    metadata = obj["metadata"] | {"generation": generation, "resourceVersion": "7"}
    return obj | {
        "metadata": metadata,
        "status": status_of(obj, state, observed or generation, NOON) if state else {},
    }


def held(obj, state="ready", *, generation=2, allowance=None, **record):
    marks = {
        HELD: Hold(**{"window": "night", "since": NOON, "until": OPENS, "generation": 2} | record).encode()
    }
    marks |= {ALLOWED: allowance.encode()} if allowance else {}
    obj = obj | {
        "metadata": obj["metadata"] | {"annotations": marks},
        "spec": obj["spec"] | {"suspend": True},
    }
    return stored(obj, state, generation=generation)


def released(obj, state):
    """In its first run after a hold. Until that ends, only the conditions have the new generation."""
    obj = stored(obj, state, generation=3)
    obj["status"]["observedGeneration"] = 2
    return obj


def spec_of(**spec):
    return parse_policy({"spec": {"windows": WINDOWS} | spec})


def applying(obj, *ids):
    """With these in its inventory too."""
    inventory = {
        "entries": [*obj["status"]["inventory"]["entries"], *({"id": item, "v": "v1"} for item in ids)]
    }
    return obj | {"status": obj["status"] | {"inventory": inventory}}


def cluster_of(objects):
    """An owner's inventory lists what has its labels, except objects named `former`."""

    def with_children(owner):
        labels = owned_by(ref_of(owner)).items()
        children = (obj for obj in objects if labels <= labels_of(obj).items() and ref_of(obj) != "n/former")
        ids = [f"{ref_of(obj).replace('/', '_')}_{kind_of(obj).group}_{obj['kind']}" for obj in children]
        return applying(owner, *ids) if ids and dig(owner, "status", "inventory") else owner

    return index_of(read_object(kind_of(obj), with_children(obj)) for obj in objects)


def context_of(*objects, now=NOON, coverage=ARMED, appliers=(), related=None, standing=STORED, **spec):
    return HoldContext(
        cluster_of(objects), spec_of(**spec), now, coverage, appliers, related or {}, set(), standing
    )


def patch_of(decision, now=NOON):
    return decision.patch(context_of(now=now))


def plan(*objects, earlier=None, **arguments):
    context = context_of(*objects, **arguments)
    decisions = plan_holds(context, {item.obj.target: item for item in (earlier or {}).values()})
    return {target.ref.partition("/")[2]: decision for target, decision in decisions.items()}


def states(*objects, **arguments):
    return {name: str(decision.state) for name, decision in plan(*objects, **arguments).items()}


def child(name, owner, *dependencies, make=kustomization, labels=None, **spec):
    return make(f"n/{name}", *dependencies, labels=owned_by(f"n/{owner}") | (labels or {}), **spec)


def source_at(revision):
    return {SOURCE: {"status": {"artifact": {"revision": revision}}}}

"""Every Prometheus metric. docs/reference.md lists them."""

import platform

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

from webhook import __version__

disable_created_metrics()  # type: ignore[no-untyped-call]

REVIEWS = Histogram(
    "fluxward_review_duration_seconds",
    "Time to answer an admission review.",
    ["hook"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10),
)
DECISIONS = Counter(
    "fluxward_decisions_total",
    "Findings on reviews. The decision is denied, warned, audited, or excused for a commit or Helm upgrade.",
    ["rule", "decision", "dry_run"],
)
REFUSED = Counter("fluxward_refused_requests_total", "Requests that were not reviewed.", ["code"])
ERRORS = Counter("fluxward_internal_errors_total", "Bugs that a hook or a loop ran into.", ["where"])
MUTATIONS = Counter("fluxward_mutations_total", "Writes that were patched, dry runs included.", ["kind"])
STATUS_WRITES = Counter(
    "fluxward_status_writes_total", "Status writes that reached us: dropped or stored.", ["kind", "result"]
)
WAKEUPS = Counter(
    "fluxward_wakeups_total",
    "Reconciles that the waker asked for. The reason is what the object had lacked.",
    ["kind", "reason"],
)
LAST_RESYNC = Gauge(
    "fluxward_grafana_last_resync_timestamp_seconds",
    "The latest lastResync that this replica saw, stored or not. Take the maximum over replicas.",
    ["kind", "object_namespace", "name"],
)

WATCH_AGE = Gauge(
    "fluxward_watch_age_seconds", "Time since a watch last heard from the API server.", ["kind"]
)
RELISTS = Counter("fluxward_watch_relists_total", "Full lists of a kind.", ["kind"])
OBJECTS = Gauge("fluxward_objects", "Objects in the graph.", ["kind"])

LEDGER_ENTRIES = Gauge("fluxward_ledger_entries", "Writes that were admitted and are not yet seen stored.")
LEDGER_WRITES = Counter(
    "fluxward_ledger_writes_total", "Swaps of the ledger: stored or conflict.", ["result"]
)
REPLICA_MESSAGES = Counter(
    "fluxward_replica_messages_total", "Dry runs shared with another replica: answered or lost.", ["result"]
)
LEDGER_RECOVERING = Gauge("fluxward_ledger_recovering", "1 while new edges wait because the ledger was lost.")

CERTIFICATE_EXPIRY = Gauge(
    "fluxward_certificate_expiry_timestamp_seconds",
    "When the certificate in use expires: serving or ca.",
    ["certificate"],
)
CERTIFICATE_REJECTED = Gauge(
    "fluxward_certificate_rejected", "1 while the pair on offer is bad and the last good one is served."
)
HOOK_ACTIVE = Gauge(
    "fluxward_hook_active", "1 while a hook is registered with rules and a CA bundle.", ["hook"]
)

REACHABLE = Gauge("fluxward_reachable", "1 if this replica's latest dry run came back from a replica.")

BUILD = Gauge("fluxward_build_info", "Always 1. The labels have the versions.", ["version", "python_version"])
BUILD.labels(__version__, platform.python_version()).set(1)
READY = Gauge("fluxward_ready", "1 while this replica is ready.")
LEADER = Gauge("fluxward_leader", "1 on the replica that runs the waker and the audit.")
POLICY_VALID = Gauge("fluxward_policy_valid", "0 while the stored policy is bad and the last good one holds.")
POLICY_GENERATION = Gauge("fluxward_policy_generation", "The stored policy's generation as last seen, or 0.")
VIOLATIONS = Gauge("fluxward_audit_findings", "Findings of the latest audit, on the leader.", ["rule"])
AUDITED_AT = Gauge("fluxward_audit_timestamp_seconds", "When this replica last finished an audit.")

HOLDS = Gauge("fluxward_holds", "Objects that have a window or a freeze, by state, on the leader.", ["state"])
HOLD_DELAY = Gauge(
    "fluxward_hold_delay_seconds",
    "The longest that an object has been due for a hold or a release.",
    ["action"],
)
HOLD_WRITES = Counter(
    "fluxward_hold_writes_total",
    "Writes that hold, release or update: stored or failed.",
    ["action", "result"],
)

DEFERRED_PRUNES = Gauge(
    "fluxward_deferred_prunes",
    "Objects whose prune is deferred, by what they wait for, on the leader.",
    ["reason"],
)
DEFERRED_PRUNE_AGE = Gauge(
    "fluxward_deferred_prune_age_seconds", "How long the oldest of those has been deferred.", ["reason"]
)
PRUNES = Counter(
    "fluxward_prunes_total", "Flux's deletes that the hook saw: deferred or admitted.", ["decision"]
)

BLOCKED = Gauge(
    "fluxward_blocked_objects",
    "Objects that a root cause has blocked for 30 s or more, on the leader. Only the 20 largest are named.",
    ["cause", "kind", "object_namespace", "name"],
)
ROOT_CAUSES = Gauge(
    "fluxward_root_causes", "Root causes that have lasted 30 s or more, on the leader.", ["cause"]
)
ROLLOUTS = Histogram(
    "fluxward_rollout_duration_seconds",
    "Time from a source's new revision until every Kustomization that reads it has applied it.",
    ["kind"],
    buckets=(5, 15, 30, 60, 120, 300, 600, 1800, 3600, 14400),
)
AVOIDABLE_WAIT = Counter(
    "fluxward_avoidable_wait_seconds_total",
    "In audit-only, the time that objects went on waiting when the waker would have woken them.",
    ["kind"],
)

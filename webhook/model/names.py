"""The public names: annotations, labels, rules and the objects of our own install."""

from enum import StrEnum

NAMESPACE = "fluxward-system"
FIELD_MANAGER = "fluxward"
POLICY_NAME = "default"

DEPENDENCY_MODE = "fluxward.io/dependency-mode"
REQUEUE_AFTER = "fluxward.io/requeue-after"
STATUS_HEARTBEAT = "fluxward.io/status-heartbeat"
INJECTED = "fluxward.io/injected"
HELD = "fluxward.io/held"
IGNORE = "fluxward.io/ignore"
ALLOWED = "fluxward.io/allowed"
SHUTS_AT = "fluxward.io/shuts-at"

WINDOW_LABEL = "fluxward.io/window"
BYPASS_LABEL = "fluxward.io/bypass"

PROBE_LABEL = "fluxward.io/probe"
FROM_A_POD = "fluxward takes no review from a pod in the namespace"
PROXY_FLAG = "--proxy-namespace"
PROBE_ANSWER = "fluxward answered the probe, and denies it on purpose"

MUTATE_HOOK = "mutate.fluxward.io"
STATUS_HOOK = "status.fluxward.io"
WINDOW_NAME_HOOK = "window-name.fluxward.io"
POLICY_HOOK = "policy.fluxward.io"
GRAPH_HOOK = "graph.fluxward.io"
WINDOW_HOOK = "window.fluxward.io"
PROVIDER_GUARD_HOOK = "provider-guard.fluxward.io"
FLUX_STATUS_HOOK = "flux-status.fluxward.io"
PROBE_HOOK = "probe.fluxward.io"
HOLD_HOOK = "hold.fluxward.io"
HOLD_GUARD_HOOK = "hold-guard.fluxward.io"
SUSPENSION_HOOK = "suspension.fluxward.io"
FENCE_HOOK = "fence.fluxward.io"
UNMARKED_FENCE_HOOK = "fence-unmarked.fluxward.io"
MIGRATION_HOOK = "migration.fluxward.io"

REQUESTED_AT = "reconcile.fluxcd.io/requestedAt"
RESET_AT = "reconcile.fluxcd.io/resetAt"
FORCE_AT = "reconcile.fluxcd.io/forceAt"

OFF = "off"


class Action(StrEnum):
    """What a rule does with a finding, strictest first."""

    ENFORCE = "enforce"
    WARN = "warn"
    AUDIT = "audit"
    OFF = "off"


class Mode(StrEnum):
    """How long a dependent waits for a dependency."""

    STRICT = "strict"
    SETTLED = "settled"
    ONCE = "once"

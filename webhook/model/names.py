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
PRUNE = "fluxward.io/prune"
DEFERRED = "fluxward.io/deferred"

WINDOW_LABEL = "fluxward.io/window"
BYPASS_LABEL = "fluxward.io/bypass"

PROBE_FRACTION = ".000001Z"
"""The status hook leaves alone a dry run whose lastResync ends so. Only the API server can hold that back."""
PROBE_LABEL = "fluxward.io/probe"
FROM_A_POD = "fluxward takes no review from a pod in the namespace"
PROXY_FLAG = "--proxy-namespace"
PROBE_ANSWER = "fluxward answered the probe, and denies it on purpose"

# The hooks that other code must know by name. admission/hooks/ has them all.
GRAPH_HOOK = "graph.fluxward.io"
WINDOW_HOOK = "window.fluxward.io"
PROVIDER_GUARD_HOOK = "provider-guard.fluxward.io"
RELEASE_HOOK = "release.fluxward.io"
RELEASE_GUARD_HOOK = "release-guard.fluxward.io"
REMEDIATION_HOOK = "remediation.fluxward.io"
HELM_GRAPH_HOOK = "helm-graph.fluxward.io"
HELM_WINDOW_HOOK = "helm-window.fluxward.io"
TENANT_HOOK = "tenant.fluxward.io"
TENANT_WARNING_HOOK = "tenant-warning.fluxward.io"
STATUS_HOOK = "status.fluxward.io"
PROBE_HOOK = "probe.fluxward.io"
HOLD_HOOK = "hold.fluxward.io"
HOLD_GUARD_HOOK = "hold-guard.fluxward.io"
FENCE_HOOK = "fence.fluxward.io"
PRUNE_HOOK = "prune.fluxward.io"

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


class Guard(StrEnum):
    """What stands between a commit and Flux's pruning, loosest first."""

    NONE = "none"
    MOVES = "moves"
    CONFIRM = "confirm"

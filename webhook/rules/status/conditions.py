"""The rule of no_op.py in CEL, for the Grafana kinds. It needs no more of CEL than Kubernetes 1.29 has.

The API server evaluates each condition twice for a write that is held back, the second time when the status
is the stored one again. So each is a single expression, and begins by comparing the two.
"""

import json
from collections.abc import Callable, Sequence

from webhook.kinds import spec_of
from webhook.model.kinds import Kind
from webhook.model.kube.duration import LONGEST_DURATION
from webhook.model.names import OFF, STATUS_HEARTBEAT
from webhook.model.stored.policy import ObjectMatch, PolicySpec, StatusPolicy
from webhook.rules.patterns import regex_of

COULD_BE_A_NO_OP, BEFORE_THE_HEARTBEAT = "moves-only-the-time", "before-the-heartbeat"
"""The names of the status hook's conditions. The manifests have the first, and the leader adds the second."""

# An expression may have 100,000 characters.
_MOST_LETTERS = 90_000
_DURATION = r"^\+?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|\x{b5}s|\x{3bc}s|ms|s|m|h))+$"
RESYNCED = """has(object.status) && has(oldObject.status) && object.status != oldObject.status
    && has(object.status.lastResync) && has(oldObject.status.lastResync)"""
_AGE = "timestamp(object.status.lastResync) - timestamp(oldObject.status.lastResync)"
# Written out each time, because binding a name takes a comprehension, which costs more than it saves.
_OWN = f"oldObject.metadata.annotations['{STATUS_HEARTBEAT}']"
_HAS_OWN_HEARTBEAT = f"""has(oldObject.metadata.annotations)
    && '{STATUS_HEARTBEAT}' in oldObject.metadata.annotations && ({_OWN} == '{OFF}'
    || size({_OWN}) <= {LONGEST_DURATION} && {_OWN}.matches(r'{_DURATION}')
    && duration({_OWN}) > duration('0s'))"""
_OWNERS = """(has({0}.metadata.managedFields) ? {0}.metadata.managedFields : [])
    .map(e, [e.manager, e.operation, e.apiVersion, e.fieldsV1])"""
_HASH_IS_OF_CURRENT_SPEC = """key == 'hash' && object.status.hash != '' && oldObject.status.hash != ''
    && !(has(oldObject.spec.valuesFrom) && size(oldObject.spec.valuesFrom) > 0)
    && has(oldObject.status.conditions) && size(oldObject.status.conditions) > 0
    && oldObject.status.conditions.all(c, c.status == 'True' && c.reason == 'ApplySuccessful'
    && has(c.observedGeneration) && c.observedGeneration == oldObject.metadata.generation)"""
_ONLY_TRANSITION_TIMES = """key == 'conditions'
    && object.status.conditions.map(c, c.type) == oldObject.status.conditions.map(c, c.type)
    && object.status.conditions.all(c, oldObject.status.conditions.exists(o, size(o) == size(c)
    && c.all(field, field in o && (field == 'lastTransitionTime' || c[field] == o[field]))))"""


def drops_anywhere(spec: PolicySpec) -> bool:
    switches = (item.status for item in spec.overrides if "enabled" in item.status.model_fields_set)
    return not spec.audit_only and any(status.enabled for status in (spec.status, *switches))


def before_the_heartbeat(spec: PolicySpec) -> str:
    """True of a resync that the policy lets us hold back. Empty if the policy is too long to say in CEL."""
    if not drops_anywhere(spec):
        return "false"
    enabled = _setting(spec, "enabled", lambda status: json.dumps(status.enabled))
    heartbeat = _setting(spec, "heartbeat", lambda status: f"duration('{status.heartbeat}')")
    expression = f"""{RESYNCED} && {enabled} && {_AGE} >= duration('0s')
        && {_AGE} < ({_HAS_OWN_HEARTBEAT} ? duration({_OWN} == '{OFF}' ? '0s' : {_OWN}) : {heartbeat})"""
    return one_line(expression) if len(expression) <= _MOST_LETTERS else ""


def moves_only_its_time(kinds: Sequence[Kind]) -> str:
    """The rest of the rule, for a write of which `RESYNCED` is true."""
    excuses = "".join(
        f"\n|| request.kind.kind == '{kind.name}' && {excuse}"
        for kind in kinds
        for excuse in other_moving_parts(kind)
    )
    return f"""size(object.status) == size(oldObject.status)
        && object.status.all(key, key == 'lastResync' || key in oldObject.status
        && (object.status[key] == oldObject.status[key]{excuses}))
        && {_OWNERS.format("object")}
        == {_OWNERS.format("oldObject")}"""


def other_moving_parts(kind: Kind) -> list[str]:
    """For each key beside `lastResync` that can move and say nothing: when that is so."""
    writes = spec_of(kind).status_writes
    parts = [_HASH_IS_OF_CURRENT_SPEC] if writes and writes.unstable_hash else []
    return parts + ([_ONLY_TRANSITION_TIMES] if writes and writes.moves_transition_times else [])


def _setting(spec: PolicySpec, field: str, literal: Callable[[StatusPolicy], str]) -> str:
    """That of the last override that matches. It is a list, because CEL limits how deep `?:` can nest."""
    rows = [
        f"{_matches(item.match)} ? [{literal(item.status)}] : []"
        for item in reversed(spec.overrides)
        if field in item.status.model_fields_set
    ]
    base = literal(spec.status)
    return f"[{', '.join(rows)}, [{base}]].filter(row, size(row) > 0)[0][0]" if rows else base


def _matches(match: ObjectMatch) -> str:
    tests = [f"request.namespace.matches(r'{regex_of(match.namespaces)}')"] if match.namespaces else []
    for key, value in sorted(match.labels.items()):
        labels, key, value = "object.metadata.labels", _quoted(key), _quoted(value)
        tests.append(f"has({labels}) && {key} in {labels} && {labels}[{key}] == {value}")
    return " && ".join(tests) or "true"


def _quoted(value: str) -> str:
    """CEL reads JSON's escapes, except its surrogate pairs."""
    return json.dumps(value, ensure_ascii=False)


def one_line(expression: str) -> str:
    return " ".join(line.strip() for line in expression.split("\n"))

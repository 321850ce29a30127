"""The MutatingAdmissionPolicies that hold back a Grafana object's status write with no call to a pod.

They run before any webhook, so the status hook finds the stored status and is not called. The hook is never
taken away. An API server that lacks the API, or has its admission plugin off, simply goes on calling it.
"""

from webhook.kinds import RESYNCING_KINDS
from webhook.model.kube.raw import Json, entries
from webhook.model.stored.break_glass import is_switched_off
from webhook.model.stored.policy import PolicySpec
from webhook.rules.status.conditions import (
    BEFORE_THE_HEARTBEAT,
    COULD_BE_A_NO_OP,
    before_the_heartbeat,
    drops_anywhere,
    moves_only_its_time,
    one_line,
    other_moving_parts,
)

_TIME, _WHOLE = "fluxward-status", "fluxward-status-whole"
POLICY_NAMES = (_TIME, _WHOLE, "fluxward-status-owners")
"""Each has a binding of the same name. The last is only ever deleted: 0.2.0's component installed it."""

# The API server puts back the times in managedFields by itself, once nothing else differs.
_MUTATIONS = {
    # A JSON patch would encode and parse the whole dashboard, which costs more than storing it.
    _TIME: {
        "patchType": "ApplyConfiguration",
        "applyConfiguration": {
            "expression": "Object{status: Object.status{lastResync: oldObject.status.lastResync}}"
        },
    },
    # Only a JSON patch can replace a list of conditions. The kinds that need this are small.
    _WHOLE: {
        "patchType": "JSONPatch",
        "jsonPatch": {"expression": "[JSONPatch{op: 'replace', path: '/status', value: oldObject.status}]"},
    },
}


def native_policies(spec: PolicySpec, hook: Json) -> dict[str, Json]:
    """Their specs, by name. They leave out whatever an administrator has left out of the stored `hook`."""
    if is_switched_off(hook) or not drops_anywhere(spec) or not (early := before_the_heartbeat(spec)):
        return {}
    hooked = {resource for rule in entries(hook, "rules") for resource in rule["resources"]}
    ours = (COULD_BE_A_NO_OP, BEFORE_THE_HEARTBEAT)
    theirs = [item for item in entries(hook, "matchConditions") if item["name"] not in ours]
    policies: dict[str, Json] = {}
    for name, mutation in _MUTATIONS.items():
        kinds = [
            kind
            for kind in RESYNCING_KINDS
            if f"{kind.plural}/status" in hooked and bool(other_moving_parts(kind)) == (name == _WHOLE)
        ]
        if not kinds:
            continue
        rule = {
            "apiGroups": sorted({kind.group for kind in kinds}),
            "apiVersions": ["*"],
            "operations": ["UPDATE"],
            "resources": sorted(f"{kind.plural}/status" for kind in kinds),
        }
        selectors: Json = {key: hook[key] for key in ("namespaceSelector", "objectSelector") if key in hook}
        says_nothing = one_line(f"{early} && {moves_only_its_time(kinds)}")
        policies[name] = {
            "failurePolicy": "Ignore",
            "reinvocationPolicy": "Never",
            "matchConstraints": {**selectors, "resourceRules": [rule]},
            "matchConditions": [{"name": COULD_BE_A_NO_OP, "expression": says_nothing}, *theirs],
            "mutations": [mutation],
        }
    return policies

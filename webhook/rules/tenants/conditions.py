"""The tenant rules in CEL, so that the API server calls us only for a write that seems to break one.

An outage then refuses nothing else. The hook has the last word, so this may pick too many writes, but never
too few. Of the policy's text only durations reach it as they are. Patterns go in as escapes.
"""

import json
from collections.abc import Iterable
from itertools import accumulate

from webhook.kinds.claims import CLAIM_FIELDS, EACH, EVERY, READS_THE_CLUSTER, TEMPLATE, ClaimField, Use
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.resourceset import PROVIDER
from webhook.kinds.sources import HELM_CHART
from webhook.model.kube.duration import LONGEST_DURATION
from webhook.model.kube.raw import namespace_of
from webhook.model.names import TENANT_HOOK, TENANT_WARNING_HOOK, Action
from webhook.model.objects import OWNER_LABELS
from webhook.model.stored.policy import PolicySpec, TenantPolicy
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.helm.lists import written_by
from webhook.rules.helm.upgrade import HELM_MANAGER
from webhook.rules.patterns import regex_of
from webhook.rules.policy import Policy
from webhook.rules.tenants.limits import (
    LEAVES_ITS_PATH,
    RETRY_INTERVAL,
    RULE_OF,
    TENANT_RULES,
    has_tenant_rules,
    injected_retry_intervals,
    is_bound,
)

_FLUX_NAMESPACE = "flux-system"
CHART_WRITER = f"system:serviceaccount:{_FLUX_NAMESPACE}:{HELM_MANAGER}"
"""It copies a HelmRelease's interval into a HelmChart. The HelmRelease has been judged for that."""

# An expression may have 100,000 characters.
_MOST_LETTERS, _MOST_OF_RELEASES = 70_000, 25_000
# Searching a longer list of the stored object would cost more than the API server allows.
_LONGEST_SEARCHED = 100
# `duration` fails on any other text, and on more than 292 years.
_DURATION = r"^([0-9]{1,5}(\.[0-9]{1,9})?(ns|us|ms|s|m|h)){1,4}$"


def tenant_conditions(cluster: ClusterIndex, policy: Policy) -> dict[str, str]:
    """By hook. A hook that has nothing to do has an empty one."""
    spec = policy.spec
    if not has_tenant_rules(spec):
        return {TENANT_HOOK: "", TENANT_WARNING_HOOK: ""}
    denied = "" if spec.audit_only else _breaks_a_rule(spec, (Action.ENFORCE,), only_new=True)
    if denied and (spared := _by_fragile_platform_release(cluster, policy)):
        denied = f"({denied}) && !({spared})"
    warned = _breaks_a_rule(spec, (Action.ENFORCE, Action.WARN), only_new=False)
    return {TENANT_HOOK: denied, TENANT_WARNING_HOOK: warned}


def _breaks_a_rule(spec: PolicySpec, actions: tuple[Action, ...], *, only_new: bool) -> str:
    layers = (spec, *spec.overrides)
    rules = [rule for rule in TENANT_RULES if any(layer.lint.get(rule.name) in actions for layer in layers)]
    if not rules:
        return ""
    values = {rule.name: _is_on(spec, rule.name, actions, "request.namespace") for rule in rules}
    values |= {name: _limit(spec, name) for name in TenantPolicy.model_fields}
    tests = (
        f"p['{rule.name}'] == 'True' && ("
        + " || ".join(
            _has_claim(field, spec, only_new) for field in CLAIM_FIELDS if RULE_OF[field.use] is rule
        )
        + ")"
        for rule in rules
    )
    bound = ", ".join(f"'{name}': {value}" for name, value in values.items())
    expression = f"[{{{bound}}}].exists(p, {' || '.join(tests)})"
    return expression if len(expression) <= _MOST_LETTERS else "true"


def may_write_for(release: str, namespace: str, name: str) -> bool:
    """Whether Helm could write as that service account: its controller's own, or one beside the release."""
    return namespace in (namespace_of(release), _FLUX_NAMESPACE) or name == HELM_MANAGER


def _by_fragile_platform_release(cluster: ClusterIndex, policy: Policy) -> str:
    """A tenant can copy a release's labels and Helm's field manager, but not an account from elsewhere."""
    releases = [
        ref
        for ref, obj in sorted(cluster[HELM_RELEASE].objects.items())
        if obj.may_be_uninstalled and not is_bound(policy.settings(namespace_of(ref), {}))
    ]
    if not (writes := written_by(releases, _MOST_OF_RELEASES // 2)):
        return ""
    home, name = (f"request.userInfo.username.split(':')[{part}]" for part in (2, 3))
    is_free = (
        f"{_is_on(policy.spec, rule.name, (Action.ENFORCE,), home)} != 'True'" for rule in TENANT_RULES
    )
    beside = f"object.metadata.labels['{OWNER_LABELS[HELM_RELEASE.name]}/namespace']"
    # As `may_write_for` has it.
    is_helms = f"({home} in [string({beside}), '{_FLUX_NAMESPACE}'] || {name} == '{HELM_MANAGER}')"
    expression = " && ".join((writes, is_helms, *is_free))
    return expression if len(expression) <= _MOST_OF_RELEASES else ""


def _is_on(spec: PolicySpec, rule: str, actions: tuple[Action, ...], namespace: str) -> str:
    overrides = (
        (item.match.namespaces, item.lint[rule] in actions) for item in spec.overrides if rule in item.lint
    )
    return _last_match(spec.lint.get(rule) in actions, overrides, namespace)


def _limit(spec: PolicySpec, name: str) -> str:
    overrides = (
        (item.match.namespaces, getattr(item.tenants, name))
        for item in spec.overrides
        if name in item.tenants.model_fields_set
    )
    return _last_match(getattr(spec.tenants, name), overrides, "request.namespace")


def _last_match(base: object, overrides: Iterable[tuple[tuple[str, ...], object]], namespace: str) -> str:
    """A setting in a namespace, as text. Patterns become a regular expression."""

    def literal(value: object) -> str:
        return f"r'{regex_of(value) if isinstance(value, tuple) else value}'"

    rows = [f"[{literal(namespaces or ('*',))}, {literal(value)}]" for namespaces, value in overrides]
    if not rows:
        return literal(base)
    return f"[{', '.join(reversed(rows))}, ['', {literal(base)}]].filter(r, {namespace}.matches(r[0]))[0][1]"


def _has_claim(field: ClaimField, spec: PolicySpec, only_new: bool) -> str:
    """`v` is the field's value, `h` the mapping that holds it, and `g` one that the stored object has."""
    kinds = f"request.kind.kind in {json.dumps([kind.name for kind in field.kinds])}"
    if field.use is Use.ACCOUNT:
        stored = f"oldObject != null && {_lacks_account('oldObject')}"
        same_cluster = "object.?spec.?kubeConfig.hasValue() == oldObject.?spec.?kubeConfig.hasValue()"
        return f"{kinds} && {_lacks_account('object')}" + (f" && !({stored} && {same_cluster})" * only_new)
    *path, key = field.path
    test = "v == true" if field.use is Use.EVERY_GRAFANA else "type(v) == string && v != ''"
    test += f" && {_offends(field, spec)}"
    same = f"g[?'{key}'] == h[?'{key}']"
    if field.use is Use.NAMESPACE:
        same += " && g.?name == h.?name && g.?kind == h.?kind"
    if field.use is Use.INTERVAL:
        same += (
            f" || {_is_duration('v')} && [string(g[?'{key}'].orValue(''))].exists(w, {_is_duration('w')}"
            " && duration(w) > duration('0s') && duration(w) <= duration(v))"
        )
    if only_new:
        test += f" && !(oldObject != null && {_some('oldObject', path, 'g', same, is_search=True)})"
    found = _some("object", path, "h", f"[dyn(h[?'{key}'].orValue(''))].exists(v, {test})")
    if only_new and EACH in path:
        entries = "".join(f".?{step}" for step in path[: path.index(EACH)])
        found = f"(oldObject == null || object{entries} != oldObject{entries}) && {found}"
    return f"{kinds} && {found}"


def _offends(field: ClaimField, spec: PolicySpec) -> str:
    if field.use is Use.NAMESPACE:
        known = f" && !n.contains('{TEMPLATE}')" * field.is_templated
        return (
            f"[v.split('/')[0]].exists(n, n != request.namespace && !n.matches(p.shared_namespaces){known})"
        )
    if field.use is Use.INTERVAL:
        short = "duration(v) > duration('0s') && duration(v) < duration(p.min_interval)"
        test = f"({_is_duration('v')} ? {short} : true)"
        if field.path == RETRY_INTERVAL and (ours := injected_retry_intervals(spec)):
            test += f" && !(v in {json.dumps(ours)})"
        if HELM_CHART in field.kinds:
            test += (
                f" && !(request.kind.kind == '{HELM_CHART}' && request.userInfo.username == '{CHART_WRITER}')"
            )
        return test
    if field.use is Use.SCHEDULE:
        is_rare = f"{_is_duration('d')} && duration(d) >= duration(p.min_interval)"
        return f"v.contains('{EVERY.strip()}') && ![v.replace('{EVERY}', '', 1)].exists(d, {is_rare})"
    return {
        Use.CLUSTER: "p.allow_kube_config != 'True'",
        Use.EVERY_GRAFANA: "p.allow_cross_namespace_import != 'True'",
        Use.URL: f"(!v.matches(p.source_urls) || v.matches(r'{LEAVES_ITS_PATH}'))",
    }[field.use]


def _lacks_account(obj: str) -> str:
    return (
        f"{obj}.?spec.?serviceAccountName.orValue('') == ''"
        f" && (request.kind.kind != '{PROVIDER}' || {obj}.?spec.?type.orValue('') == '{READS_THE_CLUSTER}')"
    )


def _is_duration(value: str) -> str:
    return f"size({value}) <= {LONGEST_DURATION} && {value}.matches(r'{_DURATION}')"


def _some(root: str, path: list[str], name: str, test: str, *, is_search: bool = False) -> str:
    """Whether any mapping at that path passes the test, in which it has that name."""
    steps = path[: path.index(EACH)] if EACH in path else path
    places = list(accumulate(steps, lambda place, step: f"{place}.?{step}", initial=root))
    if EACH in path:
        entries, entry = f"{places[-1]}.orValue([])", f"{name}{len(path)}"
        inner = _some(entry, path[len(steps) + 1 :], name, test, is_search=is_search)
        return (
            f"size({entries}) <= {_LONGEST_SEARCHED} && " * is_search + f"{entries}.exists({entry}, {inner})"
        )
    holders = [root, *(f"{place}.orValue({{}})" for place in places[1:])]
    # No schema has checked what a ResourceSet's entries hold.
    unchecked = holders if root not in ("object", "oldObject") else []
    guards = "".join(f"type({holder}) == map && " for holder in unchecked)
    return f"{guards}[dyn({holders[-1]})].exists({name}, {test})"

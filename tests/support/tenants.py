"""A policy that binds tenants, and objects that break it in one field each."""

import json

from tests.install import wire
from tests.support.helpers import eventually, set_policy
from webhook.kinds.claims import EACH, Use
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.names import TENANT_HOOK, TENANT_WARNING_HOOK
from webhook.rules.graph.index import index_of
from webhook.rules.policy import Policy, parse_policy
from webhook.rules.tenants.conditions import tenant_conditions
from webhook.sandbox import samples

RULES = ("no-service-account", "cross-namespace-ref", "short-interval", "source-not-allowed")
ACCOUNT = {"serviceAccountName": "team"}
OURS = "https://git.invalid/ours/app"
BAD_VALUES = {
    Use.NAMESPACE: "other",
    Use.CLUSTER: "remote",
    Use.EVERY_GRAFANA: True,
    Use.INTERVAL: "10s",
    Use.SCHEDULE: "@every 10s",
    Use.URL: "https://git.invalid/theirs/app",
}


def binding(*namespaces, action="enforce", **limits):
    """The spec of a policy with every tenant rule in those namespaces."""
    limits = {"sharedNamespaces": ["shared-*"], "sourceUrls": ["https://git.invalid/ours/*"]} | limits
    override = {"match": {"namespaces": list(namespaces)}, "lint": dict.fromkeys(RULES, action)}
    return {"tenants": limits, "overrides": [override]}


def policy_of(spec):
    return Policy(parse_policy({"spec": spec}))


def bind(sandbox, spec):
    """Store the policy, and wait until the hooks have it and the API server calls them."""
    set_policy(sandbox, spec)
    wanted = tenant_conditions(index_of(), policy_of(spec or {}))

    def is_stored():
        hooks = wire.hooks(sandbox.api)
        return all(
            bool(hooks[name].get("rules")) == bool(wanted[name])
            and json.dumps(wanted[name])[1:-1] in json.dumps(hooks[name])
            for name in (TENANT_HOOK, TENANT_WARNING_HOOK)
        )

    eventually(is_stored)


def app(ref, *dependencies, **spec):
    return samples.kustomization(ref, *dependencies, **(ACCOUNT | spec))


def lawful(kind, ref):
    """With what Flux's CRDs require."""
    if kind in (KUSTOMIZATION, HELM_RELEASE):
        return app(ref) if kind == KUSTOMIZATION else samples.helm_release(ref, **ACCOUNT)
    spec = {
        "GitRepository": {"url": OURS, "interval": "10m"},
        "HelmRepository": {"url": OURS},
        "ResourceSet": ACCOUNT,
        "ResourceSetInputProvider": {"type": "ExternalArtifact", **ACCOUNT},
    }.get(kind.name, {})
    version = "v1beta1" if "grafana" in kind.group else "v1"
    return samples.sample(f"{kind.group}/{version}", kind.name, ref, spec=spec)


def with_value(obj, path, value):
    """A list on the way gets one entry."""
    if not path:
        return value
    if path[0] == EACH:
        return [with_value({"name": "named"}, path[1:], value)]
    return (obj or {}) | {path[0]: with_value((obj or {}).get(path[0]), path[1:], value)}

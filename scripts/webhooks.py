"""The webhook configurations, and the component that makes them fail open, from what the hooks declare."""

import inspect
import textwrap

import yaml

from webhook.admission.hook import AdmissionHook
from webhook.admission.hooks import all_hooks
from webhook.model.kube.raw import Json
from webhook.model.names import NAMESPACE

_GENERATED = "# `make manifests` writes this file from webhook/admission/hooks/, which has the reasons.\n"
_PREFACE = """\
# A running replica fills in the CA bundle, and the rules of the hooks that have none here. Leaving those
# fields out is what lets Flux re-apply this file without wiping them. A hook that fails closed has no rules
# until the API server has reached a replica, so a new cluster can still create what our pods wait for.
"""
_CONFIGURATION = """\
apiVersion: admissionregistration.k8s.io/v1
kind: {kind}WebhookConfiguration
metadata:
  name: fluxward
  annotations:
    # Otherwise AKS rewrites each namespaceSelector, and every later apply or upgrade conflicts with it.
    admissions.enforcer/disabled: "true"
webhooks:
"""
_FAIL_OPEN = """\
# While no replica answers, every write passes. A cycle can then be stored, and the audit reports it later.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata:
        name: fluxward
      webhooks:
"""


def webhooks_yaml() -> str:
    configurations = (
        _CONFIGURATION.format(kind="Mutating" if mutating else "Validating")
        + "\n".join(_entry(hook) for hook in all_hooks() if hook.is_mutating() == mutating)
        for mutating in (True, False)
    )
    return _GENERATED + _PREFACE + "---\n".join(configurations)


def fail_open_yaml() -> str:
    """It names every validating hook, because kustomize moves those that a patch names to the front."""
    names = [hook.name for hook in all_hooks() if not hook.is_mutating()]
    entries = "".join(f"        - {{name: {name}, failurePolicy: Ignore}}\n" for name in names)
    return "# `make manifests` writes this file.\n" + _FAIL_OPEN + entries


def _entry(hook: type[AdmissionHook]) -> str:
    fields: Json = {
        "admissionReviewVersions": ["v1"],
        "clientConfig": {"service": {"name": "fluxward", "namespace": NAMESPACE, "path": hook.path}},
        "failurePolicy": hook.failure_policy.value,
        "sideEffects": "NoneOnDryRun" if hook.has_side_effects else "None",
        "timeoutSeconds": hook.timeout,
        **hook.selectors,
        **({"rules": hook.rules()} if hook.ships_with_rules() else {}),
    }
    body = yaml.safe_dump(fields, default_flow_style=None, sort_keys=False, width=100)
    body += "matchConditions:\n" if hook.conditions else ""
    for name, expression in hook.conditions.items():
        lines = "".join(f"    {line.strip()}\n" for line in expression.strip().splitlines())
        body += f"- name: {name}\n  expression: >-\n{lines}"
    comment = textwrap.indent(inspect.cleandoc(hook.__doc__ or ""), "  # ")
    return f"{comment}\n  - name: {hook.name}\n{textwrap.indent(body, '    ')}"

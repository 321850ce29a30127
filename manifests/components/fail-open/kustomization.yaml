# `make manifests` writes this file.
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
        - {name: graph.fluxward.io, failurePolicy: Ignore}
        - {name: fence-unmarked.fluxward.io, failurePolicy: Ignore}
        - {name: fence.fluxward.io, failurePolicy: Ignore}
        - {name: helm-graph.fluxward.io, failurePolicy: Ignore}
        - {name: helm-window.fluxward.io, failurePolicy: Ignore}
        - {name: hold-guard.fluxward.io, failurePolicy: Ignore}
        - {name: migration.fluxward.io, failurePolicy: Ignore}
        - {name: older-flux.prune.fluxward.io, failurePolicy: Ignore}
        - {name: policy.fluxward.io, failurePolicy: Ignore}
        - {name: probe.fluxward.io, failurePolicy: Ignore}
        - {name: provider-guard.fluxward.io, failurePolicy: Ignore}
        - {name: prune.fluxward.io, failurePolicy: Ignore}
        - {name: release-guard.fluxward.io, failurePolicy: Ignore}
        - {name: release.fluxward.io, failurePolicy: Ignore}
        - {name: remediation.fluxward.io, failurePolicy: Ignore}
        - {name: suspension.fluxward.io, failurePolicy: Ignore}
        - {name: tenant-warning.fluxward.io, failurePolicy: Ignore}
        - {name: tenant.fluxward.io, failurePolicy: Ignore}
        - {name: window-name.fluxward.io, failurePolicy: Ignore}
        - {name: window.fluxward.io, failurePolicy: Ignore}

# Written by the real controller. To record it again, see CONTRIBUTING.md.
applying-a-typo:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Fetching manifests for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 59m30s
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Reconciliation in progress
      observedGeneration: 1
      reason: Progressing
      status: Unknown
      type: Ready
    history:
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: ReconciliationSucceeded
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
      totalReconciliations: 1
    inventory:
      entries:
      - id: recorded-namespace_a_kustomize.toolkit.fluxcd.io_Kustomization
        v: v1
      - id: recorded-namespace_b_kustomize.toolkit.fluxcd.io_Kustomization
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    observedGeneration: 1
applying-the-next-commit:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Fetching manifests for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 59m30s
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Reconciliation in progress
      observedGeneration: 1
      reason: Progressing
      status: Unknown
      type: Ready
    history:
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: ReconciliationFailed
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
      totalReconciliations: 1
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa4
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: ReconciliationSucceeded
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa5
      totalReconciliations: 1
    inventory:
      entries:
      - id: recorded-namespace_a_kustomize.toolkit.fluxcd.io_Kustomization
        v: v1
      - id: recorded-namespace_b_kustomize.toolkit.fluxcd.io_Kustomization
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa5
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    observedGeneration: 1
first-install:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'install' action with timeout of 5m0s
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'install' action with timeout of 5m0s
      observedGeneration: 1
      reason: Progressing
      status: Unknown
      type: Ready
    helmChart: recorded-namespace/recorded-namespace-umbrella
    observedGeneration: -1
first-step:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Reconciliation in progress
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Reconciliation in progress
      observedGeneration: 1
      reason: Progressing
      status: Unknown
      type: Ready
first-upgrade:
  generation: 2
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'upgrade' action with timeout of 5m0s
      observedGeneration: 2
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'upgrade' action with timeout of 5m0s
      observedGeneration: 2
      reason: Progressing
      status: Unknown
      type: Ready
    helmChart: recorded-namespace/recorded-namespace-umbrella
    history:
    - action: install
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: digest
      digest: digest
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: umbrella
      namespace: recorded-namespace
      status: deployed
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_a_kustomize.toolkit.fluxcd.io_Kustomization
        v: v1
      - id: recorded-namespace_b_kustomize.toolkit.fluxcd.io_Kustomization
        v: v1
    lastAttemptedConfigDigest: digest
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
last-step:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Applying step 1/2 "step-1"
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Reconciliation in progress
      observedGeneration: 1
      reason: Progressing
      status: Unknown
      type: Ready

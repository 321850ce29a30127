# Written by the real controller. To record it again, see CONTRIBUTING.md.
build-failed:
  generation: 3
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Building manifests for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 59m30s
      observedGeneration: 3
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'failed to decode Kubernetes YAML from /tmp/kustomization/bad/config.yaml: MalformedYAMLError: yaml:
        line 1: did not find expected '','' or '']'''
      observedGeneration: 3
      reason: BuildFailed
      status: 'False'
      type: Ready
    history:
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: ReconciliationSucceeded
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    inventory:
      entries:
      - id: recorded-namespace_db__ConfigMap
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastHandledReconcileAt: request
    observedGeneration: 1
building:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Building manifests for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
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
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    inventory:
      entries:
      - id: recorded-namespace_db__ConfigMap
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    observedGeneration: 1
fetching:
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
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    inventory:
      entries:
      - id: recorded-namespace_db__ConfigMap
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    observedGeneration: 1
first-apply-failed:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Detecting drift for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout of
        59m30s
      observedGeneration: 1
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'ConfigMap/absent/db not found: namespaces "absent" not found

        '
      observedGeneration: 1
      reason: ReconciliationFailed
      status: 'False'
      type: Ready
    history:
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: ReconciliationFailed
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    observedGeneration: -1
first-build-failed:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Building manifests for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 59m30s
      observedGeneration: 1
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'failed to decode Kubernetes YAML from /tmp/kustomization/bad/config.yaml: MalformedYAMLError: yaml:
        line 1: did not find expected '','' or '']'''
      observedGeneration: 1
      reason: BuildFailed
      status: 'False'
      type: Ready
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    observedGeneration: -1
first-health-check-failed:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running health checks for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 59m30s
      observedGeneration: 1
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'health check failed after 1s: failed early due to stalled resources: [HelmRelease/recorded-namespace/gate
        status: ''Failed'']'
      observedGeneration: 1
      reason: HealthCheckFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'failed early due to stalled resources: [HelmRelease/recorded-namespace/gate status: ''Failed'']'
      observedGeneration: 1
      reason: HealthCheckFailed
      status: 'False'
      type: Healthy
    history:
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: HealthCheckFailed
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    inventory:
      entries:
      - id: recorded-namespace_unhealthy__ConfigMap
        v: v1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    observedGeneration: -1
first-run:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running health checks for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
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
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running health checks for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 59m30s
      observedGeneration: 1
      reason: Progressing
      status: Unknown
      type: Healthy
    inventory:
      entries:
      - id: recorded-namespace_unhealthy__ConfigMap
        v: v1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    observedGeneration: -1
first-wait:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: dependency 'recorded-namespace/bad' is not ready
      observedGeneration: 1
      reason: DependencyNotReady
      status: 'False'
      type: Ready
    observedGeneration: -1
health-check-failed:
  generation: 5
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running health checks for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 59m30s
      observedGeneration: 5
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'health check failed after 1s: failed early due to stalled resources: [HelmRelease/recorded-namespace/gate
        status: ''Failed'']'
      observedGeneration: 5
      reason: HealthCheckFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'failed early due to stalled resources: [HelmRelease/recorded-namespace/gate status: ''Failed'']'
      observedGeneration: 5
      reason: HealthCheckFailed
      status: 'False'
      type: Healthy
    history:
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: HealthCheckFailed
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: ReconciliationSucceeded
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    inventory:
      entries:
      - id: recorded-namespace_db__ConfigMap
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastHandledReconcileAt: request
    observedGeneration: 1
no-source:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: GitRepository.source.toolkit.fluxcd.io "absent" not found
      observedGeneration: 1
      reason: ArtifactFailed
      status: 'False'
      type: Ready
    observedGeneration: -1
no-variables:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Building manifests for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 59m30s
      observedGeneration: 1
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'post build failed for ''ConfigMap.v1.[noGrp]/variables'': substitute from ''ConfigMap/vars'' error:
        configmaps "vars" not found'
      observedGeneration: 1
      reason: BuildFailed
      status: 'False'
      type: Ready
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    observedGeneration: -1
ready:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Applied revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1'
      observedGeneration: 1
      reason: ReconciliationSucceeded
      status: 'True'
      type: Ready
    history:
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: ReconciliationSucceeded
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    inventory:
      entries:
      - id: recorded-namespace_db__ConfigMap
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    observedGeneration: 1
recovered:
  generation: 6
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Applied revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1'
      observedGeneration: 6
      reason: ReconciliationSucceeded
      status: 'True'
      type: Ready
    history:
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: ReconciliationSucceeded
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: HealthCheckFailed
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    inventory:
      entries:
      - id: recorded-namespace_db__ConfigMap
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastHandledReconcileAt: request
    observedGeneration: 6
retrying:
  generation: 5
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Building manifests for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 59m30s
      observedGeneration: 5
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Reconciliation in progress
      observedGeneration: 5
      reason: Progressing
      status: Unknown
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'failed early due to stalled resources: [HelmRelease/recorded-namespace/gate status: ''Failed'']'
      observedGeneration: 5
      reason: HealthCheckFailed
      status: 'False'
      type: Healthy
    history:
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: HealthCheckFailed
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: ReconciliationSucceeded
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    inventory:
      entries:
      - id: recorded-namespace_db__ConfigMap
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastHandledReconcileAt: request
    observedGeneration: 1
waiting:
  generation: 2
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'dependency ''recorded-namespace/absent'' not found: kustomizations.kustomize.toolkit.fluxcd.io "absent"
        not found'
      observedGeneration: 2
      reason: DependencyNotReady
      status: 'False'
      type: Ready
    history:
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: ReconciliationSucceeded
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      totalReconciliations: 1
    inventory:
      entries:
      - id: recorded-namespace_db__ConfigMap
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
    lastHandledReconcileAt: request
    observedGeneration: 1
waiting-after-failed-build:
  generation: 4
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Building manifests for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 59m30s
      observedGeneration: 4
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'dependency ''recorded-namespace/absent'' not found: kustomizations.kustomize.toolkit.fluxcd.io "absent"
        not found'
      observedGeneration: 4
      reason: DependencyNotReady
      status: 'False'
      type: Ready
    history:
    - digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstReconciled: '2026-01-01T00:00:00Z'
      lastReconciled: '2026-01-01T00:00:00Z'
      lastReconciledDuration: 1s
      lastReconciledStatus: ReconciliationSucceeded
      metadata:
        revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      totalReconciliations: 1
    inventory:
      entries:
      - id: recorded-namespace_db__ConfigMap
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastHandledReconcileAt: request
    observedGeneration: 1

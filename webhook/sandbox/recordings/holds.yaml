# Written by the real controller. To record it again, see CONTRIBUTING.md.
helmrelease-ready:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm install succeeded for release recorded-namespace/web.v1 with chart sample@1.0.0
      observedGeneration: 1
      reason: InstallSucceeded
      status: 'True'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm install succeeded for release recorded-namespace/web.v1 with chart sample@1.0.0
      observedGeneration: 1
      reason: InstallSucceeded
      status: 'True'
      type: Released
    helmChart: recorded-namespace/recorded-namespace-web
    history:
    - action: install
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: web
      namespace: recorded-namespace
      status: deployed
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_web-release__ConfigMap
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
helmrelease-uninstalled:
  generation: 2
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'install' action with timeout of 1s
      observedGeneration: 2
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'install' action with timeout of 1s
      observedGeneration: 2
      reason: Progressing
      status: Unknown
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/web with chart sample@1.0.0: timeout waiting
        for: [Job/recorded-namespace/job status: ''InProgress'']'
      observedGeneration: 2
      reason: UpgradeFailed
      status: 'False'
      type: Released
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm uninstall remediation for release recorded-namespace/web.v2 with chart sample@1.0.0 succeeded
      observedGeneration: 2
      reason: UninstallSucceeded
      status: 'True'
      type: Remediated
    failures: 1
    helmChart: recorded-namespace/recorded-namespace-web
    history:
    - action: uninstall-remediation
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      deleted: '2026-01-01T00:00:00Z'
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: web
      namespace: recorded-namespace
      status: uninstalling
      version: 2
    - action: uninstall-remediation
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa4
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: web
      namespace: recorded-namespace
      status: deployed
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_web-release__ConfigMap
        v: v1
      - id: recorded-namespace_job_batch_Job
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 2
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
    upgradeFailures: 1
helmrelease-uninstalling:
  generation: 2
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'uninstall' action with timeout of 1m0s
      observedGeneration: 2
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/web with chart sample@1.0.0: timeout waiting
        for: [Job/recorded-namespace/job status: ''InProgress'']'
      observedGeneration: 2
      reason: UpgradeFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/web with chart sample@1.0.0: timeout waiting
        for: [Job/recorded-namespace/job status: ''InProgress'']'
      observedGeneration: 2
      reason: UpgradeFailed
      status: 'False'
      type: Released
    failures: 1
    helmChart: recorded-namespace/recorded-namespace-web
    history:
    - action: upgrade
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: web
      namespace: recorded-namespace
      status: failed
      version: 2
    - apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa4
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: web
      namespace: recorded-namespace
      status: deployed
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_web-release__ConfigMap
        v: v1
      - id: recorded-namespace_job_batch_Job
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 2
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
    upgradeFailures: 1
kustomization-health-checking:
  generation: 2
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running health checks for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 5m0s
      observedGeneration: 2
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Reconciliation in progress
      observedGeneration: 2
      reason: Progressing
      status: Unknown
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running health checks for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 5m0s
      observedGeneration: 2
      reason: Progressing
      status: Unknown
      type: Healthy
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
      - id: recorded-namespace_app__ConfigMap
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    observedGeneration: 1
kustomization-ready:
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
      - id: recorded-namespace_app__ConfigMap
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    observedGeneration: 1
kustomization-unhealthy:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running health checks for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 30s
      observedGeneration: 1
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'health check failed after 1s: timeout waiting for: [Kustomization/recorded-namespace/app status:
        ''InProgress'']'
      observedGeneration: 1
      reason: HealthCheckFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'timeout waiting for: [Kustomization/recorded-namespace/app status: ''InProgress'']'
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
      - id: recorded-namespace_app_kustomize.toolkit.fluxcd.io_Kustomization
        v: v1
      - id: recorded-namespace_db_kustomize.toolkit.fluxcd.io_Kustomization
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastHandledReconcileAt: request
    observedGeneration: 1
kustomization-waiting:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: dependency 'recorded-namespace/db' revision is not up to date
      observedGeneration: 1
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
      - id: recorded-namespace_app__ConfigMap
        v: v1
    lastAppliedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
    lastAttemptedRevision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
    lastHandledReconcileAt: request
    observedGeneration: 1

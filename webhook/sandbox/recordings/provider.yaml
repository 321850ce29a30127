# Written by the real controller. To record it again, see CONTRIBUTING.md.
edited-outside-its-window:
  generation: 3
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Reconciliation finished in 1s
      observedGeneration: 2
      reason: ReconciliationSucceeded
      status: 'True'
      type: Ready
    exportedInputs:
    - id: '1'
      version: '1'
    lastExportedRevision: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastHandledForceAt: request
    lastHandledReconcileAt: request
    nextSchedule:
      cron: 0 1 * * *
      timeZone: UTC
      when: '2026-01-01T00:00:00Z'
      window: 3h0m0s
exported:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Reconciliation finished in 1s
      observedGeneration: 1
      reason: ReconciliationSucceeded
      status: 'True'
      type: Ready
    exportedInputs:
    - id: '1'
      version: '1'
    lastExportedRevision: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
first-fetch-failed:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Reconciliation in progress
      observedGeneration: 1
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'failed to call ExternalService provider: external service ''http://127.0.0.1:80/recorded-namespace/versions''
        returned HTTP 404'
      observedGeneration: 1
      reason: ReconciliationFailed
      status: 'False'
      type: Ready
never-exported:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Reconciliation skipped, next scheduled at 2026-01-01T00:00:00Z
      observedGeneration: 1
      reason: SkippedDueToSchedule
      status: 'True'
      type: Ready
    lastHandledForceAt: request
    lastHandledReconcileAt: request
    nextSchedule:
      cron: 0 1 * * *
      timeZone: UTC
      when: '2026-01-01T00:00:00Z'
      window: 3h0m0s

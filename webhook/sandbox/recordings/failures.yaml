# Written by the real controller. To record it again, see docs/sandbox.md.
kustomization-own-outage:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Kustomization/recorded-namespace/from-git dry-run failed (InternalError): Internal error occurred:
        failed calling webhook "graph.fluxward.io": failed to call webhook: Post "https://127.0.0.1:80/validate?timeout=10s":
        dial tcp 127.0.0.1:80: connect: connection refused

        '
      observedGeneration: 1
      reason: ReconciliationFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Detecting drift for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout of
        59m30s
      observedGeneration: 1
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
release-own-outage:
  generation: 2
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/umbrella with chart sample@1.0.0: server-side
        apply failed for object recorded-namespace/from-chart kustomize.toolkit.fluxcd.io/v1, Kind=Kustomization:
        Internal error occurred: failed calling webhook "graph.fluxward.io": failed to call webhook: Post "https://127.0.0.1:80/validate?timeout=10s":
        dial tcp 127.0.0.1:80: connect: connection refused'
      observedGeneration: 2
      reason: UpgradeFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/umbrella with chart sample@1.0.0: server-side
        apply failed for object recorded-namespace/from-chart kustomize.toolkit.fluxcd.io/v1, Kind=Kustomization:
        Internal error occurred: failed calling webhook "graph.fluxward.io": failed to call webhook: Post "https://127.0.0.1:80/validate?timeout=10s":
        dial tcp 127.0.0.1:80: connect: connection refused'
      observedGeneration: 2
      reason: UpgradeFailed
      status: 'False'
      type: Released
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Failed to upgrade after 1 attempt(s)
      observedGeneration: 2
      reason: RetriesExceeded
      status: 'True'
      type: Stalled

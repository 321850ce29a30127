# Written by the real controller. To record it again, see CONTRIBUTING.md.
kustomization-child-unhealthy:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'failed early due to stalled resources: [HelmRelease/recorded-namespace/child status: ''Failed'']'
      observedGeneration: 1
      reason: HealthCheckFailed
      status: 'False'
      type: Healthy
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'health check failed after 1s: failed early due to stalled resources: [HelmRelease/recorded-namespace/child
        status: ''Failed'']'
      observedGeneration: 1
      reason: HealthCheckFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running health checks for revision main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 with a timeout
        of 59m30s
      observedGeneration: 1
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
kustomization-no-crd:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Widget/recorded-namespace/a dry-run failed: no matches for kind "Widget" in version "example.com/v1"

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
kustomization-no-namespace:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'ConfigMap/late/a not found: namespaces "late" not found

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
kustomization-no-rights:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'ConfigMap/recorded-namespace/app dry-run failed (Forbidden): configmaps "app" is forbidden: User
        "system:serviceaccount:recorded-namespace:deployer" cannot patch resource "configmaps" in API group "" in
        the namespace "recorded-namespace"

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
kustomization-silent-webhook:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'ConfigMap/recorded-namespace/app dry-run failed (InternalError): Internal error occurred: failed
        calling webhook "check.example.com": failed to call webhook: Post "https://127.0.0.1:80/?timeout=10s": dial
        tcp 127.0.0.1:80: connect: connection refused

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
release-no-crd:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm install failed for release recorded-namespace/app with chart sample@1.0.0: unable to build
        kubernetes objects from release manifest: resource mapping not found for name: "b" namespace: "recorded-namespace"
        from "": no matches for kind "Widget" in version "example.com/v1"

        ensure CRDs are installed first'
      observedGeneration: 1
      reason: InstallFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'install' action with timeout of 5m0s
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm install failed for release recorded-namespace/app with chart sample@1.0.0: unable to build
        kubernetes objects from release manifest: resource mapping not found for name: "b" namespace: "recorded-namespace"
        from "": no matches for kind "Widget" in version "example.com/v1"

        ensure CRDs are installed first'
      observedGeneration: 1
      reason: InstallFailed
      status: 'False'
      type: Released
release-no-namespace:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm install failed for release recorded-namespace/app with chart sample@1.0.0: server-side apply
        failed for object late/b /v1, Kind=ConfigMap: namespaces "late" not found'
      observedGeneration: 1
      reason: InstallFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm install failed for release recorded-namespace/app with chart sample@1.0.0: server-side apply
        failed for object late/b /v1, Kind=ConfigMap: namespaces "late" not found'
      observedGeneration: 1
      reason: InstallFailed
      status: 'False'
      type: Released
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Failed to install after 1 attempt(s)
      observedGeneration: 1
      reason: RetriesExceeded
      status: 'True'
      type: Stalled
release-no-rights:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Could not determine release state: failed to retrieve last release from storage: query: failed to
        query with labels: secrets is forbidden: User "system:serviceaccount:recorded-namespace:deployer" cannot
        list resource "secrets" in API group "" in the namespace "recorded-namespace"'
      observedGeneration: 1
      reason: StateError
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Fulfilling prerequisites
      observedGeneration: 1
      reason: Progressing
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
release-rolled-back:
  generation: 2
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm rollback to previous release recorded-namespace/app.v1 with chart sample@1.0.0 succeeded
      observedGeneration: 2
      reason: RollbackSucceeded
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/app with chart sample@1.0.0: failed to create
        resource: server-side apply failed for object late/b /v1, Kind=ConfigMap: namespaces "late" not found'
      observedGeneration: 2
      reason: UpgradeFailed
      status: 'False'
      type: Released
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm rollback to previous release recorded-namespace/app.v1 with chart sample@1.0.0 succeeded
      observedGeneration: 2
      reason: RollbackSucceeded
      status: 'True'
      type: Remediated
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Failed to upgrade after 1 attempt(s)
      observedGeneration: 2
      reason: RetriesExceeded
      status: 'True'
      type: Stalled
release-stalled-after-a-wait:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: reconciliation in progress
      observedGeneration: 1
      reason: Progressing
      status: Unknown
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm install failed for release recorded-namespace/app with chart sample@1.0.0: server-side apply
        failed for object late/b /v1, Kind=ConfigMap: namespaces "late" not found'
      observedGeneration: 1
      reason: InstallFailed
      status: 'False'
      type: Released
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Failed to install after 1 attempt(s)
      observedGeneration: 1
      reason: RetriesExceeded
      status: 'True'
      type: Stalled
release-workload-unhealthy:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm install failed for release recorded-namespace/app with chart sample@1.0.0: timeout waiting
        for: [Deployment/recorded-namespace/web status: ''InProgress'']'
      observedGeneration: 1
      reason: InstallFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm install failed for release recorded-namespace/app with chart sample@1.0.0: timeout waiting
        for: [Deployment/recorded-namespace/web status: ''InProgress'']'
      observedGeneration: 1
      reason: InstallFailed
      status: 'False'
      type: Released
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Failed to install after 1 attempt(s)
      observedGeneration: 1
      reason: RetriesExceeded
      status: 'True'
      type: Stalled

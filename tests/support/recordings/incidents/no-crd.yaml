# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: widgets, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: widgets
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:28:05Z', message: 'Detecting drift for revision main@sha1:fa847efa143e73d43b5549b6e023678101767dc9
        with a timeout of 59m30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:28:05Z', message: 'Widget/recorded-namespace/one dry-run failed: no matches
        for kind "Widget" in version "example.test/v1"

        ', observedGeneration: 1, reason: ReconciliationFailed, status: 'False', type: Ready}
    history:
    - digest: sha256:120974b949e95af0201be3fcf11e6ae8ef5f9e374831f7261706f18e85359c2b
      firstReconciled: '2026-12-25T11:28:05Z'
      lastReconciled: '2026-12-25T11:28:05Z'
      lastReconciledDuration: 711.723655ms
      lastReconciledStatus: ReconciliationFailed
      metadata: {revision: 'main@sha1:fa847efa143e73d43b5549b6e023678101767dc9'}
      totalReconciliations: 1
    lastAttemptedRevision: main@sha1:fa847efa143e73d43b5549b6e023678101767dc9
    observedGeneration: -1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:83cf28494c7c15fc0f6e467ffa60a88c04e3a73495a25666d6a5c4a4ac7a283d', lastUpdateTime: '2026-12-25T11:28:03Z',
      path: gitrepository/recorded-namespace/fleet/fa847efa143e73d43b5549b6e023678101767dc9.tar.gz, revision: 'main@sha1:fa847efa143e73d43b5549b6e023678101767dc9',
      size: 205, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/fa847efa143e73d43b5549b6e023678101767dc9.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:28:03Z', message: 'stored artifact for revision ''main@sha1:fa847efa143e73d43b5549b6e023678101767dc9''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:28:03Z', message: 'stored artifact for revision ''main@sha1:fa847efa143e73d43b5549b6e023678101767dc9''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198082841441763'
    observedGeneration: 1
readAt: '2026-12-25T11:28:06Z'

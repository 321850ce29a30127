# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T15:54:02Z', generation: 1, name: app, namespace: recorded-namespace}
  spec:
    force: false
    healthChecks:
    - {kind: Deployment, name: web}
    interval: 1h
    path: app
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T15:54:03Z', message: 'Running health checks for revision main@sha1:843a09bcb9a701239fa94373a253c2d7832bbf3b
        with a timeout of 59m30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T15:54:03Z', message: 'health check failed after 22.439832ms: resource Deployment.apps
        web is namespace scoped, but namespace is not set', observedGeneration: 1, reason: HealthCheckFailed, status: 'False',
      type: Ready}
    - {lastTransitionTime: '2026-12-25T15:54:03Z', message: 'resource Deployment.apps web is namespace scoped, but
        namespace is not set', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:5307e02b61198061fe17d91cbfa49b044eda98726ba2c01f472e1f3475c80752
      firstReconciled: '2026-12-25T15:54:03Z'
      lastReconciled: '2026-12-25T15:54:03Z'
      lastReconciledDuration: 498.357358ms
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:843a09bcb9a701239fa94373a253c2d7832bbf3b'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_app__ConfigMap, v: v1}
    lastAttemptedRevision: main@sha1:843a09bcb9a701239fa94373a253c2d7832bbf3b
    observedGeneration: -1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {creationTimestamp: '2026-12-25T15:54:01Z', generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:556aa9a97d7e4d44dc22e260b50fce8fe8a2dab1e7707d732a281d55a1970e9d', lastUpdateTime: '2026-12-25T15:54:02Z',
      path: gitrepository/recorded-namespace/fleet/843a09bcb9a701239fa94373a253c2d7832bbf3b.tar.gz, revision: 'main@sha1:843a09bcb9a701239fa94373a253c2d7832bbf3b',
      size: 206, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/843a09bcb9a701239fa94373a253c2d7832bbf3b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T15:54:02Z', message: 'stored artifact for revision ''main@sha1:843a09bcb9a701239fa94373a253c2d7832bbf3b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T15:54:02Z', message: 'stored artifact for revision ''main@sha1:843a09bcb9a701239fa94373a253c2d7832bbf3b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798214041172333252'
    observedGeneration: 1
readAt: '2026-12-25T15:54:04Z'

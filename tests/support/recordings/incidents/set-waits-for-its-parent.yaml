# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: parent, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: parent
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:31:33Z', message: 'Running health checks for revision main@sha1:7fa161daa23e74636822ea195d7a09fbf1a08eae
        with a timeout of 30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:31:33Z', message: 'health check failed after 30.132164797s: timeout waiting
        for: [ResourceSet/recorded-namespace/set status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed,
      status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:31:33Z', message: 'timeout waiting for: [ResourceSet/recorded-namespace/set
        status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:abb90cfef7f6c2d5608b2200cbec2b4d39376cdd493a22dbd1a6d78beef07c3b
      firstReconciled: '2026-12-25T11:31:33Z'
      lastReconciled: '2026-12-25T11:31:33Z'
      lastReconciledDuration: 31.114947402s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:7fa161daa23e74636822ea195d7a09fbf1a08eae'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_set_fluxcd.controlplane.io_ResourceSet, v: v1}
    lastAttemptedRevision: main@sha1:7fa161daa23e74636822ea195d7a09fbf1a08eae
    observedGeneration: -1
- apiVersion: fluxcd.controlplane.io/v1
  kind: ResourceSet
  metadata:
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: parent, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: set
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: parent, namespace: recorded-namespace,
      ready: true}
    resources:
    - apiVersion: v1
      data: {}
      kind: ConfigMap
      metadata: {name: from-set, namespace: recorded-namespace}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:31:04Z', message: Reconciliation in progress, observedGeneration: 1, reason: ProgressingWithRetry,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:31:04Z', message: 'Retrying dependency check: dependency kustomize.toolkit.fluxcd.io/v1/Kustomization/recorded-namespace/parent
        not ready: status InProgress', observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:28d710ac1ad01cc53c767ec41e4f57a3ee33330f685fc0a9c7c355897ac4877a', lastUpdateTime: '2026-12-25T11:31:01Z',
      path: gitrepository/recorded-namespace/fleet/7fa161daa23e74636822ea195d7a09fbf1a08eae.tar.gz, revision: 'main@sha1:7fa161daa23e74636822ea195d7a09fbf1a08eae',
      size: 533, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/7fa161daa23e74636822ea195d7a09fbf1a08eae.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:31:01Z', message: 'stored artifact for revision ''main@sha1:7fa161daa23e74636822ea195d7a09fbf1a08eae''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:31:01Z', message: 'stored artifact for revision ''main@sha1:7fa161daa23e74636822ea195d7a09fbf1a08eae''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198261341926953'
    observedGeneration: 1
readAt: '2026-12-25T11:31:34Z'

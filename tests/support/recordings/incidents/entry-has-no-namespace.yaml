# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: fluxcd.controlplane.io/v1
  kind: ResourceSet
  metadata: {creationTimestamp: '2026-12-25T11:37:18Z', generation: 1, name: set, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {apiVersion: v1, kind: ConfigMap, name: there, ready: true}
    resources:
    - apiVersion: v1
      data: {}
      kind: ConfigMap
      metadata: {name: from-set, namespace: recorded-namespace}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:37:18Z', message: Reconciliation in progress, observedGeneration: 1, reason: ProgressingWithRetry,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:37:18Z', message: 'Retrying dependency check: dependency v1/ConfigMap/there
        not found: an empty namespace may not be set when a resource name is provided', observedGeneration: 1, reason: DependencyNotReady,
      status: 'False', type: Ready}
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {creationTimestamp: '2026-12-25T11:37:16Z', generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:3c54bb09e69e3cd866b36638e4108cab5917b487bac4b3e59114ee9f302d7703', lastUpdateTime: '2026-12-25T11:37:17Z',
      path: gitrepository/recorded-namespace/fleet/359b104fc38432c423379a65d2fa9c9ae5740074.tar.gz, revision: 'main@sha1:359b104fc38432c423379a65d2fa9c9ae5740074',
      size: 320, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/359b104fc38432c423379a65d2fa9c9ae5740074.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:37:17Z', message: 'stored artifact for revision ''main@sha1:359b104fc38432c423379a65d2fa9c9ae5740074''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:37:17Z', message: 'stored artifact for revision ''main@sha1:359b104fc38432c423379a65d2fa9c9ae5740074''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198636740124148'
    observedGeneration: 1
readAt: '2026-12-25T11:37:19Z'

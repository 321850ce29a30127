# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: apps, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: apps
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:30:50Z', message: 'Detecting drift for revision main@sha1:fd4fc64df5167059b0450c929cb009884ebd628f
        with a timeout of 59m30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:30:50Z', message: 'Kustomization/recorded-namespace/shop dry-run failed
        (InternalError): Internal error occurred: failed calling webhook "graph.fluxward.io": failed to call webhook:
        Post "https://127.0.0.1:80/validate?timeout=10s": EOF

        ', observedGeneration: 1, reason: ReconciliationFailed, status: 'False', type: Ready}
    history:
    - digest: sha256:051d6148b0ba298bc57da0faab14cecec8d0c67ca6cf97180a8ca1247b65b0af
      firstReconciled: '2026-12-25T11:30:50Z'
      lastReconciled: '2026-12-25T11:30:50Z'
      lastReconciledDuration: 1.065689883s
      lastReconciledStatus: ReconciliationFailed
      metadata: {revision: 'main@sha1:fd4fc64df5167059b0450c929cb009884ebd628f'}
      totalReconciliations: 1
    - digest: sha256:36ea0aec806f6504f90f12c6279d2a10dc30ff0e059cad589223ab2eb1d446ef
      firstReconciled: '2026-12-25T11:30:47Z'
      lastReconciled: '2026-12-25T11:30:47Z'
      lastReconciledDuration: 473.627517ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:884e3d70cac6fe470b15a1060d0057cdb81e4f2b'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_shop_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
    lastAppliedRevision: main@sha1:884e3d70cac6fe470b15a1060d0057cdb81e4f2b
    lastAttemptedRevision: main@sha1:fd4fc64df5167059b0450c929cb009884ebd628f
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: shop
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: shop
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:30:50Z', message: 'Applied revision: main@sha1:fd4fc64df5167059b0450c929cb009884ebd628f',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:e39b076e6912e6fc7b99744fdc336b219c17830532fc4c2c18c2e90267c2a5a5
      firstReconciled: '2026-12-25T11:30:49Z'
      lastReconciled: '2026-12-25T11:30:50Z'
      lastReconciledDuration: 743.142639ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:fd4fc64df5167059b0450c929cb009884ebd628f'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_shop__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:fd4fc64df5167059b0450c929cb009884ebd628f
    lastAttemptedRevision: main@sha1:fd4fc64df5167059b0450c929cb009884ebd628f
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:6a4b87a1d8829d6b3c05a7de87d9997c039f9b1f2c3b2130b62e68803d7b89b1', lastUpdateTime: '2026-12-25T11:30:49Z',
      path: gitrepository/recorded-namespace/fleet/fd4fc64df5167059b0450c929cb009884ebd628f.tar.gz, revision: 'main@sha1:fd4fc64df5167059b0450c929cb009884ebd628f',
      size: 368, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/fd4fc64df5167059b0450c929cb009884ebd628f.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:30:49Z', message: 'stored artifact for revision ''main@sha1:fd4fc64df5167059b0450c929cb009884ebd628f''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:30:49Z', message: 'stored artifact for revision ''main@sha1:fd4fc64df5167059b0450c929cb009884ebd628f''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198249201856070'
    observedGeneration: 1
readAt: '2026-12-25T11:30:52Z'

# Written by the real controllers. To record it again, see docs/sandbox.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    creationTimestamp: '2026-12-25T15:53:17Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: parent, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: a
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: b}
    force: false
    interval: 1h
    path: a
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T15:53:18Z', message: 'dependency ''recorded-namespace/b'' not found: kustomizations.kustomize.toolkit.fluxcd.io
        "b" not found', observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T15:53:15Z', generation: 1, name: parent, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: parent
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T15:53:18Z', message: 'Detecting drift for revision main@sha1:608e5ea637f045493f6db49cf91cda01af23b076
        with a timeout of 59m30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T15:53:18Z', message: 'Kustomization/recorded-namespace/b apply failed: admission
        webhook "graph.fluxward.io" denied the request: Kustomization recorded-namespace/b: dependency cycle: recorded-namespace/b
        -> recorded-namespace/a -> recorded-namespace/b. Remove one of these dependsOn entries. [cycle]

        ', observedGeneration: 1, reason: ReconciliationFailed, status: 'False', type: Ready}
    history:
    - digest: sha256:686001063cd793105f749d5908a3d72898848b77eca68235a13d9cc0ddbd44bc
      firstReconciled: '2026-12-25T15:53:18Z'
      lastReconciled: '2026-12-25T15:53:18Z'
      lastReconciledDuration: 1.804675887s
      lastReconciledStatus: ReconciliationFailed
      metadata: {revision: 'main@sha1:608e5ea637f045493f6db49cf91cda01af23b076'}
      totalReconciliations: 1
    lastAttemptedRevision: main@sha1:608e5ea637f045493f6db49cf91cda01af23b076
    observedGeneration: -1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {creationTimestamp: '2026-12-25T15:53:14Z', generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:e361e8799ec8b38099424c6b9ea6336a2155e97bc67632b4746b9eb89aa5e174', lastUpdateTime: '2026-12-25T15:53:15Z',
      path: gitrepository/recorded-namespace/fleet/608e5ea637f045493f6db49cf91cda01af23b076.tar.gz, revision: 'main@sha1:608e5ea637f045493f6db49cf91cda01af23b076',
      size: 305, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/608e5ea637f045493f6db49cf91cda01af23b076.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T15:53:15Z', message: 'stored artifact for revision ''main@sha1:608e5ea637f045493f6db49cf91cda01af23b076''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T15:53:15Z', message: 'stored artifact for revision ''main@sha1:608e5ea637f045493f6db49cf91cda01af23b076''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798213994159651188'
    observedGeneration: 1
readAt: '2026-12-25T15:53:21Z'

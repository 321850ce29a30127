# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    creationTimestamp: '2026-12-31T11:42:47Z'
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
    - {lastTransitionTime: '2026-12-31T11:42:47Z', message: 'dependency ''recorded-namespace/b'' not found: kustomizations.kustomize.toolkit.fluxcd.io
        "b" not found', observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-31T11:42:45Z', generation: 1, name: parent, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: parent
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T11:42:48Z', message: 'Detecting drift for revision main@sha1:92218c4cb9f357e5a123811336ad800880dd47e2
        with a timeout of 59m30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T11:42:48Z', message: 'Kustomization/recorded-namespace/b dry-run failed (Forbidden):
        admission webhook "graph.fluxward.io" denied the request: Kustomization recorded-namespace/b: dependency
        cycle: recorded-namespace/b -> recorded-namespace/a -> recorded-namespace/b. Remove one of these dependsOn
        entries. Flux has stopped before it applied this. [cycle]

        ', observedGeneration: 1, reason: ReconciliationFailed, status: 'False', type: Ready}
    history:
    - digest: sha256:686001063cd793105f749d5908a3d72898848b77eca68235a13d9cc0ddbd44bc
      firstReconciled: '2026-12-31T11:42:48Z'
      lastReconciled: '2026-12-31T11:42:48Z'
      lastReconciledDuration: 936.99642ms
      lastReconciledStatus: ReconciliationFailed
      metadata: {revision: 'main@sha1:92218c4cb9f357e5a123811336ad800880dd47e2'}
      totalReconciliations: 1
    - digest: sha256:78cea9c297c2c98444514935c36d92a62dabf9010cd684a028020cc76a06a966
      firstReconciled: '2026-12-31T11:42:47Z'
      lastReconciled: '2026-12-31T11:42:47Z'
      lastReconciledDuration: 898.255572ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:943ccd7f0f397ac960df2aa0c7fd79e7ce930a67'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_a_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
    lastAppliedRevision: main@sha1:943ccd7f0f397ac960df2aa0c7fd79e7ce930a67
    lastAttemptedRevision: main@sha1:92218c4cb9f357e5a123811336ad800880dd47e2
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {creationTimestamp: '2026-12-31T11:42:44Z', generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:4327e5d1bab502c16da8724e15d769ce841408fa9db63b9639577509f0c9b052', lastUpdateTime: '2026-12-31T11:42:47Z',
      path: gitrepository/recorded-namespace/fleet/92218c4cb9f357e5a123811336ad800880dd47e2.tar.gz, revision: 'main@sha1:92218c4cb9f357e5a123811336ad800880dd47e2',
      size: 316, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/92218c4cb9f357e5a123811336ad800880dd47e2.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T11:42:47Z', message: 'stored artifact for revision ''main@sha1:92218c4cb9f357e5a123811336ad800880dd47e2''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T11:42:47Z', message: 'stored artifact for revision ''main@sha1:92218c4cb9f357e5a123811336ad800880dd47e2''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798717367528219633'
    observedGeneration: 1
readAt: '2026-12-31T11:42:50Z'

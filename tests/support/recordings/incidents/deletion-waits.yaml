# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:38:52Z'
    deletionTimestamp: '2026-12-31T13:39:18Z'
    finalizers: [finalizers.fluxcd.io]
    generation: 2
    name: app
    namespace: recorded-namespace
  spec:
    deletionPolicy: WaitForTermination
    force: false
    interval: 1h
    path: app
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 10m
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:14Z', message: 'Applied revision: main@sha1:fc74a9e530010071d54dab6127182adb97925d29',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:3303546028da02eb630eb9ffb0fd6de50c66bb95d87a5863028b7f932081b4eb
      firstReconciled: '2026-12-31T13:39:14Z'
      lastReconciled: '2026-12-31T13:39:14Z'
      lastReconciledDuration: 19.99872552s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:fc74a9e530010071d54dab6127182adb97925d29'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_kept_planted.example.test_Widget, v: v1}
    lastAppliedRevision: main@sha1:fc74a9e530010071d54dab6127182adb97925d29
    lastAttemptedRevision: main@sha1:fc74a9e530010071d54dab6127182adb97925d29
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798724321172828510'}
    creationTimestamp: '2026-12-31T13:38:41Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:5b1d626272a1124af8047aecf40bbe90f38a8a630d9be74925c995c2ca10d8e1', lastUpdateTime: '2026-12-31T13:38:49Z',
      path: gitrepository/recorded-namespace/fleet/fc74a9e530010071d54dab6127182adb97925d29.tar.gz, revision: 'main@sha1:fc74a9e530010071d54dab6127182adb97925d29',
      size: 231, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/fc74a9e530010071d54dab6127182adb97925d29.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:38:49Z', message: 'stored artifact for revision ''main@sha1:fc74a9e530010071d54dab6127182adb97925d29''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:38:49Z', message: 'stored artifact for revision ''main@sha1:fc74a9e530010071d54dab6127182adb97925d29''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798724321172828510'
    observedGeneration: 1
- apiVersion: planted.example.test/v1
  kind: Widget
  metadata:
    creationTimestamp: '2026-12-31T13:39:14Z'
    deletionTimestamp: '2026-12-31T13:39:21Z'
    finalizers: [planted.example.test/cleanup]
    generation: 2
    labels: {kustomize.toolkit.fluxcd.io/name: app, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: kept
    namespace: recorded-namespace
readAt: '2026-12-31T13:39:46Z'

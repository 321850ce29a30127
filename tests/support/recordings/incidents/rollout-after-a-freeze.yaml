# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:39:11.527Z fluxward:dependency:0770485636:1'}
    creationTimestamp: '2026-12-31T13:38:53Z'
    generation: 3
    name: app
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: base}
    force: false
    interval: 1h
    path: app
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:42:10Z', message: 'Applied revision: main@sha1:13232fb0407be38f8bed68c577c09a99464e6f9e',
      observedGeneration: 3, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:32ed50b7d1b23e9d2362db6135af4d7428f7f034bf86fc0da4dbc4ed73330b39
      firstReconciled: '2026-12-31T13:42:10Z'
      lastReconciled: '2026-12-31T13:42:10Z'
      lastReconciledDuration: 3.560162605s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:13232fb0407be38f8bed68c577c09a99464e6f9e'}
      totalReconciliations: 1
    - digest: sha256:1f9e5c6ff38bb8ce062339916d32a800fb8b7f222b6169c87cd8f236443016b0
      firstReconciled: '2026-12-31T13:39:34Z'
      lastReconciled: '2026-12-31T13:39:34Z'
      lastReconciledDuration: 21.782254558s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:38f3a7a98debf869e834dc8a8f030fef01ae3c4d'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_app__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:13232fb0407be38f8bed68c577c09a99464e6f9e
    lastAttemptedRevision: main@sha1:13232fb0407be38f8bed68c577c09a99464e6f9e
    lastHandledReconcileAt: 2026-12-31T13:39:11.527Z fluxward:dependency:0770485636:1
    observedGeneration: 3
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/allowed: '{"until":"2026-12-31T14:40:50Z","reason":"TEXT","by":"admin"}', fluxward.io/dependency-mode: strict,
      fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}', fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:38:52Z'
    generation: 3
    name: base
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: base
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:40:55Z', message: 'Applied revision: main@sha1:13232fb0407be38f8bed68c577c09a99464e6f9e',
      observedGeneration: 3, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:451fda2dac420fa0340b1b7bad3baa42da9e57b2bcd9b1197f135bc019f3cb94
      firstReconciled: '2026-12-31T13:40:55Z'
      lastReconciled: '2026-12-31T13:40:55Z'
      lastReconciledDuration: 5.208179128s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:13232fb0407be38f8bed68c577c09a99464e6f9e'}
      totalReconciliations: 1
    - digest: sha256:7efcecc14c920e1f4613e14cd2cf24fb031c30a1ca3fdc47d5aabb8900142a42
      firstReconciled: '2026-12-31T13:39:09Z'
      lastReconciled: '2026-12-31T13:39:09Z'
      lastReconciledDuration: 15.722501611s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:38f3a7a98debf869e834dc8a8f030fef01ae3c4d'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_base__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:13232fb0407be38f8bed68c577c09a99464e6f9e
    lastAttemptedRevision: main@sha1:13232fb0407be38f8bed68c577c09a99464e6f9e
    observedGeneration: 3
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798724386161192639'}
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
    artifact: {digest: 'sha256:ae5503e6870bee1ad29455967844747248ff28f7dfa4d3117eee0407eb2cb5ba', lastUpdateTime: '2026-12-31T13:39:54Z',
      path: gitrepository/recorded-namespace/fleet/13232fb0407be38f8bed68c577c09a99464e6f9e.tar.gz, revision: 'main@sha1:13232fb0407be38f8bed68c577c09a99464e6f9e',
      size: 256, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/13232fb0407be38f8bed68c577c09a99464e6f9e.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:55Z', message: 'stored artifact for revision ''main@sha1:13232fb0407be38f8bed68c577c09a99464e6f9e''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:39:55Z', message: 'stored artifact for revision ''main@sha1:13232fb0407be38f8bed68c577c09a99464e6f9e''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798724386161192639'
    observedGeneration: 1
readAt: '2026-12-31T13:42:10Z'

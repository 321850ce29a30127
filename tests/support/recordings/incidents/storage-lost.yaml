# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '1798724409834736323'}
    creationTimestamp: '2026-12-31T13:38:52Z'
    generation: 1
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
    - {lastTransitionTime: '2026-12-31T13:40:20Z', message: 'Applied revision: main@sha1:3cece930bf22106caa65f40f257fd7cdad343760',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:fdf4c0e418c3ed6ac4172b9428bc552631734d5d327f9a657c21314185a9eb11
      firstReconciled: '2026-12-31T13:39:33Z'
      lastReconciled: '2026-12-31T13:40:20Z'
      lastReconciledDuration: 8.900309719s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:3cece930bf22106caa65f40f257fd7cdad343760'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_app__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:3cece930bf22106caa65f40f257fd7cdad343760
    lastAttemptedRevision: main@sha1:3cece930bf22106caa65f40f257fd7cdad343760
    lastHandledReconcileAt: '1798724409834736323'
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '1798724394196834595'}
    creationTimestamp: '2026-12-31T13:38:52Z'
    generation: 1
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
    - {lastTransitionTime: '2026-12-31T13:40:08Z', message: 'Applied revision: main@sha1:3cece930bf22106caa65f40f257fd7cdad343760',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:a450fe0907dca0b9136a1b8a9e4f4affaa5105ec2fc159367ecf0b76c4f0a276
      firstReconciled: '2026-12-31T13:39:08Z'
      lastReconciled: '2026-12-31T13:40:08Z'
      lastReconciledDuration: 12.803404689s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:3cece930bf22106caa65f40f257fd7cdad343760'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_base__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:3cece930bf22106caa65f40f257fd7cdad343760
    lastAttemptedRevision: main@sha1:3cece930bf22106caa65f40f257fd7cdad343760
    lastHandledReconcileAt: '1798724394196834595'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798724382250370913'}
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
    artifact: {digest: 'sha256:484bee9be43dd3f3ef4fbda615201cb5912a1fdf063da0e1bcfc952d22dbdf1f', lastUpdateTime: '2026-12-31T13:39:50Z',
      path: gitrepository/recorded-namespace/fleet/3cece930bf22106caa65f40f257fd7cdad343760.tar.gz, revision: 'main@sha1:3cece930bf22106caa65f40f257fd7cdad343760',
      size: 256, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/3cece930bf22106caa65f40f257fd7cdad343760.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:51Z', message: 'stored artifact for revision ''main@sha1:3cece930bf22106caa65f40f257fd7cdad343760''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:39:50Z', message: 'stored artifact for revision ''main@sha1:3cece930bf22106caa65f40f257fd7cdad343760''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798724382250370913'
    observedGeneration: 1
readAt: '2026-12-31T13:40:24Z'

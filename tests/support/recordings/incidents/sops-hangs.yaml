# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: secrets, namespace: recorded-namespace}
  spec:
    decryption:
      provider: sops
      secretRef: {name: keys}
    force: false
    interval: 1h
    path: secrets
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:29:34Z', message: 'Building manifests for revision main@sha1:e2d19c2a486d9c053e73bf5aa63cbb99800fc1d4
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:29:34Z', message: Reconciliation in progress, observedGeneration: 1, reason: Progressing,
      status: Unknown, type: Ready}
    lastAttemptedRevision: main@sha1:e2d19c2a486d9c053e73bf5aa63cbb99800fc1d4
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
    artifact: {digest: 'sha256:240d0f7026a16f968feadbab4fea3648e54a48c73eee63c9de571d47e83e7cb7', lastUpdateTime: '2026-12-25T11:29:33Z',
      path: gitrepository/recorded-namespace/fleet/e2d19c2a486d9c053e73bf5aa63cbb99800fc1d4.tar.gz, revision: 'main@sha1:e2d19c2a486d9c053e73bf5aa63cbb99800fc1d4',
      size: 381, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/e2d19c2a486d9c053e73bf5aa63cbb99800fc1d4.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:29:33Z', message: 'stored artifact for revision ''main@sha1:e2d19c2a486d9c053e73bf5aa63cbb99800fc1d4''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:29:33Z', message: 'stored artifact for revision ''main@sha1:e2d19c2a486d9c053e73bf5aa63cbb99800fc1d4''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198172926605614'
    observedGeneration: 1
readAt: '2026-12-25T11:30:34Z'

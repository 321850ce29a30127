# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T15:53:28Z', generation: 1, name: app, namespace: recorded-namespace}
  spec:
    force: false
    healthChecks:
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: absent.example.test}
    interval: 1h
    path: app
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T15:54:00Z', message: 'Running health checks for revision main@sha1:2591e5deb515c554e413ad1fabec9363b6a432a4
        with a timeout of 30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T15:54:00Z', message: 'health check failed after 30.118750388s: timeout waiting
        for: [CustomResourceDefinition/absent.example.test status: ''NotFound'']', observedGeneration: 1, reason: HealthCheckFailed,
      status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-25T15:54:00Z', message: 'timeout waiting for: [CustomResourceDefinition/absent.example.test
        status: ''NotFound'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:2b00729d309099b1c5b5ea8ac973f090b6ebbd98254df44dbf0537663b15b867
      firstReconciled: '2026-12-25T15:54:00Z'
      lastReconciled: '2026-12-25T15:54:00Z'
      lastReconciledDuration: 30.985485761s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:2591e5deb515c554e413ad1fabec9363b6a432a4'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_app__ConfigMap, v: v1}
    lastAttemptedRevision: main@sha1:2591e5deb515c554e413ad1fabec9363b6a432a4
    observedGeneration: -1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {creationTimestamp: '2026-12-25T15:53:27Z', generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:72447f22d208c542dde54f865f1ad1f26145fade0a239a58cb87c26812350913', lastUpdateTime: '2026-12-25T15:53:28Z',
      path: gitrepository/recorded-namespace/fleet/2591e5deb515c554e413ad1fabec9363b6a432a4.tar.gz, revision: 'main@sha1:2591e5deb515c554e413ad1fabec9363b6a432a4',
      size: 206, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/2591e5deb515c554e413ad1fabec9363b6a432a4.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T15:53:28Z', message: 'stored artifact for revision ''main@sha1:2591e5deb515c554e413ad1fabec9363b6a432a4''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T15:53:28Z', message: 'stored artifact for revision ''main@sha1:2591e5deb515c554e413ad1fabec9363b6a432a4''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798214007009309029'
    observedGeneration: 1
readAt: '2026-12-25T15:54:01Z'

# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    generation: 1
    labels: {resourceset.fluxcd.controlplane.io/name: set, resourceset.fluxcd.controlplane.io/namespace: recorded-namespace}
    name: first
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: second}
    force: false
    interval: 1h
    path: first
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:32:16Z', message: 'dependency ''recorded-namespace/second'' not found:
        kustomizations.kustomize.toolkit.fluxcd.io "second" not found', observedGeneration: 1, reason: DependencyNotReady,
      status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: fluxcd.controlplane.io/v1
  kind: ResourceSet
  metadata: {generation: 1, name: set, namespace: recorded-namespace}
  spec:
    dependsOn: []
    steps:
    - name: one
      resources:
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: first, namespace: recorded-namespace}
        spec:
          dependsOn:
          - {name: second}
          interval: 1h
          path: first
          prune: true
          sourceRef: {kind: GitRepository, name: fleet}
    - name: two
      resources:
      - apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: second, namespace: recorded-namespace}
        spec:
          interval: 1h
          path: second
          prune: true
          sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:32:46Z', message: Applying step 1/2 "one", observedGeneration: 1, reason: ProgressingWithRetry,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:32:46Z', message: 'reconciliation failed: step "one" health check failed:
        timeout waiting for: [Kustomization/recorded-namespace/first status: ''InProgress'']

        Kustomization/recorded-namespace/first status: dependency ''recorded-namespace/second'' not found: kustomizations.kustomize.toolkit.fluxcd.io
        "second" not found', observedGeneration: 1, reason: ReconciliationFailed, status: 'False', type: Ready}
    history:
    - digest: sha256:14f65ecbc70e731243349e0160ae59eb040aee29d825dba1b169b7aec9122956
      firstReconciled: '2026-12-25T11:32:46Z'
      lastReconciled: '2026-12-25T11:32:46Z'
      lastReconciledDuration: 30.328103125s
      lastReconciledStatus: ReconciliationFailed
      metadata: {inputs: '0', resources: '2', steps: '2'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_first_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:5973796d46ccc3239914934f188224f99fb02e77c88c2395e09d9870509436e8', lastUpdateTime: '2026-12-25T11:32:14Z',
      path: gitrepository/recorded-namespace/fleet/c2c2c431ff87cc129b3906832557b710b417662a.tar.gz, revision: 'main@sha1:c2c2c431ff87cc129b3906832557b710b417662a',
      size: 320, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/c2c2c431ff87cc129b3906832557b710b417662a.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:32:14Z', message: 'stored artifact for revision ''main@sha1:c2c2c431ff87cc129b3906832557b710b417662a''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:32:14Z', message: 'stored artifact for revision ''main@sha1:c2c2c431ff87cc129b3906832557b710b417662a''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198333617717560'
    observedGeneration: 1
readAt: '2026-12-25T11:32:46Z'

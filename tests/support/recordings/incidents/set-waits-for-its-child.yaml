# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: middle, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: child}
    force: false
    interval: 1h
    path: middle
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:32:12Z', message: 'dependency ''recorded-namespace/child'' not found:
        kustomizations.kustomize.toolkit.fluxcd.io "child" not found', observedGeneration: 1, reason: DependencyNotReady,
      status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: fluxcd.controlplane.io/v1
  kind: ResourceSet
  metadata: {generation: 1, name: set, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: middle, namespace: recorded-namespace,
      ready: true}
    resources:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: child, namespace: recorded-namespace}
      spec:
        interval: 1h
        path: child
        prune: true
        sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:32:12Z', message: Reconciliation in progress, observedGeneration: 1, reason: ProgressingWithRetry,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:32:12Z', message: 'Retrying dependency check: dependency kustomize.toolkit.fluxcd.io/v1/Kustomization/recorded-namespace/middle
        not ready: status InProgress', observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:6e489be376e916cd0e0d8ee9fcda6bffd4847b1481d4164ca2f21bbe8d4d1e1d', lastUpdateTime: '2026-12-25T11:32:11Z',
      path: gitrepository/recorded-namespace/fleet/578f6363ddc94b223e724ac3bb9ca2bd339a1fb9.tar.gz, revision: 'main@sha1:578f6363ddc94b223e724ac3bb9ca2bd339a1fb9',
      size: 321, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/578f6363ddc94b223e724ac3bb9ca2bd339a1fb9.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:32:11Z', message: 'stored artifact for revision ''main@sha1:578f6363ddc94b223e724ac3bb9ca2bd339a1fb9''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:32:11Z', message: 'stored artifact for revision ''main@sha1:578f6363ddc94b223e724ac3bb9ca2bd339a1fb9''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198330652569262'
    observedGeneration: 1
readAt: '2026-12-25T11:32:13Z'

# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: fluxcd.controlplane.io/v1
  kind: ResourceSet
  metadata: {generation: 1, name: a, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {apiVersion: fluxcd.controlplane.io/v1, kind: ResourceSet, name: b, namespace: recorded-namespace, ready: true}
    resources:
    - apiVersion: v1
      data: {}
      kind: ConfigMap
      metadata: {name: from-set, namespace: recorded-namespace}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:30:56Z', message: Reconciliation in progress, observedGeneration: 1, reason: ProgressingWithRetry,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:30:56Z', message: 'Retrying dependency check: dependency fluxcd.controlplane.io/v1/ResourceSet/recorded-namespace/b
        not ready', observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
- apiVersion: fluxcd.controlplane.io/v1
  kind: ResourceSet
  metadata: {generation: 1, name: b, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {apiVersion: fluxcd.controlplane.io/v1, kind: ResourceSet, name: a, namespace: recorded-namespace, ready: true}
    resources:
    - apiVersion: v1
      data: {}
      kind: ConfigMap
      metadata: {name: from-set, namespace: recorded-namespace}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:30:56Z', message: Reconciliation in progress, observedGeneration: 1, reason: ProgressingWithRetry,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:30:56Z', message: 'Retrying dependency check: dependency fluxcd.controlplane.io/v1/ResourceSet/recorded-namespace/a
        not ready', observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:f62000bc8a38373471f405d62511dc49483e858cc1f5b6596c1d5c9b23fd0c81', lastUpdateTime: '2026-12-25T11:30:55Z',
      path: gitrepository/recorded-namespace/fleet/a1073f6cfd482331ec2e8210d72f104576575a27.tar.gz, revision: 'main@sha1:a1073f6cfd482331ec2e8210d72f104576575a27',
      size: 319, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/a1073f6cfd482331ec2e8210d72f104576575a27.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:30:55Z', message: 'stored artifact for revision ''main@sha1:a1073f6cfd482331ec2e8210d72f104576575a27''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:30:55Z', message: 'stored artifact for revision ''main@sha1:a1073f6cfd482331ec2e8210d72f104576575a27''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198254455934369'
    observedGeneration: 1
readAt: '2026-12-25T11:30:57Z'

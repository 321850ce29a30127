# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    generation: 1
    labels: {resourceset.fluxcd.controlplane.io/name: set, resourceset.fluxcd.controlplane.io/namespace: recorded-namespace}
    name: child
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: parent}
    force: false
    interval: 1h
    path: child
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:31:39Z', message: dependency 'recorded-namespace/parent' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: parent, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: parent
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:32:07Z', message: 'Running health checks for revision main@sha1:4b366ae1aececeaf07cc8f9903420a541c8b64a3
        with a timeout of 30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:32:07Z', message: 'health check failed after 30.085989263s: timeout waiting
        for: [ResourceSet/recorded-namespace/set status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed,
      status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:32:07Z', message: 'timeout waiting for: [ResourceSet/recorded-namespace/set
        status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:03fb2f73431eb086020cd2d41a0d7cb24178cdd326dc8aa100bb2fbfea114673
      firstReconciled: '2026-12-25T11:32:07Z'
      lastReconciled: '2026-12-25T11:32:07Z'
      lastReconciledDuration: 30.601142185s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:4b366ae1aececeaf07cc8f9903420a541c8b64a3'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_set_fluxcd.controlplane.io_ResourceSet, v: v1}
    lastAttemptedRevision: main@sha1:4b366ae1aececeaf07cc8f9903420a541c8b64a3
    observedGeneration: -1
- apiVersion: fluxcd.controlplane.io/v1
  kind: ResourceSet
  metadata:
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: parent, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: set
    namespace: recorded-namespace
  spec:
    dependsOn: []
    resources:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: child, namespace: recorded-namespace}
      spec:
        dependsOn:
        - {name: parent}
        interval: 1h
        path: child
        prune: true
        sourceRef: {kind: GitRepository, name: fleet}
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:32:10Z', message: Reconciliation in progress, observedGeneration: 1, reason: Progressing,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:32:10Z', message: Reconciliation in progress, observedGeneration: 1, reason: Progressing,
      status: Unknown, type: Ready}
    history:
    - digest: sha256:622224797564f42dd4f83f6f5da0c526ded32f26d4e59a9f188fbf4bbda7c45f
      firstReconciled: '2026-12-25T11:32:08Z'
      lastReconciled: '2026-12-25T11:32:08Z'
      lastReconciledDuration: 30.13250017s
      lastReconciledStatus: ReconciliationFailed
      metadata: {inputs: '0', resources: '1'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_child_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:1d0c940df7ec09ac1b09addc88fb9bc2de2f4d7457830ddf66f9a805820ff8ee', lastUpdateTime: '2026-12-25T11:31:36Z',
      path: gitrepository/recorded-namespace/fleet/4b366ae1aececeaf07cc8f9903420a541c8b64a3.tar.gz, revision: 'main@sha1:4b366ae1aececeaf07cc8f9903420a541c8b64a3',
      size: 571, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/4b366ae1aececeaf07cc8f9903420a541c8b64a3.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:31:36Z', message: 'stored artifact for revision ''main@sha1:4b366ae1aececeaf07cc8f9903420a541c8b64a3''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:31:36Z', message: 'stored artifact for revision ''main@sha1:4b366ae1aececeaf07cc8f9903420a541c8b64a3''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198295760683042'
    observedGeneration: 1
readAt: '2026-12-25T11:32:10Z'

# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: apps, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: apps
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:37Z', message: 'Applied revision: main@sha1:7257045d8cab2c68c1e6e7a75b246656c867a4e2',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:56c0cb65db291e7427207a651507ec518d570b446444c79868d2bd1c08f0bca2
      firstReconciled: '2026-12-25T11:27:37Z'
      lastReconciled: '2026-12-25T11:27:37Z'
      lastReconciledDuration: 646.86967ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:7257045d8cab2c68c1e6e7a75b246656c867a4e2'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:7257045d8cab2c68c1e6e7a75b246656c867a4e2
    lastAttemptedRevision: main@sha1:7257045d8cab2c68c1e6e7a75b246656c867a4e2
    observedGeneration: 1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: db
    namespace: recorded-namespace
  spec:
    chart:
      spec:
        chart: chart
        reconcileStrategy: ChartVersion
        sourceRef: {kind: GitRepository, name: fleet}
        version: '*'
    interval: 1h
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:39Z', message: Helm install succeeded for release recorded-namespace/db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:39Z', message: Helm install succeeded for release recorded-namespace/db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
      digest: 'sha256:5873eb092001110c217ca3e9d905087d28c5786a9bf2c7738c2e4aaac0b8a216', firstDeployed: '2026-12-25T11:27:39Z',
      lastDeployed: '2026-12-25T11:27:39Z', name: db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_db-release__ConfigMap, v: v1}
    lastAttemptedConfigDigest: sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 336.647467ms
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {generation: 2, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    suspend: true
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:0c5d9055425a8108631e362efe3689686140f276b8c94b621c5d6181020a4120', lastUpdateTime: '2026-12-25T11:27:35Z',
      path: gitrepository/recorded-namespace/fleet/7257045d8cab2c68c1e6e7a75b246656c867a4e2.tar.gz, revision: 'main@sha1:7257045d8cab2c68c1e6e7a75b246656c867a4e2',
      size: 495, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/7257045d8cab2c68c1e6e7a75b246656c867a4e2.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:35Z', message: 'stored artifact for revision ''main@sha1:7257045d8cab2c68c1e6e7a75b246656c867a4e2''',
      observedGeneration: 2, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:35Z', message: 'stored artifact for revision ''main@sha1:7257045d8cab2c68c1e6e7a75b246656c867a4e2''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198054825785618'
    observedGeneration: 2
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-db
    namespace: recorded-namespace
  spec:
    chart: chart
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: fleet}
    version: '*'
  status:
    artifact: {digest: 'sha256:b8c433033de7b0a686ca671ca1d57741a223cadf71afb2805b5a5d8ccae6e67a', lastUpdateTime: '2026-12-25T11:27:39Z',
      path: helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz, revision: 1.0.0, size: 359, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:39Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:39Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:7257045d8cab2c68c1e6e7a75b246656c867a4e2
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/latest.tar.gz
readAt: '2026-12-25T11:27:40Z'

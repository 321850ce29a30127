# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 2, name: apps, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: apps
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    suspend: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:43Z', message: 'Applied revision: main@sha1:f22282cbc0408df4ff392b7d374db00ce14e4f7e',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:8f60e7c3d5002bbf26f10093ff1d94a61e3f6f8f6053c659c63c9091900f936d
      firstReconciled: '2026-12-25T11:27:43Z'
      lastReconciled: '2026-12-25T11:27:43Z'
      lastReconciledDuration: 366.130566ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:f22282cbc0408df4ff392b7d374db00ce14e4f7e'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:f22282cbc0408df4ff392b7d374db00ce14e4f7e
    lastAttemptedRevision: main@sha1:f22282cbc0408df4ff392b7d374db00ce14e4f7e
    observedGeneration: 2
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
    - {lastTransitionTime: '2026-12-25T11:27:45Z', message: Helm install succeeded for release recorded-namespace/db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:45Z', message: Helm install succeeded for release recorded-namespace/db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
      digest: 'sha256:5014ecab563182643804f2f590230ca82ceebc30f0e8e245809f1a0f9fabe283', firstDeployed: '2026-12-25T11:27:45Z',
      lastDeployed: '2026-12-25T11:27:45Z', name: db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_db-release__ConfigMap, v: v1}
    lastAttemptedConfigDigest: sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 166.788659ms
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:ae91702e934fc1667f83554ae1ab830e404ca09544867bea07ffb13c8b8c9dc9', lastUpdateTime: '2026-12-25T11:27:45Z',
      path: gitrepository/recorded-namespace/fleet/e2679a1cd742a7d2932a19ab638c013d8d2f19e7.tar.gz, revision: 'main@sha1:e2679a1cd742a7d2932a19ab638c013d8d2f19e7',
      size: 508, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/e2679a1cd742a7d2932a19ab638c013d8d2f19e7.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:45Z', message: 'stored artifact for revision ''main@sha1:e2679a1cd742a7d2932a19ab638c013d8d2f19e7''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:45Z', message: 'stored artifact for revision ''main@sha1:e2679a1cd742a7d2932a19ab638c013d8d2f19e7''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198065598850246'
    observedGeneration: 1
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
    artifact: {digest: 'sha256:0c68166eee047c464ec239c1c5545066c1e9066f7348c23dcc08f10793f67ec0', lastUpdateTime: '2026-12-25T11:27:45Z',
      path: helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz, revision: 1.0.0, size: 359, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:45Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:45Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:e2679a1cd742a7d2932a19ab638c013d8d2f19e7
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/latest.tar.gz
readAt: '2026-12-25T11:27:45Z'

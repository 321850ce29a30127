# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:40:15Z'
    generation: 1
    name: app
    namespace: recorded-namespace
  spec:
    chart:
      spec:
        chart: chart
        reconcileStrategy: ChartVersion
        sourceRef: {kind: GitRepository, name: fleet}
        version: '*'
    dependsOn:
    - {name: db}
    interval: 1h
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:40:20Z', message: Fulfilling prerequisites, observedGeneration: 1, reason: Progressing,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:40:22Z', message: dependency 'recorded-namespace/db' is not ready, observedGeneration: 1,
      reason: DependencyNotReady, status: 'False', type: Ready}
    helmChart: recorded-namespace/recorded-namespace-app
    observedGeneration: -1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:39:03.879Z fluxward:source:267c9bc4b1:1'}
    creationTimestamp: '2026-12-31T13:38:51Z'
    generation: 2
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
    values: {greeting: new}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:40:09Z', message: Helm upgrade succeeded for release recorded-namespace/db.v2
        with chart sample@1.0.0, observedGeneration: 2, reason: UpgradeSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:40:09Z', message: Helm upgrade succeeded for release recorded-namespace/db.v2
        with chart sample@1.0.0, observedGeneration: 2, reason: UpgradeSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - {action: upgrade, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:34b9fdf838f2681b7e611ddd2eb06358c3dfbbf39dcc9109dc09c0e3fce55b3e',
      digest: 'sha256:05319725609c4f6977c792e019eddc8f37c4a962758c12656add1b7100d6b2da', firstDeployed: '2026-12-31T13:39:07Z',
      lastDeployed: '2026-12-31T13:39:57Z', name: db, namespace: recorded-namespace, status: deployed, version: 2}
    - {apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
      digest: 'sha256:2ca21ca28f367a96919aedfe3072971c37acefbebcecef8c462260731db43fbb', firstDeployed: '2026-12-31T13:39:07Z',
      lastDeployed: '2026-12-31T13:39:07Z', name: db, namespace: recorded-namespace, status: superseded, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_db-release__ConfigMap, v: v1}
    lastAttemptedConfigDigest: sha256:34b9fdf838f2681b7e611ddd2eb06358c3dfbbf39dcc9109dc09c0e3fce55b3e
    lastAttemptedGeneration: 2
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 17.98121142s
    lastAttemptedRevision: 1.0.0
    lastHandledReconcileAt: 2026-12-31T13:39:03.879Z fluxward:source:267c9bc4b1:1
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798724321139675296'}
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
    artifact: {digest: 'sha256:a405e1f9cfe02e0e70ce553f004eeb1ee0f8023c91ed9e1c01d2dd8b40d6413b', lastUpdateTime: '2026-12-31T13:38:49Z',
      path: gitrepository/recorded-namespace/fleet/e6f14b58649ce5475c1ce89382c2f85f0c4e169c.tar.gz, revision: 'main@sha1:e6f14b58649ce5475c1ce89382c2f85f0c4e169c',
      size: 354, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/e6f14b58649ce5475c1ce89382c2f85f0c4e169c.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:38:49Z', message: 'stored artifact for revision ''main@sha1:e6f14b58649ce5475c1ce89382c2f85f0c4e169c''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:38:49Z', message: 'stored artifact for revision ''main@sha1:e6f14b58649ce5475c1ce89382c2f85f0c4e169c''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798724321139675296'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:40:20Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: app, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-app
    namespace: recorded-namespace
  spec:
    chart: chart
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: fleet}
    version: '*'
  status:
    artifact: {digest: 'sha256:0fc9599c611dae50172ebca0b154732f8b1737d75c33560b760463cb3b9d1a79', lastUpdateTime: '2026-12-31T13:40:24Z',
      path: helmchart/recorded-namespace/recorded-namespace-app/sample-1.0.0.tgz, revision: 1.0.0, size: 358, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-app/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:40:24Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:40:24Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:e6f14b58649ce5475c1ce89382c2f85f0c4e169c
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-app/latest.tar.gz
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:38:54Z'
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
    artifact: {digest: 'sha256:783269aa355e01570206d23e9e709e922ac29e86106c15193da3f06bbc0cc75c', lastUpdateTime: '2026-12-31T13:39:00Z',
      path: helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz, revision: 1.0.0, size: 357, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:00Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:39:00Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:e6f14b58649ce5475c1ce89382c2f85f0c4e169c
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/latest.tar.gz
readAt: '2026-12-31T13:41:37Z'

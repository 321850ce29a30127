# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:38:51Z'
    generation: 1
    name: root
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: root
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:54Z', message: 'Building manifests for revision main@sha1:7004a6630af09190b989c042e4f7d1e12bba69d4
        with a timeout of 59m30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:39:54Z', message: 'failed to decode Kubernetes YAML from /tmp/kustomization/root/bad.yaml:
        MalformedYAMLError: yaml: line 1: did not find expected '','' or '']''', observedGeneration: 1, reason: BuildFailed,
      status: 'False', type: Ready}
    history:
    - digest: sha256:b27e4fd3dc013f61e7ea7529764c982e8c9af2e9f5f24c98eb391ffadda3d364
      firstReconciled: '2026-12-31T13:39:07Z'
      lastReconciled: '2026-12-31T13:39:07Z'
      lastReconciledDuration: 13.470164589s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:a59d7c288d4a80cbaffcae92248f8986d8f36a85'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_team_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
    lastAppliedRevision: main@sha1:a59d7c288d4a80cbaffcae92248f8986d8f36a85
    lastAttemptedRevision: main@sha1:7004a6630af09190b989c042e4f7d1e12bba69d4
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:39:06Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: team
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: team
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:40:04Z', message: 'Applied revision: main@sha1:7004a6630af09190b989c042e4f7d1e12bba69d4',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:559d2229397c084c0b046a713a7ffd6e89fe4693a324198f63fe16f908244edc
      firstReconciled: '2026-12-31T13:40:04Z'
      lastReconciled: '2026-12-31T13:40:04Z'
      lastReconciledDuration: 16.888350962s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:7004a6630af09190b989c042e4f7d1e12bba69d4'}
      totalReconciliations: 1
    - digest: sha256:6da9038b4eb98932a67f817932e09707f43bcb32c6f97a55c83a571d92e036f6
      firstReconciled: '2026-12-31T13:39:27Z'
      lastReconciled: '2026-12-31T13:39:27Z'
      lastReconciledDuration: 18.643164343s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:a59d7c288d4a80cbaffcae92248f8986d8f36a85'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:7004a6630af09190b989c042e4f7d1e12bba69d4
    lastAttemptedRevision: main@sha1:7004a6630af09190b989c042e4f7d1e12bba69d4
    observedGeneration: 1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:39:49.529Z fluxward:source:267c9bc4b1:1'}
    creationTimestamp: '2026-12-31T13:39:26Z'
    generation: 2
    labels: {kustomize.toolkit.fluxcd.io/name: team, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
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
    - {lastTransitionTime: '2026-12-31T13:40:27Z', message: Helm upgrade succeeded for release recorded-namespace/db.v2
        with chart sample@1.0.0, observedGeneration: 2, reason: UpgradeSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:40:27Z', message: Helm upgrade succeeded for release recorded-namespace/db.v2
        with chart sample@1.0.0, observedGeneration: 2, reason: UpgradeSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - {action: upgrade, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:34b9fdf838f2681b7e611ddd2eb06358c3dfbbf39dcc9109dc09c0e3fce55b3e',
      digest: 'sha256:be96849b681ed149aa53343a1f1304f6602225237d6a848fbb58a51086c5446c', firstDeployed: '2026-12-31T13:39:59Z',
      lastDeployed: '2026-12-31T13:40:20Z', name: db, namespace: recorded-namespace, status: deployed, version: 2}
    - {apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
      digest: 'sha256:db23b772d8a7a60e55a63a074a0943bffe542249db45fa4249cd07dec2e1d3ae', firstDeployed: '2026-12-31T13:39:59Z',
      lastDeployed: '2026-12-31T13:39:59Z', name: db, namespace: recorded-namespace, status: superseded, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_db-release__ConfigMap, v: v1}
    lastAttemptedConfigDigest: sha256:34b9fdf838f2681b7e611ddd2eb06358c3dfbbf39dcc9109dc09c0e3fce55b3e
    lastAttemptedGeneration: 2
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 8.93849851s
    lastAttemptedRevision: 1.0.0
    lastHandledReconcileAt: 2026-12-31T13:39:49.529Z fluxward:source:267c9bc4b1:1
    observedGeneration: 2
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798724374291359288'}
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
    artifact: {digest: 'sha256:b8e97d55cf9318dfca88dd8c9651d21701a306c56f0a18d2c72f9c5fab56bdbd', lastUpdateTime: '2026-12-31T13:39:45Z',
      path: gitrepository/recorded-namespace/fleet/7004a6630af09190b989c042e4f7d1e12bba69d4.tar.gz, revision: 'main@sha1:7004a6630af09190b989c042e4f7d1e12bba69d4',
      size: 634, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/7004a6630af09190b989c042e4f7d1e12bba69d4.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:45Z', message: 'stored artifact for revision ''main@sha1:7004a6630af09190b989c042e4f7d1e12bba69d4''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:39:45Z', message: 'stored artifact for revision ''main@sha1:7004a6630af09190b989c042e4f7d1e12bba69d4''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798724374291359288'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:39:34Z'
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
    artifact: {digest: 'sha256:b55e8c7ca7e0c5234dc582fc1603b3dbd4ee7d0c766a87cbd73f264a6ddd4330', lastUpdateTime: '2026-12-31T13:39:46Z',
      path: helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz, revision: 1.0.0, size: 357, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:46Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:39:46Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:7004a6630af09190b989c042e4f7d1e12bba69d4
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/latest.tar.gz
readAt: '2026-12-31T13:40:30Z'

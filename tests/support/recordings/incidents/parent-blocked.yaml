# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: apps, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: base}
    force: false
    interval: 1h
    path: apps
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:52Z', message: dependency 'recorded-namespace/base' revision is not
        up to date, observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    history:
    - digest: sha256:1cec95cc65af38992e69fb7ab87156e038e16257319e5c16a5e3f4aea5c61943
      firstReconciled: '2026-12-25T11:27:49Z'
      lastReconciled: '2026-12-25T11:27:49Z'
      lastReconciledDuration: 455.218102ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:36981a944db9edb9343c56cdf93f7198ffa851ae'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:36981a944db9edb9343c56cdf93f7198ffa851ae
    lastAttemptedRevision: main@sha1:36981a944db9edb9343c56cdf93f7198ffa851ae
    lastHandledReconcileAt: 2026-12-25T11:27:48.656Z fluxward:dependency:6a4a1507df:1
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: base, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: base
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:52Z', message: 'Building manifests for revision main@sha1:c611210c73636ffb63cda2ca62b63b020daa6f81
        with a timeout of 59m30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:27:52Z', message: 'failed to decode Kubernetes YAML from /tmp/kustomization/base/config.yaml:
        MalformedYAMLError: yaml: line 1: did not find expected '','' or '']''', observedGeneration: 1, reason: BuildFailed,
      status: 'False', type: Ready}
    history:
    - digest: sha256:f93cc10b66eef10c55163363b2df3fee897a836cc48d1cb62a6cbcc842e18283
      firstReconciled: '2026-12-25T11:27:48Z'
      lastReconciled: '2026-12-25T11:27:48Z'
      lastReconciledDuration: 546.799066ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:36981a944db9edb9343c56cdf93f7198ffa851ae'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_base__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:36981a944db9edb9343c56cdf93f7198ffa851ae
    lastAttemptedRevision: main@sha1:c611210c73636ffb63cda2ca62b63b020daa6f81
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
    - {lastTransitionTime: '2026-12-25T11:27:51Z', message: Helm install succeeded for release recorded-namespace/db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:51Z', message: Helm install succeeded for release recorded-namespace/db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
      digest: 'sha256:67129b3a1d74f7f8955b631b10c177366002dbf79b413ab31cd734c261d720ad', firstDeployed: '2026-12-25T11:27:51Z',
      lastDeployed: '2026-12-25T11:27:51Z', name: db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_db-release__ConfigMap, v: v1}
    lastAttemptedConfigDigest: sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 395.336185ms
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
    artifact: {digest: 'sha256:61b1ce7fa89482d217d220f4ca17612153f1f49817634c2c49a99b936045a03f', lastUpdateTime: '2026-12-25T11:27:52Z',
      path: gitrepository/recorded-namespace/fleet/c611210c73636ffb63cda2ca62b63b020daa6f81.tar.gz, revision: 'main@sha1:c611210c73636ffb63cda2ca62b63b020daa6f81',
      size: 555, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/c611210c73636ffb63cda2ca62b63b020daa6f81.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:52Z', message: 'stored artifact for revision ''main@sha1:c611210c73636ffb63cda2ca62b63b020daa6f81''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:52Z', message: 'stored artifact for revision ''main@sha1:c611210c73636ffb63cda2ca62b63b020daa6f81''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198072205361620'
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
    artifact: {digest: 'sha256:2906df8df68d96fae53d2a1914b412cfb1d36d5c15c91e67eb2659a448ce9b32', lastUpdateTime: '2026-12-25T11:27:51Z',
      path: helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz, revision: 1.0.0, size: 359, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:51Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:51Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:c611210c73636ffb63cda2ca62b63b020daa6f81
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/latest.tar.gz
readAt: '2026-12-25T11:27:53Z'

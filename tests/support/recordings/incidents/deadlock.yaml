# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: app, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: db}
    force: false
    interval: 1h
    path: app
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:28:46Z', message: dependency 'recorded-namespace/db' is not ready, observedGeneration: 1,
      reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: db, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: db
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:28:47Z', message: 'Running health checks for revision main@sha1:7d05488ea39231200681e9f8b84de8839d0809f1
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:28:46Z', message: Reconciliation in progress, observedGeneration: 1, reason: Progressing,
      status: Unknown, type: Ready}
    - {lastTransitionTime: '2026-12-25T11:28:47Z', message: 'Running health checks for revision main@sha1:7d05488ea39231200681e9f8b84de8839d0809f1
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: Unknown, type: Healthy}
    inventory:
      entries:
      - {id: recorded-namespace_db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAttemptedRevision: main@sha1:7d05488ea39231200681e9f8b84de8839d0809f1
    observedGeneration: -1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: db, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: db
    namespace: recorded-namespace
  spec:
    chart:
      spec:
        chart: chart
        reconcileStrategy: ChartVersion
        sourceRef: {kind: GitRepository, name: fleet}
        version: '*'
    dependsOn:
    - {name: app}
    interval: 1h
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:28:47Z', message: Fulfilling prerequisites, observedGeneration: 1, reason: Progressing,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:28:48Z', message: 'unable to get ''recorded-namespace/app'' dependency:
        helmreleases.helm.toolkit.fluxcd.io "app" not found', observedGeneration: 1, reason: DependencyNotReady,
      status: 'False', type: Ready}
    helmChart: recorded-namespace/recorded-namespace-db
    observedGeneration: -1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:1144fa59a35d799d5be08f403547e1600822e18d30bda4bba74d627e126fcc61', lastUpdateTime: '2026-12-25T11:28:45Z',
      path: gitrepository/recorded-namespace/fleet/7d05488ea39231200681e9f8b84de8839d0809f1.tar.gz, revision: 'main@sha1:7d05488ea39231200681e9f8b84de8839d0809f1',
      size: 557, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/7d05488ea39231200681e9f8b84de8839d0809f1.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:28:45Z', message: 'stored artifact for revision ''main@sha1:7d05488ea39231200681e9f8b84de8839d0809f1''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:28:45Z', message: 'stored artifact for revision ''main@sha1:7d05488ea39231200681e9f8b84de8839d0809f1''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198125134100780'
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
    artifact: {digest: 'sha256:100e1628bc23703c0fec6074f0804411b43fb82066d3393e3d84e2504bc6bd81', lastUpdateTime: '2026-12-25T11:28:48Z',
      path: helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz, revision: 1.0.0, size: 359, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:28:48Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:28:48Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:7d05488ea39231200681e9f8b84de8839d0809f1
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/latest.tar.gz
readAt: '2026-12-25T11:28:50Z'

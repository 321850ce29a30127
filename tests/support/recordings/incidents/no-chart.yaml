# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {creationTimestamp: '2026-12-25T15:53:23Z', generation: 1, name: db, namespace: recorded-namespace}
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
    - {lastTransitionTime: '2026-12-25T15:53:24Z', message: Fulfilling prerequisites, observedGeneration: 1, reason: Progressing,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T15:53:24Z', message: 'HelmChart ''recorded-namespace/recorded-namespace-db''
        is not ready: latest generation of object has not been reconciled', observedGeneration: 1, reason: SourceNotReady,
      status: 'False', type: Ready}
    helmChart: recorded-namespace/recorded-namespace-db
    observedGeneration: -1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {creationTimestamp: '2026-12-25T15:53:22Z', generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:7c28e9fa2f2e7ce48c2d0d78fb997cec17bee90c57e1545c831a1a2c1278d8ac', lastUpdateTime: '2026-12-25T15:53:23Z',
      path: gitrepository/recorded-namespace/fleet/1ad8f7f850199107b7c5dadea1fcae9c4a96d976.tar.gz, revision: 'main@sha1:1ad8f7f850199107b7c5dadea1fcae9c4a96d976',
      size: 358, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/1ad8f7f850199107b7c5dadea1fcae9c4a96d976.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T15:53:23Z', message: 'stored artifact for revision ''main@sha1:1ad8f7f850199107b7c5dadea1fcae9c4a96d976''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T15:53:23Z', message: 'stored artifact for revision ''main@sha1:1ad8f7f850199107b7c5dadea1fcae9c4a96d976''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798214002069199801'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-25T15:53:24Z'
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
    conditions:
    - {lastTransitionTime: '2026-12-25T15:53:25Z', message: 'invalid chart reference: stat /tmp/helmchart/source/chart:
        no such file or directory', observedGeneration: 1, reason: InvalidChartReference, status: 'True', type: Stalled}
    - {lastTransitionTime: '2026-12-25T15:53:25Z', message: 'invalid chart reference: stat /tmp/helmchart/source/chart:
        no such file or directory', observedGeneration: 1, reason: InvalidChartReference, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-25T15:53:25Z', message: 'invalid chart reference: stat /tmp/helmchart/source/chart:
        no such file or directory', observedGeneration: 1, reason: InvalidChartReference, status: 'True', type: FetchFailed}
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:1ad8f7f850199107b7c5dadea1fcae9c4a96d976
readAt: '2026-12-25T15:53:26Z'

# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:38:41Z'
    generation: 1
    name: db
    namespace: recorded-namespace
  spec:
    chartRef: {kind: OCIRepository, name: chart}
    interval: 10m
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:38:57Z', message: Helm install succeeded for release recorded-namespace/db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:38:57Z', message: Helm install succeeded for release recorded-namespace/db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
      digest: 'sha256:1c35537742901bae3569833fed61cd6d1bd25ac670b385bb4488fe4138a31f31', firstDeployed: '2026-12-31T13:38:50Z',
      lastDeployed: '2026-12-31T13:38:50Z', name: db, namespace: recorded-namespace, ociDigest: 'latest@sha256:186e9885714dd0dd4900a8d07dda34853ee7b5cc39d72736aae58ce9b5dca00a',
      status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_db-release__ConfigMap, v: v1}
    lastAttemptedConfigDigest: sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 8.239098425s
    lastAttemptedRevision: 1.0.0
    lastAttemptedRevisionDigest: latest@sha256:186e9885714dd0dd4900a8d07dda34853ee7b5cc39d72736aae58ce9b5dca00a
    observedGeneration: -1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: OCIRepository
  metadata: {creationTimestamp: '2026-12-31T13:38:40Z', generation: 1, name: chart, namespace: recorded-namespace}
  spec:
    insecure: true
    interval: 1h
    provider: generic
    ref: {tag: latest}
    timeout: 60s
    url: oci://127.0.0.1:80/charts/sample
  status:
    artifact: {digest: 'sha256:2791968128663242b0273ec749bf7f1c33543b0470d577665ec40f80f78ee645', lastUpdateTime: '2026-12-31T13:38:45Z',
      path: 'ocirepository/recorded-namespace/chart/sha256:186e9885714dd0dd4900a8d07dda34853ee7b5cc39d72736aae58ce9b5dca00a.tar.gz',
      revision: 'latest@sha256:186e9885714dd0dd4900a8d07dda34853ee7b5cc39d72736aae58ce9b5dca00a', size: 355, url: 'http://127.0.0.1:80/ocirepository/recorded-namespace/chart/sha256:186e9885714dd0dd4900a8d07dda34853ee7b5cc39d72736aae58ce9b5dca00a.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:38:45Z', message: 'stored artifact for digest ''latest@sha256:186e9885714dd0dd4900a8d07dda34853ee7b5cc39d72736aae58ce9b5dca00a''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:38:45Z', message: 'stored artifact for digest ''latest@sha256:186e9885714dd0dd4900a8d07dda34853ee7b5cc39d72736aae58ce9b5dca00a''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
    url: http://127.0.0.1:80/ocirepository/recorded-namespace/chart/latest.tar.gz
readAt: '2026-12-31T13:39:03Z'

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
    - {lastTransitionTime: '2026-12-25T11:27:31Z', message: 'Applied revision: main@sha1:0d906bdc9fa6083052ef70087fc8d02cb2c01212',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:dba3aedc53dfb94848657b3a4d8fb37cf9e1ea281c7a1ba094f5f33488d67437
      firstReconciled: '2026-12-25T11:27:31Z'
      lastReconciled: '2026-12-25T11:27:31Z'
      lastReconciledDuration: 580.23436ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:0d906bdc9fa6083052ef70087fc8d02cb2c01212'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:0d906bdc9fa6083052ef70087fc8d02cb2c01212
    lastAttemptedRevision: main@sha1:0d906bdc9fa6083052ef70087fc8d02cb2c01212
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
    - {lastTransitionTime: '2026-12-25T11:27:33Z', message: Helm install succeeded for release recorded-namespace/db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:33Z', message: Helm install succeeded for release recorded-namespace/db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
      digest: 'sha256:267d1c8c797b277c4430a0a0cd3701778fc6778541a4281b57979f03499753fa', firstDeployed: '2026-12-25T11:27:33Z',
      lastDeployed: '2026-12-25T11:27:33Z', name: db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_db-release__ConfigMap, v: v1}
    lastAttemptedConfigDigest: sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 385.697153ms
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
    artifact: {digest: 'sha256:5f9a5859372b128b5b59b4a746e7b98be81808b7629a5efb0a5af632c628a9bd', lastUpdateTime: '2026-12-25T11:27:30Z',
      path: gitrepository/recorded-namespace/fleet/0d906bdc9fa6083052ef70087fc8d02cb2c01212.tar.gz, revision: 'main@sha1:0d906bdc9fa6083052ef70087fc8d02cb2c01212',
      size: 495, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/0d906bdc9fa6083052ef70087fc8d02cb2c01212.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:34Z', message: reconciliation in progress, observedGeneration: 1, reason: ProgressingWithRetry,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:27:34Z', message: "failed to checkout and determine revision: unable to\
        \ list remote for 'http://127.0.0.1:80/recorded-namespace.fleet': repository not found: <!DOCTYPE HTML>\n\
        <html lang=\"en\">\n    <head>\n        <meta charset=\"utf-8\">\n        <title>Error response</title>\n\
        \    </head>\n    <body>\n        <h1>Error response</h1>\n        <p>Error code: 404</p>\n        <p>Message:\
        \ Not Found.</p>\n        <p>Error code explanation: 404 - Nothing matches the given URI.</p>\n    </body>\n\
        </html>\n", observedGeneration: 1, reason: GitOperationFailed, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:30Z', message: 'stored artifact for revision ''main@sha1:0d906bdc9fa6083052ef70087fc8d02cb2c01212''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    - {lastTransitionTime: '2026-12-25T11:27:34Z', message: "failed to checkout and determine revision: unable to\
        \ list remote for 'http://127.0.0.1:80/recorded-namespace.fleet': repository not found: <!DOCTYPE HTML>\n\
        <html lang=\"en\">\n    <head>\n        <meta charset=\"utf-8\">\n        <title>Error response</title>\n\
        \    </head>\n    <body>\n        <h1>Error response</h1>\n        <p>Error code: 404</p>\n        <p>Message:\
        \ Not Found.</p>\n        <p>Error code explanation: 404 - Nothing matches the given URI.</p>\n    </body>\n\
        </html>\n", observedGeneration: 1, reason: GitOperationFailed, status: 'True', type: FetchFailed}
    lastHandledReconcileAt: '1798198054252228777'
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
    artifact: {digest: 'sha256:f07d7e41e21d3ba00afd01023008448037260cffdefdf8a3ca1f763b24d75769', lastUpdateTime: '2026-12-25T11:27:33Z',
      path: helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz, revision: 1.0.0, size: 357, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:33Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:33Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:0d906bdc9fa6083052ef70087fc8d02cb2c01212
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/latest.tar.gz
readAt: '2026-12-25T11:27:34Z'

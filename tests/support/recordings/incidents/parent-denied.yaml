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
    - {lastTransitionTime: '2026-12-25T11:28:00Z', message: 'Detecting drift for revision main@sha1:19a7ad84dc4495767b5def49b470d067898daff3
        with a timeout of 59m30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:28:00Z', message: 'HelmRelease/recorded-namespace/db dry-run failed (Forbidden):
        admission webhook "mutate.fluxward.io" denied the request: HelmRelease recorded-namespace/db: annotation
        fluxward.io/dependency-mode: "sometimes" is not a mode. Use strict, settled or once, and NAME=MODE for one
        dependency, as in settled,db=strict. [invalid-annotation]

        ', observedGeneration: 1, reason: ReconciliationFailed, status: 'False', type: Ready}
    history:
    - digest: sha256:ea3b03bd969dd71d34a71e86223ce1fa029c3d1fea295f0ced94389658a844ed
      firstReconciled: '2026-12-25T11:28:00Z'
      lastReconciled: '2026-12-25T11:28:00Z'
      lastReconciledDuration: 552.268863ms
      lastReconciledStatus: ReconciliationFailed
      metadata: {revision: 'main@sha1:19a7ad84dc4495767b5def49b470d067898daff3'}
      totalReconciliations: 1
    - digest: sha256:d766f4def5271be115de7b40f8d73cc3bf2bc5be87985e6963b90662cd1a63b0
      firstReconciled: '2026-12-25T11:27:56Z'
      lastReconciled: '2026-12-25T11:27:56Z'
      lastReconciledDuration: 529.228593ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:ac721a9b03765525c4bcdfbcd17f745abf153f98'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:ac721a9b03765525c4bcdfbcd17f745abf153f98
    lastAttemptedRevision: main@sha1:19a7ad84dc4495767b5def49b470d067898daff3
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
    - {lastTransitionTime: '2026-12-25T11:27:58Z', message: Helm install succeeded for release recorded-namespace/db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:58Z', message: Helm install succeeded for release recorded-namespace/db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
      digest: 'sha256:60dad4659b61dc8e3467bb28e1212ed55edf0d9d3ed88cb673ba4458c5f41826', firstDeployed: '2026-12-25T11:27:58Z',
      lastDeployed: '2026-12-25T11:27:58Z', name: db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_db-release__ConfigMap, v: v1}
    lastAttemptedConfigDigest: sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 325.906329ms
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
    artifact: {digest: 'sha256:5e225aa9110878acbc6608671e0d191a0a69ecb0e43f9ebdd77b3e910b2b1213', lastUpdateTime: '2026-12-25T11:27:59Z',
      path: gitrepository/recorded-namespace/fleet/19a7ad84dc4495767b5def49b470d067898daff3.tar.gz, revision: 'main@sha1:19a7ad84dc4495767b5def49b470d067898daff3',
      size: 543, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/19a7ad84dc4495767b5def49b470d067898daff3.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:59Z', message: 'stored artifact for revision ''main@sha1:19a7ad84dc4495767b5def49b470d067898daff3''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:59Z', message: 'stored artifact for revision ''main@sha1:19a7ad84dc4495767b5def49b470d067898daff3''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198079272910321'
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
    artifact: {digest: 'sha256:299a5f667b63cd0878e2d09694d4aa61e055e2afa260c83358c144b8b4d39276', lastUpdateTime: '2026-12-25T11:27:58Z',
      path: helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz, revision: 1.0.0, size: 359, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:58Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:58Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:19a7ad84dc4495767b5def49b470d067898daff3
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/latest.tar.gz
readAt: '2026-12-25T11:28:02Z'

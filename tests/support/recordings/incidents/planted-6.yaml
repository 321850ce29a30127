# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:45:29.996Z fluxward:dependency:f19958332f:1'}
    creationTimestamp: '2026-12-31T13:44:55Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: gateway
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: reports}
    force: false
    interval: 1h
    path: gateway
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:46:04Z', message: 'Detecting drift for revision main@sha1:1bebf688a3cd75738fd3184890936889693af4dd
        with a timeout of 3m0s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:46:04Z', message: 'HelmRelease/recorded-namespace/gateway-db dry-run failed:
        no matches for kind "HelmRelease" in version "helm.toolkit.fluxcd.io/v2beta1"

        ', observedGeneration: 1, reason: ReconciliationFailed, status: 'False', type: Ready}
    history:
    - digest: sha256:a289f6848edc6f360c386d12338f83cb2d4e73518e098e771d55f7812416f110
      firstReconciled: '2026-12-31T13:46:04Z'
      lastReconciled: '2026-12-31T13:46:04Z'
      lastReconciledDuration: 33.331179503s
      lastReconciledStatus: ReconciliationFailed
      metadata: {revision: 'main@sha1:1bebf688a3cd75738fd3184890936889693af4dd'}
      totalReconciliations: 1
    lastAttemptedRevision: main@sha1:1bebf688a3cd75738fd3184890936889693af4dd
    lastHandledReconcileAt: 2026-12-31T13:45:29.996Z fluxward:dependency:f19958332f:1
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"3s"}',
      fluxward.io/requeue-after: 3s}
    creationTimestamp: '2026-12-31T13:44:57Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: identity
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: gateway}
    - {name: reports}
    force: false
    interval: 1h
    path: identity
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:45:00Z', message: dependency 'recorded-namespace/gateway' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:44:59Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: reports
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: reports
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:45:28Z', message: 'Applied revision: main@sha1:1bebf688a3cd75738fd3184890936889693af4dd',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:d80709802d5f6dd1ac11469b3f04e8e97a005d20b61bb9194089370fd3228f06
      firstReconciled: '2026-12-31T13:45:28Z'
      lastReconciled: '2026-12-31T13:45:28Z'
      lastReconciledDuration: 27.346565565s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:1bebf688a3cd75738fd3184890936889693af4dd'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_reports__ConfigMap, v: v1}
      - {id: recorded-namespace_reports-db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:1bebf688a3cd75738fd3184890936889693af4dd
    lastAttemptedRevision: main@sha1:1bebf688a3cd75738fd3184890936889693af4dd
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:44:41Z'
    generation: 1
    name: root
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: root
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:48:00Z', message: 'Running health checks for revision main@sha1:1bebf688a3cd75738fd3184890936889693af4dd
        with a timeout of 3m0s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:48:00Z', message: 'health check failed after 3m0.509341294s: timeout waiting
        for: [Kustomization/recorded-namespace/gateway status: ''InProgress'', Kustomization/recorded-namespace/identity
        status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:48:00Z', message: 'timeout waiting for: [Kustomization/recorded-namespace/gateway
        status: ''InProgress'', Kustomization/recorded-namespace/identity status: ''InProgress'']', observedGeneration: 1,
      reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:837c65c1822901d5df02a04bea5ce06b060216677f695c8e162b1d715a53f77f
      firstReconciled: '2026-12-31T13:48:00Z'
      lastReconciled: '2026-12-31T13:48:00Z'
      lastReconciledDuration: 3m11.71213887s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:1bebf688a3cd75738fd3184890936889693af4dd'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_gateway_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_identity_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_reports_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAttemptedRevision: main@sha1:1bebf688a3cd75738fd3184890936889693af4dd
    observedGeneration: -1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:45:27Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: reports, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: reports-db
    namespace: recorded-namespace
  spec:
    chart:
      spec:
        chart: app
        reconcileStrategy: ChartVersion
        sourceRef: {kind: GitRepository, name: charts}
        version: '*'
    dependsOn: []
    interval: 1h
    timeout: 3m
    values:
      pod:
        containers:
        - {image: images.invalid/works, name: main}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:45:52Z', message: Helm install succeeded for release recorded-namespace/reports-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:45:52Z', message: Helm install succeeded for release recorded-namespace/reports-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-reports-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:77b4cd2f48f8bfc2c9ebb4b418c5851dc89843aaa7a284eb3962f4e26a1e157c', firstDeployed: '2026-12-31T13:45:39Z',
      lastDeployed: '2026-12-31T13:45:39Z', name: reports-db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_reports-db-release__ConfigMap, v: v1}
      - {id: recorded-namespace_reports-db_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 13.619586042s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T13:44:59Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: charts
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/charts
  status:
    artifact: {digest: 'sha256:e648f2f696f7eaf721c4871327b7ab2d31f31b7f7109f65a8cba095662647225', lastUpdateTime: '2026-12-31T13:45:03Z',
      path: gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz, revision: 'main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b',
      size: 727, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:45:03Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:45:03Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798724681046800188'}
    creationTimestamp: '2026-12-31T13:44:41Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:4c731c61acfb689cc4583376ac7891b3517f01eb5ede59555a039060812febe3', lastUpdateTime: '2026-12-31T13:44:47Z',
      path: gitrepository/recorded-namespace/fleet/1bebf688a3cd75738fd3184890936889693af4dd.tar.gz, revision: 'main@sha1:1bebf688a3cd75738fd3184890936889693af4dd',
      size: 800, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/1bebf688a3cd75738fd3184890936889693af4dd.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:44:47Z', message: 'stored artifact for revision ''main@sha1:1bebf688a3cd75738fd3184890936889693af4dd''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:44:47Z', message: 'stored artifact for revision ''main@sha1:1bebf688a3cd75738fd3184890936889693af4dd''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798724681046800188'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:45:30Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: reports-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-reports-db
    namespace: recorded-namespace
  spec:
    chart: app
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: charts}
    version: '*'
  status:
    artifact: {digest: 'sha256:2198fd266a681e569c894aa58c51fc4fc63a5a3f92fe43d99522eff66b3ca629', lastUpdateTime: '2026-12-31T13:45:36Z',
      path: helmchart/recorded-namespace/recorded-namespace-reports-db/sample-1.0.0.tgz, revision: 1.0.0, size: 468,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-reports-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:45:36Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:45:36Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-reports-db/latest.tar.gz
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1', meta.helm.sh/release-name: reports-db, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T13:45:45Z'
    generation: 1
    labels: {app.kubernetes.io/managed-by: Helm, helm.toolkit.fluxcd.io/name: reports-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: reports-db
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: reports-db}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: reports-db}
      spec:
        containers:
        - image: images.invalid/works
          imagePullPolicy: Always
          name: main
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 1
    conditions:
    - {lastTransitionTime: '2026-12-31T13:45:50Z', lastUpdateTime: '2026-12-31T13:45:50Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:45:46Z', lastUpdateTime: '2026-12-31T13:45:50Z', message: ReplicaSet "reports-db-58bb79b467"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
readAt: '2026-12-31T13:48:33Z'

# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:55:54.169Z fluxward:dependency:d642ccf8e5:1'}
    creationTimestamp: '2026-12-31T13:51:21Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: gateway
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: identity}
    force: false
    interval: 1h
    path: gateway
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:03Z', message: 'Applied revision: main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:7b37d3c83ac5ee7a29da7344c68a845fb9e8e7b1f3b62e1f393edcd00f911d63
      firstReconciled: '2026-12-31T13:52:06Z'
      lastReconciled: '2026-12-31T13:56:03Z'
      lastReconciledDuration: 8.491766107s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_gateway__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c
    lastAttemptedRevision: main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c
    lastHandledReconcileAt: 2026-12-31T13:55:54.169Z fluxward:dependency:d642ccf8e5:1
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:51:25Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: identity
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: identity
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:53Z', message: 'Applied revision: main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:9c0aab336636941562d8c65569000f958e45be78834b825b791f9d861c953f09
      firstReconciled: '2026-12-31T13:51:44Z'
      lastReconciled: '2026-12-31T13:55:53Z'
      lastReconciledDuration: 6.775779924s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_identity__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c
    lastAttemptedRevision: main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:56:05.879Z fluxward:dependency:b4d39d0c75:1'}
    creationTimestamp: '2026-12-31T13:51:27Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: mailer
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: gateway}
    force: false
    interval: 1h
    path: mailer
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:25Z', message: 'Applied revision: main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:23Z', message: Health check passed in 7.945919242s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:8d7874bc706ca95ec2b3a3eec29f8872b129065d5af02813bbd0b38d7db4f98a
      firstReconciled: '2026-12-31T13:53:31Z'
      lastReconciled: '2026-12-31T13:56:25Z'
      lastReconciledDuration: 18.855664539s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_mailer__ConfigMap, v: v1}
      - {id: recorded-namespace_mailer-web_apps_Deployment, v: v1}
      - {id: recorded-namespace_mailer-db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c
    lastAttemptedRevision: main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c
    lastHandledReconcileAt: 2026-12-31T13:56:05.879Z fluxward:dependency:b4d39d0c75:1
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:50:49Z'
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
    - {lastTransitionTime: '2026-12-31T13:58:53Z', message: 'Running health checks for revision main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c
        with a timeout of 3m0s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:58:53Z', message: 'health check failed after 3m0.67450351s: timeout waiting
        for: [Kustomization/recorded-namespace/storage status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed,
      status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:58:53Z', message: 'timeout waiting for: [Kustomization/recorded-namespace/storage
        status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:8fdc18b9d62f5d25f6d8be8a392ffca57e1ed596db4cf9a3b77ff567cd3a640d
      firstReconciled: '2026-12-31T13:58:53Z'
      lastReconciled: '2026-12-31T13:58:53Z'
      lastReconciledDuration: 3m6.777379109s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c'}
      totalReconciliations: 1
    - digest: sha256:9e94ccb5d1fdb3de4950afa9e6ce0223b00b6e35a640a4d8383b7ea6d863e451
      firstReconciled: '2026-12-31T13:53:39Z'
      lastReconciled: '2026-12-31T13:53:39Z'
      lastReconciledDuration: 2m38.178841484s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:762db09b86fab7eb65587a0db2ef4cc0a1882614'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_gateway_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_identity_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_mailer_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_storage_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAppliedRevision: main@sha1:762db09b86fab7eb65587a0db2ef4cc0a1882614
    lastAttemptedRevision: main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:51:50.061Z fluxward:dependency:24f4305b3e:1'}
    creationTimestamp: '2026-12-31T13:51:31Z'
    generation: 2
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace,
      sharding.fluxcd.io/key: shard9}
    name: storage
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: identity}
    force: false
    interval: 2h
    path: storage
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:47Z', message: dependency 'recorded-namespace/identity' revision is
        not up to date, observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    history:
    - digest: sha256:152d0c7f6499d63f7211285d33864d49488c69bcbdc7463321a3bb363456a954
      firstReconciled: '2026-12-31T13:52:01Z'
      lastReconciled: '2026-12-31T13:52:01Z'
      lastReconciledDuration: 9.918328108s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:762db09b86fab7eb65587a0db2ef4cc0a1882614'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_storage__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:762db09b86fab7eb65587a0db2ef4cc0a1882614
    lastAttemptedRevision: main@sha1:762db09b86fab7eb65587a0db2ef4cc0a1882614
    lastHandledReconcileAt: 2026-12-31T13:51:50.061Z fluxward:dependency:24f4305b3e:1
    observedGeneration: 1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:52:50.723Z fluxward:source:267c9bc4b1:1'}
    creationTimestamp: '2026-12-31T13:52:34Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: mailer, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: mailer-db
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
    - {lastTransitionTime: '2026-12-31T13:53:14Z', message: Helm install succeeded for release recorded-namespace/mailer-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:53:14Z', message: Helm install succeeded for release recorded-namespace/mailer-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-mailer-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:a6875fc7b789c204b2ebba969d33153f79f6e054602f7ee8ec520f1ca6d2d271', firstDeployed: '2026-12-31T13:52:57Z',
      lastDeployed: '2026-12-31T13:52:57Z', name: mailer-db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_mailer-db-release__ConfigMap, v: v1}
      - {id: recorded-namespace_mailer-db_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 21.096627497s
    lastAttemptedRevision: 1.0.0
    lastHandledReconcileAt: 2026-12-31T13:52:50.723Z fluxward:source:267c9bc4b1:1
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T13:51:34Z'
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
    artifact: {digest: 'sha256:e648f2f696f7eaf721c4871327b7ab2d31f31b7f7109f65a8cba095662647225', lastUpdateTime: '2026-12-31T13:51:42Z',
      path: gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz, revision: 'main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b',
      size: 727, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:51:42Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:51:42Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798725341987192449'}
    creationTimestamp: '2026-12-31T13:50:47Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:6864c2dd379e83eb32dbfac722d05b28acacdfb723aaa5135f929074372166eb', lastUpdateTime: '2026-12-31T13:55:45Z',
      path: gitrepository/recorded-namespace/fleet/196eae6cc857b12d561b38e310a8899e38a5e98c.tar.gz, revision: 'main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c',
      size: 959, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/196eae6cc857b12d561b38e310a8899e38a5e98c.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:45Z', message: 'stored artifact for revision ''main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:55:45Z', message: 'stored artifact for revision ''main@sha1:196eae6cc857b12d561b38e310a8899e38a5e98c''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798725341987192449'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:52:40Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: mailer-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-mailer-db
    namespace: recorded-namespace
  spec:
    chart: app
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: charts}
    version: '*'
  status:
    artifact: {digest: 'sha256:51fe2e1e59e6cad749e65e3d8ec556b5ef1efbd52d9dfc5691dc5222d8eec0c8', lastUpdateTime: '2026-12-31T13:52:54Z',
      path: helmchart/recorded-namespace/recorded-namespace-mailer-db/sample-1.0.0.tgz, revision: 1.0.0, size: 469,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-mailer-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:52:54Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:52:54Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-mailer-db/latest.tar.gz
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1', meta.helm.sh/release-name: mailer-db, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T13:53:08Z'
    generation: 1
    labels: {app.kubernetes.io/managed-by: Helm, helm.toolkit.fluxcd.io/name: mailer-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: mailer-db
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: mailer-db}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: mailer-db}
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
    - {lastTransitionTime: '2026-12-31T13:53:10Z', lastUpdateTime: '2026-12-31T13:53:10Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:53:08Z', lastUpdateTime: '2026-12-31T13:53:10Z', message: ReplicaSet "mailer-db-657d5c4d8d"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:52:33Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: mailer, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: mailer-web
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: mailer-web}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: mailer-web}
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
    - {lastTransitionTime: '2026-12-31T13:52:35Z', lastUpdateTime: '2026-12-31T13:52:35Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:52:33Z', lastUpdateTime: '2026-12-31T13:52:35Z', message: ReplicaSet "mailer-web-57d997c9fd"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
readAt: '2026-12-31T13:59:18Z'

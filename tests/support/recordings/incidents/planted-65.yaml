# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T14:06:04.232Z fluxward:dependency:b4e159ccc3:1'}
    creationTimestamp: '2026-12-31T14:03:49Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: identity
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: search}
    force: false
    interval: 1h
    path: identity
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:06:12Z', message: 'Applied revision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:087fd1cf3699da51fbc45443986603b2d408688e038ece123cf561dc7a48cccb
      firstReconciled: '2026-12-31T14:04:34Z'
      lastReconciled: '2026-12-31T14:06:12Z'
      lastReconciledDuration: 7.487965987s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_identity__ConfigMap, v: v1}
      - {id: recorded-namespace_identity-db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7
    lastAttemptedRevision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7
    lastHandledReconcileAt: 2026-12-31T14:06:04.232Z fluxward:dependency:b4e159ccc3:1
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T14:03:50Z'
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
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:06:06Z', message: 'Applied revision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:06:04Z', message: Health check passed in 4.441079105s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:497a0e034d7a556910815d0275075820e12261e524d54ae03d56b91ba4529342
      firstReconciled: '2026-12-31T14:06:06Z'
      lastReconciled: '2026-12-31T14:06:06Z'
      lastReconciledDuration: 17.551156998s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7'}
      totalReconciliations: 1
    - digest: sha256:56c80d2f9de3d1578b789e9cf917589847e2a98b3735e3fcc7ecd3462f59eb49
      firstReconciled: '2026-12-31T14:04:24Z'
      lastReconciled: '2026-12-31T14:04:24Z'
      lastReconciledDuration: 32.269045026s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:5d33c663f4c960ab64d2a725f39f1343814c9ba8'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_reports__ConfigMap, v: v1}
      - {id: recorded-namespace_reports-web_apps_Deployment, v: v1}
    lastAppliedRevision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7
    lastAttemptedRevision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T14:03:34Z'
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
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:05:55Z', message: 'Applied revision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:f782083f89631a2f90e6030cff4c182f3b43526633b3cb64424d99f240a5d5c7
      firstReconciled: '2026-12-31T14:03:53Z'
      lastReconciled: '2026-12-31T14:05:55Z'
      lastReconciledDuration: 6.772496366s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_identity_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_reports_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_search_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_storage_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAppliedRevision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7
    lastAttemptedRevision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T14:03:51Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: search
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: search
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:06:02Z', message: 'Applied revision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:06:00Z', message: Health check passed in 1.532037442s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:b8b6620cec63cb5bf2834f8ccbc8d7e057341a826c480ba618ad809e56d53369
      firstReconciled: '2026-12-31T14:04:12Z'
      lastReconciled: '2026-12-31T14:06:02Z'
      lastReconciledDuration: 13.707527087s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_search__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7
    lastAttemptedRevision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T14:03:51Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: storage
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: storage
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:06:00Z', message: 'Applied revision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:32a85c794ce3c5fe48070a23d6da0550f252685838c8d91b32970922c9bc0a04
      firstReconciled: '2026-12-31T14:04:06Z'
      lastReconciled: '2026-12-31T14:06:00Z'
      lastReconciledDuration: 11.625966837s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_storage__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7
    lastAttemptedRevision: main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7
    observedGeneration: 1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T14:04:46.875Z fluxward:source:267c9bc4b1:1'}
    creationTimestamp: '2026-12-31T14:04:34Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: identity, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: identity-db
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
    - {lastTransitionTime: '2026-12-31T14:05:04Z', message: Helm install succeeded for release recorded-namespace/identity-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:05:04Z', message: Helm install succeeded for release recorded-namespace/identity-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-identity-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:81eeef54988e1d6f5b7dcc88457dacf76d84ccf583432444b8408eccacd986dd', firstDeployed: '2026-12-31T14:04:51Z',
      lastDeployed: '2026-12-31T14:04:51Z', name: identity-db, namespace: recorded-namespace, status: deployed,
      version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_identity-db-release__ConfigMap, v: v1}
      - {id: recorded-namespace_identity-db_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 14.633000568s
    lastAttemptedRevision: 1.0.0
    lastHandledReconcileAt: 2026-12-31T14:04:46.875Z fluxward:source:267c9bc4b1:1
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T14:03:53Z'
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
    artifact: {digest: 'sha256:e648f2f696f7eaf721c4871327b7ab2d31f31b7f7109f65a8cba095662647225', lastUpdateTime: '2026-12-31T14:03:58Z',
      path: gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz, revision: 'main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b',
      size: 727, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T14:03:58Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:03:58Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798725942906329312'}
    creationTimestamp: '2026-12-31T14:03:33Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:bf9dc784d5839cdc1d413cd63f05ed25b0dcec66726ec9cbd970a0dc93957cd7', lastUpdateTime: '2026-12-31T14:05:47Z',
      path: gitrepository/recorded-namespace/fleet/92e2f8161e7af539aea0aaaed79cff605db597e7.tar.gz, revision: 'main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7',
      size: 942, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/92e2f8161e7af539aea0aaaed79cff605db597e7.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T14:05:47Z', message: 'stored artifact for revision ''main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:05:47Z', message: 'stored artifact for revision ''main@sha1:92e2f8161e7af539aea0aaaed79cff605db597e7''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798725942906329312'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T14:04:37Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: identity-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-identity-db
    namespace: recorded-namespace
  spec:
    chart: app
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: charts}
    version: '*'
  status:
    artifact: {digest: 'sha256:06a581d1f2765052272ca6d0844be54029006922b27090b7c66787a839da455d', lastUpdateTime: '2026-12-31T14:04:43Z',
      path: helmchart/recorded-namespace/recorded-namespace-identity-db/sample-1.0.0.tgz, revision: 1.0.0, size: 469,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-identity-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T14:04:43Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:04:43Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-identity-db/latest.tar.gz
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1', meta.helm.sh/release-name: identity-db, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T14:04:58Z'
    generation: 1
    labels: {app.kubernetes.io/managed-by: Helm, helm.toolkit.fluxcd.io/name: identity-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: identity-db
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: identity-db}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: identity-db}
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
    - {lastTransitionTime: '2026-12-31T14:05:00Z', lastUpdateTime: '2026-12-31T14:05:00Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T14:04:59Z', lastUpdateTime: '2026-12-31T14:05:00Z', message: ReplicaSet "identity-db-866d7db7f4"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T14:04:04Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: reports, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: reports-web
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: reports-web}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: reports-web}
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
    - {lastTransitionTime: '2026-12-31T14:04:05Z', lastUpdateTime: '2026-12-31T14:04:05Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T14:04:04Z', lastUpdateTime: '2026-12-31T14:04:05Z', message: ReplicaSet "reports-web-7c677fd799"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: planted.example.test/v1
  kind: Widget
  metadata:
    creationTimestamp: '2026-12-31T14:04:05Z'
    deletionTimestamp: '2026-12-31T14:06:00Z'
    finalizers: [planted.example.test/cleanup]
    generation: 2
    labels: {kustomize.toolkit.fluxcd.io/name: reports, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: kept
    namespace: recorded-namespace
readAt: '2026-12-31T14:07:31Z'

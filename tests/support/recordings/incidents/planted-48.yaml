# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"3s"}',
      fluxward.io/requeue-after: 3s, reconcile.fluxcd.io/requestedAt: '2026-12-31T14:00:07.289Z fluxward:dependency:a4cb6fc45f:1'}
    creationTimestamp: '2026-12-31T13:59:42Z'
    generation: 2
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: gateway
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: identity}
    - {name: mailerx}
    force: false
    interval: 1h
    path: gateway
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:01:39Z', message: dependency 'recorded-namespace/identity' is not ready,
      observedGeneration: 2, reason: DependencyNotReady, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:00:21Z', message: Health check passed in 2.12483603s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:ffbabaa16dc0a9df5910e3cbcfa09c2c9c6b7a0453f50aa72861033c27bdaf9a
      firstReconciled: '2026-12-31T14:00:21Z'
      lastReconciled: '2026-12-31T14:00:21Z'
      lastReconciledDuration: 13.84534008s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:88912b66c39c685153170d05cb3374552a53bc28'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_gateway__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:88912b66c39c685153170d05cb3374552a53bc28
    lastAttemptedRevision: main@sha1:88912b66c39c685153170d05cb3374552a53bc28
    lastHandledReconcileAt: 2026-12-31T14:00:07.289Z fluxward:dependency:a4cb6fc45f:1
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:59:44Z'
    generation: 2
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: identity
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: identity
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:04:50Z', message: 'Running health checks for revision main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82
        with a timeout of 30s', observedGeneration: 2, reason: Progressing, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T14:04:38Z', message: Reconciliation in progress, observedGeneration: 2, reason: Progressing,
      status: Unknown, type: Ready}
    - {lastTransitionTime: '2026-12-31T14:04:50Z', message: 'Running health checks for revision main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82
        with a timeout of 30s', observedGeneration: 2, reason: Progressing, status: Unknown, type: Healthy}
    history:
    - digest: sha256:43eba11c50247a4eecb7e1eaee7a3be2b2b445096d1afba108d67dec7f867005
      firstReconciled: '2026-12-31T14:04:35Z'
      lastReconciled: '2026-12-31T14:04:35Z'
      lastReconciledDuration: 3m7.590587785s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82'}
      totalReconciliations: 1
    - digest: sha256:07a4091b8b6f0acfc2cc8eb8a3df5dd925f4b7354fe0ba97cdb431ffa355ce85
      firstReconciled: '2026-12-31T14:00:06Z'
      lastReconciled: '2026-12-31T14:00:06Z'
      lastReconciledDuration: 20.305371088s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:88912b66c39c685153170d05cb3374552a53bc28'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_identity__ConfigMap, v: v1}
      - {id: recorded-namespace_identity-web_apps_Deployment, v: v1}
    lastAppliedRevision: main@sha1:88912b66c39c685153170d05cb3374552a53bc28
    lastAttemptedRevision: main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T14:00:07.289Z fluxward:dependency:a4cb6fc45f:1'}
    creationTimestamp: '2026-12-31T13:59:45Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: mailer
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: identity}
    force: false
    interval: 1h
    path: mailer
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:01:28Z', message: dependency 'recorded-namespace/identity' revision is
        not up to date, observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:00:21Z', message: Health check passed in 1.437165002s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:a5e059c07671b3e757dfc9a03573e8022b0a918b73075a8aa6ffe6077f301768
      firstReconciled: '2026-12-31T14:00:23Z'
      lastReconciled: '2026-12-31T14:00:23Z'
      lastReconciledDuration: 14.866186345s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:88912b66c39c685153170d05cb3374552a53bc28'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_mailer__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:88912b66c39c685153170d05cb3374552a53bc28
    lastAttemptedRevision: main@sha1:88912b66c39c685153170d05cb3374552a53bc28
    lastHandledReconcileAt: 2026-12-31T14:00:07.289Z fluxward:dependency:a4cb6fc45f:1
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:59:32Z'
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
    - {lastTransitionTime: '2026-12-31T14:01:39Z', message: 'Applied revision: main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:0d647af016db81b00c2e58dba86853cb18913b831079f0a12bdab26d05c07fa5
      firstReconciled: '2026-12-31T14:01:39Z'
      lastReconciled: '2026-12-31T14:01:39Z'
      lastReconciledDuration: 11.53847474s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82'}
      totalReconciliations: 1
    - digest: sha256:815627600442806e9cb668316ab8dce6fc657e2266b9eec58de94bbec5bfee22
      firstReconciled: '2026-12-31T13:59:47Z'
      lastReconciled: '2026-12-31T13:59:47Z'
      lastReconciledDuration: 10.384858149s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:88912b66c39c685153170d05cb3374552a53bc28'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_gateway_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_identity_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_mailer_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_search_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAppliedRevision: main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82
    lastAttemptedRevision: main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:59:46Z'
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
    - {lastTransitionTime: '2026-12-31T14:01:42Z', message: 'Applied revision: main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:01:42Z', message: Health check passed in 2.757362126s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:b37daf73767263783afbbfe13d17ffec44965029f99ce84fa4a595d8a1cfa509
      firstReconciled: '2026-12-31T14:00:21Z'
      lastReconciled: '2026-12-31T14:01:42Z'
      lastReconciledDuration: 14.407014197s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_search__ConfigMap, v: v1}
      - {id: recorded-namespace_search-web_apps_Deployment, v: v1}
      - {id: recorded-namespace_search-db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82
    lastAttemptedRevision: main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82
    observedGeneration: 1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:59:56Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: search, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: search-db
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
    - {lastTransitionTime: '2026-12-31T14:00:18Z', message: Helm install succeeded for release recorded-namespace/search-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:00:18Z', message: Helm install succeeded for release recorded-namespace/search-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-search-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:a6b0be7199cfe92c08465e9654a736d79999dd9a5eb6947f21c4a6a29839417b', firstDeployed: '2026-12-31T14:00:09Z',
      lastDeployed: '2026-12-31T14:00:09Z', name: search-db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_search-db-release__ConfigMap, v: v1}
      - {id: recorded-namespace_search-db_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 9.155927375s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T13:59:47Z'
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
    artifact: {digest: 'sha256:e648f2f696f7eaf721c4871327b7ab2d31f31b7f7109f65a8cba095662647225', lastUpdateTime: '2026-12-31T13:59:51Z',
      path: gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz, revision: 'main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b',
      size: 727, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:59:51Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:59:51Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798725684229637705'}
    creationTimestamp: '2026-12-31T13:59:31Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:1e3d7c661099d7d754d33101680c80230181075759315a0e4576818d03500207', lastUpdateTime: '2026-12-31T14:01:27Z',
      path: gitrepository/recorded-namespace/fleet/9373de24d2292dfcbcff86b5be2d8284a1b97b82.tar.gz, revision: 'main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82',
      size: 968, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/9373de24d2292dfcbcff86b5be2d8284a1b97b82.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T14:01:27Z', message: 'stored artifact for revision ''main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:01:27Z', message: 'stored artifact for revision ''main@sha1:9373de24d2292dfcbcff86b5be2d8284a1b97b82''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798725684229637705'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:59:59Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: search-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-search-db
    namespace: recorded-namespace
  spec:
    chart: app
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: charts}
    version: '*'
  status:
    artifact: {digest: 'sha256:9266229227eef8827fbc981268fb889204ad47bc19b983554ef779a7242cabfd', lastUpdateTime: '2026-12-31T14:00:09Z',
      path: helmchart/recorded-namespace/recorded-namespace-search-db/sample-1.0.0.tgz, revision: 1.0.0, size: 470,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-search-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T14:00:09Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:00:09Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-search-db/latest.tar.gz
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '2'}
    creationTimestamp: '2026-12-31T13:59:54Z'
    generation: 2
    labels: {kustomize.toolkit.fluxcd.io/name: identity, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: identity-web
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: identity-web}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: identity-web}
      spec:
        containers:
        - image: images.invalid/unready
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
    - {lastTransitionTime: '2026-12-31T13:59:56Z', lastUpdateTime: '2026-12-31T13:59:56Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:59:54Z', lastUpdateTime: '2026-12-31T14:01:36Z', message: ReplicaSet "identity-web-78d45bf656"
        is progressing., reason: ReplicaSetUpdated, status: 'True', type: Progressing}
    observedGeneration: 2
    readyReplicas: 1
    replicas: 2
    unavailableReplicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1', meta.helm.sh/release-name: search-db, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T14:00:13Z'
    generation: 1
    labels: {app.kubernetes.io/managed-by: Helm, helm.toolkit.fluxcd.io/name: search-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: search-db
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: search-db}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: search-db}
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
    - {lastTransitionTime: '2026-12-31T14:00:15Z', lastUpdateTime: '2026-12-31T14:00:15Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T14:00:14Z', lastUpdateTime: '2026-12-31T14:00:15Z', message: ReplicaSet "search-db-c897f4fcb"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:59:55Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: search, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: search-web
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: search-web}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: search-web}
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
    - {lastTransitionTime: '2026-12-31T13:59:57Z', lastUpdateTime: '2026-12-31T13:59:57Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:59:56Z', lastUpdateTime: '2026-12-31T13:59:57Z', message: ReplicaSet "search-web-65d4d4666"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-31T14:01:35Z'
    generation: 1
    labels: {app: identity-web, pod-template-hash: 78d45bf656}
    name: identity-web-78d45bf656-g5hh2
    namespace: recorded-namespace
    ownerReferences:
    - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: identity-web-78d45bf656,
      uid: b8d3f634-43bc-408d-aeeb-5d2d9ffeffad}
  spec:
    containers:
    - image: images.invalid/unready
      imagePullPolicy: Always
      name: main
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: played
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
    - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  status:
    conditions:
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T14:01:35Z', status: 'True', type: PodScheduled}
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T14:01:35Z', message: 'containers with unready status:
        [main]', reason: ContainersNotReady, status: 'False', type: Ready}
    containerStatuses:
    - containerID: containerd://c1382835-507e-4ed1-ba83-0e1ee1f4cd7a
      image: images.invalid/unready
      imageID: ''
      lastState: {}
      name: main
      ready: false
      restartCount: 0
      started: true
      state:
        running: {startedAt: '2026-12-31T14:01:35Z'}
    phase: Running
    qosClass: BestEffort
    startTime: '2026-12-31T14:01:35Z'
- apiVersion: v1
  eventTime: null
  firstTimestamp: null
  involvedObject: {apiVersion: v1, fieldPath: 'spec.containers{main}', kind: Pod, name: identity-web-78d45bf656-g5hh2,
    namespace: recorded-namespace, uid: c1382835-507e-4ed1-ba83-0e1ee1f4cd7a}
  kind: Event
  lastTimestamp: '2026-12-31T14:01:35Z'
  message: 'Readiness probe failed: HTTP probe failed with statuscode: 503'
  metadata: {creationTimestamp: '2026-12-31T14:01:35Z', name: identity-web-78d45bf656-g5hh2.18f65b7d790ce12b, namespace: recorded-namespace}
  reason: Unhealthy
  reportingComponent: ''
  reportingInstance: ''
  source: {component: kubelet, host: played}
  type: Warning
readAt: '2026-12-31T14:04:54Z'

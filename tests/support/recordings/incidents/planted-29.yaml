# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"3s"}',
      fluxward.io/requeue-after: 3s}
    creationTimestamp: '2026-12-31T13:54:14Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: gateway
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: search}
    - {name: mailer}
    force: false
    interval: 1h
    path: gateway
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:54:18Z', message: dependency 'recorded-namespace/search' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:54:16Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: mailer
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: mailer
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:36Z', message: 'Applied revision: main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:55:33Z', message: Health check passed in 1m1.285017087s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:0e4371186bd25f8bc5e683a3eee8f4eac0c4739323dfc33e457cb2eb2986e7bc
      firstReconciled: '2026-12-31T13:55:36Z'
      lastReconciled: '2026-12-31T13:55:36Z'
      lastReconciledDuration: 1m17.728199907s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_mailer__ConfigMap, v: v1}
      - {id: recorded-namespace_mailer-db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555
    lastAttemptedRevision: main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:53:45Z'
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
    - {lastTransitionTime: '2026-12-31T13:54:19Z', message: 'Applied revision: main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:fef1ba730a1e64fa661cda40d6b2e4cd6572457891df196293046a006ae16904
      firstReconciled: '2026-12-31T13:54:19Z'
      lastReconciled: '2026-12-31T13:54:19Z'
      lastReconciledDuration: 23.893792515s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_gateway_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_mailer_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_search_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAppliedRevision: main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555
    lastAttemptedRevision: main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:55:38.345Z fluxward:dependency:7d3a422869:1'}
    creationTimestamp: '2026-12-31T13:54:17Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: search
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: mailer}
    force: false
    interval: 1h
    path: search
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:21Z', message: 'Running health checks for revision main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555
        with a timeout of 30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:56:21Z', message: 'health check failed after 31.169095536s: timeout waiting
        for: [Deployment/recorded-namespace/search-web status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed,
      status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:21Z', message: 'timeout waiting for: [Deployment/recorded-namespace/search-web
        status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:3766ab987a3093296026ead2abff927bb674345e4f1dbd75d61afb7207dbf81f
      firstReconciled: '2026-12-31T13:56:21Z'
      lastReconciled: '2026-12-31T13:56:21Z'
      lastReconciledDuration: 40.461082756s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_search__ConfigMap, v: v1}
      - {id: recorded-namespace_search-web_apps_Deployment, v: v1}
    lastAttemptedRevision: main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555
    lastHandledReconcileAt: 2026-12-31T13:55:38.345Z fluxward:dependency:7d3a422869:1
    observedGeneration: -1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:54:32Z'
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
    - {lastTransitionTime: '2026-12-31T13:55:25Z', message: Helm install succeeded for release recorded-namespace/mailer-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:55:24Z', message: Helm install succeeded for release recorded-namespace/mailer-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-mailer-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:c6833c08d4c846bcc1829407b6ddb4bc7892c9e4185f9929f76c9dd48e06c27c', firstDeployed: '2026-12-31T13:54:57Z',
      lastDeployed: '2026-12-31T13:54:57Z', name: mailer-db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_mailer-db-release__ConfigMap, v: v1}
      - {id: recorded-namespace_mailer-db_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 32.643009482s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T13:54:18Z'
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
    artifact: {digest: 'sha256:e648f2f696f7eaf721c4871327b7ab2d31f31b7f7109f65a8cba095662647225', lastUpdateTime: '2026-12-31T13:54:24Z',
      path: gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz, revision: 'main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b',
      size: 727, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:54:24Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:54:24Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798725224727002742'}
    creationTimestamp: '2026-12-31T13:53:45Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:2af9eac93d5e023f2e5e3031402d0e45b032c1cee7dbfaa6a6a46700ccfa0197', lastUpdateTime: '2026-12-31T13:53:54Z',
      path: gitrepository/recorded-namespace/fleet/13dab5ecfebdf449a6b78838a7021c0d50bbc555.tar.gz, revision: 'main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555',
      size: 897, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/13dab5ecfebdf449a6b78838a7021c0d50bbc555.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:53:54Z', message: 'stored artifact for revision ''main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:53:54Z', message: 'stored artifact for revision ''main@sha1:13dab5ecfebdf449a6b78838a7021c0d50bbc555''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798725224727002742'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:54:37Z'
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
    artifact: {digest: 'sha256:69b464fb9ed01817fe2921f645fe124757b98901d87ad9c41bcae940aa6cf5f0', lastUpdateTime: '2026-12-31T13:54:44Z',
      path: helmchart/recorded-namespace/recorded-namespace-mailer-db/sample-1.0.0.tgz, revision: 1.0.0, size: 469,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-mailer-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:54:44Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:54:44Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-mailer-db/latest.tar.gz
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1', meta.helm.sh/release-name: mailer-db, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T13:55:13Z'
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
    - {lastTransitionTime: '2026-12-31T13:55:16Z', lastUpdateTime: '2026-12-31T13:55:16Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:55:13Z', lastUpdateTime: '2026-12-31T13:55:16Z', message: ReplicaSet "mailer-db-657d5c4d8d"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:55:50Z'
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
        - image: images.invalid/crashes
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
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:50Z', lastUpdateTime: '2026-12-31T13:55:50Z', message: Deployment does
        not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
    - {lastTransitionTime: '2026-12-31T13:55:50Z', lastUpdateTime: '2026-12-31T13:55:50Z', message: ReplicaSet "search-web-5f55566bf"
        is progressing., reason: ReplicaSetUpdated, status: 'True', type: Progressing}
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-31T13:55:50Z'
    generation: 1
    labels: {app: search-web, pod-template-hash: 5f55566bf}
    name: search-web-5f55566bf-cjrlz
    namespace: recorded-namespace
    ownerReferences:
    - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: search-web-5f55566bf,
      uid: 900ff884-626e-42dc-b29f-eb69b10fde68}
  spec:
    containers:
    - image: images.invalid/crashes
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
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:55:50Z', status: 'True', type: PodScheduled}
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:55:50Z', message: 'containers with unready status:
        [main]', reason: ContainersNotReady, status: 'False', type: Ready}
    containerStatuses:
    - containerID: containerd://c91071b6-b9c3-497d-91cc-9e6e642d405d
      image: images.invalid/crashes
      imageID: ''
      lastState:
        terminated: {containerID: 'containerd://c91071b6-b9c3-497d-91cc-9e6e642d405d', exitCode: 3, finishedAt: '2026-12-31T13:55:50Z',
          reason: Error, startedAt: '2026-12-31T13:55:50Z'}
      name: main
      ready: false
      restartCount: 2
      started: false
      state:
        waiting: {message: back-off 20s restarting failed container=main pod=search-web-5f55566bf-cjrlz_recorded-namespace(c91071b6-b9c3-497d-91cc-9e6e642d405d),
          reason: CrashLoopBackOff}
    phase: Running
    qosClass: BestEffort
    startTime: '2026-12-31T13:55:50Z'
readAt: '2026-12-31T13:56:41Z'

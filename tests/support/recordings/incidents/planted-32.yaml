# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:55:21Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: billing
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: billing
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:47Z', message: 'Applied revision: main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:55:45Z', message: Health check passed in 4.653589841s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:a69dec2eaddd92e656dc9ff7aa493ee72da7321a9cfd8c79c79a1213a7a2e1c2
      firstReconciled: '2026-12-31T13:55:47Z'
      lastReconciled: '2026-12-31T13:55:47Z'
      lastReconciledDuration: 22.442840496s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_billing__ConfigMap, v: v1}
      - {id: recorded-namespace_billing-web_apps_Deployment, v: v1}
    lastAppliedRevision: main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597
    lastAttemptedRevision: main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:55:23Z'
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
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:13Z', message: 'Running health checks for revision main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597
        with a timeout of 30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:56:13Z', message: 'health check failed after 31.461361065s: timeout waiting
        for: [Deployment/recorded-namespace/identity-web status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed,
      status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:13Z', message: 'timeout waiting for: [Deployment/recorded-namespace/identity-web
        status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:4b1914bc21a867a1506054a4634a7ed3194415336f524c351eaa2113a233903b
      firstReconciled: '2026-12-31T13:56:13Z'
      lastReconciled: '2026-12-31T13:56:13Z'
      lastReconciledDuration: 44.947208653s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_identity__ConfigMap, v: v1}
      - {id: recorded-namespace_identity-web_apps_Deployment, v: v1}
    lastAttemptedRevision: main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:54:44Z'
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
    - {lastTransitionTime: '2026-12-31T13:55:29Z', message: 'Applied revision: main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:f058c5d0650120998b41e6b3a55ecc21f44fdec372eff2b0aec2a88d3f0f594c
      firstReconciled: '2026-12-31T13:55:29Z'
      lastReconciled: '2026-12-31T13:55:29Z'
      lastReconciledDuration: 25.525552765s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_billing_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_identity_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_storage_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAppliedRevision: main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597
    lastAttemptedRevision: main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:55:48.297Z fluxward:dependency:948b1d182b:1'}
    creationTimestamp: '2026-12-31T13:55:27Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: storage
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: billing}
    force: false
    interval: 1h
    path: storage
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:03Z', message: 'Applied revision: main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:5b2e46a6c27db1fe8d5a2800551bf9d625fc2f032b1b326e3ba11ae7e9941bba
      firstReconciled: '2026-12-31T13:56:03Z'
      lastReconciled: '2026-12-31T13:56:03Z'
      lastReconciledDuration: 14.176924168s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_storage__ConfigMap, v: v1}
      - {id: recorded-namespace_storage-db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597
    lastAttemptedRevision: main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597
    lastHandledReconcileAt: 2026-12-31T13:55:48.297Z fluxward:dependency:948b1d182b:1
    observedGeneration: 1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:56:03Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: storage, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: storage-db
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
    - {lastTransitionTime: '2026-12-31T13:56:28Z', message: Helm install succeeded for release recorded-namespace/storage-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:28Z', message: Helm install succeeded for release recorded-namespace/storage-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-storage-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:b56dcc7b216c0ee05fe48fa52aeedaef9e4db331d400526b87c218025d269dcc', firstDeployed: '2026-12-31T13:56:16Z',
      lastDeployed: '2026-12-31T13:56:16Z', name: storage-db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_storage-db-release__ConfigMap, v: v1}
      - {id: recorded-namespace_storage-db_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 13.03452693s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T13:55:28Z'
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
    artifact: {digest: 'sha256:e648f2f696f7eaf721c4871327b7ab2d31f31b7f7109f65a8cba095662647225', lastUpdateTime: '2026-12-31T13:55:37Z',
      path: gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz, revision: 'main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b',
      size: 727, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:37Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:55:37Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798725283721613728'}
    creationTimestamp: '2026-12-31T13:54:43Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:a028e824793303e8c87089938ece4286e99f8eae5eb63ccfcff30c6aa745e186', lastUpdateTime: '2026-12-31T13:54:58Z',
      path: gitrepository/recorded-namespace/fleet/adfee0a1c503e072cdcd45a0d9a62ed7219f9597.tar.gz, revision: 'main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597',
      size: 886, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/adfee0a1c503e072cdcd45a0d9a62ed7219f9597.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:54:58Z', message: 'stored artifact for revision ''main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:54:58Z', message: 'stored artifact for revision ''main@sha1:adfee0a1c503e072cdcd45a0d9a62ed7219f9597''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798725283721613728'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:56:06Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: storage-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-storage-db
    namespace: recorded-namespace
  spec:
    chart: app
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: charts}
    version: '*'
  status:
    artifact: {digest: 'sha256:c152af2ba0396c853ced1166555363e8ecc167959c1d34120133d7c8663898ab', lastUpdateTime: '2026-12-31T13:56:13Z',
      path: helmchart/recorded-namespace/recorded-namespace-storage-db/sample-1.0.0.tgz, revision: 1.0.0, size: 470,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-storage-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:13Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:13Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-storage-db/latest.tar.gz
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:55:40Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: billing, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: billing-web
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: billing-web}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: billing-web}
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
    - {lastTransitionTime: '2026-12-31T13:55:41Z', lastUpdateTime: '2026-12-31T13:55:41Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:55:40Z', lastUpdateTime: '2026-12-31T13:55:41Z', message: ReplicaSet "billing-web-789588b7d7"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:55:42Z'
    generation: 1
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
        - image: images.invalid/absent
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
    - {lastTransitionTime: '2026-12-31T13:55:42Z', lastUpdateTime: '2026-12-31T13:55:42Z', message: Deployment does
        not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
    - {lastTransitionTime: '2026-12-31T13:55:42Z', lastUpdateTime: '2026-12-31T13:55:42Z', message: ReplicaSet "identity-web-75c8d559d5"
        is progressing., reason: ReplicaSetUpdated, status: 'True', type: Progressing}
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1', meta.helm.sh/release-name: storage-db, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T13:56:24Z'
    generation: 1
    labels: {app.kubernetes.io/managed-by: Helm, helm.toolkit.fluxcd.io/name: storage-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: storage-db
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: storage-db}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: storage-db}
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
    - {lastTransitionTime: '2026-12-31T13:56:25Z', lastUpdateTime: '2026-12-31T13:56:25Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:56:24Z', lastUpdateTime: '2026-12-31T13:56:25Z', message: ReplicaSet "storage-db-59dcdb759c"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-31T13:55:42Z'
    generation: 1
    labels: {app: identity-web, pod-template-hash: 75c8d559d5}
    name: identity-web-75c8d559d5-kcjfc
    namespace: recorded-namespace
    ownerReferences:
    - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: identity-web-75c8d559d5,
      uid: 5be7e6d7-7156-4712-9693-d556741422c4}
  spec:
    containers:
    - image: images.invalid/absent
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
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:55:42Z', status: 'True', type: PodScheduled}
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:55:42Z', message: 'containers with unready status:
        [main]', reason: ContainersNotReady, status: 'False', type: Ready}
    containerStatuses:
    - image: images.invalid/absent
      imageID: ''
      lastState: {}
      name: main
      ready: false
      restartCount: 0
      started: false
      state:
        waiting: {message: Back-off pulling image "images.invalid/absent", reason: ImagePullBackOff}
    phase: Pending
    qosClass: BestEffort
    startTime: '2026-12-31T13:55:42Z'
- apiVersion: v1
  eventTime: null
  firstTimestamp: null
  involvedObject: {apiVersion: v1, fieldPath: 'spec.containers{main}', kind: Pod, name: identity-web-75c8d559d5-kcjfc,
    namespace: recorded-namespace, uid: ed6ab9e9-8277-4574-a874-758458edb65f}
  kind: Event
  lastTimestamp: '2026-12-31T13:55:42Z'
  message: 'Failed to pull image "images.invalid/absent": failed to resolve reference "images.invalid/absent:latest":
    not found'
  metadata: {creationTimestamp: '2026-12-31T13:55:42Z', name: identity-web-75c8d559d5-kcjfc.18f65b2b4d5e58a4, namespace: recorded-namespace}
  reason: Failed
  reportingComponent: ''
  reportingInstance: ''
  source: {component: kubelet, host: played}
  type: Warning
- apiVersion: v1
  eventTime: null
  firstTimestamp: null
  involvedObject: {apiVersion: v1, fieldPath: 'spec.containers{main}', kind: Pod, name: identity-web-75c8d559d5-kcjfc,
    namespace: recorded-namespace, uid: ed6ab9e9-8277-4574-a874-758458edb65f}
  kind: Event
  lastTimestamp: '2026-12-31T13:55:42Z'
  message: 'Error: ImagePullBackOff'
  metadata: {creationTimestamp: '2026-12-31T13:55:42Z', name: identity-web-75c8d559d5-kcjfc.18f65b2b50795b46, namespace: recorded-namespace}
  reason: Failed
  reportingComponent: ''
  reportingInstance: ''
  source: {component: kubelet, host: played}
  type: Warning
readAt: '2026-12-31T13:56:53Z'

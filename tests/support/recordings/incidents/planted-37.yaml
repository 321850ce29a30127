# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"3s"}',
      fluxward.io/requeue-after: 3s}
    creationTimestamp: '2026-12-31T13:57:12Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: identity
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: mailer}
    - {name: network}
    force: false
    interval: 1h
    path: identity
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:57:13Z', message: dependency 'recorded-namespace/mailer' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:57:12Z'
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
    - {lastTransitionTime: '2026-12-31T13:57:20Z', message: 'Running health checks for revision main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e
        with a timeout of 3m0s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:57:20Z', message: 'health check failed after 1.846107946s: failed early
        due to stalled resources: [Job/recorded-namespace/migrate status: ''Failed'']', observedGeneration: 1, reason: HealthCheckFailed,
      status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:57:20Z', message: 'failed early due to stalled resources: [Job/recorded-namespace/migrate
        status: ''Failed'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:82c194f23d3650d0dbaf6b3857056fdb1a21874205febcc38d2acc0da34db014
      firstReconciled: '2026-12-31T13:57:20Z'
      lastReconciled: '2026-12-31T13:57:20Z'
      lastReconciledDuration: 6.91015903s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_mailer__ConfigMap, v: v1}
      - {id: recorded-namespace_mailer-web_apps_Deployment, v: v1}
      - {id: recorded-namespace_migrate_batch_Job, v: v1}
    lastAttemptedRevision: main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:57:12Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: network
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: network
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:57:19Z', message: 'Applied revision: main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:57:18Z', message: Health check passed in 383.44494ms, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:5153a214d970d143918a9a0970d9d9ab3a832d5f0b2da2ad935bbd1cde388617
      firstReconciled: '2026-12-31T13:57:19Z'
      lastReconciled: '2026-12-31T13:57:19Z'
      lastReconciledDuration: 5.594679338s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_network__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e
    lastAttemptedRevision: main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:57:04Z'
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
    - {lastTransitionTime: '2026-12-31T13:57:12Z', message: 'Applied revision: main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:78142e68d5cb7d3c23d93ce198eb28078e802894dd5b9a9f60d6aa7ada118d08
      firstReconciled: '2026-12-31T13:57:12Z'
      lastReconciled: '2026-12-31T13:57:12Z'
      lastReconciledDuration: 4.004384676s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_identity_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_mailer_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_network_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAppliedRevision: main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e
    lastAttemptedRevision: main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T13:57:12Z'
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
    artifact: {digest: 'sha256:e648f2f696f7eaf721c4871327b7ab2d31f31b7f7109f65a8cba095662647225', lastUpdateTime: '2026-12-31T13:57:14Z',
      path: gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz, revision: 'main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b',
      size: 727, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:57:14Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:57:14Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798725424143750619'}
    creationTimestamp: '2026-12-31T13:57:04Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:20f876882ba500b9bbd6264dd2c51f7835e42f781939a32af1376bc923098475', lastUpdateTime: '2026-12-31T13:57:07Z',
      path: gitrepository/recorded-namespace/fleet/bcca2acd53122eb38e974a5f819d41952534b61e.tar.gz, revision: 'main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e',
      size: 840, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/bcca2acd53122eb38e974a5f819d41952534b61e.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:57:07Z', message: 'stored artifact for revision ''main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:57:07Z', message: 'stored artifact for revision ''main@sha1:bcca2acd53122eb38e974a5f819d41952534b61e''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798725424143750619'
    observedGeneration: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:57:18Z'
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
    - {lastTransitionTime: '2026-12-31T13:57:19Z', lastUpdateTime: '2026-12-31T13:57:19Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:57:18Z', lastUpdateTime: '2026-12-31T13:57:19Z', message: ReplicaSet "mailer-web-57d997c9fd"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: batch/v1
  kind: Job
  metadata:
    creationTimestamp: '2026-12-31T13:57:18Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: mailer, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: migrate
    namespace: recorded-namespace
  spec:
    backoffLimit: 0
    completionMode: NonIndexed
    completions: 1
    manualSelector: true
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels: {batch.kubernetes.io/controller-uid: ba6fb979-1ff7-43c9-bf22-6756e53488c3}
    suspend: false
    template:
      metadata:
        labels: {batch.kubernetes.io/controller-uid: ba6fb979-1ff7-43c9-bf22-6756e53488c3, batch.kubernetes.io/job-name: migrate,
          controller-uid: ba6fb979-1ff7-43c9-bf22-6756e53488c3, job-name: migrate}
      spec:
        containers:
        - image: images.invalid/crashes
          imagePullPolicy: Always
          name: main
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    conditions:
    - {lastProbeTime: '2026-12-31T13:57:19Z', lastTransitionTime: '2026-12-31T13:57:19Z', message: Job has reached
        the specified backoff limit, reason: BackoffLimitExceeded, status: 'True', type: FailureTarget}
    - {lastProbeTime: '2026-12-31T13:57:19Z', lastTransitionTime: '2026-12-31T13:57:19Z', message: Job has reached
        the specified backoff limit, reason: BackoffLimitExceeded, status: 'True', type: Failed}
    failed: 1
    ready: 0
    startTime: '2026-12-31T13:57:18Z'
    terminating: 0
    uncountedTerminatedPods: {}
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-31T13:57:18Z'
    generation: 1
    labels: {batch.kubernetes.io/controller-uid: ba6fb979-1ff7-43c9-bf22-6756e53488c3, batch.kubernetes.io/job-name: migrate,
      controller-uid: ba6fb979-1ff7-43c9-bf22-6756e53488c3, job-name: migrate}
    name: migrate-9jtn6
    namespace: recorded-namespace
    ownerReferences:
    - {apiVersion: batch/v1, blockOwnerDeletion: true, controller: true, kind: Job, name: migrate, uid: ba6fb979-1ff7-43c9-bf22-6756e53488c3}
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
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
    - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  status:
    conditions:
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:57:18Z', status: 'True', type: PodScheduled}
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:57:18Z', reason: PodFailed, status: 'False', type: Ready}
    containerStatuses:
    - containerID: containerd://cf5d61be-fbf3-44dd-b81b-a3d44dc68829
      image: images.invalid/crashes
      imageID: ''
      lastState: {}
      name: main
      ready: false
      restartCount: 0
      started: false
      state:
        terminated: {containerID: 'containerd://cf5d61be-fbf3-44dd-b81b-a3d44dc68829', exitCode: 3, finishedAt: '2026-12-31T13:57:18Z',
          reason: Error, startedAt: '2026-12-31T13:57:18Z'}
    phase: Failed
    qosClass: BestEffort
    startTime: '2026-12-31T13:57:18Z'
readAt: '2026-12-31T13:57:40Z'

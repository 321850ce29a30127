# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:38:51Z'
    generation: 1
    name: web
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: web
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 90s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:47Z', message: 'Running health checks for revision main@sha1:740ba9d99d899b1327013bd57e33234326592457
        with a timeout of 1m30s', observedGeneration: 1, reason: Progressing, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:39:30Z', message: Reconciliation in progress, observedGeneration: 1, reason: Progressing,
      status: Unknown, type: Ready}
    - {lastTransitionTime: '2026-12-31T13:39:47Z', message: 'Running health checks for revision main@sha1:740ba9d99d899b1327013bd57e33234326592457
        with a timeout of 1m30s', observedGeneration: 1, reason: Progressing, status: Unknown, type: Healthy}
    history:
    - digest: sha256:e6f30083908b5232ebe0ebceb6b429ef77c1b00c7a36ee20f61942e3e56ab19d
      firstReconciled: '2026-12-31T13:39:11Z'
      lastReconciled: '2026-12-31T13:39:11Z'
      lastReconciledDuration: 18.265300171s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:9c8336c308b54dd1b9a07d42628631dc65f86eba'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_web_apps_Deployment, v: v1}
    lastAppliedRevision: main@sha1:9c8336c308b54dd1b9a07d42628631dc65f86eba
    lastAttemptedRevision: main@sha1:740ba9d99d899b1327013bd57e33234326592457
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798724404472539507'}
    creationTimestamp: '2026-12-31T13:38:41Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:a8f2afc1c127a1f2a497e7c60326023cc1ff1a6e5b7c7455046c84c32118a4a0', lastUpdateTime: '2026-12-31T13:40:09Z',
      path: gitrepository/recorded-namespace/fleet/76449c2acaac8ee443760c2db14a90df9a9c7af9.tar.gz, revision: 'main@sha1:76449c2acaac8ee443760c2db14a90df9a9c7af9',
      size: 291, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/76449c2acaac8ee443760c2db14a90df9a9c7af9.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:40:09Z', message: 'stored artifact for revision ''main@sha1:76449c2acaac8ee443760c2db14a90df9a9c7af9''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:40:09Z', message: 'stored artifact for revision ''main@sha1:76449c2acaac8ee443760c2db14a90df9a9c7af9''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798724404472539507'
    observedGeneration: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '2'}
    creationTimestamp: '2026-12-31T13:39:01Z'
    generation: 2
    labels: {kustomize.toolkit.fluxcd.io/name: web, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: web
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: web}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: web}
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
    availableReplicas: 1
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:06Z', lastUpdateTime: '2026-12-31T13:39:06Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:39:02Z', lastUpdateTime: '2026-12-31T13:39:51Z', message: ReplicaSet "web-5df75f55d"
        is progressing., reason: ReplicaSetUpdated, status: 'True', type: Progressing}
    observedGeneration: 2
    readyReplicas: 1
    replicas: 2
    unavailableReplicas: 1
    updatedReplicas: 1
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-31T13:39:49Z'
    generation: 1
    labels: {app: web, pod-template-hash: 5df75f55d}
    name: web-5df75f55d-l94lp
    namespace: recorded-namespace
    ownerReferences:
    - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-5df75f55d, uid: 51cdbdac-6602-40e6-a039-af7d0a008af8}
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
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:39:51Z', status: 'True', type: PodScheduled}
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:39:51Z', message: 'containers with unready status:
        [main]', reason: ContainersNotReady, status: 'False', type: Ready}
    containerStatuses:
    - containerID: containerd://4d9af6c8-64c4-4b83-b513-b6cf5b66c2fe
      image: images.invalid/crashes
      imageID: ''
      lastState:
        terminated: {containerID: 'containerd://4d9af6c8-64c4-4b83-b513-b6cf5b66c2fe', exitCode: 3, finishedAt: '2026-12-31T13:39:51Z',
          reason: Error, startedAt: '2026-12-31T13:39:51Z'}
      name: main
      ready: false
      restartCount: 2
      started: false
      state:
        waiting: {message: back-off 20s restarting failed container=main pod=web-5df75f55d-l94lp_recorded-namespace(4d9af6c8-64c4-4b83-b513-b6cf5b66c2fe),
          reason: CrashLoopBackOff}
    phase: Running
    qosClass: BestEffort
    startTime: '2026-12-31T13:39:51Z'
readAt: '2026-12-31T13:40:31Z'

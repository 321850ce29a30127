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
    - {lastTransitionTime: '2026-12-31T13:41:37Z', message: 'Applied revision: main@sha1:76449c2acaac8ee443760c2db14a90df9a9c7af9',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:41:36Z', message: Health check passed in 7.741593256s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:e6f30083908b5232ebe0ebceb6b429ef77c1b00c7a36ee20f61942e3e56ab19d
      firstReconciled: '2026-12-31T13:39:11Z'
      lastReconciled: '2026-12-31T13:41:37Z'
      lastReconciledDuration: 15.527712106s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:76449c2acaac8ee443760c2db14a90df9a9c7af9'}
      totalReconciliations: 2
    - digest: sha256:cc249d5f02413ee06b0f384699fb6c8287015e44cf29eda82775f15bb346a1f0
      firstReconciled: '2026-12-31T13:41:21Z'
      lastReconciled: '2026-12-31T13:41:21Z'
      lastReconciledDuration: 1m51.191958852s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:740ba9d99d899b1327013bd57e33234326592457'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_web_apps_Deployment, v: v1}
    lastAppliedRevision: main@sha1:76449c2acaac8ee443760c2db14a90df9a9c7af9
    lastAttemptedRevision: main@sha1:76449c2acaac8ee443760c2db14a90df9a9c7af9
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
    annotations: {deployment.kubernetes.io/revision: '3'}
    creationTimestamp: '2026-12-31T13:39:01Z'
    generation: 3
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
    - {lastTransitionTime: '2026-12-31T13:39:06Z', lastUpdateTime: '2026-12-31T13:39:06Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:39:02Z', lastUpdateTime: '2026-12-31T13:41:33Z', message: ReplicaSet "web-686ccbdcd5"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 3
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
readAt: '2026-12-31T13:41:38Z'

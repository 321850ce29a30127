# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:55:30Z'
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
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:15Z', message: 'Running health checks for revision main@sha1:793b8e651c579448e247e5e8800d92f7e0467bef
        with a timeout of 30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:56:15Z', message: 'health check failed after 31.812796345s: timeout waiting
        for: [Deployment/recorded-namespace/billing-web status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed,
      status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:15Z', message: 'timeout waiting for: [Deployment/recorded-namespace/billing-web
        status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:09f63d971a2c7d626e8b8dc95c249319b32f1efe8970311714aee2fb93dfe28e
      firstReconciled: '2026-12-31T13:56:15Z'
      lastReconciled: '2026-12-31T13:56:15Z'
      lastReconciledDuration: 41.999978185s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:793b8e651c579448e247e5e8800d92f7e0467bef'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_billing__ConfigMap, v: v1}
      - {id: recorded-namespace_billing-web_apps_Deployment, v: v1}
    lastAttemptedRevision: main@sha1:793b8e651c579448e247e5e8800d92f7e0467bef
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:55:32Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: gateway
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: billing}
    force: false
    interval: 1h
    path: gateway
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:36Z', message: dependency 'recorded-namespace/billing' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"3s"}',
      fluxward.io/requeue-after: 3s}
    creationTimestamp: '2026-12-31T13:55:33Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: identity
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: billing}
    - {name: gateway}
    force: false
    interval: 1h
    path: identity
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:37Z', message: dependency 'recorded-namespace/billing' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:55:09.926Z fluxward:source:8d7036afe3:1'}
    creationTimestamp: '2026-12-31T13:54:53Z'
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
    - {lastTransitionTime: '2026-12-31T13:55:45Z', message: 'Applied revision: main@sha1:793b8e651c579448e247e5e8800d92f7e0467bef',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:d815b59aec384c1c2db7b4300a5cb922c55027143ded1e925ba7770da90e2275
      firstReconciled: '2026-12-31T13:55:45Z'
      lastReconciled: '2026-12-31T13:55:45Z'
      lastReconciledDuration: 7.206622111s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:793b8e651c579448e247e5e8800d92f7e0467bef'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_billing_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_gateway_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_identity_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAppliedRevision: main@sha1:793b8e651c579448e247e5e8800d92f7e0467bef
    lastAttemptedRevision: main@sha1:793b8e651c579448e247e5e8800d92f7e0467bef
    lastHandledReconcileAt: 2026-12-31T13:55:09.926Z fluxward:source:8d7036afe3:1
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T13:55:35Z'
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
    artifact: {digest: 'sha256:e648f2f696f7eaf721c4871327b7ab2d31f31b7f7109f65a8cba095662647225', lastUpdateTime: '2026-12-31T13:55:42Z',
      path: gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz, revision: 'main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b',
      size: 727, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:42Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:55:42Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798725293448170036'}
    creationTimestamp: '2026-12-31T13:54:53Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:199b935f05d5111613237450c451cef9c53f7b807d9b79ad77a7652e81acb626', lastUpdateTime: '2026-12-31T13:55:07Z',
      path: gitrepository/recorded-namespace/fleet/793b8e651c579448e247e5e8800d92f7e0467bef.tar.gz, revision: 'main@sha1:793b8e651c579448e247e5e8800d92f7e0467bef',
      size: 765, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/793b8e651c579448e247e5e8800d92f7e0467bef.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:07Z', message: 'stored artifact for revision ''main@sha1:793b8e651c579448e247e5e8800d92f7e0467bef''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:55:07Z', message: 'stored artifact for revision ''main@sha1:793b8e651c579448e247e5e8800d92f7e0467bef''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798725293448170036'
    observedGeneration: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:55:43Z'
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
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:43Z', lastUpdateTime: '2026-12-31T13:55:43Z', message: Deployment does
        not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
    - {lastTransitionTime: '2026-12-31T13:55:43Z', lastUpdateTime: '2026-12-31T13:55:44Z', message: ReplicaSet "billing-web-c5fd4d6d7"
        is progressing., reason: ReplicaSetUpdated, status: 'True', type: Progressing}
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-31T13:55:43Z'
    generation: 1
    labels: {app: billing-web, pod-template-hash: c5fd4d6d7}
    name: billing-web-c5fd4d6d7-hbdrh
    namespace: recorded-namespace
    ownerReferences:
    - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: billing-web-c5fd4d6d7,
      uid: 93d80a57-cf54-410f-ab23-07e6d9247e80}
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
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:55:44Z', status: 'True', type: PodScheduled}
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:55:44Z', message: 'containers with unready status:
        [main]', reason: ContainersNotReady, status: 'False', type: Ready}
    containerStatuses:
    - containerID: containerd://ce84173b-12bf-4509-b685-dd61d0607f67
      image: images.invalid/unready
      imageID: ''
      lastState: {}
      name: main
      ready: false
      restartCount: 0
      started: true
      state:
        running: {startedAt: '2026-12-31T13:55:44Z'}
    phase: Running
    qosClass: BestEffort
    startTime: '2026-12-31T13:55:44Z'
- apiVersion: v1
  eventTime: null
  firstTimestamp: null
  involvedObject: {apiVersion: v1, fieldPath: 'spec.containers{main}', kind: Pod, name: billing-web-c5fd4d6d7-hbdrh,
    namespace: recorded-namespace, uid: ce84173b-12bf-4509-b685-dd61d0607f67}
  kind: Event
  lastTimestamp: '2026-12-31T13:55:44Z'
  message: 'Readiness probe failed: HTTP probe failed with statuscode: 503'
  metadata: {creationTimestamp: '2026-12-31T13:55:44Z', name: billing-web-c5fd4d6d7-hbdrh.18f65b2bad6c48c5, namespace: recorded-namespace}
  reason: Unhealthy
  reportingComponent: ''
  reportingInstance: ''
  source: {component: kubelet, host: played}
  type: Warning
readAt: '2026-12-31T13:56:36Z'

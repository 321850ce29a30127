# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:56:15Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: gateway
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: network}
    force: false
    interval: 1h
    path: gateway
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:18Z', message: dependency 'recorded-namespace/network' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:56:16Z'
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
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:59Z', message: 'Running health checks for revision main@sha1:0d3bcb4a257a6e19bd14aa5dbdc2bebe0cdf6a5b
        with a timeout of 30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:56:59Z', message: 'health check failed after 31.143010317s: timeout waiting
        for: [Deployment/recorded-namespace/network-web status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed,
      status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:59Z', message: 'timeout waiting for: [Deployment/recorded-namespace/network-web
        status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:5c33e867a1df5cdced70a96081134c0bd30fbc3c939c38a1a819e79bf828d683
      firstReconciled: '2026-12-31T13:56:59Z'
      lastReconciled: '2026-12-31T13:56:59Z'
      lastReconciledDuration: 39.759917948s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:0d3bcb4a257a6e19bd14aa5dbdc2bebe0cdf6a5b'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_network__ConfigMap, v: v1}
      - {id: recorded-namespace_network-web_apps_Deployment, v: v1}
    lastAttemptedRevision: main@sha1:0d3bcb4a257a6e19bd14aa5dbdc2bebe0cdf6a5b
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"3s"}',
      fluxward.io/requeue-after: 3s}
    creationTimestamp: '2026-12-31T13:56:17Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: reports
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: network}
    - {name: gateway}
    force: false
    interval: 1h
    path: reports
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:20Z', message: dependency 'recorded-namespace/network' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:55:56Z'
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
    - {lastTransitionTime: '2026-12-31T13:56:20Z', message: 'Applied revision: main@sha1:0d3bcb4a257a6e19bd14aa5dbdc2bebe0cdf6a5b',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:00af23b5d24f59b9631a25b9702e78b04cd4d82c36ebb02871afbe36dffb4465
      firstReconciled: '2026-12-31T13:56:19Z'
      lastReconciled: '2026-12-31T13:56:19Z'
      lastReconciledDuration: 15.769747148s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:0d3bcb4a257a6e19bd14aa5dbdc2bebe0cdf6a5b'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_gateway_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_network_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_reports_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_storage_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAppliedRevision: main@sha1:0d3bcb4a257a6e19bd14aa5dbdc2bebe0cdf6a5b
    lastAttemptedRevision: main@sha1:0d3bcb4a257a6e19bd14aa5dbdc2bebe0cdf6a5b
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:56:19Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: storage
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: gateway}
    force: false
    interval: 1h
    path: storage
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:21Z', message: dependency 'recorded-namespace/gateway' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T13:56:19Z'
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
    artifact: {digest: 'sha256:e648f2f696f7eaf721c4871327b7ab2d31f31b7f7109f65a8cba095662647225', lastUpdateTime: '2026-12-31T13:56:26Z',
      path: gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz, revision: 'main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b',
      size: 727, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:26Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:26Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798725355967274854'}
    creationTimestamp: '2026-12-31T13:55:56Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:213016881124f81e083d0fc12574c881860e4d69e48efab968774ee96e82841a', lastUpdateTime: '2026-12-31T13:56:02Z',
      path: gitrepository/recorded-namespace/fleet/0d3bcb4a257a6e19bd14aa5dbdc2bebe0cdf6a5b.tar.gz, revision: 'main@sha1:0d3bcb4a257a6e19bd14aa5dbdc2bebe0cdf6a5b',
      size: 988, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/0d3bcb4a257a6e19bd14aa5dbdc2bebe0cdf6a5b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:02Z', message: 'stored artifact for revision ''main@sha1:0d3bcb4a257a6e19bd14aa5dbdc2bebe0cdf6a5b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:02Z', message: 'stored artifact for revision ''main@sha1:0d3bcb4a257a6e19bd14aa5dbdc2bebe0cdf6a5b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798725355967274854'
    observedGeneration: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:56:27Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: network, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: network-web
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: network-web}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: network-web}
      spec:
        containers:
        - image: images.invalid/works
          imagePullPolicy: Always
          name: main
          resources:
            requests: {cpu: '900'}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:28Z', lastUpdateTime: '2026-12-31T13:56:28Z', message: Deployment does
        not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
    - {lastTransitionTime: '2026-12-31T13:56:27Z', lastUpdateTime: '2026-12-31T13:56:28Z', message: ReplicaSet "network-web-76cdfd748b"
        is progressing., reason: ReplicaSetUpdated, status: 'True', type: Progressing}
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-31T13:56:28Z'
    generation: 1
    labels: {app: network-web, pod-template-hash: 76cdfd748b}
    name: network-web-76cdfd748b-zhsgg
    namespace: recorded-namespace
    ownerReferences:
    - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: network-web-76cdfd748b,
      uid: 612e0428-e73f-4243-9f4f-2f073da85936}
  spec:
    containers:
    - image: images.invalid/works
      imagePullPolicy: Always
      name: main
      resources:
        requests: {cpu: '900'}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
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
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:56:28Z', message: '0/1 nodes are available: 1 Insufficient
        cpu. no new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.',
      observedGeneration: 1, reason: Unschedulable, status: 'False', type: PodScheduled}
    phase: Pending
    qosClass: Burstable
- action: Scheduling
  apiVersion: v1
  eventTime: '2026-12-31T13:56:28.267327Z'
  firstTimestamp: null
  involvedObject: {apiVersion: v1, kind: Pod, name: network-web-76cdfd748b-zhsgg, namespace: recorded-namespace,
    resourceVersion: '8565', uid: 890a562e-96b2-4001-9dac-ea22cfdb40c3}
  kind: Event
  lastTimestamp: null
  message: '0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, preemption: 0/1 nodes are
    available: 1 Preemption is not helpful for scheduling.'
  metadata: {creationTimestamp: '2026-12-31T13:56:28Z', name: network-web-76cdfd748b-zhsgg.18f65b35e8269deb, namespace: recorded-namespace}
  reason: FailedScheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Warning
- action: Scheduling
  apiVersion: v1
  eventTime: '2026-12-31T13:56:47.635925Z'
  firstTimestamp: null
  involvedObject: {apiVersion: v1, kind: Pod, name: network-web-76cdfd748b-zhsgg, namespace: recorded-namespace,
    resourceVersion: '8571', uid: 890a562e-96b2-4001-9dac-ea22cfdb40c3}
  kind: Event
  lastTimestamp: null
  message: '0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, preemption: 0/1 nodes are
    available: 1 Preemption is not helpful for scheduling.'
  metadata: {creationTimestamp: '2026-12-31T13:56:47Z', name: network-web-76cdfd748b-zhsgg.18f65b3a6a9bf201, namespace: recorded-namespace}
  reason: FailedScheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  series: {count: 2, lastObservedTime: '2026-12-31T13:57:05.148649Z'}
  source: {}
  type: Warning
readAt: '2026-12-31T13:57:14Z'

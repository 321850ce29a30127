# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:39:19Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: app
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: app
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:49Z', message: 'Applied revision: main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:2a8680018aa0b5e9982d0c75e07b1203600db10b258ee2870f07069fc364bc7a
      firstReconciled: '2026-12-31T13:39:49Z'
      lastReconciled: '2026-12-31T13:39:49Z'
      lastReconciledDuration: 24.260517686s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_app_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a
    lastAttemptedRevision: main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:39:24Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: db
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: web}
    force: false
    interval: 1h
    path: db
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:35Z', message: dependency 'recorded-namespace/web' is not ready, observedGeneration: 1,
      reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:38:53Z'
    generation: 1
    name: root
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: root
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:34Z', message: 'Applied revision: main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:bf936874ffc7a6e217ca813869c4d96376978b3901d90f7867e84687ace0b879
      firstReconciled: '2026-12-31T13:39:33Z'
      lastReconciled: '2026-12-31T13:39:33Z'
      lastReconciledDuration: 38.00799278s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_app_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_db_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_web_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
    lastAppliedRevision: main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a
    lastAttemptedRevision: main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:39:33Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: web
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: web
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:55Z', message: 'Running health checks for revision main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a
        with a timeout of 59m30s', observedGeneration: 1, reason: Progressing, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:39:37Z', message: Reconciliation in progress, observedGeneration: 1, reason: Progressing,
      status: Unknown, type: Ready}
    - {lastTransitionTime: '2026-12-31T13:39:55Z', message: 'Running health checks for revision main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a
        with a timeout of 59m30s', observedGeneration: 1, reason: Progressing, status: Unknown, type: Healthy}
    inventory:
      entries:
      - {id: recorded-namespace_web_apps_Deployment, v: v1}
    lastAttemptedRevision: main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a
    observedGeneration: -1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:39:47Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: app, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: app
    namespace: recorded-namespace
  spec:
    chart:
      spec:
        chart: chart
        reconcileStrategy: ChartVersion
        sourceRef: {kind: GitRepository, name: fleet}
        version: '*'
    dependsOn:
    - {name: db}
    interval: 1h
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:39:57Z', message: Fulfilling prerequisites, observedGeneration: 1, reason: Progressing,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:40:01Z', message: 'unable to get ''recorded-namespace/db'' dependency:
        helmreleases.helm.toolkit.fluxcd.io "db" not found', observedGeneration: 1, reason: DependencyNotReady,
      status: 'False', type: Ready}
    helmChart: recorded-namespace/recorded-namespace-app
    observedGeneration: -1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798724321475421062'}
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
    artifact: {digest: 'sha256:a6457f12a5a088993060fa2359ed0b6fac9395a151cfaf730360e6f2b45e4477', lastUpdateTime: '2026-12-31T13:38:51Z',
      path: gitrepository/recorded-namespace/fleet/f60e9f10acb9149c676ad679c0c14b938c36128a.tar.gz, revision: 'main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a',
      size: 833, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/f60e9f10acb9149c676ad679c0c14b938c36128a.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:38:51Z', message: 'stored artifact for revision ''main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:38:51Z', message: 'stored artifact for revision ''main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798724321475421062'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:39:56Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: app, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-app
    namespace: recorded-namespace
  spec:
    chart: chart
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: fleet}
    version: '*'
  status:
    artifact: {digest: 'sha256:87dadb5752616d5896b6181e0210bc68786aec5f049ed330b68c4826892006d6', lastUpdateTime: '2026-12-31T13:40:03Z',
      path: helmchart/recorded-namespace/recorded-namespace-app/sample-1.0.0.tgz, revision: 1.0.0, size: 357, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-app/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:40:03Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:40:03Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:f60e9f10acb9149c676ad679c0c14b938c36128a
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-app/latest.tar.gz
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:39:54Z'
    generation: 1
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
    - {lastTransitionTime: '2026-12-31T13:39:58Z', lastUpdateTime: '2026-12-31T13:39:58Z', message: Deployment does
        not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
    - {lastTransitionTime: '2026-12-31T13:39:56Z', lastUpdateTime: '2026-12-31T13:40:00Z', message: ReplicaSet "web-58996d77b9"
        is progressing., reason: ReplicaSetUpdated, status: 'True', type: Progressing}
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-31T13:39:57Z'
    generation: 1
    labels: {app: web, pod-template-hash: 58996d77b9}
    name: web-58996d77b9-bplkl
    namespace: recorded-namespace
    ownerReferences:
    - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-58996d77b9,
      uid: c39800a9-4921-4a8a-996c-496a90026699}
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
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:39:59Z', status: 'True', type: PodScheduled}
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T13:39:59Z', message: 'containers with unready status:
        [main]', reason: ContainersNotReady, status: 'False', type: Ready}
    containerStatuses:
    - containerID: containerd://cf5acf5e-1109-4da6-b6e8-2b42b3d19df4
      image: images.invalid/unready
      imageID: ''
      lastState: {}
      name: main
      ready: false
      restartCount: 0
      started: true
      state:
        running: {startedAt: '2026-12-31T13:39:59Z'}
    phase: Running
    qosClass: BestEffort
    startTime: '2026-12-31T13:39:59Z'
- apiVersion: v1
  eventTime: null
  firstTimestamp: null
  involvedObject: {apiVersion: v1, fieldPath: 'spec.containers{main}', kind: Pod, name: web-58996d77b9-bplkl, namespace: recorded-namespace,
    uid: cf5acf5e-1109-4da6-b6e8-2b42b3d19df4}
  kind: Event
  lastTimestamp: '2026-12-31T13:39:59Z'
  message: 'Readiness probe failed: HTTP probe failed with statuscode: 503'
  metadata: {creationTimestamp: '2026-12-31T13:39:59Z', name: web-58996d77b9-bplkl.18f65a4fa2609d11, namespace: recorded-namespace}
  reason: Unhealthy
  reportingComponent: ''
  reportingInstance: ''
  source: {component: kubelet, host: played}
  type: Warning
readAt: '2026-12-31T13:40:08Z'

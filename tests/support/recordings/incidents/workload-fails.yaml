# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: app, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: web}
    force: false
    interval: 1h
    path: app
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:22Z', message: dependency 'recorded-namespace/web' is not ready, observedGeneration: 1,
      reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: web, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: web
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:28Z', message: 'Running health checks for revision main@sha1:e4ee9e7f0993e389658f48fc0b93439c13519583
        with a timeout of 30s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:27:28Z', message: 'health check failed after 5.050112683s: failed early
        due to stalled resources: [Deployment/recorded-namespace/web status: ''Failed'']', observedGeneration: 1,
      reason: HealthCheckFailed, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:28Z', message: 'failed early due to stalled resources: [Deployment/recorded-namespace/web
        status: ''Failed'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:0f11b5364ae949c70111f039fd70c1892fa90a70cccea6e0c556afe6362771b5
      firstReconciled: '2026-12-25T11:27:28Z'
      lastReconciled: '2026-12-25T11:27:28Z'
      lastReconciledDuration: 5.916416044s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:e4ee9e7f0993e389658f48fc0b93439c13519583'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_web_apps_Deployment, v: v1}
    lastAttemptedRevision: main@sha1:e4ee9e7f0993e389658f48fc0b93439c13519583
    observedGeneration: -1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:7b2c5d95a513e437d720af053ee688d46ff0feefaf9886354a65ca001c340c22', lastUpdateTime: '2026-12-25T11:27:22Z',
      path: gitrepository/recorded-namespace/fleet/e4ee9e7f0993e389658f48fc0b93439c13519583.tar.gz, revision: 'main@sha1:e4ee9e7f0993e389658f48fc0b93439c13519583',
      size: 279, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/e4ee9e7f0993e389658f48fc0b93439c13519583.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:27:22Z', message: 'stored artifact for revision ''main@sha1:e4ee9e7f0993e389658f48fc0b93439c13519583''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:27:22Z', message: 'stored artifact for revision ''main@sha1:e4ee9e7f0993e389658f48fc0b93439c13519583''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198041011876010'
    observedGeneration: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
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
        - image: web.invalid/web
          imagePullPolicy: Always
          name: web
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
    - {lastTransitionTime: null, lastUpdateTime: null, message: ReplicaSet "web-1" has timed out progressing., reason: ProgressDeadlineExceeded,
      status: 'False', type: Progressing}
    observedGeneration: 1
readAt: '2026-12-25T11:27:29Z'

# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"3s"}',
      fluxward.io/requeue-after: 3s, reconcile.fluxcd.io/requestedAt: '2026-12-31T14:07:28.595Z fluxward:dependency:1a93102c4f:1'}
    creationTimestamp: '2026-12-31T14:04:52Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: gateway
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: storage}
    - {name: search}
    force: false
    interval: 1h
    path: gateway
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:08:47Z', message: 'Running health checks for revision main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3
        with a timeout of 3m0s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T14:08:47Z', message: 'health check failed after 1m5.041567604s: failed early
        due to stalled resources: [HelmRelease/recorded-namespace/gateway-db status: ''Failed'']', observedGeneration: 1,
      reason: HealthCheckFailed, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:08:47Z', message: 'failed early due to stalled resources: [HelmRelease/recorded-namespace/gateway-db
        status: ''Failed'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:10e9e37ecc7d3efe84288af17db4dcca78faa8eee0bc1ba783c8d62aa409e5c7
      firstReconciled: '2026-12-31T14:08:46Z'
      lastReconciled: '2026-12-31T14:08:46Z'
      lastReconciledDuration: 1m16.874274922s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3'}
      totalReconciliations: 1
    - digest: sha256:69207567f23bff343f24e05cd68b2b6f68b7953fcd930903243bb30c9a670db8
      firstReconciled: '2026-12-31T14:06:19Z'
      lastReconciled: '2026-12-31T14:06:19Z'
      lastReconciledDuration: 49.002069375s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:2dc03dffd23f0c6e4e9e0b0121f4a8ab723107f0'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_gateway__ConfigMap, v: v1}
      - {id: recorded-namespace_gateway-web_apps_Deployment, v: v1}
      - {id: recorded-namespace_gateway-db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:2dc03dffd23f0c6e4e9e0b0121f4a8ab723107f0
    lastAttemptedRevision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3
    lastHandledReconcileAt: 2026-12-31T14:07:28.595Z fluxward:dependency:1a93102c4f:1
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T14:04:54Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: reports
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: reports
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:07:19Z', message: 'Applied revision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:07:19Z', message: Health check passed in 2.601495225s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:0fcade531c15d308040a8db0ec6b5a4ded8850156831abac1420910f609083a5
      firstReconciled: '2026-12-31T14:05:14Z'
      lastReconciled: '2026-12-31T14:07:19Z'
      lastReconciledDuration: 11.959756435s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_reports__ConfigMap, v: v1}
      - {id: recorded-namespace_reports-web_apps_Deployment, v: v1}
    lastAppliedRevision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3
    lastAttemptedRevision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T14:04:33Z'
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
    - {lastTransitionTime: '2026-12-31T14:07:16Z', message: 'Applied revision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:bd97ab253945c70d29a7d51583d535eb078cc61afd6a2cee126653c1aa47fa44
      firstReconciled: '2026-12-31T14:04:58Z'
      lastReconciled: '2026-12-31T14:07:16Z'
      lastReconciledDuration: 8.750834978s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_gateway_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_reports_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_search_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_storage_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAppliedRevision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3
    lastAttemptedRevision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T14:07:21.440Z fluxward:dependency:3befd18108:1'}
    creationTimestamp: '2026-12-31T14:04:55Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: search
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: storage}
    force: false
    interval: 1h
    path: search
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:07:28Z', message: 'Applied revision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:07:27Z', message: Health check passed in 1.155183207s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:cccd29e80759af87462ae0afe49a55ea9fb9edd67e07406f0a32917415d0cf09
      firstReconciled: '2026-12-31T14:05:27Z'
      lastReconciled: '2026-12-31T14:07:28Z'
      lastReconciledDuration: 5.684506276s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_search__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3
    lastAttemptedRevision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3
    lastHandledReconcileAt: 2026-12-31T14:07:21.440Z fluxward:dependency:3befd18108:1
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T14:04:57Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: storage
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: storage
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:07:20Z', message: 'Applied revision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:07:19Z', message: Health check passed in 1.368582624s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:d9a6238e9fc9b114b53e95cacd575f1111bff95486e706aca8a5055eff0bd6b2
      firstReconciled: '2026-12-31T14:05:11Z'
      lastReconciled: '2026-12-31T14:07:20Z'
      lastReconciledDuration: 12.556510015s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_storage__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3
    lastAttemptedRevision: main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3
    observedGeneration: 1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T14:05:51.501Z fluxward:source:267c9bc4b1:1'}
    creationTimestamp: '2026-12-31T14:05:38Z'
    generation: 2
    labels: {kustomize.toolkit.fluxcd.io/name: gateway, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: gateway-db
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
    timeout: 30s
    values:
      pod:
        containers:
        - {image: images.invalid/restarts, name: main}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T14:08:44Z', message: Failed to upgrade after 1 attempt(s), observedGeneration: 2,
      reason: RetriesExceeded, status: 'True', type: Stalled}
    - {lastTransitionTime: '2026-12-31T14:08:42Z', message: 'Helm upgrade failed for release recorded-namespace/gateway-db
        with chart sample@1.0.0: client rate limiter Wait returned an error: rate: Wait(n=1) would exceed context
        deadline', observedGeneration: 2, reason: UpgradeFailed, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:08:42Z', message: 'Helm upgrade failed for release recorded-namespace/gateway-db
        with chart sample@1.0.0: client rate limiter Wait returned an error: rate: Wait(n=1) would exceed context
        deadline', observedGeneration: 2, reason: UpgradeFailed, status: 'False', type: Released}
    failures: 1
    helmChart: recorded-namespace/recorded-namespace-gateway-db
    history:
    - {action: upgrade, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:287b4838b1ccf4404db678a22e09089dbb791d38de016b66cf2c847b8cd2bbcc',
      digest: 'sha256:906493654b573b183df367296a8700704e3a9a00ee99fada4850765edd91f6c3', firstDeployed: '2026-12-31T14:05:57Z',
      lastDeployed: '2026-12-31T14:07:53Z', name: gateway-db, namespace: recorded-namespace, status: failed, version: 2}
    - {apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:b13a07cced189d830ea048304bbfbc24c74274b15cbde7f12b0052fb5e927163', firstDeployed: '2026-12-31T14:05:57Z',
      lastDeployed: '2026-12-31T14:05:57Z', name: gateway-db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_gateway-db-release__ConfigMap, v: v1}
      - {id: recorded-namespace_gateway-db_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:287b4838b1ccf4404db678a22e09089dbb791d38de016b66cf2c847b8cd2bbcc
    lastAttemptedGeneration: 2
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 53.355418888s
    lastAttemptedRevision: 1.0.0
    lastHandledReconcileAt: 2026-12-31T14:05:51.501Z fluxward:source:267c9bc4b1:1
    observedGeneration: 2
    storageNamespace: recorded-namespace
    upgradeFailures: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T14:04:57Z'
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
    artifact: {digest: 'sha256:e648f2f696f7eaf721c4871327b7ab2d31f31b7f7109f65a8cba095662647225', lastUpdateTime: '2026-12-31T14:05:03Z',
      path: gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz, revision: 'main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b',
      size: 727, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T14:05:03Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:05:03Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798726024847029043'}
    creationTimestamp: '2026-12-31T14:04:32Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:e9abfd67a9cc7f0706065fd3f1ab9bc259662458c5df38bd88589f5b5ca1c033', lastUpdateTime: '2026-12-31T14:07:07Z',
      path: gitrepository/recorded-namespace/fleet/9745d4bbe4d93e0e24716100d1dc539704c54ca3.tar.gz, revision: 'main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3',
      size: 956, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/9745d4bbe4d93e0e24716100d1dc539704c54ca3.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T14:07:07Z', message: 'stored artifact for revision ''main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:07:07Z', message: 'stored artifact for revision ''main@sha1:9745d4bbe4d93e0e24716100d1dc539704c54ca3''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798726024847029043'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T14:05:41Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: gateway-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-gateway-db
    namespace: recorded-namespace
  spec:
    chart: app
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: charts}
    version: '*'
  status:
    artifact: {digest: 'sha256:c41328147f9efc334442f5619cef9ed19f08a0264c0d26e0aa9374101904a4be', lastUpdateTime: '2026-12-31T14:05:49Z',
      path: helmchart/recorded-namespace/recorded-namespace-gateway-db/sample-1.0.0.tgz, revision: 1.0.0, size: 468,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-gateway-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T14:05:49Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T14:05:49Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-gateway-db/latest.tar.gz
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '2', meta.helm.sh/release-name: gateway-db, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T14:06:03Z'
    generation: 2
    labels: {app.kubernetes.io/managed-by: Helm, helm.toolkit.fluxcd.io/name: gateway-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: gateway-db
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: gateway-db}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: gateway-db}
      spec:
        containers:
        - image: images.invalid/restarts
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
    - {lastTransitionTime: '2026-12-31T14:06:04Z', lastUpdateTime: '2026-12-31T14:06:04Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T14:06:04Z', lastUpdateTime: '2026-12-31T14:08:08Z', message: ReplicaSet "gateway-db-56f65d7848"
        is progressing., reason: ReplicaSetUpdated, status: 'True', type: Progressing}
    observedGeneration: 2
    readyReplicas: 1
    replicas: 2
    unavailableReplicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T14:05:37Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: gateway, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: gateway-web
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: gateway-web}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: gateway-web}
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
    - {lastTransitionTime: '2026-12-31T14:05:40Z', lastUpdateTime: '2026-12-31T14:05:40Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T14:05:37Z', lastUpdateTime: '2026-12-31T14:05:40Z', message: ReplicaSet "gateway-web-6587f55d44"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T14:05:06Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: reports, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: reports-web
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: reports-web}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: reports-web}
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
    - {lastTransitionTime: '2026-12-31T14:05:08Z', lastUpdateTime: '2026-12-31T14:05:08Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T14:05:06Z', lastUpdateTime: '2026-12-31T14:05:08Z', message: ReplicaSet "reports-web-7c677fd799"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-31T14:08:07Z'
    generation: 1
    labels: {app: gateway-db, pod-template-hash: 56f65d7848}
    name: gateway-db-56f65d7848-pwg7v
    namespace: recorded-namespace
    ownerReferences:
    - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: gateway-db-56f65d7848,
      uid: 1de5563f-f2a2-4526-b47e-e783031d5273}
  spec:
    containers:
    - image: images.invalid/restarts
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
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T14:08:07Z', status: 'True', type: PodScheduled}
    - {lastProbeTime: null, lastTransitionTime: '2026-12-31T14:08:07Z', message: 'containers with unready status:
        [main]', reason: ContainersNotReady, status: 'False', type: Ready}
    containerStatuses:
    - containerID: containerd://e5217f8f-73ae-4ef7-894e-c4cd7d917fec
      image: images.invalid/restarts
      imageID: ''
      lastState:
        terminated: {containerID: 'containerd://e5217f8f-73ae-4ef7-894e-c4cd7d917fec', exitCode: 3, finishedAt: '2026-12-31T14:08:07Z',
          message: the schema is too old, reason: Error, startedAt: '2026-12-31T14:08:07Z'}
      name: main
      ready: false
      restartCount: 2
      started: true
      state:
        running: {startedAt: '2026-12-31T14:08:07Z'}
    phase: Running
    qosClass: BestEffort
    startTime: '2026-12-31T14:08:07Z'
readAt: '2026-12-31T14:09:11Z'

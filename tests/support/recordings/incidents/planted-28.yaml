# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:54:12Z'
    generation: 2
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: gateway
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: gateway
    prune: true
    sourceRef: {kind: GitRepository, name: flet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:30Z', message: GitRepository.source.toolkit.fluxcd.io "flet" not found,
      observedGeneration: 2, reason: ArtifactFailed, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:28Z', message: Health check passed in 6.836296673s, observedGeneration: 2,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:79310dcca9a066866ab65de1d09bcf2ead01c215bfdc2438d6f49433ca88d151
      firstReconciled: '2026-12-31T13:55:31Z'
      lastReconciled: '2026-12-31T13:56:29Z'
      lastReconciledDuration: 15.56417393s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_gateway__ConfigMap, v: v1}
      - {id: recorded-namespace_gateway-web_apps_Deployment, v: v1}
      - {id: recorded-namespace_gateway-db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5
    lastAttemptedRevision: main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:54:14Z'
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
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:27Z', message: 'Applied revision: main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:26Z', message: Health check passed in 5.949286875s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:727888716b0d38684d82a9045d06bf5346a7d6b0fe9646108c96d3a9fdea0f65
      firstReconciled: '2026-12-31T13:54:39Z'
      lastReconciled: '2026-12-31T13:56:27Z'
      lastReconciledDuration: 13.467533178s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_identity__ConfigMap, v: v1}
      - {id: recorded-namespace_identity-web_apps_Deployment, v: v1}
    lastAppliedRevision: main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5
    lastAttemptedRevision: main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:53:40Z'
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
    - {lastTransitionTime: '2026-12-31T13:56:28Z', message: 'Applied revision: main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:d548e32cf540b1e0b82c61544fbdd323d60479f7fef04c0f9710b671ccc65d24
      firstReconciled: '2026-12-31T13:56:28Z'
      lastReconciled: '2026-12-31T13:56:28Z'
      lastReconciledDuration: 14.110005908s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5'}
      totalReconciliations: 1
    - digest: sha256:a18d8dde5bbf6f2d2201d3e504ec65683dd664902df965b9bc8eaded12b33fbc
      firstReconciled: '2026-12-31T13:54:17Z'
      lastReconciled: '2026-12-31T13:54:17Z'
      lastReconciledDuration: 26.466357675s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:899280361087bb1a1c0c194855720f811d9c2c97'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_tenant__ServiceAccount, v: v1}
      - {id: recorded-namespace_gateway_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_identity_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_search_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAppliedRevision: main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5
    lastAttemptedRevision: main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:56:30.249Z fluxward:dependency:08668f8143:1'}
    creationTimestamp: '2026-12-31T13:54:16Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: search
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: root}
    force: false
    interval: 1h
    path: search
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:39Z', message: 'Applied revision: main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:38Z', message: Health check passed in 2.293025725s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:e92cceeda6bebde9e2558fff75e3ed9634d12d0d316845d7fbe8c0560caa339d
      firstReconciled: '2026-12-31T13:56:39Z'
      lastReconciled: '2026-12-31T13:56:39Z'
      lastReconciledDuration: 8.475804947s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5'}
      totalReconciliations: 1
    - digest: sha256:1eff25d43d830d3b1f55b4c91800e9f3cd244218f3803eb3e58e1183e96986ab
      firstReconciled: '2026-12-31T13:55:47Z'
      lastReconciled: '2026-12-31T13:55:47Z'
      lastReconciledDuration: 1m26.196075272s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:899280361087bb1a1c0c194855720f811d9c2c97'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_search__ConfigMap, v: v1}
      - {id: recorded-namespace_search-web_apps_Deployment, v: v1}
    lastAppliedRevision: main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5
    lastAttemptedRevision: main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5
    lastHandledReconcileAt: 2026-12-31T13:56:30.249Z fluxward:dependency:08668f8143:1
    observedGeneration: 1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:54:30Z'
    generation: 1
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
    timeout: 3m
    values:
      pod:
        containers:
        - {image: images.invalid/works, name: main}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:20Z', message: Helm install succeeded for release recorded-namespace/gateway-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:55:20Z', message: Helm install succeeded for release recorded-namespace/gateway-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-gateway-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:6b7e81b2c955719c700da8a6cbfbc3bbb4b118a8e2c720767276ae0353ff8188', firstDeployed: '2026-12-31T13:54:57Z',
      lastDeployed: '2026-12-31T13:54:57Z', name: gateway-db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_gateway-db-release__ConfigMap, v: v1}
      - {id: recorded-namespace_gateway-db_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 28.089373975s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:55:00.022Z fluxward:source:267c9bc4b1:1'}
    creationTimestamp: '2026-12-31T13:54:38Z'
    deletionTimestamp: '2026-12-31T13:56:36Z'
    finalizers: [finalizers.fluxcd.io]
    generation: 2
    labels: {kustomize.toolkit.fluxcd.io/name: search, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: leaving
    namespace: recorded-namespace
  spec:
    chart:
      spec:
        chart: app
        reconcileStrategy: ChartVersion
        sourceRef: {kind: GitRepository, name: charts}
        version: '*'
    interval: 1h
    serviceAccountName: tenant
    timeout: 3m
    values:
      pod:
        containers:
        - {image: images.invalid/works, name: main}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:37Z', message: 'Helm uninstall failed for release recorded-namespace/leaving.v1
        with chart sample@1.0.0: uninstall: Release not loaded: leaving: query: failed to query with labels: secrets
        is forbidden: User "system:serviceaccount:recorded-namespace:tenant" cannot list resource "secrets" in API
        group "" in the namespace "recorded-namespace"', observedGeneration: 2, reason: UninstallFailed, status: 'False',
      type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:37Z', message: 'Helm uninstall failed for release recorded-namespace/leaving.v1
        with chart sample@1.0.0: uninstall: Release not loaded: leaving: query: failed to query with labels: secrets
        is forbidden: User "system:serviceaccount:recorded-namespace:tenant" cannot list resource "secrets" in API
        group "" in the namespace "recorded-namespace"', observedGeneration: 2, reason: UninstallFailed, status: 'False',
      type: Released}
    failures: 7
    helmChart: recorded-namespace/recorded-namespace-leaving
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:ddd340eba80192b13609d3a035ba4bb3fa4d7ed498c92ef04a3cfcccdb07a129', firstDeployed: '2026-12-31T13:55:11Z',
      lastDeployed: '2026-12-31T13:55:11Z', name: leaving, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_leaving-release__ConfigMap, v: v1}
      - {id: recorded-namespace_leaving_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 25.394104337s
    lastAttemptedRevision: 1.0.0
    lastHandledReconcileAt: 2026-12-31T13:55:00.022Z fluxward:source:267c9bc4b1:1
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T13:54:17Z'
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
    annotations: {reconcile.fluxcd.io/requestedAt: '1798725370233039274'}
    creationTimestamp: '2026-12-31T13:53:39Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:f6c4ec45b52fd002e76c848bca60b4a50e180ee0d4cc0df586c8ec74ec59a09c', lastUpdateTime: '2026-12-31T13:56:13Z',
      path: gitrepository/recorded-namespace/fleet/3412face90989ecc3f00d2a08c5b4ac39d89b4e5.tar.gz, revision: 'main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5',
      size: 965, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/3412face90989ecc3f00d2a08c5b4ac39d89b4e5.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:56:13Z', message: 'stored artifact for revision ''main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:56:13Z', message: 'stored artifact for revision ''main@sha1:3412face90989ecc3f00d2a08c5b4ac39d89b4e5''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798725370233039274'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:54:35Z'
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
    artifact: {digest: 'sha256:69b464fb9ed01817fe2921f645fe124757b98901d87ad9c41bcae940aa6cf5f0', lastUpdateTime: '2026-12-31T13:54:43Z',
      path: helmchart/recorded-namespace/recorded-namespace-gateway-db/sample-1.0.0.tgz, revision: 1.0.0, size: 469,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-gateway-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:54:43Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:54:43Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-gateway-db/latest.tar.gz
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:54:44Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: leaving, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-leaving
    namespace: recorded-namespace
  spec:
    chart: app
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: charts}
    version: '*'
  status:
    artifact: {digest: 'sha256:b3cc6ff4af2ccb4ba6e47c2c504aa1143d5a7e376157256612eaa6ddda147ac6', lastUpdateTime: '2026-12-31T13:55:08Z',
      path: helmchart/recorded-namespace/recorded-namespace-leaving/sample-1.0.0.tgz, revision: 1.0.0, size: 470,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-leaving/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:55:08Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:55:08Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-leaving/latest.tar.gz
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1', meta.helm.sh/release-name: gateway-db, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T13:55:11Z'
    generation: 1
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
    - {lastTransitionTime: '2026-12-31T13:55:12Z', lastUpdateTime: '2026-12-31T13:55:12Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:55:11Z', lastUpdateTime: '2026-12-31T13:55:12Z', message: ReplicaSet "gateway-db-5544865bd6"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:54:28Z'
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
    - {lastTransitionTime: '2026-12-31T13:54:30Z', lastUpdateTime: '2026-12-31T13:54:30Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:54:29Z', lastUpdateTime: '2026-12-31T13:54:30Z', message: ReplicaSet "gateway-web-6587f55d44"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:54:28Z'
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
    - {lastTransitionTime: '2026-12-31T13:54:30Z', lastUpdateTime: '2026-12-31T13:54:30Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:54:29Z', lastUpdateTime: '2026-12-31T13:54:30Z', message: ReplicaSet "identity-web-8f8f68df6"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1', meta.helm.sh/release-name: leaving, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T13:55:22Z'
    generation: 1
    labels: {app.kubernetes.io/managed-by: Helm, helm.toolkit.fluxcd.io/name: leaving, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: leaving
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: leaving}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: leaving}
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
    - {lastTransitionTime: '2026-12-31T13:55:24Z', lastUpdateTime: '2026-12-31T13:55:24Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:55:22Z', lastUpdateTime: '2026-12-31T13:55:24Z', message: ReplicaSet "leaving-6f648fbd7"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:54:36Z'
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
    - {lastTransitionTime: '2026-12-31T13:54:38Z', lastUpdateTime: '2026-12-31T13:54:38Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:54:37Z', lastUpdateTime: '2026-12-31T13:54:38Z', message: ReplicaSet "search-web-65d4d4666"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
readAt: '2026-12-31T13:57:54Z'

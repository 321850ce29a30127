# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"3s"}',
      fluxward.io/requeue-after: 3s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:47:46.454Z fluxward:dependency:3b6ad8e7bc:1'}
    creationTimestamp: '2026-12-31T13:45:00Z'
    generation: 2
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: billing
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: reports}
    - {name: toolbox}
    force: false
    interval: 1h
    path: billing
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:48:04Z', message: 'dependency ''recorded-namespace/toolbox'' not found:
        kustomizations.kustomize.toolkit.fluxcd.io "toolbox" not found', observedGeneration: 2, reason: DependencyNotReady,
      status: 'False', type: Ready}
    history:
    - digest: sha256:b8e69e4879331754c45076add9ed0b8068a424aa2eacd8ebbdc5ffe483c60da0
      firstReconciled: '2026-12-31T13:46:15Z'
      lastReconciled: '2026-12-31T13:48:03Z'
      lastReconciledDuration: 15.270660413s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_billing__ConfigMap, v: v1}
      - {id: recorded-namespace_billing-db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06
    lastAttemptedRevision: main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06
    lastHandledReconcileAt: 2026-12-31T13:47:46.454Z fluxward:dependency:3b6ad8e7bc:1
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:45:02Z'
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
    - {lastTransitionTime: '2026-12-31T13:47:41Z', message: 'Applied revision: main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:47:40Z', message: Health check passed in 2.365756566s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:ece03093d8514e34a64370581b7fc7addf397eab71046751a324b562142f6e06
      firstReconciled: '2026-12-31T13:45:36Z'
      lastReconciled: '2026-12-31T13:47:40Z'
      lastReconciledDuration: 10.26027651s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_mailer__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06
    lastAttemptedRevision: main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:45:03Z'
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
    - {lastTransitionTime: '2026-12-31T13:47:46Z', message: 'Applied revision: main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:47:44Z', message: Health check passed in 4.000035385s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:33e51f84a4dc6443a0890aff0505c8f7a6526f982d0fd057652a4a5db9ea1436
      firstReconciled: '2026-12-31T13:45:44Z'
      lastReconciled: '2026-12-31T13:47:46Z'
      lastReconciledDuration: 15.39768218s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_reports__ConfigMap, v: v1}
      - {id: recorded-namespace_reports-web_apps_Deployment, v: v1}
    lastAppliedRevision: main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06
    lastAttemptedRevision: main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:44:42Z'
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
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:50:54Z', message: 'Running health checks for revision main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06
        with a timeout of 3m0s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:50:54Z', message: 'health check failed after 3m0.729611146s: timeout waiting
        for: [Kustomization/recorded-namespace/search status: ''InProgress'', Kustomization/recorded-namespace/billing
        status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:50:54Z', message: 'timeout waiting for: [Kustomization/recorded-namespace/search
        status: ''InProgress'', Kustomization/recorded-namespace/billing status: ''InProgress'']', observedGeneration: 1,
      reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:c7a14e6d2bf25c83ac5933f55282118f594b9521a5df55014ed9fc79d3effc04
      firstReconciled: '2026-12-31T13:50:54Z'
      lastReconciled: '2026-12-31T13:50:54Z'
      lastReconciledDuration: 3m24.179381509s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06'}
      totalReconciliations: 1
    - digest: sha256:5a39638d897b1bdbf2126baf3cb14e9abfbf1e4a69b8ff3486400cb4cf4d62eb
      firstReconciled: '2026-12-31T13:46:42Z'
      lastReconciled: '2026-12-31T13:46:42Z'
      lastReconciledDuration: 1m51.783476012s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:feae46a01827c7b622d83082bfda08b5d1385bc8'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_billing_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_mailer_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_reports_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_search_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_tools_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAppliedRevision: main@sha1:feae46a01827c7b622d83082bfda08b5d1385bc8
    lastAttemptedRevision: main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"3s"}',
      fluxward.io/requeue-after: 3s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:46:16.862Z fluxward:dependency:b2ad6e673a:1'}
    creationTimestamp: '2026-12-31T13:45:04Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: search
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: reports}
    - {name: billing}
    force: false
    interval: 1h
    path: search
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:47:31Z', message: dependency 'recorded-namespace/reports' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:46:35Z', message: Health check passed in 10.161160632s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:2e2451f00efd5fc0dfc70e16ad12a2b5abb6819dbb1557fea0b9900b016a1472
      firstReconciled: '2026-12-31T13:46:36Z'
      lastReconciled: '2026-12-31T13:46:36Z'
      lastReconciledDuration: 19.177209397s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:feae46a01827c7b622d83082bfda08b5d1385bc8'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_search__ConfigMap, v: v1}
      - {id: recorded-namespace_search-web_apps_Deployment, v: v1}
    lastAppliedRevision: main@sha1:feae46a01827c7b622d83082bfda08b5d1385bc8
    lastAttemptedRevision: main@sha1:feae46a01827c7b622d83082bfda08b5d1385bc8
    lastHandledReconcileAt: 2026-12-31T13:46:16.862Z fluxward:dependency:b2ad6e673a:1
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:45:07Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: tools
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: tools
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:47:46Z', message: 'Applied revision: main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:e9a169905a405330440b047362870aa6bcc326125be965146f460ebfd27fc18f
      firstReconciled: '2026-12-31T13:45:37Z'
      lastReconciled: '2026-12-31T13:47:46Z'
      lastReconciledDuration: 15.851028687s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_toolbox_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06
    lastAttemptedRevision: main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06
    observedGeneration: 1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:46:14Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: billing, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: billing-db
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
    - {lastTransitionTime: '2026-12-31T13:46:40Z', message: Helm install succeeded for release recorded-namespace/billing-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:46:40Z', message: Helm install succeeded for release recorded-namespace/billing-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-billing-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:a5895c1ebc140deba2b0e2fa66f9e7c166617631e22bed7278e40047135e0959', firstDeployed: '2026-12-31T13:46:29Z',
      lastDeployed: '2026-12-31T13:46:29Z', name: billing-db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_billing-db-release__ConfigMap, v: v1}
      - {id: recorded-namespace_billing-db_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 11.96467846s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:45:37Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: tools, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: toolbox
    namespace: recorded-namespace
  spec:
    chart:
      spec:
        chart: app
        reconcileStrategy: ChartVersion
        sourceRef: {kind: GitRepository, name: charts}
        version: '*'
    interval: 1h
    timeout: 3m
    values:
      pod:
        containers:
        - {image: images.invalid/works, name: main}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:46:00Z', message: Helm install succeeded for release recorded-namespace/toolbox.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:46:00Z', message: Helm install succeeded for release recorded-namespace/toolbox.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-toolbox
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:bc3f48007b16f652743ad12099e60d118e94ac487361e81011553dedf78677f7', firstDeployed: '2026-12-31T13:45:48Z',
      lastDeployed: '2026-12-31T13:45:48Z', name: toolbox, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_toolbox-release__ConfigMap, v: v1}
      - {id: recorded-namespace_toolbox_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 13.551342144s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T13:45:08Z'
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
    artifact: {digest: 'sha256:e648f2f696f7eaf721c4871327b7ab2d31f31b7f7109f65a8cba095662647225', lastUpdateTime: '2026-12-31T13:45:14Z',
      path: gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz, revision: 'main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b',
      size: 727, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:45:14Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:45:14Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798724846595941617'}
    creationTimestamp: '2026-12-31T13:44:41Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:bccc4a7b94d86823468022ea1e5f2daa16b41c40b6bca6bbee1a880a0263a2bd', lastUpdateTime: '2026-12-31T13:47:29Z',
      path: gitrepository/recorded-namespace/fleet/f8faa166bcd991efdc5448db3c8054e2aa8afb06.tar.gz, revision: 'main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06',
      size: 1051, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/f8faa166bcd991efdc5448db3c8054e2aa8afb06.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:47:29Z', message: 'stored artifact for revision ''main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:47:29Z', message: 'stored artifact for revision ''main@sha1:f8faa166bcd991efdc5448db3c8054e2aa8afb06''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798724846595941617'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:46:18Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: billing-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-billing-db
    namespace: recorded-namespace
  spec:
    chart: app
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: charts}
    version: '*'
  status:
    artifact: {digest: 'sha256:11be24197d36aaffc67b533d1dc4e1de7082470a39b748b1e2b048336f379763', lastUpdateTime: '2026-12-31T13:46:22Z',
      path: helmchart/recorded-namespace/recorded-namespace-billing-db/sample-1.0.0.tgz, revision: 1.0.0, size: 469,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-billing-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:46:23Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:46:22Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-billing-db/latest.tar.gz
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:45:39Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: toolbox, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-toolbox
    namespace: recorded-namespace
  spec:
    chart: app
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: charts}
    version: '*'
  status:
    artifact: {digest: 'sha256:6fd1e317883c13bdeb33ab4e85b741cccd199f9cbd3a340d927c771c0b5d23a8', lastUpdateTime: '2026-12-31T13:45:43Z',
      path: helmchart/recorded-namespace/recorded-namespace-toolbox/sample-1.0.0.tgz, revision: 1.0.0, size: 470,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-toolbox/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:45:43Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:45:43Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-toolbox/latest.tar.gz
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1', meta.helm.sh/release-name: billing-db, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T13:46:34Z'
    generation: 1
    labels: {app.kubernetes.io/managed-by: Helm, helm.toolkit.fluxcd.io/name: billing-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: billing-db
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: billing-db}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: billing-db}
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
    - {lastTransitionTime: '2026-12-31T13:46:37Z', lastUpdateTime: '2026-12-31T13:46:37Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:46:34Z', lastUpdateTime: '2026-12-31T13:46:37Z', message: ReplicaSet "billing-db-65d8968f59"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:45:34Z'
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
    - {lastTransitionTime: '2026-12-31T13:45:37Z', lastUpdateTime: '2026-12-31T13:45:37Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:45:35Z', lastUpdateTime: '2026-12-31T13:45:37Z', message: ReplicaSet "reports-web-7c677fd799"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:46:25Z'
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
    - {lastTransitionTime: '2026-12-31T13:46:29Z', lastUpdateTime: '2026-12-31T13:46:29Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:46:26Z', lastUpdateTime: '2026-12-31T13:46:29Z', message: ReplicaSet "search-web-65d4d4666"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1', meta.helm.sh/release-name: toolbox, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T13:45:51Z'
    generation: 1
    labels: {app.kubernetes.io/managed-by: Helm, helm.toolkit.fluxcd.io/name: toolbox, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: toolbox
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: toolbox}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: toolbox}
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
    - {lastTransitionTime: '2026-12-31T13:45:53Z', lastUpdateTime: '2026-12-31T13:45:53Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:45:52Z', lastUpdateTime: '2026-12-31T13:45:53Z', message: ReplicaSet "toolbox-6b68c7f54b"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
readAt: '2026-12-31T13:51:08Z'

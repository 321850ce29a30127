# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:46:37.430Z fluxward:dependency:d8e3ff3567:1'}
    creationTimestamp: '2026-12-31T13:45:16Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: billing
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: identity}
    force: false
    interval: 1h
    path: billing
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:48:26Z', message: dependency 'recorded-namespace/identity' revision is
        not up to date, observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:46:48Z', message: Health check passed in 6.310958573s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:1b1ce480006c04b8e43a714333cb7b69a3993e988a25e0dc5adc7baa11e16a59
      firstReconciled: '2026-12-31T13:46:48Z'
      lastReconciled: '2026-12-31T13:46:48Z'
      lastReconciledDuration: 11.002438679s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:d029acea8b9fab6fc60419fd5822400eb3061149'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_billing__ConfigMap, v: v1}
      - {id: recorded-namespace_billing-web_apps_Deployment, v: v1}
    lastAppliedRevision: main@sha1:d029acea8b9fab6fc60419fd5822400eb3061149
    lastAttemptedRevision: main@sha1:d029acea8b9fab6fc60419fd5822400eb3061149
    lastHandledReconcileAt: 2026-12-31T13:46:37.430Z fluxward:dependency:d8e3ff3567:1
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:45:21Z'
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
    - {lastTransitionTime: '2026-12-31T13:48:39Z', message: 'Detecting drift for revision main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9
        with a timeout of 3m0s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:48:39Z', message: 'Widget/recorded-namespace/one dry-run failed: no matches
        for kind "Widget" in version "chart.recorded-namespace.test/v1"

        ', observedGeneration: 1, reason: ReconciliationFailed, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:46:35Z', message: Health check passed in 34.046894828s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:fdd1f0400c8ba63822a0b8f07f5bdc745adeeb9da4c8c59c6f108fd6cb843446
      firstReconciled: '2026-12-31T13:48:39Z'
      lastReconciled: '2026-12-31T13:48:39Z'
      lastReconciledDuration: 13.389866957s
      lastReconciledStatus: ReconciliationFailed
      metadata: {revision: 'main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9'}
      totalReconciliations: 1
    - digest: sha256:e7602355009273b9a8d3011c9c24c17b0587df3dd4811b557843921934124ef5
      firstReconciled: '2026-12-31T13:46:37Z'
      lastReconciled: '2026-12-31T13:46:37Z'
      lastReconciledDuration: 1m13.054673874s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:d029acea8b9fab6fc60419fd5822400eb3061149'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_identity__ConfigMap, v: v1}
      - {id: recorded-namespace_identity-web_apps_Deployment, v: v1}
      - {id: recorded-namespace_identity-db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:d029acea8b9fab6fc60419fd5822400eb3061149
    lastAttemptedRevision: main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"3s"}',
      fluxward.io/requeue-after: 3s, reconcile.fluxcd.io/requestedAt: '2026-12-31T13:46:49.779Z fluxward:dependency:2bdacd11a2:1'}
    creationTimestamp: '2026-12-31T13:45:22Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: root, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: mailer
    namespace: recorded-namespace
  spec:
    dependsOn:
    - {name: billing}
    - {name: identity}
    force: false
    interval: 1h
    path: mailer
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 3m
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:48:26Z', message: dependency 'recorded-namespace/billing' revision is
        not up to date, observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:47:20Z', message: Health check passed in 22.367062666s, observedGeneration: 1,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:3a4728b3894d2b646815e76e069f35fc7096a8697e5e6ab740e0ddf04ee56520
      firstReconciled: '2026-12-31T13:47:20Z'
      lastReconciled: '2026-12-31T13:47:20Z'
      lastReconciledDuration: 30.396384509s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:d029acea8b9fab6fc60419fd5822400eb3061149'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_mailer__ConfigMap, v: v1}
      - {id: recorded-namespace_mailer-web_apps_Deployment, v: v1}
      - {id: recorded-namespace_mailer-db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:d029acea8b9fab6fc60419fd5822400eb3061149
    lastAttemptedRevision: main@sha1:d029acea8b9fab6fc60419fd5822400eb3061149
    lastHandledReconcileAt: 2026-12-31T13:46:49.779Z fluxward:dependency:2bdacd11a2:1
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:45:25Z'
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
    wait: false
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:48:39Z', message: 'Applied revision: main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:fa555b8001e5ef276c3e59b610be53bbf08051d1248230904ed62df1362ec7da
      firstReconciled: '2026-12-31T13:46:03Z'
      lastReconciled: '2026-12-31T13:48:38Z'
      lastReconciledDuration: 12.786174478s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_network__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9
    lastAttemptedRevision: main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9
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
    - {lastTransitionTime: '2026-12-31T13:51:44Z', message: 'Running health checks for revision main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9
        with a timeout of 3m0s', observedGeneration: 1, reason: ProgressingWithRetry, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:51:44Z', message: 'health check failed after 3m1.204044078s: timeout waiting
        for: [Kustomization/recorded-namespace/billing status: ''InProgress'', Kustomization/recorded-namespace/identity
        status: ''InProgress'', Kustomization/recorded-namespace/mailer status: ''InProgress'']', observedGeneration: 1,
      reason: HealthCheckFailed, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:51:44Z', message: 'timeout waiting for: [Kustomization/recorded-namespace/billing
        status: ''InProgress'', Kustomization/recorded-namespace/identity status: ''InProgress'', Kustomization/recorded-namespace/mailer
        status: ''InProgress'']', observedGeneration: 1, reason: HealthCheckFailed, status: 'False', type: Healthy}
    history:
    - digest: sha256:e90cc86679bfb303d106ac0244cd041126119414ca82e43416af887709fd6031
      firstReconciled: '2026-12-31T13:51:44Z'
      lastReconciled: '2026-12-31T13:51:44Z'
      lastReconciledDuration: 3m17.98722373s
      lastReconciledStatus: HealthCheckFailed
      metadata: {revision: 'main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9'}
      totalReconciliations: 1
    - digest: sha256:e90cc86679bfb303d106ac0244cd041126119414ca82e43416af887709fd6031
      firstReconciled: '2026-12-31T13:47:25Z'
      lastReconciled: '2026-12-31T13:47:25Z'
      lastReconciledDuration: 2m34.240611122s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:d029acea8b9fab6fc60419fd5822400eb3061149'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_billing_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_identity_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_mailer_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_network_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
      - {id: recorded-namespace_charts_source.toolkit.fluxcd.io_GitRepository, v: v1}
    lastAppliedRevision: main@sha1:d029acea8b9fab6fc60419fd5822400eb3061149
    lastAttemptedRevision: main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9
    observedGeneration: 1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:46:00Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: identity, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: identity-db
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
    - {lastTransitionTime: '2026-12-31T13:46:31Z', message: Helm install succeeded for release recorded-namespace/identity-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:46:31Z', message: Helm install succeeded for release recorded-namespace/identity-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-identity-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:6538aafb3689d5a7ba4e2bf4b4f38534ab09406188e635e1a90b338259b17448', firstDeployed: '2026-12-31T13:46:17Z',
      lastDeployed: '2026-12-31T13:46:17Z', name: identity-db, namespace: recorded-namespace, status: deployed,
      version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_identity-db-release__ConfigMap, v: v1}
      - {id: recorded-namespace_identity-db_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 14.968743876s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:46:57Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: mailer, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: mailer-db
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
    - {lastTransitionTime: '2026-12-31T13:47:14Z', message: Helm install succeeded for release recorded-namespace/mailer-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:47:14Z', message: Helm install succeeded for release recorded-namespace/mailer-db.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-mailer-db
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f',
      digest: 'sha256:fb7a70ce79637c370b139712ee430c82ab32ac72f9835c063fe998df2dea2825', firstDeployed: '2026-12-31T13:47:06Z',
      lastDeployed: '2026-12-31T13:47:06Z', name: mailer-db, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_mailer-db-release__ConfigMap, v: v1}
      - {id: recorded-namespace_mailer-db_apps_Deployment, v: v1}
    lastAttemptedConfigDigest: sha256:9b7e386c2328949f76e603f93c715d845c22c5a19dbcc0b58067a1bf42c10d5f
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 8.216212775s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: '2026-12-31T13:45:27Z'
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
    artifact: {digest: 'sha256:e648f2f696f7eaf721c4871327b7ab2d31f31b7f7109f65a8cba095662647225', lastUpdateTime: '2026-12-31T13:45:33Z',
      path: gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz, revision: 'main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b',
      size: 727, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/charts/a33d9ef42a2d965d246abb70c40ce79f52338f1b.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:45:33Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:45:33Z', message: 'stored artifact for revision ''main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798724902604831352'}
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
    artifact: {digest: 'sha256:7f3e60a22270a799b9e48f40ee5b403413f3119e6fa18c869b225dce6bec8b55', lastUpdateTime: '2026-12-31T13:48:25Z',
      path: gitrepository/recorded-namespace/fleet/61173a6bba2b03fa77f27bdeed9928006caa13b9.tar.gz, revision: 'main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9',
      size: 1142, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/61173a6bba2b03fa77f27bdeed9928006caa13b9.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:48:25Z', message: 'stored artifact for revision ''main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:48:25Z', message: 'stored artifact for revision ''main@sha1:61173a6bba2b03fa77f27bdeed9928006caa13b9''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798724902604831352'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:46:04Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: identity-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-identity-db
    namespace: recorded-namespace
  spec:
    chart: app
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: charts}
    version: '*'
  status:
    artifact: {digest: 'sha256:a8c7d0e2ba038cd874e1de1446f33e35ae6b4eea7769f54ca81ff012ec0c2aa5', lastUpdateTime: '2026-12-31T13:46:11Z',
      path: helmchart/recorded-namespace/recorded-namespace-identity-db/sample-1.0.0.tgz, revision: 1.0.0, size: 469,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-identity-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:46:11Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:46:11Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-identity-db/latest.tar.gz
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:46:59Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: mailer-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-mailer-db
    namespace: recorded-namespace
  spec:
    chart: app
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: charts}
    version: '*'
  status:
    artifact: {digest: 'sha256:99f587df198d42453eb5da469eaa90caa313bc9109cb5de7806973fd1e3433d2', lastUpdateTime: '2026-12-31T13:47:03Z',
      path: helmchart/recorded-namespace/recorded-namespace-mailer-db/sample-1.0.0.tgz, revision: 1.0.0, size: 469,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-mailer-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:47:03Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:47:03Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:a33d9ef42a2d965d246abb70c40ce79f52338f1b
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-mailer-db/latest.tar.gz
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:46:42Z'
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
    - {lastTransitionTime: '2026-12-31T13:46:42Z', lastUpdateTime: '2026-12-31T13:46:42Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:46:42Z', lastUpdateTime: '2026-12-31T13:46:42Z', message: ReplicaSet "billing-web-789588b7d7"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1', meta.helm.sh/release-name: identity-db, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T13:46:23Z'
    generation: 1
    labels: {app.kubernetes.io/managed-by: Helm, helm.toolkit.fluxcd.io/name: identity-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: identity-db
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: identity-db}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: identity-db}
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
    - {lastTransitionTime: '2026-12-31T13:46:27Z', lastUpdateTime: '2026-12-31T13:46:27Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:46:23Z', lastUpdateTime: '2026-12-31T13:46:27Z', message: ReplicaSet "identity-db-866d7db7f4"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:46:00Z'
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
    - {lastTransitionTime: '2026-12-31T13:46:03Z', lastUpdateTime: '2026-12-31T13:46:03Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:46:00Z', lastUpdateTime: '2026-12-31T13:46:03Z', message: ReplicaSet "identity-web-8f8f68df6"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1', meta.helm.sh/release-name: mailer-db, meta.helm.sh/release-namespace: recorded-namespace}
    creationTimestamp: '2026-12-31T13:47:08Z'
    generation: 1
    labels: {app.kubernetes.io/managed-by: Helm, helm.toolkit.fluxcd.io/name: mailer-db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: mailer-db
    namespace: recorded-namespace
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: mailer-db}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        labels: {app: mailer-db}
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
    - {lastTransitionTime: '2026-12-31T13:47:10Z', lastUpdateTime: '2026-12-31T13:47:10Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:47:08Z', lastUpdateTime: '2026-12-31T13:47:10Z', message: ReplicaSet "mailer-db-657d5c4d8d"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations: {deployment.kubernetes.io/revision: '1'}
    creationTimestamp: '2026-12-31T13:46:56Z'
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
    - {lastTransitionTime: '2026-12-31T13:46:59Z', lastUpdateTime: '2026-12-31T13:46:59Z', message: Deployment has
        minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
    - {lastTransitionTime: '2026-12-31T13:46:57Z', lastUpdateTime: '2026-12-31T13:46:59Z', message: ReplicaSet "mailer-web-57d997c9fd"
        has successfully progressed., reason: NewReplicaSetAvailable, status: 'True', type: Progressing}
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
readAt: '2026-12-31T13:51:55Z'

# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: once, fluxward.io/injected: '{"readyExpr":["dee748ccad"],"requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:50:39Z'
    generation: 2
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
    - {name: db, readyExpr: 'has(dep.status) && (((has(dep.status.conditions) && dep.status.conditions.exists(c,
        c.type == ''Ready'' && c.status == ''True'')) || has(dep.status.history) && dep.status.history.exists(h,
        h.status in [''deployed'', ''superseded''] && (!has(dep.spec) || !has(dep.spec.test) || !has(dep.spec.test.enable)
        || !dep.spec.test.enable || has(h.testHooks) && h.testHooks.all(t, has(h.testHooks[t].phase) ? h.testHooks[t].phase
        == ''Succeeded'' : has(dep.spec.test.filters) && dep.spec.test.filters.exists(f, has(f.exclude) && f.exclude
        ? f.name == t : !dep.spec.test.filters.exists(g, g.name == t))) || [has(h.version) && h.version > 1 ? ''upgrade''
        : ''install''].exists(a, a in dep.spec && has(dep.spec[a].remediation) && has(dep.spec[a].remediation.ignoreTestFailures)
        ? dep.spec[a].remediation.ignoreTestFailures == true : has(dep.spec.test.ignoreFailures) && dep.spec.test.ignoreFailures))))
        || has(dep.status.history) && size(dep.status.history) >= 5 && dep.status.history.all(h, h.status == ''failed''
        && h.version > 1) && !has(dep.status.installFailures) && has(self.status) && has(self.status.history))'}
    interval: 1h
    values: {key: two}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:51:22Z', message: Running 'upgrade' action with timeout of 5m0s, observedGeneration: 2,
      reason: Progressing, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:51:24Z', message: Helm upgrade succeeded for release recorded-namespace/app.v2
        with chart sample@1.0.0, observedGeneration: 2, reason: UpgradeSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:51:24Z', message: Helm upgrade succeeded for release recorded-namespace/app.v2
        with chart sample@1.0.0, observedGeneration: 2, reason: UpgradeSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-app
    history:
    - {action: upgrade, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:891b822b851f1e52667d5d7b523c868b05318661148fd6584a6b8f1f33ab9b3b',
      digest: 'sha256:4499933373eb745c5964dc00a64ed2b226334ce9533e099ebccb50db895c9043', firstDeployed: '2026-12-31T13:50:44Z',
      lastDeployed: '2026-12-31T13:51:22Z', name: app, namespace: recorded-namespace, status: deployed, version: 2}
    - {apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:418f9c2ae2fa562c70e0c145ba92d3e32a5d94a05a80c4752e4d5f1c81f54c74',
      digest: 'sha256:b57d9df4630a8bcef8ae652b466cfef2c3614ddd3d8875e38252ca5df39fcd07', firstDeployed: '2026-12-31T13:50:44Z',
      lastDeployed: '2026-12-31T13:50:44Z', name: app, namespace: recorded-namespace, status: superseded, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_app__ConfigMap, v: v1}
    lastAttemptedConfigDigest: sha256:891b822b851f1e52667d5d7b523c868b05318661148fd6584a6b8f1f33ab9b3b
    lastAttemptedGeneration: 2
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 2.367205112s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    annotations: {fluxward.io/dependency-mode: strict, fluxward.io/injected: '{"dependency-mode":"strict","requeue-after":"2s"}',
      fluxward.io/requeue-after: 2s}
    creationTimestamp: '2026-12-31T13:50:31Z'
    generation: 3
    name: db
    namespace: recorded-namespace
  spec:
    chart:
      spec:
        chart: chart
        reconcileStrategy: ChartVersion
        sourceRef: {kind: GitRepository, name: fleet}
        version: '*'
    interval: 1h
    upgrade:
      strategy: {name: RetryOnFailure, retryInterval: 40m}
    values: {key: not valid}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-31T13:51:21Z', message: retrying after 40m0s, observedGeneration: 3, reason: ProgressingWithRetry,
      status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-31T13:51:20Z', message: 'Helm upgrade failed for release recorded-namespace/db
        with chart sample@1.0.0: server-side apply failed for object recorded-namespace/db /v1, Kind=ConfigMap:
        ConfigMap "db" is invalid: data[not valid]: Invalid value: "not valid": a valid config key must consist
        of alphanumeric characters, ''-'', ''_'' or ''.'' (e.g. ''key.name'',  or ''KEY_NAME'',  or ''key-name'',
        regex used for validation is ''[-._a-zA-Z0-9]+'')', observedGeneration: 3, reason: UpgradeFailed, status: 'False',
      type: Ready}
    - {lastTransitionTime: '2026-12-31T13:50:50Z', message: 'Helm upgrade failed for release recorded-namespace/db
        with chart sample@1.0.0: server-side apply failed for object recorded-namespace/db /v1, Kind=ConfigMap:
        ConfigMap "db" is invalid: data[not valid]: Invalid value: "not valid": a valid config key must consist
        of alphanumeric characters, ''-'', ''_'' or ''.'' (e.g. ''key.name'',  or ''KEY_NAME'',  or ''key-name'',
        regex used for validation is ''[-._a-zA-Z0-9]+'')', observedGeneration: 3, reason: UpgradeFailed, status: 'False',
      type: Released}
    failures: 1
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - {action: upgrade, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9c454b90b48fb20dab76cf460776e0cd4064e185eefba48ce0057b53c5a40d7f',
      digest: 'sha256:1645c580258e6fe08964c709870504d3262c992866e0e62860e14490ef46c6ee', firstDeployed: '2026-12-31T13:50:36Z',
      lastDeployed: '2026-12-31T13:51:18Z', name: db, namespace: recorded-namespace, status: failed, version: 7}
    - {action: upgrade, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9c454b90b48fb20dab76cf460776e0cd4064e185eefba48ce0057b53c5a40d7f',
      digest: 'sha256:4774221c3fd3a7c6e550a44b83129565f005a56c1277f8c758ac695cf7075657', firstDeployed: '2026-12-31T13:50:36Z',
      lastDeployed: '2026-12-31T13:51:12Z', name: db, namespace: recorded-namespace, status: failed, version: 6}
    - {action: upgrade, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9c454b90b48fb20dab76cf460776e0cd4064e185eefba48ce0057b53c5a40d7f',
      digest: 'sha256:7430e9cede97cdefe485a23db5e8c8704ad28cb99fb8f40b9414423bf3b88d35', firstDeployed: '2026-12-31T13:50:36Z',
      lastDeployed: '2026-12-31T13:51:03Z', name: db, namespace: recorded-namespace, status: failed, version: 5}
    - {action: upgrade, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9c454b90b48fb20dab76cf460776e0cd4064e185eefba48ce0057b53c5a40d7f',
      digest: 'sha256:bf3898cab3cecdbf097529f4a1972d43fe742a91b190cb5bd362cfe8799db104', firstDeployed: '2026-12-31T13:50:36Z',
      lastDeployed: '2026-12-31T13:50:58Z', name: db, namespace: recorded-namespace, status: failed, version: 4}
    - {apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:9c454b90b48fb20dab76cf460776e0cd4064e185eefba48ce0057b53c5a40d7f',
      digest: 'sha256:9bb40c863716ec15bb359f6ba791a8cc10c55ef5137aa1743cbbaebbc7b2d17f', firstDeployed: '2026-12-31T13:50:36Z',
      lastDeployed: '2026-12-31T13:50:53Z', name: db, namespace: recorded-namespace, status: failed, version: 3}
    inventory:
      entries:
      - {id: recorded-namespace_db__ConfigMap, v: v1}
    lastAttemptedConfigDigest: sha256:9c454b90b48fb20dab76cf460776e0cd4064e185eefba48ce0057b53c5a40d7f
    lastAttemptedGeneration: 3
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 2.616737445s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 3
    storageNamespace: recorded-namespace
    upgradeFailures: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    annotations: {reconcile.fluxcd.io/requestedAt: '1798725028249674802'}
    creationTimestamp: '2026-12-31T13:50:28Z'
    generation: 1
    name: fleet
    namespace: recorded-namespace
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:2bbb010957b3e86a7adea84f7230637f489707fea327053b5cd9aa0369cb8171', lastUpdateTime: '2026-12-31T13:50:30Z',
      path: gitrepository/recorded-namespace/fleet/7045a0cca1681f269d783d72c6a056a9231f3b4c.tar.gz, revision: 'main@sha1:7045a0cca1681f269d783d72c6a056a9231f3b4c',
      size: 307, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/7045a0cca1681f269d783d72c6a056a9231f3b4c.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:50:31Z', message: 'stored artifact for revision ''main@sha1:7045a0cca1681f269d783d72c6a056a9231f3b4c''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:50:30Z', message: 'stored artifact for revision ''main@sha1:7045a0cca1681f269d783d72c6a056a9231f3b4c''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798725028249674802'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:50:41Z'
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
    artifact: {digest: 'sha256:46bef444a0da9da6bd1f495d9cd85e6834c9931222e56ac2a213752b7a804ebc', lastUpdateTime: '2026-12-31T13:50:43Z',
      path: helmchart/recorded-namespace/recorded-namespace-app/sample-1.0.0.tgz, revision: 1.0.0, size: 313, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-app/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:50:43Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:50:43Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:7045a0cca1681f269d783d72c6a056a9231f3b4c
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-app/latest.tar.gz
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-31T13:50:33Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: db, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-db
    namespace: recorded-namespace
  spec:
    chart: chart
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: fleet}
    version: '*'
  status:
    artifact: {digest: 'sha256:833eb735668572121df11de1e49d8db7d3b6f4bb847fe67964331556749df881', lastUpdateTime: '2026-12-31T13:50:35Z',
      path: helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz, revision: 1.0.0, size: 312, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-31T13:50:35Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-31T13:50:35Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:7045a0cca1681f269d783d72c6a056a9231f3b4c
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/latest.tar.gz
readAt: '2026-12-31T13:51:25Z'

# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:35:56Z', generation: 1, name: blog, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: crds}
    force: false
    interval: 1h
    path: blog
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:14Z', message: 'Applied revision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:c9c04559a7b53a8535feabe30a0894283a9f311ae89b22cd4a81c820666eadda
      firstReconciled: '2026-12-25T11:36:14Z'
      lastReconciled: '2026-12-25T11:36:14Z'
      lastReconciledDuration: 1.329695225s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876'}
      totalReconciliations: 1
    - digest: sha256:1287fdf64b1a0180968d73ce23f6907adcf8b3a90ad62894cccd6520d8619653
      firstReconciled: '2026-12-25T11:35:58Z'
      lastReconciled: '2026-12-25T11:35:58Z'
      lastReconciledDuration: 1.119119207s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:b1e5b579085f547cceb49478a5dd7227ca06d529'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_blog__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    lastAttemptedRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:35:54Z', generation: 1, name: crds, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: crds
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:03Z', message: 'Applied revision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:b5ae13f30d08431e1674d22314627e90b1bb1bfa66c274345593f66d7171a017
      firstReconciled: '2026-12-25T11:35:56Z'
      lastReconciled: '2026-12-25T11:36:03Z'
      lastReconciledDuration: 1.289660206s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_crds__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    lastAttemptedRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:35:58Z', generation: 2, name: databases, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: operators}
    force: false
    interval: 1h
    path: databases
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:28Z', message: 'Applied revision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876',
      observedGeneration: 2, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:36:28Z', message: Health check passed in 5.054700111s, observedGeneration: 2,
      reason: Succeeded, status: 'True', type: Healthy}
    history:
    - digest: sha256:4f2c0ece4bacece71f38fbd9daee9f59e9aff2377dba22bd1cd25879c2780709
      firstReconciled: '2026-12-25T11:36:28Z'
      lastReconciled: '2026-12-25T11:36:28Z'
      lastReconciledDuration: 5.389763954s
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876'}
      totalReconciliations: 1
    - digest: sha256:70b7ce104184292d4523dac1983f5ae59d04d70f5e546391670b99e01060544b
      firstReconciled: '2026-12-25T11:36:00Z'
      lastReconciled: '2026-12-25T11:36:01Z'
      lastReconciledDuration: 495.723624ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:b1e5b579085f547cceb49478a5dd7227ca06d529'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_databases__ConfigMap, v: v1}
      - {id: recorded-namespace_postgres_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAppliedRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    lastAttemptedRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    observedGeneration: 2
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:35:54Z', generation: 1, name: docs, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: docs
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:03Z', message: 'Applied revision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:f93f8bb3996b8c8fbb621a02f36a05c03d8ecdf43794354b40fdb49b4b97f1ca
      firstReconciled: '2026-12-25T11:35:56Z'
      lastReconciled: '2026-12-25T11:36:03Z'
      lastReconciledDuration: 881.968052ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876'}
      totalReconciliations: 2
    inventory:
      entries:
      - {id: recorded-namespace_docs__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    lastAttemptedRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:35:56Z', generation: 1, name: operators, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: crds}
    force: false
    interval: 1h
    path: operators
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:13Z', message: 'Applied revision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:fab120a5c76c9f94cc3e0ba5152fa690beb2f6ccdbb7559cf87f9bd31b026846
      firstReconciled: '2026-12-25T11:36:13Z'
      lastReconciled: '2026-12-25T11:36:13Z'
      lastReconciledDuration: 800.701413ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876'}
      totalReconciliations: 1
    - digest: sha256:03dcc3b4be256d23efda3bdd91b2b1d72dde21a35e9f1d0eb3dcd7025aaf034e
      firstReconciled: '2026-12-25T11:35:58Z'
      lastReconciled: '2026-12-25T11:35:58Z'
      lastReconciledDuration: 681.009262ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:b1e5b579085f547cceb49478a5dd7227ca06d529'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_operators__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    lastAttemptedRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    observedGeneration: 1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:00Z', generation: 1, name: shop, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: databases}
    force: false
    interval: 1h
    path: shop
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:34Z', message: 'Applied revision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876',
      observedGeneration: 1, reason: ReconciliationSucceeded, status: 'True', type: Ready}
    history:
    - digest: sha256:a981301dda5b223d0cfb7642fed3477f0c1f1dae1abd3665bc86826a0f69c073
      firstReconciled: '2026-12-25T11:36:34Z'
      lastReconciled: '2026-12-25T11:36:34Z'
      lastReconciledDuration: 761.698553ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876'}
      totalReconciliations: 1
    - digest: sha256:9a4fd7ed9985a3e9b921fac5350b5bc181ba0f602a97642dc0fbe4dab79448c7
      firstReconciled: '2026-12-25T11:36:01Z'
      lastReconciled: '2026-12-25T11:36:01Z'
      lastReconciledDuration: 317.894909ms
      lastReconciledStatus: ReconciliationSucceeded
      metadata: {revision: 'main@sha1:b1e5b579085f547cceb49478a5dd7227ca06d529'}
      totalReconciliations: 1
    inventory:
      entries:
      - {id: recorded-namespace_shop__ConfigMap, v: v1}
    lastAppliedRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    lastAttemptedRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    observedGeneration: 1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    creationTimestamp: '2026-12-25T11:36:23Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: databases, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: postgres
    namespace: recorded-namespace
  spec:
    chart:
      spec:
        chart: chart
        reconcileStrategy: ChartVersion
        sourceRef: {kind: GitRepository, name: fleet}
        version: '*'
    interval: 1h
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:25Z', message: Helm install succeeded for release recorded-namespace/postgres.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:36:25Z', message: Helm install succeeded for release recorded-namespace/postgres.v1
        with chart sample@1.0.0, observedGeneration: 1, reason: InstallSucceeded, status: 'True', type: Released}
    helmChart: recorded-namespace/recorded-namespace-postgres
    history:
    - {action: install, apiVersion: v2, chartName: sample, chartVersion: 1.0.0, configDigest: 'sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
      digest: 'sha256:accd6172e27c5acd03297663387b73860cfb347bca88e86e708d3153c42a8054', firstDeployed: '2026-12-25T11:36:25Z',
      lastDeployed: '2026-12-25T11:36:25Z', name: postgres, namespace: recorded-namespace, status: deployed, version: 1}
    inventory:
      entries:
      - {id: recorded-namespace_postgres-release__ConfigMap, v: v1}
    lastAttemptedConfigDigest: sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 178.787601ms
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {creationTimestamp: '2026-12-25T11:35:53Z', generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:f4be35fbac6047e5e183fbdb710232bf41f8a56433e158d0ba26e8561451ec43', lastUpdateTime: '2026-12-25T11:36:02Z',
      path: gitrepository/recorded-namespace/fleet/24260863aa5520ef9265a44b00bc7debcfc38876.tar.gz, revision: 'main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876',
      size: 724, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/24260863aa5520ef9265a44b00bc7debcfc38876.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:02Z', message: 'stored artifact for revision ''main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:36:02Z', message: 'stored artifact for revision ''main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198562325435978'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-25T11:36:24Z'
    generation: 1
    labels: {helm.toolkit.fluxcd.io/name: postgres, helm.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: recorded-namespace-postgres
    namespace: recorded-namespace
  spec:
    chart: chart
    interval: 1h0m0s
    reconcileStrategy: ChartVersion
    sourceRef: {kind: GitRepository, name: fleet}
    version: '*'
  status:
    artifact: {digest: 'sha256:1f42035f0d654627b70abb95142d357d16550a59ca94f5c940d23891e99ac370', lastUpdateTime: '2026-12-25T11:36:25Z',
      path: helmchart/recorded-namespace/recorded-namespace-postgres/sample-1.0.0.tgz, revision: 1.0.0, size: 359,
      url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-postgres/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:25Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:36:25Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:24260863aa5520ef9265a44b00bc7debcfc38876
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-postgres/latest.tar.gz
readAt: '2026-12-25T11:36:36Z'

# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:40Z', generation: 1, name: app-0, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: infra}
    force: false
    interval: 1h
    path: app-0
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:41Z', message: dependency 'recorded-namespace/infra' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:40Z', generation: 1, name: app-1, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: infra}
    force: false
    interval: 1h
    path: app-1
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:42Z', message: dependency 'recorded-namespace/infra' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:43Z', generation: 1, name: app-10, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-0}
    force: false
    interval: 1h
    path: app-10
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:44Z', message: dependency 'recorded-namespace/app-0' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:43Z', generation: 1, name: app-11, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-1}
    force: false
    interval: 1h
    path: app-11
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:45Z', message: dependency 'recorded-namespace/app-1' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:44Z', generation: 1, name: app-12, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-2}
    force: false
    interval: 1h
    path: app-12
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:45Z', message: dependency 'recorded-namespace/app-2' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:44Z', generation: 1, name: app-13, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-3}
    force: false
    interval: 1h
    path: app-13
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:45Z', message: dependency 'recorded-namespace/app-3' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:44Z', generation: 1, name: app-14, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-4}
    force: false
    interval: 1h
    path: app-14
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:45Z', message: dependency 'recorded-namespace/app-4' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:45Z', generation: 1, name: app-15, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-5}
    force: false
    interval: 1h
    path: app-15
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:46Z', message: dependency 'recorded-namespace/app-5' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:45Z', generation: 1, name: app-16, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-6}
    force: false
    interval: 1h
    path: app-16
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:46Z', message: dependency 'recorded-namespace/app-6' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:45Z', generation: 1, name: app-17, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-7}
    force: false
    interval: 1h
    path: app-17
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:47Z', message: dependency 'recorded-namespace/app-7' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:46Z', generation: 1, name: app-18, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-8}
    force: false
    interval: 1h
    path: app-18
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:47Z', message: dependency 'recorded-namespace/app-8' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:46Z', generation: 1, name: app-19, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-9}
    force: false
    interval: 1h
    path: app-19
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:47Z', message: dependency 'recorded-namespace/app-9' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:41Z', generation: 1, name: app-2, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: infra}
    force: false
    interval: 1h
    path: app-2
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:42Z', message: dependency 'recorded-namespace/infra' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:46Z', generation: 1, name: app-20, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-10}
    force: false
    interval: 1h
    path: app-20
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:48Z', message: dependency 'recorded-namespace/app-10' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:47Z', generation: 1, name: app-21, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-11}
    force: false
    interval: 1h
    path: app-21
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:48Z', message: dependency 'recorded-namespace/app-11' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:47Z', generation: 1, name: app-22, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-12}
    force: false
    interval: 1h
    path: app-22
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:48Z', message: dependency 'recorded-namespace/app-12' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:47Z', generation: 1, name: app-23, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-13}
    force: false
    interval: 1h
    path: app-23
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:48Z', message: dependency 'recorded-namespace/app-13' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:47Z', generation: 1, name: app-24, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-14}
    force: false
    interval: 1h
    path: app-24
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:48Z', message: dependency 'recorded-namespace/app-14' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:48Z', generation: 1, name: app-25, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-15}
    force: false
    interval: 1h
    path: app-25
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:49Z', message: dependency 'recorded-namespace/app-15' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:48Z', generation: 1, name: app-26, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-16}
    force: false
    interval: 1h
    path: app-26
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:49Z', message: dependency 'recorded-namespace/app-16' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:48Z', generation: 1, name: app-27, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-17}
    force: false
    interval: 1h
    path: app-27
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:49Z', message: dependency 'recorded-namespace/app-17' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:48Z', generation: 1, name: app-28, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-18}
    force: false
    interval: 1h
    path: app-28
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:49Z', message: dependency 'recorded-namespace/app-18' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:48Z', generation: 1, name: app-29, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: app-19}
    force: false
    interval: 1h
    path: app-29
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:49Z', message: dependency 'recorded-namespace/app-19' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:41Z', generation: 1, name: app-3, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: infra}
    force: false
    interval: 1h
    path: app-3
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:42Z', message: dependency 'recorded-namespace/infra' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:41Z', generation: 1, name: app-4, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: infra}
    force: false
    interval: 1h
    path: app-4
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:42Z', message: dependency 'recorded-namespace/infra' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:41Z', generation: 1, name: app-5, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: infra}
    force: false
    interval: 1h
    path: app-5
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:42Z', message: dependency 'recorded-namespace/infra' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:42Z', generation: 1, name: app-6, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: infra}
    force: false
    interval: 1h
    path: app-6
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:43Z', message: dependency 'recorded-namespace/infra' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:42Z', generation: 1, name: app-7, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: infra}
    force: false
    interval: 1h
    path: app-7
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:44Z', message: dependency 'recorded-namespace/infra' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:43Z', generation: 1, name: app-8, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: infra}
    force: false
    interval: 1h
    path: app-8
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:44Z', message: dependency 'recorded-namespace/infra' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:43Z', generation: 1, name: app-9, namespace: recorded-namespace}
  spec:
    dependsOn:
    - {name: infra}
    force: false
    interval: 1h
    path: app-9
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:44Z', message: dependency 'recorded-namespace/infra' is not ready,
      observedGeneration: 1, reason: DependencyNotReady, status: 'False', type: Ready}
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {creationTimestamp: '2026-12-25T11:36:40Z', generation: 1, name: infra, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: infra
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:44Z', message: 'Running health checks for revision main@sha1:8bf96b0236922faef3abff04dbaf6b5bf9d0591d
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:36:41Z', message: Reconciliation in progress, observedGeneration: 1, reason: Progressing,
      status: Unknown, type: Ready}
    - {lastTransitionTime: '2026-12-25T11:36:44Z', message: 'Running health checks for revision main@sha1:8bf96b0236922faef3abff04dbaf6b5bf9d0591d
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: Unknown, type: Healthy}
    inventory:
      entries:
      - {id: recorded-namespace_db_helm.toolkit.fluxcd.io_HelmRelease, v: v2}
    lastAttemptedRevision: main@sha1:8bf96b0236922faef3abff04dbaf6b5bf9d0591d
    observedGeneration: -1
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    creationTimestamp: '2026-12-25T11:36:44Z'
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: infra, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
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
    values: {broken: true}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:48Z', message: Running 'install' action with timeout of 5m0s, observedGeneration: 1,
      reason: Progressing, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:36:49Z', message: 'Helm install failed for release recorded-namespace/db
        with chart sample@1.0.0: execution error at (sample/templates/config.yaml:1:27): the values say broken',
      observedGeneration: 1, reason: InstallFailed, status: 'False', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:36:47Z', message: 'Helm install failed for release recorded-namespace/db
        with chart sample@1.0.0: execution error at (sample/templates/config.yaml:1:27): the values say broken',
      observedGeneration: 1, reason: InstallFailed, status: 'False', type: Released}
    failures: 2
    helmChart: recorded-namespace/recorded-namespace-db
    lastAttemptedConfigDigest: sha256:23fe61cd680625aaeb8968ee81dcaf6daf36e30f0bf86506319a644185f4c4ee
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 127.618083ms
    lastAttemptedRevision: 1.0.0
    observedGeneration: -1
    storageNamespace: recorded-namespace
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {creationTimestamp: '2026-12-25T11:36:39Z', generation: 1, name: fleet, namespace: recorded-namespace}
  spec:
    interval: 1h
    ref: {branch: main}
    timeout: 60s
    url: http://127.0.0.1:80/recorded-namespace.fleet
  status:
    artifact: {digest: 'sha256:2130ee3debe10849c149bcd7417a5e944e0819d3c31bd92f175e669f65e1d088', lastUpdateTime: '2026-12-25T11:36:40Z',
      path: gitrepository/recorded-namespace/fleet/8bf96b0236922faef3abff04dbaf6b5bf9d0591d.tar.gz, revision: 'main@sha1:8bf96b0236922faef3abff04dbaf6b5bf9d0591d',
      size: 505, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/8bf96b0236922faef3abff04dbaf6b5bf9d0591d.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:40Z', message: 'stored artifact for revision ''main@sha1:8bf96b0236922faef3abff04dbaf6b5bf9d0591d''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:36:40Z', message: 'stored artifact for revision ''main@sha1:8bf96b0236922faef3abff04dbaf6b5bf9d0591d''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198599081443089'
    observedGeneration: 1
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata:
    creationTimestamp: '2026-12-25T11:36:45Z'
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
    artifact: {digest: 'sha256:f7e81530b8354d19c7b500579dc5eb7de6ac2f34ff1b0ed594b0fc612b8d46ed', lastUpdateTime: '2026-12-25T11:36:47Z',
      path: helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz, revision: 1.0.0, size: 359, url: 'http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/sample-1.0.0.tgz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:36:47Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:36:47Z', message: packaged 'sample' chart with version '1.0.0', observedGeneration: 1,
      reason: ChartPackageSucceeded, status: 'True', type: ArtifactInStorage}
    observedChartName: sample
    observedGeneration: 1
    observedSourceArtifactRevision: main@sha1:8bf96b0236922faef3abff04dbaf6b5bf9d0591d
    url: http://127.0.0.1:80/helmchart/recorded-namespace/recorded-namespace-db/latest.tar.gz
readAt: '2026-12-25T11:36:50Z'

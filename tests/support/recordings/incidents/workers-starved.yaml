# Written by the real controllers. To record it again, see CONTRIBUTING.md.
objects:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: parent-0, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: child-0
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: child-0
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status: {observedGeneration: -1}
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: parent-1, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: child-1
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: child-1
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status: {observedGeneration: -1}
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: parent-2, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: child-2
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: child-2
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status: {observedGeneration: -1}
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    generation: 1
    labels: {kustomize.toolkit.fluxcd.io/name: parent-3, kustomize.toolkit.fluxcd.io/namespace: recorded-namespace}
    name: child-3
    namespace: recorded-namespace
  spec:
    force: false
    interval: 1h
    path: child-3
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
  status: {observedGeneration: -1}
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: parent-0, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: parent-0
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:28:14Z', message: 'Running health checks for revision main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:28:11Z', message: Reconciliation in progress, observedGeneration: 1, reason: Progressing,
      status: Unknown, type: Ready}
    - {lastTransitionTime: '2026-12-25T11:28:14Z', message: 'Running health checks for revision main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: Unknown, type: Healthy}
    inventory:
      entries:
      - {id: recorded-namespace_child-0_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
    lastAttemptedRevision: main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: parent-1, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: parent-1
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:28:13Z', message: 'Running health checks for revision main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:28:11Z', message: Reconciliation in progress, observedGeneration: 1, reason: Progressing,
      status: Unknown, type: Ready}
    - {lastTransitionTime: '2026-12-25T11:28:13Z', message: 'Running health checks for revision main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: Unknown, type: Healthy}
    inventory:
      entries:
      - {id: recorded-namespace_child-1_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
    lastAttemptedRevision: main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: parent-2, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: parent-2
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:28:14Z', message: 'Running health checks for revision main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:28:11Z', message: Reconciliation in progress, observedGeneration: 1, reason: Progressing,
      status: Unknown, type: Ready}
    - {lastTransitionTime: '2026-12-25T11:28:14Z', message: 'Running health checks for revision main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: Unknown, type: Healthy}
    inventory:
      entries:
      - {id: recorded-namespace_child-2_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
    lastAttemptedRevision: main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e
    observedGeneration: -1
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {generation: 1, name: parent-3, namespace: recorded-namespace}
  spec:
    force: false
    interval: 1h
    path: parent-3
    prune: true
    sourceRef: {kind: GitRepository, name: fleet}
    timeout: 30s
    wait: true
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T11:28:13Z', message: 'Running health checks for revision main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: 'True', type: Reconciling}
    - {lastTransitionTime: '2026-12-25T11:28:11Z', message: Reconciliation in progress, observedGeneration: 1, reason: Progressing,
      status: Unknown, type: Ready}
    - {lastTransitionTime: '2026-12-25T11:28:13Z', message: 'Running health checks for revision main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e
        with a timeout of 30s', observedGeneration: 1, reason: Progressing, status: Unknown, type: Healthy}
    inventory:
      entries:
      - {id: recorded-namespace_child-3_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}
    lastAttemptedRevision: main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e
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
    artifact: {digest: 'sha256:3919bdffc4d690f8e8d512aca78042f4072bc2daafaf837110238c7789fcefde', lastUpdateTime: '2026-12-25T11:28:11Z',
      path: gitrepository/recorded-namespace/fleet/005048757c1fc7b48af58b429ac08564cb58fe7e.tar.gz, revision: 'main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e',
      size: 543, url: 'http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/005048757c1fc7b48af58b429ac08564cb58fe7e.tar.gz'}
    conditions:
    - {lastTransitionTime: '2026-12-25T11:28:11Z', message: 'stored artifact for revision ''main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: Ready}
    - {lastTransitionTime: '2026-12-25T11:28:11Z', message: 'stored artifact for revision ''main@sha1:005048757c1fc7b48af58b429ac08564cb58fe7e''',
      observedGeneration: 1, reason: Succeeded, status: 'True', type: ArtifactInStorage}
    lastHandledReconcileAt: '1798198090764674801'
    observedGeneration: 1
readAt: '2026-12-25T11:28:15Z'

# Sent by the real programs. See flux_writes.py.
apply:
  account: kustomize-controller
  body:
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      creationTimestamp: null
      labels:
        fluxward.io/window: night
        kustomize.toolkit.fluxcd.io/name: parent
        kustomize.toolkit.fluxcd.io/namespace: recorded-namespace
      name: app
      namespace: recorded-namespace
    spec:
      interval: 1h
      path: app
      prune: true
      sourceRef:
        kind: GitRepository
        name: fleet
  query:
    dryRun: All
    fieldManager: kustomize-controller
    force: 'true'
  verb: patch
apply-suspend-false:
  account: kustomize-controller
  body:
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      creationTimestamp: null
      labels:
        fluxward.io/window: night
        kustomize.toolkit.fluxcd.io/name: parent
        kustomize.toolkit.fluxcd.io/namespace: recorded-namespace
      name: app
      namespace: recorded-namespace
    spec:
      interval: 1h
      path: app
      prune: true
      sourceRef:
        kind: GitRepository
        name: fleet
      suspend: false
  query:
    dryRun: All
    fieldManager: kustomize-controller
    force: 'true'
  verb: patch
apply-suspend-true:
  account: kustomize-controller
  body:
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      creationTimestamp: null
      labels:
        fluxward.io/window: night
        kustomize.toolkit.fluxcd.io/name: parent
        kustomize.toolkit.fluxcd.io/namespace: recorded-namespace
      name: app
      namespace: recorded-namespace
    spec:
      interval: 1h
      path: app
      prune: true
      sourceRef:
        kind: GitRepository
        name: fleet
      suspend: true
  query:
    dryRun: All
    fieldManager: kustomize-controller
    force: 'true'
  verb: patch
flux-resume:
  account: null
  body:
    spec:
      suspend: null
  query: {}
  verb: patch
flux-suspend:
  account: null
  body: {}
  query: {}
  verb: patch
helm-apply-suspend-false:
  account: helm-controller
  body:
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      annotations:
        meta.helm.sh/release-name: umbrella
        meta.helm.sh/release-namespace: recorded-namespace
      labels:
        app.kubernetes.io/managed-by: Helm
        fluxward.io/window: night
        helm.toolkit.fluxcd.io/name: umbrella
        helm.toolkit.fluxcd.io/namespace: recorded-namespace
      name: web
      namespace: recorded-namespace
    spec:
      chart:
        spec:
          chart: chart
          sourceRef:
            kind: GitRepository
            name: fleet
      interval: 1h
      suspend: false
      values:
        greeting: 1.0.2
  query:
    fieldManager: helm-controller
    fieldValidation: Strict
    force: 'true'
  verb: patch
helmrelease-finalizer:
  account: helm-controller
  body:
    metadata:
      finalizers: null
  query:
    fieldManager: helm-controller
  verb: patch
kustomization-finalizer:
  account: kustomize-controller
  body:
    metadata:
      finalizers: null
  query:
    fieldManager: gotk-kustomize-controller
  verb: patch

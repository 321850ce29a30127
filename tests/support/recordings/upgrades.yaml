# Written by the real controller. To record it again, see CONTRIBUTING.md.
after-rollback:
  generation: 2
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'rollback' action with timeout of 5m0s
      observedGeneration: 2
      reason: Progressing
      status: 'True'
      type: Reconciling
after-uninstall:
  generation: 2
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'install' action with timeout of 5m0s
      observedGeneration: 2
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm uninstall remediation for release recorded-namespace/umbrella.v2 with chart sample@1.0.0 succeeded
      observedGeneration: 2
      reason: UninstallSucceeded
      status: 'True'
      type: Remediated
denied:
  generation: 2
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/umbrella with chart sample@1.0.0: create: failed
        to create: admission webhook "release.fluxward.io" denied the request: Kustomization recorded-namespace/x:
        dependency cycle: recorded-namespace/x -> recorded-namespace/z -> recorded-namespace/x. Remove one of these
        dependsOn entries. [cycle]'
      observedGeneration: 2
      reason: UpgradeFailed
      status: 'False'
      type: Ready
denied-on-full-history:
  generation: 6
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Failed to upgrade after 1 attempt(s)
      observedGeneration: 6
      reason: RetriesExceeded
      status: 'True'
      type: Stalled
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/umbrella with chart sample@1.0.0: create: failed
        to create: admission webhook "release.fluxward.io" denied the request: Kustomization recorded-namespace/x:
        dependency cycle: recorded-namespace/x -> recorded-namespace/z -> recorded-namespace/x. Remove one of these
        dependsOn entries. [cycle]'
      observedGeneration: 6
      reason: UpgradeFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/umbrella with chart sample@1.0.0: create: failed
        to create: admission webhook "release.fluxward.io" denied the request: Kustomization recorded-namespace/x:
        dependency cycle: recorded-namespace/x -> recorded-namespace/z -> recorded-namespace/x. Remove one of these
        dependsOn entries. [cycle]'
      observedGeneration: 6
      reason: UpgradeFailed
      status: 'False'
      type: Released
    failures: 1
    helmChart: recorded-namespace/recorded-namespace-umbrella
    history:
    - action: upgrade
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: digest
      digest: digest
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: umbrella
      namespace: recorded-namespace
      status: deployed
      version: 5
    - apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: digest
      digest: digest
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: umbrella
      namespace: recorded-namespace
      status: superseded
      version: 4
    - action: upgrade
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: digest
      digest: digest
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: umbrella
      namespace: recorded-namespace
      status: superseded
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_umbrella-release__ConfigMap
        v: v1
      - id: recorded-namespace_a_kustomize.toolkit.fluxcd.io_Kustomization
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 6
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 6
    storageNamespace: recorded-namespace
    upgradeFailures: 1
full-history:
  generation: 5
  status:
    history:
    - action: upgrade
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: digest
      digest: digest
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: umbrella
      namespace: recorded-namespace
      status: deployed
      version: 5
    - apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: digest
      digest: digest
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: umbrella
      namespace: recorded-namespace
      status: superseded
      version: 4
    inventory:
      entries:
      - id: recorded-namespace_umbrella-release__ConfigMap
        v: v1
      - id: recorded-namespace_a_kustomize.toolkit.fluxcd.io_Kustomization
        v: v1
      - id: recorded-namespace_b_kustomize.toolkit.fluxcd.io_Kustomization
        v: v1
record-of-a-reversal:
  generation: 1
  status:
    labels:
      name: umbrella
      owner: helm
      status: pending-upgrade
      version: '2'
    name: sh.helm.release.v1.umbrella.v2
    release:
      apply_method: ssa
      chart:
        files: null
        lock: null
        metadata:
          apiVersion: v2
          name: sample
          version: 1.0.0
        modtime: '2026-01-01T00:00:00Z'
        schema: null
        schemamodtime: '2026-01-01T00:00:00Z'
        templates:
        - data: e3sgcmFuZ2UgLlZhbHVlcy5hbGwgfX0KLS0tCnt7IHRvWWFtbCAuIH19e3sgZW5kIH19
          modtime: '2026-01-01T00:00:00Z'
          name: templates/all.yaml
        - data: e3stIGlmIC5WYWx1ZXMuYnJva2VuIH19e3sgZmFpbCAidGhlIHZhbHVlcyBzYXkgYnJva2VuIiB9fXt7IGVuZCB9fQphcGlWZXJzaW9uOiB2MQpraW5kOiBDb25maWdNYXAKbWV0YWRhdGE6CiAgbmFtZToge3sgLlJlbGVhc2UuTmFtZSB9fS1yZWxlYXNlCmRhdGE6CiAgZ3JlZXRpbmc6IHt7IC5WYWx1ZXMuZ3JlZXRpbmcgfCBkZWZhdWx0ICJoZWxsbyIgfCBxdW90ZSB9fQo=
          modtime: '2026-01-01T00:00:00Z'
          name: templates/config.yaml
        values: null
      config:
        all:
        - apiVersion: kustomize.toolkit.fluxcd.io/v1
          kind: Kustomization
          metadata:
            name: a
            namespace: recorded-namespace
          spec:
            dependsOn:
            - name: b
            interval: 1h
            path: a
            prune: true
            sourceRef:
              kind: GitRepository
              name: fleet
            suspend: true
        - apiVersion: kustomize.toolkit.fluxcd.io/v1
          kind: Kustomization
          metadata:
            name: b
            namespace: recorded-namespace
          spec:
            interval: 1h
            path: b
            prune: true
            sourceRef:
              kind: GitRepository
              name: fleet
            suspend: true
        greeting: second
      info:
        description: Preparing upgrade
        first_deployed: '2026-01-01T00:00:00Z'
        last_deployed: '2026-01-01T00:00:00Z'
        status: pending-upgrade
      manifest: "---\n# Source: sample/templates/config.yaml\napiVersion: v1\ndata:\n  greeting: second\nkind: ConfigMap\n\
        metadata:\n  labels:\n    helm.toolkit.fluxcd.io/name: umbrella\n    helm.toolkit.fluxcd.io/namespace: recorded-namespace\n\
        \  name: umbrella-release\n\n---\n# Source: sample/templates/all.yaml\napiVersion: kustomize.toolkit.fluxcd.io/v1\n\
        kind: Kustomization\nmetadata:\n  labels:\n    helm.toolkit.fluxcd.io/name: umbrella\n    helm.toolkit.fluxcd.io/namespace:\
        \ recorded-namespace\n  name: a\n  namespace: recorded-namespace\nspec:\n  dependsOn:\n  - name: b\n  interval:\
        \ 1h\n  path: a\n  prune: true\n  sourceRef:\n    kind: GitRepository\n    name: fleet\n  suspend: true\n\
        ---\n# Source: sample/templates/all.yaml\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n\
        metadata:\n  labels:\n    helm.toolkit.fluxcd.io/name: umbrella\n    helm.toolkit.fluxcd.io/namespace: recorded-namespace\n\
        \  name: b\n  namespace: recorded-namespace\nspec:\n  interval: 1h\n  path: b\n  prune: true\n  sourceRef:\n\
        \    kind: GitRepository\n    name: fleet\n  suspend: true\n\n"
      name: umbrella
      namespace: recorded-namespace
      version: 2

# Written by the real controller. To record it again, see CONTRIBUTING.md.
first-run:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'install' action with timeout of 5m0s
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'install' action with timeout of 5m0s
      observedGeneration: 1
      reason: Progressing
      status: Unknown
      type: Ready
    helmChart: recorded-namespace/recorded-namespace-failing
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 1
    lastAttemptedRevision: 1.0.0
    observedGeneration: -1
    storageNamespace: recorded-namespace
first-wait:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Fulfilling prerequisites
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: dependency 'recorded-namespace/failing' is not ready
      observedGeneration: 1
      reason: DependencyNotReady
      status: 'False'
      type: Ready
    helmChart: recorded-namespace/recorded-namespace-app
    observedGeneration: -1
install-failed:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: retrying after 1h0m0s
      observedGeneration: 1
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm install failed for release recorded-namespace/failing with chart sample@1.0.0: execution error
        at (sample/templates/config.yaml:1:27): the values say broken'
      observedGeneration: 1
      reason: InstallFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm install failed for release recorded-namespace/failing with chart sample@1.0.0: execution error
        at (sample/templates/config.yaml:1:27): the values say broken'
      observedGeneration: 1
      reason: InstallFailed
      status: 'False'
      type: Released
    failures: 1
    helmChart: recorded-namespace/recorded-namespace-failing
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
no-chart:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Fulfilling prerequisites
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'HelmChart ''recorded-namespace/recorded-namespace-app'' is not ready: latest generation of object
        has not been reconciled'
      observedGeneration: 1
      reason: SourceNotReady
      status: 'False'
      type: Ready
    helmChart: recorded-namespace/recorded-namespace-app
    observedGeneration: -1
no-values-configmap:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Fulfilling prerequisites
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'could not resolve ConfigMap chart values reference ''recorded-namespace/values'' with key ''values.yaml'':
        configmaps "values" not found'
      observedGeneration: 1
      reason: ValuesError
      status: 'False'
      type: Ready
    helmChart: recorded-namespace/recorded-namespace-configmap
    observedGeneration: -1
no-values-secret:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Fulfilling prerequisites
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'could not resolve Secret chart values reference ''recorded-namespace/values'' with key ''values.yaml'':
        secrets "values" not found'
      observedGeneration: 1
      reason: ValuesError
      status: 'False'
      type: Ready
    helmChart: recorded-namespace/recorded-namespace-secret
    observedGeneration: -1
ready:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm install succeeded for release recorded-namespace/db.v1 with chart sample@1.0.0
      observedGeneration: 1
      reason: InstallSucceeded
      status: 'True'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm install succeeded for release recorded-namespace/db.v1 with chart sample@1.0.0
      observedGeneration: 1
      reason: InstallSucceeded
      status: 'True'
      type: Released
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - action: install
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: deployed
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_db-release__ConfigMap
        v: v1
      - id: recorded-namespace_db-more__ConfigMap
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
retrying:
  generation: 4
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'upgrade' action with timeout of 5m0s
      observedGeneration: 4
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'upgrade' action with timeout of 5m0s
      observedGeneration: 4
      reason: Progressing
      status: Unknown
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/db with chart sample@1.0.0: server-side apply
        failed for object recorded-namespace/db-more /v1, Kind=ConfigMap: ConfigMap "db-more" is invalid: data[not
        a key]: Invalid value: "not a key": a valid config key must consist of alphanumeric characters, ''-'', ''_''
        or ''.'' (e.g. ''key.name'',  or ''KEY_NAME'',  or ''key-name'', regex used for validation is ''[-._a-zA-Z0-9]+'')'
      observedGeneration: 3
      reason: UpgradeFailed
      status: 'False'
      type: Released
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - action: upgrade
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: failed
      version: 2
    - apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa4
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: deployed
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_db-release__ConfigMap
        v: v1
      - id: recorded-namespace_db-more__ConfigMap
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa5
    lastAttemptedGeneration: 4
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 3
    storageNamespace: recorded-namespace
rolled-back:
  generation: 2
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Failed to upgrade after 1 attempt(s)
      observedGeneration: 2
      reason: RetriesExceeded
      status: 'True'
      type: Stalled
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm rollback to previous release recorded-namespace/cache.v1 with chart sample@1.0.0 succeeded
      observedGeneration: 2
      reason: RollbackSucceeded
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/cache with chart sample@1.0.0: server-side apply
        failed for object recorded-namespace/cache-more /v1, Kind=ConfigMap: ConfigMap "cache-more" is invalid:
        data[not a key]: Invalid value: "not a key": a valid config key must consist of alphanumeric characters,
        ''-'', ''_'' or ''.'' (e.g. ''key.name'',  or ''KEY_NAME'',  or ''key-name'', regex used for validation
        is ''[-._a-zA-Z0-9]+'')'
      observedGeneration: 2
      reason: UpgradeFailed
      status: 'False'
      type: Released
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm rollback to previous release recorded-namespace/cache.v1 with chart sample@1.0.0 succeeded
      observedGeneration: 2
      reason: RollbackSucceeded
      status: 'True'
      type: Remediated
    failures: 1
    helmChart: recorded-namespace/recorded-namespace-cache
    history:
    - action: rollback
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: cache
      namespace: recorded-namespace
      status: deployed
      version: 3
    - action: upgrade
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa4
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: cache
      namespace: recorded-namespace
      status: failed
      version: 2
    - action: rollback
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa5
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: cache
      namespace: recorded-namespace
      status: superseded
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_cache-release__ConfigMap
        v: v1
      - id: recorded-namespace_cache-more__ConfigMap
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
    lastAttemptedGeneration: 2
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 2
    storageNamespace: recorded-namespace
    upgradeFailures: 1
stalled:
  generation: 4
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Failed to upgrade after 1 attempt(s)
      observedGeneration: 4
      reason: RetriesExceeded
      status: 'True'
      type: Stalled
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/db with chart sample@1.0.0: server-side apply
        failed for object recorded-namespace/db-more /v1, Kind=ConfigMap: ConfigMap "db-more" is invalid: data[not
        a key]: Invalid value: "not a key": a valid config key must consist of alphanumeric characters, ''-'', ''_''
        or ''.'' (e.g. ''key.name'',  or ''KEY_NAME'',  or ''key-name'', regex used for validation is ''[-._a-zA-Z0-9]+'')'
      observedGeneration: 4
      reason: UpgradeFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/db with chart sample@1.0.0: server-side apply
        failed for object recorded-namespace/db-more /v1, Kind=ConfigMap: ConfigMap "db-more" is invalid: data[not
        a key]: Invalid value: "not a key": a valid config key must consist of alphanumeric characters, ''-'', ''_''
        or ''.'' (e.g. ''key.name'',  or ''KEY_NAME'',  or ''key-name'', regex used for validation is ''[-._a-zA-Z0-9]+'')'
      observedGeneration: 4
      reason: UpgradeFailed
      status: 'False'
      type: Released
    failures: 1
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - action: upgrade
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: failed
      version: 3
    - action: upgrade
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa4
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: failed
      version: 2
    - apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa5
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa6
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: deployed
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_db-release__ConfigMap
        v: v1
      - id: recorded-namespace_db-more__ConfigMap
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 4
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 4
    storageNamespace: recorded-namespace
    upgradeFailures: 1
testing:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'test' action with timeout of 5m0s
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm release recorded-namespace/db.v1 with chart sample@1.0.0 is awaiting tests
      observedGeneration: 1
      reason: AwaitingTests
      status: Unknown
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm install succeeded for release recorded-namespace/db.v1 with chart sample@1.0.0
      observedGeneration: 1
      reason: InstallSucceeded
      status: 'True'
      type: Released
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm release recorded-namespace/db.v1 with chart sample@1.0.0 is awaiting tests
      observedGeneration: 1
      reason: AwaitingTests
      status: Unknown
      type: TestSuccess
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - action: install
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: deployed
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_db-release__ConfigMap
        v: v1
      - id: recorded-namespace_db-more__ConfigMap
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: -1
    storageNamespace: recorded-namespace
tests-failed:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Failed to install after 1 attempt(s)
      observedGeneration: 1
      reason: RetriesExceeded
      status: 'True'
      type: Stalled
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm test failed for release recorded-namespace/bad.v1 with chart sample@1.0.0: warning: Hook test
        sample/templates/test.yaml failed: server-side apply failed for object recorded-namespace/bad-test /v1,
        Kind=ConfigMap: ConfigMap "bad-test" is invalid: data[not a key]: Invalid value: "not a key": a valid config
        key must consist of alphanumeric characters, ''-'', ''_'' or ''.'' (e.g. ''key.name'',  or ''KEY_NAME'',  or
        ''key-name'', regex used for validation is ''[-._a-zA-Z0-9]+'')'
      observedGeneration: 1
      reason: TestFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm install succeeded for release recorded-namespace/bad.v1 with chart sample@1.0.0
      observedGeneration: 1
      reason: InstallSucceeded
      status: 'True'
      type: Released
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm test failed for release recorded-namespace/bad.v1 with chart sample@1.0.0: warning: Hook test
        sample/templates/test.yaml failed: server-side apply failed for object recorded-namespace/bad-test /v1,
        Kind=ConfigMap: ConfigMap "bad-test" is invalid: data[not a key]: Invalid value: "not a key": a valid config
        key must consist of alphanumeric characters, ''-'', ''_'' or ''.'' (e.g. ''key.name'',  or ''KEY_NAME'',  or
        ''key-name'', regex used for validation is ''[-._a-zA-Z0-9]+'')'
      observedGeneration: 1
      reason: TestFailed
      status: 'False'
      type: TestSuccess
    failures: 1
    helmChart: recorded-namespace/recorded-namespace-bad
    history:
    - action: install
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: bad
      namespace: recorded-namespace
      status: deployed
      testHooks:
        bad-test:
          lastCompleted: '2026-01-01T00:00:00Z'
          lastStarted: '2026-01-01T00:00:00Z'
          phase: Failed
      version: 1
    installFailures: 1
    inventory:
      entries:
      - id: recorded-namespace_bad-release__ConfigMap
        v: v1
      - id: recorded-namespace_bad-more__ConfigMap
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
tests-passed:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm test succeeded for release recorded-namespace/db.v1 with chart sample@1.0.0: 1 test hook completed
        successfully'
      observedGeneration: 1
      reason: TestSucceeded
      status: 'True'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm install succeeded for release recorded-namespace/db.v1 with chart sample@1.0.0
      observedGeneration: 1
      reason: InstallSucceeded
      status: 'True'
      type: Released
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm test succeeded for release recorded-namespace/db.v1 with chart sample@1.0.0: 1 test hook completed
        successfully'
      observedGeneration: 1
      reason: TestSucceeded
      status: 'True'
      type: TestSuccess
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - action: install
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: deployed
      testHooks:
        db-test:
          lastCompleted: '2026-01-01T00:00:00Z'
          lastStarted: '2026-01-01T00:00:00Z'
          phase: Succeeded
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_db-release__ConfigMap
        v: v1
      - id: recorded-namespace_db-more__ConfigMap
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
upgrade-failed:
  generation: 3
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: retrying after 1h0m0s
      observedGeneration: 3
      reason: ProgressingWithRetry
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/db with chart sample@1.0.0: server-side apply
        failed for object recorded-namespace/db-more /v1, Kind=ConfigMap: ConfigMap "db-more" is invalid: data[not
        a key]: Invalid value: "not a key": a valid config key must consist of alphanumeric characters, ''-'', ''_''
        or ''.'' (e.g. ''key.name'',  or ''KEY_NAME'',  or ''key-name'', regex used for validation is ''[-._a-zA-Z0-9]+'')'
      observedGeneration: 3
      reason: UpgradeFailed
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/db with chart sample@1.0.0: server-side apply
        failed for object recorded-namespace/db-more /v1, Kind=ConfigMap: ConfigMap "db-more" is invalid: data[not
        a key]: Invalid value: "not a key": a valid config key must consist of alphanumeric characters, ''-'', ''_''
        or ''.'' (e.g. ''key.name'',  or ''KEY_NAME'',  or ''key-name'', regex used for validation is ''[-._a-zA-Z0-9]+'')'
      observedGeneration: 3
      reason: UpgradeFailed
      status: 'False'
      type: Released
    failures: 1
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - action: upgrade
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: failed
      version: 2
    - apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa4
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: deployed
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_db-release__ConfigMap
        v: v1
      - id: recorded-namespace_db-more__ConfigMap
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 3
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 3
    storageNamespace: recorded-namespace
    upgradeFailures: 1
upgrading:
  generation: 3
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'upgrade' action with timeout of 5m0s
      observedGeneration: 3
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Running 'upgrade' action with timeout of 5m0s
      observedGeneration: 3
      reason: Progressing
      status: Unknown
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm install succeeded for release recorded-namespace/db.v1 with chart sample@1.0.0
      observedGeneration: 1
      reason: InstallSucceeded
      status: 'True'
      type: Released
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - action: install
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: deployed
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_db-release__ConfigMap
        v: v1
      - id: recorded-namespace_db-more__ConfigMap
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
    lastAttemptedGeneration: 3
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
waiting:
  generation: 2
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Fulfilling prerequisites
      observedGeneration: 2
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'unable to get ''recorded-namespace/absent'' dependency: helmreleases.helm.toolkit.fluxcd.io "absent"
        not found'
      observedGeneration: 2
      reason: DependencyNotReady
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Helm install succeeded for release recorded-namespace/db.v1 with chart sample@1.0.0
      observedGeneration: 1
      reason: InstallSucceeded
      status: 'True'
      type: Released
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - action: install
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: deployed
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_db-release__ConfigMap
        v: v1
      - id: recorded-namespace_db-more__ConfigMap
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 1
    lastAttemptedReleaseAction: install
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 1
    storageNamespace: recorded-namespace
waiting-after-failure:
  generation: 5
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Fulfilling prerequisites
      observedGeneration: 5
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'unable to get ''recorded-namespace/absent'' dependency: helmreleases.helm.toolkit.fluxcd.io "absent"
        not found'
      observedGeneration: 5
      reason: DependencyNotReady
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'Helm upgrade failed for release recorded-namespace/db with chart sample@1.0.0: server-side apply
        failed for object recorded-namespace/db-more /v1, Kind=ConfigMap: ConfigMap "db-more" is invalid: data[not
        a key]: Invalid value: "not a key": a valid config key must consist of alphanumeric characters, ''-'', ''_''
        or ''.'' (e.g. ''key.name'',  or ''KEY_NAME'',  or ''key-name'', regex used for validation is ''[-._a-zA-Z0-9]+'')'
      observedGeneration: 4
      reason: UpgradeFailed
      status: 'False'
      type: Released
    failures: 1
    helmChart: recorded-namespace/recorded-namespace-db
    history:
    - action: upgrade
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: failed
      version: 3
    - action: upgrade
      apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa3
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa4
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: failed
      version: 2
    - apiVersion: v2
      chartName: sample
      chartVersion: 1.0.0
      configDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa5
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa6
      firstDeployed: '2026-01-01T00:00:00Z'
      lastDeployed: '2026-01-01T00:00:00Z'
      name: db
      namespace: recorded-namespace
      status: deployed
      version: 1
    inventory:
      entries:
      - id: recorded-namespace_db-release__ConfigMap
        v: v1
      - id: recorded-namespace_db-more__ConfigMap
        v: v1
    lastAttemptedConfigDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastAttemptedGeneration: 4
    lastAttemptedReleaseAction: upgrade
    lastAttemptedReleaseActionDuration: 1s
    lastAttemptedRevision: 1.0.0
    observedGeneration: 4
    storageNamespace: recorded-namespace
    upgradeFailures: 1

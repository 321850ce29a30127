# Written by the real controller. To record it again, see docs/sandbox.md.
GrafanaDashboard:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Dashboard was successfully applied to 1 instances
      observedGeneration: 1
      reason: ApplySuccessful
      status: 'True'
      type: DashboardSynchronized
    hash: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastResync: '2026-01-01T00:00:00Z'
    uid: 00000000-0000-0000-0000-000000000000
GrafanaDatasource:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Datasource was successfully applied to 1 instances
      observedGeneration: 1
      reason: ApplySuccessful
      status: 'True'
      type: DatasourceSynchronized
    hash: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastResync: '2026-01-01T00:00:00Z'
    uid: 00000000-0000-0000-0000-000000000000
GrafanaFolder:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Folder was successfully applied to 1 instances
      observedGeneration: 1
      reason: ApplySuccessful
      status: 'True'
      type: FolderSynchronized
    hash: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastResync: '2026-01-01T00:00:00Z'
GrafanaServiceAccount:
  generation: 1
  status:
    account:
      id: 1
      isDisabled: false
      login: sa-a
      name: a
      role: Viewer
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Service Account was successfully applied to 1 instances
      observedGeneration: 1
      reason: ApplySuccessful
      status: 'True'
      type: ServiceAccountSynchronized
    lastResync: '2026-01-01T00:00:00Z'

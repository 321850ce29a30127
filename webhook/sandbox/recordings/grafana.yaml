# Written by the real controller. To record it again, see CONTRIBUTING.md.
GrafanaAlertRuleGroup:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Alert Rule Group was successfully applied to 1 instances
      observedGeneration: 1
      reason: ApplySuccessful
      status: 'True'
      type: AlertGroupSynchronized
    lastResync: '2026-01-01T00:00:00Z'
GrafanaContactPoint:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Contact point was successfully applied to 1 instances
      observedGeneration: 1
      reason: ApplySuccessful
      status: 'True'
      type: ContactPointSynchronized
    lastResync: '2026-01-01T00:00:00Z'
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
GrafanaLibraryPanel:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Library panel was successfully applied to 1 instances
      observedGeneration: 1
      reason: ApplySuccessful
      status: 'True'
      type: LibraryPanelSynchronized
    hash: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
    lastResync: '2026-01-01T00:00:00Z'
    uid: 00000000-0000-0000-0000-000000000000
GrafanaManifest:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Manifest was successfully applied to 1 instances
      observedGeneration: 1
      reason: ApplySuccessful
      status: 'True'
      type: ManifestSynchronized
    lastResync: '2026-01-01T00:00:00Z'
GrafanaMuteTiming:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Mute timing was successfully applied to 1 instances
      observedGeneration: 1
      reason: ApplySuccessful
      status: 'True'
      type: MuteTimingSynchronized
    lastResync: '2026-01-01T00:00:00Z'
GrafanaNotificationPolicy:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Notification Policy was successfully applied to 1 instances
      observedGeneration: 1
      reason: ApplySuccessful
      status: 'True'
      type: NotificationPolicySynchronized
    lastResync: '2026-01-01T00:00:00Z'
GrafanaNotificationTemplate:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: Notification template was successfully applied to 1 instances
      observedGeneration: 1
      reason: ApplySuccessful
      status: 'True'
      type: NotificationTemplateSynchronized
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

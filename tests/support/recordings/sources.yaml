# Written by the real controller. To record it again, see CONTRIBUTING.md.
chart-without-repository:
  generation: 1
  status:
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'processing object: new generation -1 -> 1'
      observedGeneration: 1
      reason: Progressing
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'failed to get source: HelmRepository.source.toolkit.fluxcd.io "charts" not found'
      observedGeneration: 1
      reason: SourceUnavailable
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: 'failed to get source: HelmRepository.source.toolkit.fluxcd.io "charts" not found'
      observedGeneration: 1
      reason: SourceUnavailable
      status: 'True'
      type: FetchFailed
    observedGeneration: -1
fetched:
  generation: 1
  status:
    artifact:
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1
      lastUpdateTime: '2026-01-01T00:00:00Z'
      path: gitrepository/recorded-namespace/fleet/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2.tar.gz
      revision: main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
      size: 1
      url: http://127.0.0.1:80/gitrepository/recorded-namespace/fleet/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2.tar.gz
    conditions:
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: stored artifact for revision 'main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2'
      observedGeneration: 1
      reason: Succeeded
      status: 'True'
      type: Ready
    - lastTransitionTime: '2026-01-01T00:00:00Z'
      message: stored artifact for revision 'main@sha1:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2'
      observedGeneration: 1
      reason: Succeeded
      status: 'True'
      type: ArtifactInStorage
    lastHandledReconcileAt: request
    observedGeneration: 1

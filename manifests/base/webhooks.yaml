# `make manifests` writes this file from webhook/admission/hooks/, which has the reasons.
# A running replica fills in the CA bundle, and the rules of the hooks that have none here. Leaving those
# fields out is what lets Flux re-apply this file without wiping them. A hook that fails closed has no rules
# until the API server has reached a replica, so a new cluster can still create what our pods wait for.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: fluxward
  annotations:
    # Otherwise AKS rewrites each namespaceSelector, and every later apply or upgrade conflicts with it.
    admissions.enforcer/disabled: "true"
webhooks:
  # Keeps a hold in place. It comes first so that it sees a write as it was sent: `flux suspend` on a held
  # object is a write that changes nothing.
  - name: hold.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /mutate/hold}
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    rules:
    - apiGroups: [kustomize.toolkit.fluxcd.io]
      apiVersions: ['*']
      resources: [kustomizations]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [helm.toolkit.fluxcd.io]
      apiVersions: ['*']
      resources: [helmreleases]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    matchConditions:
    - name: not-the-leader
      expression: >-
        request.userInfo.username != 'system:serviceaccount:fluxward-system:fluxward'
    - name: held-or-allowed-or-changes-the-mark
      expression: >-
        [object, oldObject].exists(o, o != null && has(o.metadata.annotations)
        && ('fluxward.io/held' in o.metadata.annotations
        || 'fluxward.io/allowed' in o.metadata.annotations))
        || ['fluxward.io/shuts-at', 'fluxward.io/deferred'].exists(name,
        [[oldObject, object].map(o, o != null && has(o.metadata.annotations)
        && name in o.metadata.annotations ? o.metadata.annotations[name] : '')]
        .exists(values, values[0] != values[1] || values[0] != '' && name == 'fluxward.io/deferred'
        && has(oldObject.metadata.deletionTimestamp)))
    - name: not-a-routine-apply
      expression: >-
        !(oldObject != null && has(request.options.fieldManager)
        && request.options.fieldManager in ['kustomize-controller', 'helm-controller', 'flux-operator']
        && !has(oldObject.metadata.deletionTimestamp)
        && [object, oldObject].map(o, has(o.spec) && has(o.spec.suspend) && o.spec.suspend == true)
        == [true, true]
        && [object, oldObject].all(o, has(o.metadata.annotations)
        && 'fluxward.io/held' in o.metadata.annotations
        && !('fluxward.io/allowed' in o.metadata.annotations)
        && !('fluxward.io/deferred' in o.metadata.annotations)
        && !('fluxward.io/shuts-at' in o.metadata.annotations))
        && object.metadata.annotations['fluxward.io/held']
        == oldObject.metadata.annotations['fluxward.io/held']
        && !object.metadata.annotations['fluxward.io/held'].contains('"suspendedBy":')
        && has(object.metadata.managedFields) && !object.metadata.managedFields.exists(entry,
        entry.manager == request.options.fieldManager
        && 'f:spec' in entry.fieldsV1 && 'f:suspend' in entry.fieldsV1['f:spec']))

  # The same for Flux's kinds. It has rules only while the policy's status.flux is true somewhere.
  - name: flux-status.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /mutate/status}
    failurePolicy: Ignore
    sideEffects: None
    timeoutSeconds: 2
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: moves-only-times-or-messages
      expression: >-
        has(object.status) && has(oldObject.status) && has(object.status.conditions)
        && object.status != oldObject.status && size(object.status) == size(oldObject.status)
        && object.status.all(key, key in oldObject.status
        && (key == 'conditions' || object.status[key] == oldObject.status[key]))
        && object.status.conditions.map(c, c.type + c.status + c.reason)
        == oldObject.status.conditions.map(c, c.type + c.status + c.reason)

  # Injects settings, and warns. What a skipped review would have added comes with the next reconcile.
  - name: mutate.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /mutate}
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    timeoutSeconds: 2
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    rules:
    - apiGroups: [kustomize.toolkit.fluxcd.io]
      apiVersions: ['*']
      resources: [kustomizations]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [helm.toolkit.fluxcd.io]
      apiVersions: ['*']
      resources: [helmreleases]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [fluxcd.controlplane.io]
      apiVersions: ['*']
      resources: [resourcesetinputproviders, resourcesets]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [grafana.integreatly.org]
      apiVersions: ['*']
      resources: [grafanadashboards]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    matchConditions:
    - name: not-our-own-write
      expression: >-
        request.userInfo.username != 'system:serviceaccount:fluxward-system:fluxward'
        || request.kind.kind == 'ResourceSetInputProvider'
        || has(request.options.fieldManager) && request.options.fieldManager == 'fluxward-refresh'

  # Drops status writes that say nothing. A write that cannot be a no-op never leaves the API server, and
  # none does where the API server runs the MutatingAdmissionPolicies that the leader derives from this hook.
  - name: status.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /mutate/status}
    failurePolicy: Ignore
    sideEffects: None
    timeoutSeconds: 5
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    rules:
    - apiGroups: [grafana.integreatly.org]
      apiVersions: ['*']
      resources: [grafanaalertrulegroups/status, grafanacontactpoints/status, grafanadashboards/status, grafanadatasources/status,
        grafanafolders/status, grafanalibrarypanels/status, grafanamanifests/status, grafanamutetimings/status,
        grafananotificationpolicies/status, grafananotificationtemplates/status, grafanaserviceaccounts/status]
      operations: [UPDATE]
      scope: Namespaced
    matchConditions:
    - name: moves-only-the-time
      expression: >-
        has(object.status) && has(oldObject.status) && object.status != oldObject.status
        && has(object.status.lastResync) && has(oldObject.status.lastResync)
        && size(object.status) == size(oldObject.status)
        && object.status.all(key, key == 'lastResync' || key in oldObject.status
        && (object.status[key] == oldObject.status[key]
        || request.kind.kind == 'GrafanaDatasource' && key == 'hash' && object.status.hash != '' && oldObject.status.hash != ''
        && !(has(oldObject.spec.valuesFrom) && size(oldObject.spec.valuesFrom) > 0)
        && has(oldObject.status.conditions) && size(oldObject.status.conditions) > 0
        && oldObject.status.conditions.all(c, c.status == 'True' && c.reason == 'ApplySuccessful'
        && has(c.observedGeneration) && c.observedGeneration == oldObject.metadata.generation)
        || request.kind.kind == 'GrafanaServiceAccount' && key == 'conditions'
        && object.status.conditions.map(c, c.type) == oldObject.status.conditions.map(c, c.type)
        && object.status.conditions.all(c, oldObject.status.conditions.exists(o, size(o) == size(c)
        && c.all(field, field in o && (field == 'lastTransitionTime' || c[field] == o[field]))))))
        && (has(object.metadata.managedFields) ? object.metadata.managedFields : [])
        .map(e, [e.manager, e.operation, e.apiVersion, e.fieldsV1])
        == (has(oldObject.metadata.managedFields) ? oldObject.metadata.managedFields : [])
        .map(e, [e.manager, e.operation, e.apiVersion, e.fieldsV1])
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: fluxward
  annotations:
    # Otherwise AKS rewrites each namespaceSelector, and every later apply or upgrade conflicts with it.
    admissions.enforcer/disabled: "true"
webhooks:
  # Denies cycles and chains that are too deep.
  - name: graph.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate}
    failurePolicy: Fail
    sideEffects: NoneOnDryRun
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: adds-a-dependency
      expression: >-
        has(object.spec) && has(object.spec.dependsOn) && size(object.spec.dependsOn) > 0
        && (oldObject == null || !has(oldObject.spec) || !has(oldObject.spec.dependsOn)
        ? object.spec.dependsOn.exists(d, (!has(d.ready) || d.ready != false)
        && (!has(d.kind) || d.kind == '' || d.kind == request.kind.kind)
        && (!has(d.apiVersion) || d.apiVersion == ''
        || d.apiVersion.startsWith(request.kind.group + '/')))
        : object.spec.dependsOn != oldObject.spec.dependsOn
        && (size(object.spec.dependsOn) > 500 || size(oldObject.spec.dependsOn) > 500
        || [[object, oldObject].map(o, o.spec.dependsOn.map(d,
        (!has(d.ready) || d.ready != false)
        && (!has(d.kind) || d.kind == '' || d.kind == request.kind.kind)
        && (!has(d.apiVersion) || d.apiVersion == ''
        || d.apiVersion.startsWith(request.kind.group + '/')),
        (has(d.namespace) && d.namespace != '' ? d.namespace : request.namespace) + '/' + d.name))]
        .exists(lists, lists[0].exists(edge, !(edge in lists[1])))))
    - name: not-bypassed
      expression: >-
        !(has(object.metadata.labels) && 'fluxward.io/bypass' in object.metadata.labels
        && object.metadata.labels['fluxward.io/bypass'] == 'true'
        && authorizer.group('fluxward.io').resource('fluxwardpolicies').name('default')
        .check('bypass').allowed())

  # The other half of the fence, for what the leader has yet to mark.
  - name: fence-unmarked.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/fence-unmarked}
    failurePolicy: Ignore
    sideEffects: None
    timeoutSeconds: 2
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: not-marked-as-shut
      expression: >-
        !(has(oldObject.metadata.annotations) && ('fluxward.io/held' in oldObject.metadata.annotations
        || 'fluxward.io/shuts-at' in oldObject.metadata.annotations
        && [oldObject.metadata.annotations['fluxward.io/shuts-at']]
        .filter(record, record.contains(oldObject.metadata.uid)).map(record, record.substring(9, 29)).exists(mark,
        has(object.status) && has(object.status.conditions)
        && object.status.conditions.exists(c, c.lastTransitionTime >= mark)
        || has(object.metadata.managedFields)
        && object.metadata.managedFields.exists(entry, has(entry.time) && entry.time >= mark))))
    - name: starts-a-run
      expression: >-
        has(oldObject.status) && has(oldObject.status.conditions)
        && has(object.status) && has(object.status.conditions) && !has(object.metadata.deletionTimestamp)
        && object.status.conditions.exists(phase, phase.type == 'Reconciling' && phase.reason == 'Progressing'
        && [[oldObject, object].map(o,
        o.status.conditions.filter(c, c.type == 'Ready').map(c, c.status).join())]
        .exists(ready, phase.message.startsWith('Fulfilling prerequisites')
        ? !(phase in oldObject.status.conditions)
        : phase.message.startsWith("Running 'upgrade'") ? ready == ['False', 'Unknown']
        : phase.message.startsWith('Fetching manifests') && ready[1] == 'Unknown'
        && (ready[0] != 'Unknown' || !oldObject.status.conditions.exists(c, c.message == phase.message))))
    - name: has-a-workload
      expression: >-
        has(oldObject.status) && has(oldObject.status.conditions)
        && (has(oldObject.status.lastAppliedRevision)
        || has(oldObject.status.history) && size(oldObject.status.history) > 0
        && has(oldObject.status.history[0].status) && oldObject.status.history[0].status != 'uninstalled')
        && !oldObject.status.conditions.exists(c, c.reason == 'UninstallSucceeded'
        || c.type == 'Reconciling' && c.message.matches("^Running '(uninstall|rollback)'"))

  # Keeps a run from starting in a shut window. It has rules only while there is a window or a freeze.
  - name: fence.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/fence}
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: marked-as-shut
      expression: >-
        (has(oldObject.metadata.annotations) && ('fluxward.io/held' in oldObject.metadata.annotations
        || 'fluxward.io/shuts-at' in oldObject.metadata.annotations
        && [oldObject.metadata.annotations['fluxward.io/shuts-at']]
        .filter(record, record.contains(oldObject.metadata.uid)).map(record, record.substring(9, 29)).exists(mark,
        has(object.status) && has(object.status.conditions)
        && object.status.conditions.exists(c, c.lastTransitionTime >= mark)
        || has(object.metadata.managedFields)
        && object.metadata.managedFields.exists(entry, has(entry.time) && entry.time >= mark))))
    - name: starts-a-run
      expression: >-
        has(oldObject.status) && has(oldObject.status.conditions)
        && has(object.status) && has(object.status.conditions) && !has(object.metadata.deletionTimestamp)
        && object.status.conditions.exists(phase, phase.type == 'Reconciling' && phase.reason == 'Progressing'
        && [[oldObject, object].map(o,
        o.status.conditions.filter(c, c.type == 'Ready').map(c, c.status).join())]
        .exists(ready, phase.message.startsWith('Fulfilling prerequisites')
        ? !(phase in oldObject.status.conditions)
        : phase.message.startsWith("Running 'upgrade'") ? ready == ['False', 'Unknown']
        : phase.message.startsWith('Fetching manifests') && ready[1] == 'Unknown'
        && (ready[0] != 'Unknown' || !oldObject.status.conditions.exists(c, c.message == phase.message))))
    - name: has-a-workload
      expression: >-
        has(oldObject.status) && has(oldObject.status.conditions)
        && (has(oldObject.status.lastAppliedRevision)
        || has(oldObject.status.history) && size(oldObject.status.history) > 0
        && has(oldObject.status.history[0].status) && oldObject.status.history[0].status != 'uninstalled')
        && !oldObject.status.conditions.exists(c, c.reason == 'UninstallSucceeded'
        || c.type == 'Reconciling' && c.message.matches("^Running '(uninstall|rollback)'"))

  # Takes the graph hook's place for a release that a failure might uninstall, and fails open.
  - name: helm-graph.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate}
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: adds-a-dependency
      expression: >-
        has(object.spec) && has(object.spec.dependsOn) && size(object.spec.dependsOn) > 0
        && (oldObject == null || !has(oldObject.spec) || !has(oldObject.spec.dependsOn)
        ? object.spec.dependsOn.exists(d, (!has(d.ready) || d.ready != false)
        && (!has(d.kind) || d.kind == '' || d.kind == request.kind.kind)
        && (!has(d.apiVersion) || d.apiVersion == ''
        || d.apiVersion.startsWith(request.kind.group + '/')))
        : object.spec.dependsOn != oldObject.spec.dependsOn
        && (size(object.spec.dependsOn) > 500 || size(oldObject.spec.dependsOn) > 500
        || [[object, oldObject].map(o, o.spec.dependsOn.map(d,
        (!has(d.ready) || d.ready != false)
        && (!has(d.kind) || d.kind == '' || d.kind == request.kind.kind)
        && (!has(d.apiVersion) || d.apiVersion == ''
        || d.apiVersion.startsWith(request.kind.group + '/')),
        (has(d.namespace) && d.namespace != '' ? d.namespace : request.namespace) + '/' + d.name))]
        .exists(lists, lists[0].exists(edge, !(edge in lists[1])))))
    - name: not-bypassed
      expression: >-
        !(has(object.metadata.labels) && 'fluxward.io/bypass' in object.metadata.labels
        && object.metadata.labels['fluxward.io/bypass'] == 'true'
        && authorizer.group('fluxward.io').resource('fluxwardpolicies').name('default')
        .check('bypass').allowed())

  # Takes the window hook's place for a release that a failure might uninstall, and fails open.
  - name: helm-window.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/helm-window}
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: labelled
      expression: >-
        has(object.metadata.labels) && 'fluxward.io/window' in object.metadata.labels
        && object.metadata.labels['fluxward.io/window'] != '' && !has(object.metadata.deletionTimestamp)
    - name: new-label-or-lost-schedule
      expression: >-
        oldObject == null || !has(oldObject.metadata.labels)
        || !('fluxward.io/window' in oldObject.metadata.labels)
        || oldObject.metadata.labels['fluxward.io/window'] != object.metadata.labels['fluxward.io/window']
        || [oldObject, object].map(o, has(o.spec) && has(o.spec.schedule)
        && o.spec.schedule.exists(entry, entry.cron.trim() != '')) == [true, false]

  # It matches only what the hold hook should have prevented, and that hook's own changes to a record.
  - name: hold-guard.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/hold-guard}
    failurePolicy: Fail
    sideEffects: NoneOnDryRun
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: not-the-leader
      expression: >-
        request.userInfo.username != 'system:serviceaccount:fluxward-system:fluxward'
    - name: changes-a-record-or-lifts-a-hold-or-orphans
      expression: >-
        (oldObject == null ? ['fluxward.io/allowed', 'fluxward.io/deferred']
        : ['fluxward.io/allowed', 'fluxward.io/shuts-at', 'fluxward.io/deferred']).exists(name,
        [[oldObject, object].map(o, o != null && has(o.metadata.annotations)
        && name in o.metadata.annotations
        ? o.metadata.annotations[name] : '')].exists(values, values[0] != values[1]))
        || [[oldObject, object].map(o, o != null && has(o.spec) && has(o.spec.suspend) && o.spec.suspend
        && has(o.metadata.annotations) && 'fluxward.io/held' in o.metadata.annotations
        ? o.metadata.annotations['fluxward.io/held'] : 'none')]
        .exists(holds, holds[0] != 'none' && holds[0] != holds[1])
        || oldObject != null && has(oldObject.metadata.deletionTimestamp)
        && has(oldObject.metadata.annotations)
        && [oldObject, object].map(o, has(o.metadata.finalizers)
        && 'finalizers.fluxcd.io' in o.metadata.finalizers)
        == [true, false]
        && [has(request.options.fieldManager) && request.options.fieldManager.endsWith('-controller')]
        .exists(flux, flux && 'fluxward.io/deferred' in oldObject.metadata.annotations
        || 'fluxward.io/held' in oldObject.metadata.annotations
        && !oldObject.metadata.annotations['fluxward.io/held'].contains('"suspendedBy":')
        && (has(oldObject.spec.suspend) && oldObject.spec.suspend
        || flux && !(has(oldObject.status) && has(oldObject.status.lastHandledReconcileAt)
        && oldObject.status.lastHandledReconcileAt.startsWith('fluxward-prune-'))))
    - name: not-our-command-with-the-verb-bypass
      expression: >-
        !(has(request.options.fieldManager) && request.options.fieldManager == 'fluxward'
        && authorizer.group('fluxward.io').resource('fluxwardpolicies').name('default')
        .check('bypass').allowed())

  # Never denies. While there is a window or a freeze, it notes the writes by which `flux migrate` differs
  # from `flux suspend`.
  - name: migration.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/migration}
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    timeoutSeconds: 2
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: by-the-flux-command
      expression: >-
        !has(request.options.fieldManager) && !request.dryRun
        && request.userInfo.username != 'system:serviceaccount:fluxward-system:fluxward'
    - name: changes-nothing-or-stored-versions
      expression: >-
        request.kind.kind == 'CustomResourceDefinition'
        ? request.name.endsWith('.toolkit.fluxcd.io') && has(oldObject.status.storedVersions)
        && size(object.status.storedVersions) < size(oldObject.status.storedVersions)
        : object == oldObject && !(has(object.spec) && has(object.spec.suspend) && object.spec.suspend)

  # Takes its place before Flux 2.9, and fails open.
  - name: older-flux.prune.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/older-flux-prune}
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    objectSelector:
      matchExpressions:
      - {key: kustomize.toolkit.fluxcd.io/name, operator: Exists}
    matchConditions:
    - name: by-kustomize-controller
      expression: >-
        request.userInfo.username.endsWith('kustomize-controller')
        || request.userInfo.username.startsWith('system:serviceaccount:')
        && !request.userInfo.username.startsWith('system:serviceaccount:kube-system:')
        && !has(request.userInfo.extra)
    - name: not-by-helm-controller
      expression: >-
        request.userInfo.username.endsWith('kustomize-controller')
        || !('helm.toolkit.fluxcd.io/name' in oldObject.metadata.labels)
        || !has(oldObject.metadata.managedFields)
        || !oldObject.metadata.managedFields.exists(h, h.manager == 'helm-controller'
        && oldObject.metadata.managedFields.all(k,
        k.manager != 'kustomize-controller' || k.time <= h.time))
    - name: not-a-dry-run
      expression: >-
        !request.dryRun
    - name: not-forced
      expression: >-
        !(has(oldObject.metadata.annotations)
        && 'kustomize.toolkit.fluxcd.io/force' in oldObject.metadata.annotations
        && oldObject.metadata.annotations['kustomize.toolkit.fluxcd.io/force'].lowerAscii() == 'enabled')

  # Denies an invalid policy. It fails open, so that the policy can always be repaired.
  - name: policy.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate}
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    rules:
    - apiGroups: [fluxward.io]
      apiVersions: ['*']
      resources: [fluxwardpolicies]
      operations: [CREATE, UPDATE]
      scope: Cluster

  # Matches nothing but the dry run by which a replica, or `fluxward doctor`, learns whether the API server
  # can reach a replica. It fails closed only so that the API server says why it cannot.
  - name: probe.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /probe}
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: fluxward-system}
    objectSelector:
      matchLabels: {fluxward.io/probe: 'true'}
    matchConditions:
    - name: dry-run
      expression: >-
        request.dryRun

  # Has rules only while the policy has a window. It matches only what the mutate hook should have
  # prevented: a ResourceSet with no guard for a provider that may not have exported yet.
  - name: provider-guard.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate}
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: changes-a-set-with-providers
      expression: >-
        has(object.spec) && has(object.spec.inputsFrom) && has(oldObject.spec)
        && object.spec != oldObject.spec
        && !has(object.metadata.deletionTimestamp)
    - name: unguarded-provider-is-new-or-awaited
      expression: >-
        object.spec.inputsFrom.exists(p, has(p.name) && p.name != ''
        && !(has(object.spec.dependsOn) && object.spec.dependsOn.exists(d, d.name == p.name
        && d.kind == 'ResourceSetInputProvider' && has(d.namespace) && d.namespace == request.namespace
        && has(d.ready) && d.ready && has(d.readyExpr) && d.readyExpr != ''))
        && (!has(oldObject.spec.inputsFrom) || !oldObject.spec.inputsFrom.exists(q, has(q.name)
        && q.name == p.name)
        || has(oldObject.status) && has(oldObject.status.conditions)
        && oldObject.status.conditions.exists(c, c.type == 'Ready' && c.reason == 'DependencyNotReady')))

  # Defers a prune. It sees each object that Flux deletes, Secrets too, and keeps only the name.
  - name: prune.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/prune}
    failurePolicy: Fail
    sideEffects: NoneOnDryRun
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    objectSelector:
      matchExpressions:
      - {key: kustomize.toolkit.fluxcd.io/name, operator: Exists}
    matchConditions:
    - name: by-kustomize-controller
      expression: >-
        request.userInfo.username.endsWith('kustomize-controller')
        || request.userInfo.username.startsWith('system:serviceaccount:')
        && !request.userInfo.username.startsWith('system:serviceaccount:kube-system:')
        && !has(request.userInfo.extra)
    - name: not-by-helm-controller
      expression: >-
        request.userInfo.username.endsWith('kustomize-controller')
        || !('helm.toolkit.fluxcd.io/name' in oldObject.metadata.labels)
        || !has(oldObject.metadata.managedFields)
        || !oldObject.metadata.managedFields.exists(h, h.manager == 'helm-controller'
        && oldObject.metadata.managedFields.all(k,
        k.manager != 'kustomize-controller' || k.time <= h.time))
    - name: not-a-dry-run
      expression: >-
        !request.dryRun
    - name: not-forced
      expression: >-
        !(has(oldObject.metadata.annotations)
        && 'kustomize.toolkit.fluxcd.io/force' in oldObject.metadata.annotations
        && oldObject.metadata.annotations['kustomize.toolkit.fluxcd.io/force'].lowerAscii() == 'enabled')

  # The same, for the upgrade of a release that owns Flux objects and is uninstalled if it fails.
  - name: release-guard.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/release-guard}
    failurePolicy: Fail
    sideEffects: NoneOnDryRun
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    objectSelector:
      matchLabels: {owner: helm}
      matchExpressions:
      - key: status
        operator: In
        values: [pending-upgrade]

  # Denies a Helm install or upgrade before it starts. It sees the secrets of the release.
  - name: release.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/release}
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    objectSelector:
      matchLabels: {owner: helm}
      matchExpressions:
      - key: status
        operator: In
        values: [pending-install, pending-upgrade]
    matchConditions:
    - name: by-helm-controller
      expression: >-
        has(object.metadata.managedFields)
        && object.metadata.managedFields.exists(entry, entry.manager == 'helm-controller')

  # During an outage, refuses an edit after which a refused write would uninstall a listed release.
  - name: remediation.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/remediation}
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: now-uninstalls
      expression: >-
        [oldObject, object].map(o, o != null && has(o.spec) && ['install', 'upgrade'].exists(a,
        a in o.spec && has(o.spec[a].remediation)
        && !(has(o.spec[a].strategy) && o.spec[a].strategy.name == 'RetryOnFailure')
        && [o.spec[a].remediation].exists(r, (has(r.retries) && r.retries != 0
        || has(r.remediateLastFailure) && r.remediateLastFailure)
        && (a == 'upgrade' ? has(r.strategy) && r.strategy == 'uninstall'
        : !(has(o.status) && has(o.status.history)
        && o.status.history.exists(h, h.status in ['deployed', 'superseded'])))))) == [false, true]
        || oldObject != null && oldObject.?status.?history.hasValue()
        && [[oldObject, object].map(o, [o.?spec.?releaseName, o.?spec.?targetNamespace,
        o.?spec.?storageNamespace, o.?spec.?chart.?spec.?chart, o.?spec.?chartRef.?name])]
        .exists(targets, targets[0] != targets[1])

  # Matches a suspension of a held object only if the hold hook was skipped, and so has not recorded it.
  - name: suspension.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/suspension}
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: held
      expression: >-
        [oldObject, object].all(o, has(o.spec) && has(o.spec.suspend) && o.spec.suspend
        && has(o.metadata.annotations) && 'fluxward.io/held' in o.metadata.annotations)
        && object.metadata.annotations['fluxward.io/held']
        == oldObject.metadata.annotations['fluxward.io/held']
    - name: suspends-unrecorded
      expression: >-
        has(object.metadata.annotations) && 'fluxward.io/held' in object.metadata.annotations
        && [object.metadata.annotations['fluxward.io/held']].exists(record,
        [has(request.options.fieldManager) ? request.options.fieldManager : ''].exists(manager,
        manager in ['', 'kubectl-patch', 'flux-operator-ctl', 'flux-operator-mcp']
        && (!record.contains('"by-hand"') || record.contains('"writtenBy":')) && object.spec
        == oldObject.spec
        && !request.userInfo.username
        .matches('^system:serviceaccount:(kube-system:.*|.*:.*flux-operator|fluxward-system:fluxward)$')
        && (object.metadata == oldObject.metadata || object.metadata.annotations.exists(key,
        key.contains('suspended') && !(key in oldObject.metadata.annotations)))
        || !record.contains('"before-hold"') && !record.contains('"' + manager + '"')
        && (manager == 'kubectl-client-side-apply'
        ? object.metadata.annotations.exists(key, key
        == 'kubectl.kubernetes.io/last-applied-configuration'
        && object.metadata.annotations[key].contains('"suspend":true')
        && !object.metadata.annotations[key].contains('fluxward.io/held'))
        : has(object.metadata.managedFields) && object.metadata.managedFields.exists(entry,
        entry.manager == manager && entry.operation == 'Apply'
        && 'f:spec' in entry.fieldsV1 && 'f:suspend' in entry.fieldsV1['f:spec']
        && !('f:metadata' in entry.fieldsV1 && 'f:annotations' in entry.fieldsV1['f:metadata']
        && 'f:fluxward.io/held' in entry.fieldsV1['f:metadata']['f:annotations'])))))

  # Warns of a tenant rule that is not enforced, or that the stored object breaks too.
  - name: tenant-warning.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/tenant-warning}
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    timeoutSeconds: 2
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: changes-what-it-asks-for
      expression: >-
        oldObject == null || object.?spec != oldObject.?spec
        || object.metadata.?annotations != oldObject.metadata.?annotations

  # Denies a write that newly breaks an enforced tenant rule. The leader adds the CEL that picks those.
  - name: tenant.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/tenant}
    failurePolicy: Fail
    sideEffects: NoneOnDryRun
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: changes-what-it-asks-for
      expression: >-
        oldObject == null || object.?spec != oldObject.?spec
        || object.metadata.?annotations != oldObject.metadata.?annotations

  # Denies a label that names no window. It fails open, since such a write escapes no window.
  - name: window-name.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate/window-name}
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    rules:
    - apiGroups: [kustomize.toolkit.fluxcd.io]
      apiVersions: ['*']
      resources: [kustomizations]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [helm.toolkit.fluxcd.io]
      apiVersions: ['*']
      resources: [helmreleases]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    matchConditions:
    - name: new-label
      expression: >-
        [[oldObject, object].map(o, o != null && has(o.metadata.labels)
        && 'fluxward.io/window' in o.metadata.labels ? o.metadata.labels['fluxward.io/window'] : '')]
        .exists(names, names[1] != '' && names[1] != names[0])

  # Keeps a provider from escaping its window.
  - name: window.fluxward.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: fluxward, namespace: fluxward-system, path: /validate}
    failurePolicy: Fail
    sideEffects: NoneOnDryRun
    timeoutSeconds: 10
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [fluxward-system]
    matchConditions:
    - name: labelled
      expression: >-
        has(object.metadata.labels) && 'fluxward.io/window' in object.metadata.labels
        && object.metadata.labels['fluxward.io/window'] != '' && !has(object.metadata.deletionTimestamp)
    - name: new-label-or-lost-schedule
      expression: >-
        oldObject == null || !has(oldObject.metadata.labels)
        || !('fluxward.io/window' in oldObject.metadata.labels)
        || oldObject.metadata.labels['fluxward.io/window'] != object.metadata.labels['fluxward.io/window']
        || [oldObject, object].map(o, has(o.spec) && has(o.spec.schedule)
        && o.spec.schedule.exists(entry, entry.cron.trim() != '')) == [true, false]

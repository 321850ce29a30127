# The rule of webhook/rules/status/no_op.py, for objects that have the heartbeat annotation. Policies run before
# webhooks, so the status hook sees nothing left to do for these, and still serves the other objects.
#
# This first policy takes the usual write, whose managedFields differ only in their times: the API server
# puts those back by itself. It avoids a JSON patch, which would encode and parse the whole object again.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: fluxward-status
  labels:
    app.kubernetes.io/name: fluxward
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [fluxward-system]}
    resourceRules:
      - apiGroups: [grafana.integreatly.org]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: # generated: the resyncing kinds
          - grafanaalertrulegroups/status
          - grafanacontactpoints/status
          - grafanadashboards/status
          - grafanadatasources/status
          - grafanafolders/status
          - grafanalibrarypanels/status
          - grafanamanifests/status
          - grafanamutetimings/status
          - grafananotificationpolicies/status
          - grafananotificationtemplates/status
          - grafanaserviceaccounts/status
  matchConditions:
    - name: says-nothing-before-the-heartbeat
      expression: >-
        has(oldObject.metadata.annotations)
        && 'fluxward.io/status-heartbeat' in oldObject.metadata.annotations
        && oldObject.metadata.annotations['fluxward.io/status-heartbeat'] != 'off'
        && has(object.status) && has(oldObject.status) && has(object.status.lastResync)
        && size(object.status) == size(oldObject.status)
        && object.status.all(key, key in oldObject.status
        && (key == 'lastResync') != (object.status[key] == oldObject.status[key]))
        && [timestamp(object.status.lastResync) - timestamp(oldObject.status.lastResync)].all(age,
        age >= duration('0s') && age < duration(oldObject.metadata.annotations['fluxward.io/status-heartbeat']))
    - name: same-owners
      expression: >-
        has(object.metadata.managedFields) && has(oldObject.metadata.managedFields)
        && object.metadata.managedFields.map(e, [e.manager, e.operation, e.fieldsV1])
        == oldObject.metadata.managedFields.map(e, [e.manager, e.operation, e.fieldsV1])
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{status: Object.status{lastResync: oldObject.status.lastResync}}"
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: fluxward-status
  labels:
    app.kubernetes.io/name: fluxward
spec:
  policyName: fluxward-status
---
# The same rule for a write that changes the owners or their order. Only a JSON patch can restore those.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: fluxward-status-owners
  labels:
    app.kubernetes.io/name: fluxward
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [fluxward-system]}
    resourceRules:
      - apiGroups: [grafana.integreatly.org]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: # generated: the resyncing kinds
          - grafanaalertrulegroups/status
          - grafanacontactpoints/status
          - grafanadashboards/status
          - grafanadatasources/status
          - grafanafolders/status
          - grafanalibrarypanels/status
          - grafanamanifests/status
          - grafanamutetimings/status
          - grafananotificationpolicies/status
          - grafananotificationtemplates/status
          - grafanaserviceaccounts/status
  matchConditions:
    - name: says-nothing-before-the-heartbeat
      expression: >-
        has(oldObject.metadata.annotations)
        && 'fluxward.io/status-heartbeat' in oldObject.metadata.annotations
        && oldObject.metadata.annotations['fluxward.io/status-heartbeat'] != 'off'
        && has(object.status) && has(oldObject.status) && has(object.status.lastResync)
        && size(object.status) == size(oldObject.status)
        && object.status.all(key, key in oldObject.status
        && (key == 'lastResync') != (object.status[key] == oldObject.status[key]))
        && [timestamp(object.status.lastResync) - timestamp(oldObject.status.lastResync)].all(age,
        age >= duration('0s') && age < duration(oldObject.metadata.annotations['fluxward.io/status-heartbeat']))
    - name: other-owners
      expression: >-
        has(object.metadata.managedFields) && has(oldObject.metadata.managedFields)
        && object.metadata.managedFields.map(e, [e.manager, e.operation, e.fieldsV1])
        != oldObject.metadata.managedFields.map(e, [e.manager, e.operation, e.fieldsV1])
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          [JSONPatch{op: 'add', path: '/status/lastResync', value: oldObject.status.lastResync},
          JSONPatch{op: 'add', path: '/metadata/managedFields', value: oldObject.metadata.managedFields}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: fluxward-status-owners
  labels:
    app.kubernetes.io/name: fluxward
spec:
  policyName: fluxward-status-owners

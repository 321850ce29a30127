# docs/operations.md says what to do about each.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: fluxward
  namespace: fluxward-system
  labels:
    app.kubernetes.io/name: fluxward
spec:
  groups:
    - name: fluxward
      rules:
        # A replica that is up but never became ready answers nothing either.
        - alert: FluxwardDown
          expr: absent(fluxward_ready == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No fluxward replica is ready. Unless it fails open, writes that add a dependency are refused.

        # The API server's own count. Its series appears with the first skip, which increase() would miss.
        - alert: FluxwardSkipped
          expr: |
            sum by (name) (
              increase(apiserver_admission_webhook_fail_open_count{name=~".+[.]fluxward[.]io"}[15m]) > 0
              or (
                apiserver_admission_webhook_fail_open_count{name=~".+[.]fluxward[.]io"} > 0
                unless apiserver_admission_webhook_fail_open_count offset 15m
              )
            )
          for: 1m
          labels: {severity: warning}
          annotations:
            summary: The API server could not call {{ $labels.name }}, and let writes through without it.

        # For control planes that hide their metrics. Flux dry-runs what it manages on every reconcile.
        - alert: FluxwardNotCalled
          expr: |
            sum(increase(fluxward_review_duration_seconds_count[2h])) == 0
            and on () max(fluxward_objects) > 1
            and on () max(fluxward_objects offset 2h) > 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: fluxward has had no review for two hours, although the cluster has Flux objects.

        - alert: FluxwardUnreachable
          expr: max(fluxward_reachable) == 0 and on () max(fluxward_ready) == 1
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: The API server cannot call fluxward, although a replica is ready. Run fluxward doctor.

        - alert: FluxwardHookInactive
          expr: max by (hook) (fluxward_hook_active) == 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The hook {{ $labels.hook }} is missing, is switched off, or has no rules or no CA bundle.

        - alert: FluxwardCannotJudge
          expr: |
            sum(rate(fluxward_decisions_total{rule="cannot-judge"}[5m])) > 0
            or max(fluxward_ledger_recovering) == 1
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: fluxward keeps asking writers to retry, so new dependencies are not getting through.

        - alert: FluxwardDenyingWrites
          expr: sum by (rule) (increase(fluxward_decisions_total{decision="denied", rule!="cannot-judge"}[15m])) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: The rule {{ $labels.rule }} has been denying writes for half an hour. A commit may be stuck.

        - alert: FluxwardCycleStored
          expr: max(fluxward_audit_findings{rule="cycle"}) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The cluster holds a dependency cycle, and the objects on it will never become ready.

        # A suspension or a hold is someone's choice. The range bridges a retry, during which a cause can vanish.
        - alert: FluxwardDeliveryStuck
          expr: |
            max by (cause, kind, object_namespace, name) (
              max_over_time(fluxward_blocked_objects{cause!~"suspended|held"}[5m])
            ) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.object_namespace }}/{{ $labels.name }} has blocked other objects for half an hour. Run fluxward why."

        - alert: FluxwardSlow
          expr: |
            histogram_quantile(0.99, sum by (hook, le) (rate(fluxward_review_duration_seconds_bucket[5m]))) > 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: One in a hundred {{ $labels.hook }} reviews takes over a second.

        # A healthy watch hears from the API server at least every two minutes.
        - alert: FluxwardWatchStale
          expr: max by (pod, kind) (fluxward_watch_age_seconds) > 300
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.pod }} has not heard about {{ $labels.kind }} for over five minutes."

        - alert: FluxwardNoLeader
          expr: max(fluxward_leader) == 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: No fluxward replica leads, so nothing is woken or audited.

        - alert: FluxwardHoldOverdue
          expr: max by (action) (fluxward_hold_delay_seconds) > 900
          for: 1m
          labels: {severity: warning}
          annotations:
            summary: An object has been due for a {{ $labels.action }} for over 15 minutes. Run fluxward windows.

        # A prune that waits for a window or a freeze has an end of its own.
        - alert: FluxwardPruneOverdue
          expr: max by (reason) (fluxward_deferred_prune_age_seconds{reason!~"freeze|held-peer"}) > 3600
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: A prune has been deferred for over an hour ({{ $labels.reason }}). Run fluxward prunes.

        # Only a leader reports holds, so this looks at what the last one said.
        - alert: FluxwardHoldsUnattended
          expr: sum(max_over_time(fluxward_holds[7d])) > 0 unless on () max(fluxward_leader) == 1
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No fluxward replica leads, so no window opens or shuts, and no freeze begins or ends.

        - alert: FluxwardCertificateExpiring
          expr: min by (certificate) (fluxward_certificate_expiry_timestamp_seconds) - time() < 7 * 24 * 3600
          for: 15m
          labels: {severity: critical}
          annotations:
            summary: The {{ $labels.certificate }} certificate of fluxward expires within a week.

        - alert: FluxwardCertificateRejected
          expr: max(fluxward_certificate_rejected) == 1
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: fluxward cannot use its new certificate. The log says why.

        - alert: FluxwardPolicyInvalid
          expr: min(fluxward_policy_valid) == 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: The stored FluxwardPolicy is invalid, and the last good one is in force.

        - alert: FluxwardInternalErrors
          expr: |
            sum by (where) (
              increase(fluxward_internal_errors_total[15m]) > 0
              or (fluxward_internal_errors_total > 0 unless fluxward_internal_errors_total offset 15m)
            )
          labels: {severity: warning}
          annotations:
            summary: fluxward ran into a bug in {{ $labels.where }}. The log has a traceback.

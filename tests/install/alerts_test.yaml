# For `promtool test rules`. test_monitoring.py puts the PrometheusRule's groups beside it, less their text.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - name: a healthy install raises nothing, nor does a skip of long ago or another project's webhook
    interval: 1m
    input_series:
      - {series: 'fluxward_ready{pod="a"}', values: 1x200}
      - {series: 'fluxward_ready{pod="b"}', values: 0x200}
      - {series: 'fluxward_reachable{pod="a"}', values: 1x200}
      - {series: 'fluxward_reachable{pod="b"}', values: 0x200}
      - {series: 'fluxward_leader{pod="a"}', values: 1x200}
      - {series: 'fluxward_leader{pod="b"}', values: 0x200}
      - {series: 'fluxward_objects{kind="Kustomization"}', values: 40x200}
      - {series: 'fluxward_hook_active{hook="graph.fluxward.io"}', values: 1x200}
      - {series: 'fluxward_review_duration_seconds_count{hook="mutate"}', values: 0+5x200}
      - {series: 'fluxward_review_duration_seconds_bucket{hook="mutate", le="0.01"}', values: 0+5x200}
      - {series: 'fluxward_review_duration_seconds_bucket{hook="mutate", le="+Inf"}', values: 0+5x200}
      - {series: 'fluxward_decisions_total{rule="cycle", decision="denied"}', values: 0x170 1x30}
      - {series: 'fluxward_decisions_total{rule="depth", decision="warned"}', values: 0+1x200}
      - {series: 'fluxward_audit_findings{rule="cycle"}', values: 0x200}
      - {series: 'fluxward_watch_age_seconds{pod="a", kind="Kustomization"}', values: 119x200}
      - {series: 'fluxward_certificate_expiry_timestamp_seconds{certificate="serving"}', values: 2592000x200}
      - {series: fluxward_certificate_rejected, values: 0x200}
      - {series: fluxward_ledger_recovering, values: 0x200}
      - {series: fluxward_policy_valid, values: 1x200}
      - {series: 'fluxward_internal_errors_total{where="audit"}', values: 1x200}
      - {series: 'apiserver_admission_webhook_fail_open_count{name="mutate.fluxward.io"}', values: 3x200}
      - {series: 'apiserver_admission_webhook_fail_open_count{name="other.example.com"}', values: 0+1x200}
      - {series: 'fluxward_holds{state="held"}', values: 7x200}
      - {series: 'fluxward_hold_delay_seconds{action="release"}', values: 0x170 0+60x5 0x24}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 180m, exp_samples: []}

  - name: a ready replica that the API server has not reached
    interval: 1m
    input_series:
      - {series: fluxward_ready, values: 1x20}
      - {series: fluxward_reachable, values: 0x20}
    alert_rule_test:
      - {alertname: FluxwardUnreachable, eval_time: 10m, exp_alerts: [{exp_labels: {severity: critical}}]}

  - name: the very first skip, and skips that go on
    interval: 1m
    input_series:
      - {series: 'apiserver_admission_webhook_fail_open_count{name="mutate.fluxward.io"}', values: _x30 1x40}
      - {series: 'apiserver_admission_webhook_fail_open_count{name="status.fluxward.io"}', values: 5x50 6+1x20}
    alert_rule_test:
      - alertname: FluxwardSkipped
        eval_time: 35m
        exp_alerts: [{exp_labels: {name: mutate.fluxward.io, severity: warning}}]
      - alertname: FluxwardSkipped
        eval_time: 60m
        exp_alerts: [{exp_labels: {name: status.fluxward.io, severity: warning}}]

  - name: healthy pods that the API server no longer calls
    interval: 1m
    input_series:
      - {series: 'fluxward_objects{kind="Kustomization"}', values: 40x200}
      - {series: 'fluxward_review_duration_seconds_count{hook="mutate"}', values: 0+1x30 30x170}
    alert_rule_test:
      - {alertname: FluxwardNotCalled, eval_time: 140m, exp_alerts: []}
      - {alertname: FluxwardNotCalled, eval_time: 180m, exp_alerts: [{exp_labels: {severity: warning}}]}

  - name: pods that are unready, and then gone
    interval: 1m
    input_series:
      - {series: 'fluxward_ready{pod="a"}', values: 1x10 0x10}
    alert_rule_test:
      - {alertname: FluxwardDown, eval_time: 13m, exp_alerts: []}
      - {alertname: FluxwardDown, eval_time: 18m, exp_alerts: [{exp_labels: {severity: critical}}]}
      - {alertname: FluxwardDown, eval_time: 60m, exp_alerts: [{exp_labels: {severity: critical}}]}

  - name: a hold that is past its time, and then no leader
    interval: 1m
    input_series:
      - {series: fluxward_leader, values: 1x30 stale}
      - {series: 'fluxward_holds{state="waiting"}', values: 1x30 stale}
      - {series: 'fluxward_hold_delay_seconds{action="release"}', values: 0+60x30 stale}
    alert_rule_test:
      - {alertname: FluxwardHoldOverdue, eval_time: 14m, exp_alerts: []}
      - alertname: FluxwardHoldOverdue
        eval_time: 20m
        exp_alerts: [{exp_labels: {action: release, severity: warning}}]
      - {alertname: FluxwardHoldsUnattended, eval_time: 30m, exp_alerts: []}
      - {alertname: FluxwardHoldsUnattended, eval_time: 40m, exp_alerts: [{exp_labels: {severity: critical}}]}

  - name: a prune that waits for a person, and one that waits for a freeze
    interval: 1m
    input_series:
      - {series: 'fluxward_deferred_prune_age_seconds{reason="approval"}', values: 0+60x90}
      - {series: 'fluxward_deferred_prune_age_seconds{reason="freeze"}', values: 90000+60x90}
    alert_rule_test:
      - {alertname: FluxwardPruneOverdue, eval_time: 65m, exp_alerts: []}
      - alertname: FluxwardPruneOverdue
        eval_time: 75m
        exp_alerts: [{exp_labels: {reason: approval, severity: warning}}]

  - name: each other fault
    interval: 1m
    input_series:
      - {series: 'fluxward_hook_active{hook="graph.fluxward.io"}', values: 0x60}
      - {series: 'fluxward_decisions_total{rule="cannot-judge", decision="denied"}', values: 0+1x60}
      - {series: 'fluxward_decisions_total{rule="cycle", decision="denied"}', values: 0+1x60}
      - {series: 'fluxward_audit_findings{rule="cycle"}', values: 2x60}
      - {series: 'fluxward_review_duration_seconds_bucket{hook="validate", le="1.0"}', values: 0+9x60}
      - {series: 'fluxward_review_duration_seconds_bucket{hook="validate", le="2.5"}', values: 0+10x60}
      - {series: 'fluxward_review_duration_seconds_bucket{hook="validate", le="+Inf"}', values: 0+10x60}
      - {series: 'fluxward_watch_age_seconds{pod="a", kind="HelmRelease"}', values: 0+60x60}
      - {series: 'fluxward_leader{pod="a"}', values: 0x60}
      - {series: 'fluxward_certificate_expiry_timestamp_seconds{certificate="ca"}', values: 500000x60}
      - {series: fluxward_certificate_rejected, values: 1x60}
      - {series: fluxward_policy_valid, values: 0x60}
      - {series: 'fluxward_internal_errors_total{where="audit"}', values: _x45 1x15}
    alert_rule_test:
      - alertname: FluxwardHookInactive
        eval_time: 50m
        exp_alerts: [{exp_labels: {hook: graph.fluxward.io, severity: warning}}]
      - {alertname: FluxwardCannotJudge, eval_time: 50m, exp_alerts: [{exp_labels: {severity: critical}}]}
      - alertname: FluxwardDenyingWrites
        eval_time: 50m
        exp_alerts: [{exp_labels: {rule: cycle, severity: warning}}]
      - {alertname: FluxwardCycleStored, eval_time: 50m, exp_alerts: [{exp_labels: {severity: warning}}]}
      - {alertname: FluxwardSlow, eval_time: 50m, exp_alerts: [{exp_labels: {hook: validate, severity: warning}}]}
      - alertname: FluxwardWatchStale
        eval_time: 50m
        exp_alerts: [{exp_labels: {pod: a, kind: HelmRelease, severity: warning}}]
      - {alertname: FluxwardNoLeader, eval_time: 50m, exp_alerts: [{exp_labels: {severity: warning}}]}
      - alertname: FluxwardCertificateExpiring
        eval_time: 50m
        exp_alerts: [{exp_labels: {certificate: ca, severity: critical}}]
      - {alertname: FluxwardCertificateRejected, eval_time: 50m, exp_alerts: [{exp_labels: {severity: warning}}]}
      - {alertname: FluxwardPolicyInvalid, eval_time: 50m, exp_alerts: [{exp_labels: {severity: warning}}]}
      - alertname: FluxwardInternalErrors
        eval_time: 50m
        exp_alerts: [{exp_labels: {where: audit, severity: warning}}]

  - name: a delivery that stays stuck through a retry, one that recovers, and a hold
    interval: 1m
    input_series:
      - series: 'fluxward_blocked_objects{cause="failed", kind="HelmRelease", object_namespace="infra", name="db"}'
        values: 30x15 stale _ 30x30
      - series: 'fluxward_blocked_objects{cause="source", kind="GitRepository", object_namespace="infra", name="fleet"}'
        values: 9x15 stale
      - series: 'fluxward_blocked_objects{cause="held", kind="Kustomization", object_namespace="apps", name="shop"}'
        values: 2x60
    alert_rule_test:
      - {alertname: FluxwardDeliveryStuck, eval_time: 25m, exp_alerts: []}
      - alertname: FluxwardDeliveryStuck
        eval_time: 35m
        exp_alerts: [{exp_labels: {cause: failed, kind: HelmRelease, object_namespace: infra, name: db, severity: warning}}]

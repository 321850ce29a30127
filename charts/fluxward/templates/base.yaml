{{- /* Helm chooses `default` unless it is told otherwise. A release that is already there can still be upgraded. */}}
{{- if or (has .Release.Namespace (list "flux-system" "kube-system")) (and .Release.IsInstall (eq .Release.Namespace "default")) }}
  {{- fail (printf "The hooks skip fluxward's own namespace, so %s would go unchecked. Use --namespace fluxward-system." .Release.Namespace) }}
{{- end }}
{{- /* The CRD is a template, so that `helm upgrade` upgrades it. */}}
{{- include "fluxward.copy" (list $ "manifests/base/crd.yaml") }}
{{- include "fluxward.copy" (list $ "manifests/base/service.yaml") }}
{{- include "fluxward.copy" (list $ "manifests/base/disruption-budget.yaml") }}
{{- include "fluxward.copy" (list $ "manifests/base/flow-schema.yaml") }}
{{- if .Values.networkPolicy.enabled }}
  {{- $policy := include "fluxward.read" (list $ "manifests/base/network-policy.yaml") | fromJsonArray | first }}
  {{- range $index, $name := list "https" "metrics" }}
    {{- with get ($.Values.ports | default dict) $name }}
      {{- $_ := set (first (index $policy.spec.ingress $index).ports) "port" (int .) }}
    {{- end }}
  {{- end }}
  {{- include "fluxward.write" $policy }}
{{- end }}

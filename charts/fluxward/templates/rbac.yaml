{{- range include "fluxward.read" (list $ "manifests/base/rbac.yaml") | fromJsonArray }}
  {{- if and $.Values.watchSecrets (eq .kind "ClusterRole") (eq .metadata.name "fluxward") }}
    {{- $rule := dict "apiGroups" (list "") "resources" (list "secrets") "verbs" (list "list" "watch") }}
    {{- $_ := set . "rules" (append .rules $rule) }}
  {{- end }}
  {{- if and $.Values.readWorkloads (eq .kind "ClusterRole") (eq .metadata.name "fluxward") }}
    {{- $apps := dict "apiGroups" (list "apps") "resources" (list "daemonsets" "deployments" "statefulsets") "verbs" (list "get") }}
    {{- $jobs := dict "apiGroups" (list "batch") "resources" (list "jobs") "verbs" (list "get") }}
    {{- $_ := set . "rules" (concat .rules (list $apps $jobs)) }}
  {{- end }}
  {{- include "fluxward.write" . }}
{{- end }}

{{- /*
Before Helm deletes the release, this Job releases every hold and takes back what fluxward injected. It needs
no replica, and its account exists only while it runs.

Whatever applies the output of `helm template` would start the Job at once. So it is left out there, where
`lookup` finds nothing.
*/}}
{{- if lookup "v1" "Namespace" "" "" }}
  {{- $objects := include "fluxward.parse" (list $ "uninstall-rbac.yaml") | fromJsonArray }}
  {{- $labels := dict "app.kubernetes.io/name" "fluxward-uninstall" }}

  {{- /* The server's pod has the image, the security context and the way to the API server. */}}
  {{- $template := (include (print .Template.BasePath "/deployment.yaml") $ | fromYaml).spec.template }}
  {{- $container := pick (first $template.spec.containers) "name" "image" "imagePullPolicy" "env" "resources" "securityContext" "terminationMessagePolicy" }}
  {{- $_ := set $container "args" (list "uninstall" "--pre-delete" (print "--namespace=" .Release.Namespace)) }}
  {{- $pod := omit $template.spec "topologySpreadConstraints" }}
  {{- /* Only the last volume, /tmp. The others hold certificates, and a missing one would keep it from starting. */}}
  {{- $_ := set $pod "volumes" (list (last $pod.volumes)) }}
  {{- $_ := set $container "volumeMounts" (list (last (first $pod.containers).volumeMounts)) }}
  {{- $_ := mergeOverwrite $pod (dict "serviceAccountName" "fluxward-uninstall" "restartPolicy" "Never" "containers" (list $container)) }}
  {{- $_ := set $template "spec" $pod }}
  {{- /* With the server's label, the Service and the disruption budget would count it as a replica. */}}
  {{- $_ := set $template.metadata "labels" $labels }}
  {{- $metadata := dict "name" "fluxward-uninstall" "namespace" .Release.Namespace }}
  {{- $job := dict "apiVersion" "batch/v1" "kind" "Job" "metadata" $metadata "spec" (dict "backoffLimit" 3 "template" $template) }}
  {{- $objects = append $objects $job }}

  {{- if .Values.networkPolicy.enabled }}
    {{- $policy := include "fluxward.read" (list $ "manifests/base/network-policy.yaml") | fromJsonArray | first }}
    {{- $_ := set $policy.metadata "name" "fluxward-uninstall" }}
    {{- $_ := set $policy.spec.podSelector "matchLabels" $labels }}
    {{- $_ := unset $policy.spec "ingress" }}
    {{- $objects = append $objects $policy }}
  {{- end }}

  {{- range $objects }}
    {{- $_ := set .metadata "annotations" (dict
      "helm.sh/hook" "pre-delete"
      "helm.sh/hook-weight" (eq .kind "Job" | ternary "1" "0")
      "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded") }}
    {{- include "fluxward.write" . }}
  {{- end }}
{{- end }}

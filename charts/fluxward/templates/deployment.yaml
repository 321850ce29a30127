{{- $deployment := include "fluxward.read" (list $ "manifests/base/deployment.yaml") | fromJsonArray | first }}
{{- $pod := $deployment.spec.template.spec }}
{{- $container := first $pod.containers }}

{{- $args := $container.args }}
{{- if ne .Release.Namespace "fluxward-system" }}
  {{- $args = append $args (print "--namespace=" .Release.Namespace) }}
{{- end }}
{{- range $flag, $on := dict "--audit-only" .Values.auditOnly "--flux-status" .Values.fluxStatus "--watch-secrets" .Values.watchSecrets "--read-workloads" .Values.readWorkloads }}
  {{- if $on }}
    {{- $args = append $args $flag }}
  {{- end }}
{{- end }}
{{- range .Values.proxyNamespaces }}
  {{- $args = append $args (print "--proxy-namespace=" .) }}
{{- end }}

{{- $ports := .Values.ports | default dict }}
{{- range $container.ports }}
  {{- $port := get $ports .name | default .containerPort | int }}
  {{- if ne $port (int .containerPort) }}
    {{- $args = append $args (print (get (dict "https" "--port=" "metrics" "--metrics-port=") .name) $port) }}
    {{- $_ := set . "containerPort" $port }}
  {{- end }}
  {{- if and $.Values.hostNetwork (eq $port 10250) }}
    {{- fail "With hostNetwork, port 10250 belongs to the kubelet. Choose another in ports." }}
  {{- end }}
{{- end }}
{{- if eq (int (first $container.ports).containerPort) (int (last $container.ports).containerPort) }}
  {{- fail "ports.https and ports.metrics are the same. Change one of them." }}
{{- end }}
{{- if .Values.hostNetwork }}
  {{- $_ := set $pod "hostNetwork" true }}
  {{- $_ := set $pod "dnsPolicy" "ClusterFirstWithHostNet" }}
  {{- /* A new pod needs the ports of an old one, unless there is a spare node. */}}
  {{- $_ := set $deployment.spec.strategy "rollingUpdate" (dict "maxUnavailable" 1 "maxSurge" 0) }}
{{- end }}
{{- with .Values.env }}
  {{- $_ := set $container "env" (concat $container.env .) }}
{{- end }}

{{- $volumes := list }}
{{- if ne .Values.certificates.source "self-managed" }}
  {{- $args = append $args "--tls-dir=/etc/fluxward/tls" }}
  {{- $volumes = prepend $volumes (dict "name" "tls" "secret" (dict "secretName" "fluxward-serving-cert")) }}
{{- end }}
{{- if .Values.clientAuth }}
  {{- $args = append $args "--client-ca=/etc/fluxward/client-ca/ca.crt" }}
  {{- $volumes = prepend $volumes (dict "name" "client-ca" "configMap" (dict "name" "fluxward-client-ca")) }}
{{- end }}
{{- $mounts := list }}
{{- range $volumes }}
  {{- $mounts = append $mounts (dict "name" .name "mountPath" (print "/etc/fluxward/" .name) "readOnly" true) }}
{{- end }}
{{- $_ := set $container "volumeMounts" (concat $mounts $container.volumeMounts) }}
{{- $_ := set $pod "volumes" (concat $volumes $pod.volumes) }}

{{- with .Values.image }}
  {{- $version := .digest | empty | ternary (print ":" (.tag | default $.Chart.AppVersion)) (print "@" .digest) }}
  {{- $_ := set $container "image" (print .repository $version) }}
  {{- $_ := set $container "imagePullPolicy" .pullPolicy }}
{{- end }}
{{- $_ := set $container "args" (concat $args .Values.extraArgs) }}
{{- $_ := mergeOverwrite $container.resources (.Values.resources | default dict) }}
{{- $_ := mergeOverwrite $pod.nodeSelector (.Values.nodeSelector | default dict) }}
{{- range $field, $value := pick .Values "tolerations" "priorityClassName" "imagePullSecrets" }}
  {{- if $value }}
    {{- $_ := set $pod $field $value }}
  {{- end }}
{{- end }}
{{- with .Values.podAnnotations }}
  {{- $_ := set $deployment.spec.template.metadata "annotations" . }}
{{- end }}
{{- $_ := set $deployment.spec "replicas" (int .Values.replicas) }}
{{- include "fluxward.write" $deployment }}

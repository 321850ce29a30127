{{/*
But for its uninstall Job, the chart has no manifests of its own. It reads the copies under files/, which
`make manifests` refreshes, and makes the same edits as the kustomize components.
*/}}

{{/* The objects of one file, moved to the release's namespace, as a JSON list. Takes (list $ PATH). */}}
{{- define "fluxward.parse" -}}
{{- $root := first . -}}
{{- $text := $root.Files.Get (last .) | required (print (last .) " is not in the chart") -}}
{{- $objects := list -}}
{{- range regexSplit "(?m)^---\\s*$" $text -1 -}}
  {{- with fromYaml . -}}
    {{- $objects = append $objects . -}}
  {{- end -}}
{{- end -}}
{{- toJson $objects | replace "fluxward-system" $root.Release.Namespace -}}
{{- end -}}

{{/* The same for a copy under files/. */}}
{{- define "fluxward.read" -}}
{{- include "fluxward.parse" (list (first .) (print "files/" (last .))) -}}
{{- end -}}

{{/* One object as a YAML document, with our label. */}}
{{- define "fluxward.write" }}
---
{{ merge . (dict "metadata" (dict "labels" (dict "app.kubernetes.io/name" "fluxward"))) | toYaml }}
{{- end -}}

{{/* A file that needs no edit. Takes (list $ PATH). */}}
{{- define "fluxward.copy" -}}
{{- range include "fluxward.read" . | fromJsonArray -}}
  {{- include "fluxward.write" . -}}
{{- end -}}
{{- end -}}

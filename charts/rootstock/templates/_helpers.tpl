{{- define "rootstock.selector" -}}
app.kubernetes.io/name: rootstock
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "rootstock.labels" -}}
{{ include "rootstock.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- with .Values.extraLabels }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* The controllers for Cluster API that run, joined by commas. */}}
{{- define "rootstock.clusterAPI" -}}
{{- $names := without .Values.controllers "infrastructure" "bastion" "heartbeat" "host" -}}
{{- range .Values.disableControllers }}{{ $names = without $names . }}{{ end -}}
{{ join "," $names }}
{{- end }}

{{/* Empty unless the chart installs a CRD that has two versions. */}}
{{- define "rootstock.webhook" -}}
{{- $names := include "rootstock.clusterAPI" . | splitList "," -}}
{{ if and (or (has "openstackcluster" $names) (has "openstackmachine" $names)) .Values.clusterAPI.installCRDs }}true{{ end }}
{{- end }}

{{/* Empty unless the Host controller runs. */}}
{{- define "rootstock.starlingx" -}}
{{ if and (has "host" .Values.controllers) (not (has "host" (.Values.disableControllers | default list))) }}true{{ end }}
{{- end }}

{{/* Empty where only controllers for Cluster API or StarlingX run. */}}
{{- define "rootstock.gardener" -}}
{{- $names := .Values.controllers -}}
{{- range .Values.disableControllers }}{{ $names = without $names . }}{{ end -}}
{{ if or (has "infrastructure" $names) (has "bastion" $names) (has "heartbeat" $names) (not $names) }}true{{ end }}
{{- end }}

{{/* Empty unless the Bastion controller runs. */}}
{{- define "rootstock.bastion" -}}
{{ if and (has "bastion" .Values.controllers) (not (has "bastion" (.Values.disableControllers | default list))) }}true{{ end }}
{{- end }}

{{/* As rootstock.gardener, and also empty where the Bastion controller runs without the one for Infrastructure. */}}
{{- define "rootstock.infrastructure" -}}
{{- $runs := and (has "infrastructure" .Values.controllers) (not (has "infrastructure" (.Values.disableControllers | default list))) -}}
{{ if or $runs (not (include "rootstock.bastion" .)) }}{{ include "rootstock.gardener" . }}{{ end }}
{{- end }}

{{- define "rootstock.priorityClassName" -}}
{{ if or (include "rootstock.gardener" .) (ne (toString .Values.priorityClassName) "gardener-system-900") }}{{ .Values.priorityClassName | default "" }}{{ end }}
{{- end }}

{{- define "rootstock.image" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
{{ .Values.image.repository }}{{ hasPrefix "sha256:" $tag | ternary "@" ":" }}{{ $tag }}
{{- end }}

{{- define "rootstock.heartbeatNamespace" -}}
{{ .Values.heartbeat.namespace | default .Release.Namespace }}
{{- end }}

{{/* On the host's network, only the ports that gardenlet hands out are free. */}}
{{- define "rootstock.metricsPort" -}}
{{ if .Values.usablePorts }}{{ index .Values.usablePorts 0 }}{{ else }}{{ .Values.metrics.port }}{{ end }}
{{- end }}

{{- define "rootstock.healthPort" -}}
{{ if .Values.usablePorts }}{{ index .Values.usablePorts 1 }}{{ else }}{{ .Values.health.port }}{{ end }}
{{- end }}

{{/* No default limit: a kill in the middle of an apply costs more than the memory does. */}}
{{- define "rootstock.resources" -}}
{{- $runs := empty (include "rootstock.infrastructure" .) | ternary 0 .Values.terraform.maxConcurrentRuns -}}
{{- $memory := printf "%dMi" (add 64 (mul 200 $runs)) -}}
{{- $defaults := dict "requests" (dict "cpu" "50m" "memory" $memory) -}}
{{ mergeOverwrite $defaults (.Values.resources | default dict) | toYaml }}
{{- end }}

{{- define "rootstock.subjects" -}}
- kind: ServiceAccount
  name: rootstock
  namespace: {{ .Release.Namespace }}
{{- end }}

{{/* One of the CRDs, policies and bindings that `rootstock crds` prints, given a list of it and the root. */}}
{{- define "rootstock.definition" -}}
{{- $object := first . }}
{{- $_ := set $object.metadata "labels" (merge (include "rootstock.labels" (last .) | fromYaml) ($object.metadata.labels | default dict)) }}
{{- if eq $object.kind "CustomResourceDefinition" }}
{{- /* Deleting a CRD deletes its objects, and with them the clusters or hosts. */}}
{{- $_ := set $object.metadata "annotations" (merge (dict "helm.sh/resource-policy" "keep") ($object.metadata.annotations | default dict)) }}
{{- end }}
{{- toYaml $object }}
{{- end }}

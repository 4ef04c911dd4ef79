{{- define "rootstock.alertMetadata" -}}
# The name lets two registrations share a seed.
name: rootstock-{{ .Release.Name }}
namespace: {{ .Values.alerts.namespace | default .Release.Namespace }}
labels:
  {{- include "rootstock.labels" . | nindent 2 }}
  {{- with .Values.alerts.labels }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}
{{- if .Values.alerts.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "rootstock.alertMetadata" . | nindent 2 }}
spec:
  {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- if and (include "rootstock.gardener" .) (eq (toString (get (.Values.alerts.labels | default dict) "prometheus")) "aggregate") }}
---
# A seed's only Alertmanager hangs on the aggregate Prometheus, which may not reach extensions.
# So it takes their metrics from the Prometheus that may.
apiVersion: monitoring.coreos.com/v1alpha1
kind: ScrapeConfig
metadata:
  {{- include "rootstock.alertMetadata" . | nindent 2 }}
spec:
  honorLabels: true
  metricsPath: /federate
  params:
    match[]: ['{__name__=~"rootstock_.+",job={{ .Release.Name | quote }}}']
  staticConfigs:
    - targets: [prometheus-seed.garden.svc:80]
{{- end }}
{{- end }}

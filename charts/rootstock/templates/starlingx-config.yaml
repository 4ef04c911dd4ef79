{{- if include "rootstock.starlingx" . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: rootstock-host
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "rootstock.labels" . | nindent 4 }}
data:
  config.yaml: |
    {{- toYaml (.Values.starlingx.config | default dict) | nindent 4 }}
{{- end }}

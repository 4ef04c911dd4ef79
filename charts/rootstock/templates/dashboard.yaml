{{- /* Only gardenlet gives a seed, and only a seed is sure to have the namespace. */}}
{{- if and .Values.dashboard.enabled .Values.metrics.scrape (include "rootstock.gardener" .) .Values.gardener.seed }}
{{- $dashboard := .Files.Get "dashboard.json" | fromJson }}
{{- /* Plutono refuses two with one UID or title, and two registrations may share a seed. */}}
{{- if ne .Release.Name "rootstock" }}
{{- $_ := set $dashboard "uid" (printf "rootstock-%s" (sha256sum .Release.Name | trunc 8)) }}
{{- $_ := set $dashboard "title" (printf "Rootstock (%s)" .Release.Name) }}
{{- end }}
# The seed's Plutono loads each ConfigMap of this namespace that has this label.
apiVersion: v1
kind: ConfigMap
metadata:
  name: rootstock-{{ .Release.Name }}-dashboard
  namespace: garden
  labels:
    {{- include "rootstock.labels" . | nindent 4 }}
    dashboard.monitoring.gardener.cloud/seed: "true"
data:
  rootstock-{{ .Release.Name }}.json: {{ toJson $dashboard | quote }}
{{- end }}

{{- if include "rootstock.starlingx" . -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rootstock:{{ .Release.Name }}:starlingx
  labels:
    {{- include "rootstock.labels" . | nindent 4 }}
rules:
  - apiGroups: [starlingx.windriver.com]
    resources: [hosts]
    verbs: [get, list, watch, patch]
  - apiGroups: [starlingx.windriver.com]
    resources: [hosts/status]
    verbs: [patch]
  - apiGroups: [starlingx.windriver.com]
    resources: [hostprofiles, systems]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rootstock:{{ .Release.Name }}:starlingx
  labels:
    {{- include "rootstock.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rootstock:{{ .Release.Name }}:starlingx
subjects:
  {{- include "rootstock.subjects" . | nindent 2 }}
{{- end }}

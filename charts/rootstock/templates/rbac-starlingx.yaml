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
    resources: [hosts/status, platformnetworks/status, addresspools/status]
    verbs: [patch]
  - apiGroups: [starlingx.windriver.com]
    resources: [hostprofiles, systems, platformnetworks, addresspools]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [secrets, namespaces]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [factory-install]
    verbs: [get, patch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [hosts.starlingx.windriver.com]
    verbs: [get]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [get, create, patch]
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

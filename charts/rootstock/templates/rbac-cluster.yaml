{{- if include "rootstock.gardener" . -}}
# Cluster-wide because shoots' namespaces come and go. The name lets two registrations share a seed.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rootstock:{{ .Release.Name }}
  labels:
    {{- include "rootstock.labels" . | nindent 4 }}
rules:
  {{- if include "rootstock.infrastructure" . }}
  - apiGroups: [extensions.gardener.cloud]
    resources: [infrastructures]
    verbs: [get, list, watch, patch]
  - apiGroups: [extensions.gardener.cloud]
    resources: [infrastructures/status]
    verbs: [patch]
  {{- end }}
  {{- if include "rootstock.bastion" . }}
  - apiGroups: [extensions.gardener.cloud]
    resources: [bastions]
    verbs: [get, list, watch, patch]
  - apiGroups: [extensions.gardener.cloud]
    resources: [bastions/status]
    verbs: [patch]
  # A bastion stands on what its shoot's Infrastructure reports.
  - apiGroups: [extensions.gardener.cloud]
    resources: [infrastructures]
    verbs: [list]
  {{- end }}
  - apiGroups: [extensions.gardener.cloud]
    resources: [clusters]
    verbs: [get]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [get, create, patch]
  # Upstream's pods show its version, and whether it would be a second writer.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  {{- if and .Values.terraformer.takeOver (include "rootstock.infrastructure" .) }}
  # Terraformer's objects: keep the state up to date, remove the finalizers, delete them.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, patch, delete]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [patch, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rootstock:{{ .Release.Name }}
  labels:
    {{- include "rootstock.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rootstock:{{ .Release.Name }}
subjects:
  {{- include "rootstock.subjects" . | nindent 2 }}
{{- end }}

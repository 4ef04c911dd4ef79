{{- $election := dict "role" "rootstock-leader-election" "leases" (list .Values.leaderElection.id) "namespace" .Release.Namespace }}
{{- $heartbeat := dict "role" "rootstock-heartbeat" "leases" (list "gardener-extension-heartbeat") "namespace" (include "rootstock.heartbeatNamespace" .) }}
{{- $classes := list }}
{{- range $controller := list "infrastructure" "bastion" }}
{{- if include (printf "rootstock.%s" $controller) $ }}
{{- range list "shoot" "seed" "garden" }}{{ $classes = append $classes (printf "rootstock-%s-%s" $controller .) }}{{ end }}
{{- end }}
{{- end }}
{{- $seed := dict "role" (printf "rootstock:%s" .Release.Name) "leases" $classes "namespace" "kube-system" }}
{{- range empty (include "rootstock.gardener" .) | ternary (list $election) (list $election $heartbeat $seed) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ .role }}
  namespace: {{ .namespace }}
  labels:
    {{- include "rootstock.labels" $ | nindent 4 }}
rules:
  # Kubernetes cannot limit a create to one name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: {{ toJson .leases }}
    verbs: [get, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ .role }}
  namespace: {{ .namespace }}
  labels:
    {{- include "rootstock.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ .role }}
subjects:
  {{- include "rootstock.subjects" $ | nindent 2 }}
{{- end }}

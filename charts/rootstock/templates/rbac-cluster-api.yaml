{{- with include "rootstock.clusterAPI" . }}
{{- $controllers := splitList "," . }}
{{- $server := has "openstackserver" $controllers }}
{{- $pool := has "openstackfloatingippool" $controllers }}
{{- $cluster := has "openstackcluster" $controllers }}
{{- $machine := has "openstackmachine" $controllers }}
{{- $infrastructure := without $controllers "image" | uniq -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rootstock:{{ $.Release.Name }}:cluster-api
  labels:
    {{- include "rootstock.labels" $ | nindent 4 }}
rules:
  {{- range $infrastructure }}
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [{{ . }}s]
    verbs: [get, list, watch, patch, update]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [{{ . }}s/status]
    verbs: [patch, update]
  # An owner reference with blockOwnerDeletion needs this on the owner.
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [{{ . }}s/finalizers]
    verbs: [update]
  {{- end }}
  {{- if $infrastructure }}
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [openstackclusteridentities]
    verbs: [get]
  # An identity chooses namespaces by their labels.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters]
    verbs: [get, list, watch]
  {{- end }}
  {{- if or $cluster $machine }}
  - apiGroups: [cluster.x-k8s.io]
    resources: [machines]
    verbs: [get, list, watch]
  # The server of a machine or a bastion.
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [openstackservers]
    verbs: [get, list, watch, create, patch, delete]
  {{- end }}
  {{- if $machine }}
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [openstackclusters]
    verbs: [get, list, watch]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [openstackmachinetemplates]
    verbs: [get, list, watch]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [openstackmachinetemplates/status]
    verbs: [patch]
  {{- end }}
  {{- if or $server $machine }}
  - apiGroups: [openstack.k-orc.cloud]
    resources: [images]
    verbs: [get, list, watch]
  {{- end }}
  {{- if $server }}
  - apiGroups: [ipam.cluster.x-k8s.io]
    resources: [ipaddressclaims]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [ipam.cluster.x-k8s.io]
    resources: [ipaddresses]
    verbs: [get, list, watch]
  {{- end }}
  {{- if $pool }}
  - apiGroups: [ipam.cluster.x-k8s.io]
    resources: [ipaddressclaims]
    verbs: [get, list, watch, patch]
  - apiGroups: [ipam.cluster.x-k8s.io]
    resources: [ipaddressclaims/status]
    verbs: [patch]
  - apiGroups: [ipam.cluster.x-k8s.io]
    resources: [ipaddressclaims/finalizers]
    verbs: [update]
  - apiGroups: [ipam.cluster.x-k8s.io]
    resources: [ipaddresses]
    verbs: [get, list, watch, create, patch, delete]
  {{- end }}
  {{- if has "image" $controllers }}
  - apiGroups: [openstack.k-orc.cloud]
    resources: [images]
    verbs: [get, list, watch, patch, update]
  - apiGroups: [openstack.k-orc.cloud]
    resources: [images/status]
    verbs: [patch, update]
  # A finalizer keeps an image's credentials until the image is gone.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [patch]
  {{- end }}
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rootstock:{{ $.Release.Name }}:cluster-api
  labels:
    {{- include "rootstock.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rootstock:{{ $.Release.Name }}:cluster-api
subjects:
  {{- include "rootstock.subjects" $ | nindent 2 }}
{{- end }}

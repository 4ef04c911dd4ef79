{{- $controllers := include "rootstock.clusterAPI" . }}
{{- if and $controllers .Values.clusterAPI.installCRDs }}
{{- $needs := dict
  "openstackserver" (list "openstackclusteridentities" "openstackservers")
  "openstackfloatingippool" (list "openstackclusteridentities" "openstackfloatingippools")
  "openstackcluster" (list "openstackclusteridentities" "openstackservers" "openstackclusters" "openstackclustertemplates")
  "openstackmachine" (list "openstackclusteridentities" "openstackservers" "openstackclusters" "openstackmachines" "openstackmachinetemplates")
  "image" (list "images") }}
{{- $plurals := list }}
{{- range splitList "," $controllers }}{{ $plurals = concat $plurals (get $needs .) }}{{ end }}
{{- $file := .Files.Get "cluster-api-crds.yaml" }}
{{- if not $file }}
{{- fail "the chart in a Gardener registration has no Cluster API CRDs: use the whole chart, or set clusterAPI.installCRDs=false" }}
{{- end }}
{{- /* The certificate is made here, since the CRDs must have the same CA. An upgrade keeps it. */}}
{{- $certificate := dict }}
{{- if and (include "rootstock.webhook" .) (not .Values.clusterAPI.certManager) }}
{{- $certificate = (lookup "v1" "Secret" .Release.Namespace "rootstock-webhook").data }}
{{- if not $certificate }}
{{- $host := printf "rootstock-webhook.%s.svc" .Release.Namespace }}
{{- $ca := genCA "rootstock-webhook" 3650 }}
{{- $signed := genSignedCert $host nil (list $host) 3650 $ca }}
{{- $certificate = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $signed.Cert) "tls.key" (b64enc $signed.Key) }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  name: rootstock-webhook
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "rootstock.labels" . | nindent 4 }}
type: kubernetes.io/tls
data:
  {{- toYaml $certificate | nindent 2 }}
{{- end }}
{{- /* Templates, since Helm's crds/ folder can be neither switched off by a value nor upgraded. */}}
{{- range splitList "\n---\n" $file | rest }}
{{- $object := fromYaml . }}
{{- /* A policy and its binding have the name of their CRD. */}}
{{- if has (splitList "." $object.metadata.name | first) $plurals }}
{{- with dig "spec" "conversion" "webhook" "clientConfig" nil $object }}
{{- $_ := set .service "namespace" $.Release.Namespace }}
{{- $source := printf "%s/rootstock-webhook" $.Release.Namespace }}
{{- if $certificate }}
{{- $_ = set . "caBundle" (get $certificate "ca.crt") }}
{{- /* On a CRD that was upstream's, cert-manager would otherwise put upstream's CA back. */}}
{{- $source = "" }}
{{- end }}
{{- $_ = set $object.metadata "annotations" (dict "cert-manager.io/inject-ca-from" $source) }}
{{- end }}
---
{{ include "rootstock.definition" (list $object $) }}
{{- end }}
{{- end }}
{{- end }}

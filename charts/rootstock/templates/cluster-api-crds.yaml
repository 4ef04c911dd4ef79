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
{{- /* Templates, since Helm's crds/ folder can be neither switched off by a value nor upgraded. */}}
{{- range splitList "\n---\n" $file | rest }}
{{- $object := fromYaml . }}
{{- /* A policy and its binding have the name of their CRD. */}}
{{- if has (splitList "." $object.metadata.name | first) $plurals }}
---
{{ include "rootstock.definition" (list $object $) }}
{{- end }}
{{- end }}
{{- end }}

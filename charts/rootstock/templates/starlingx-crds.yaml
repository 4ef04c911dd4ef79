{{- if and (include "rootstock.starlingx" .) .Values.starlingx.installCRDs }}
{{- $file := .Files.Get "starlingx-crds.yaml" }}
{{- if not $file }}
{{- fail "the chart in a Gardener registration has no StarlingX CRDs: use the whole chart, or set starlingx.installCRDs=false" }}
{{- end }}
{{- range splitList "\n---\n" $file | rest }}
---
{{ include "rootstock.definition" (list (fromYaml .) $) }}
{{- end }}
{{- end }}

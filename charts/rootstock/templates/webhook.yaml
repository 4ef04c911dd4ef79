{{- if include "rootstock.webhook" . }}
apiVersion: v1
kind: Service
metadata:
  name: rootstock-webhook
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "rootstock.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "rootstock.selector" . | nindent 4 }}
  ports:
    - name: webhook
      protocol: TCP
      port: 443
      targetPort: webhook
{{- if .Values.clusterAPI.certManager }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: rootstock-webhook
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "rootstock.labels" . | nindent 4 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: rootstock-webhook
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "rootstock.labels" . | nindent 4 }}
spec:
  secretName: rootstock-webhook
  dnsNames: [rootstock-webhook.{{ .Release.Namespace }}.svc]
  issuerRef: {kind: Issuer, name: rootstock-webhook}
{{- end }}
{{- end }}

{{- if and (not .Values.leaderElection.enabled) (gt (int .Values.replicaCount) 1) }}
{{- fail "leaderElection.enabled=false needs replicaCount=1: two replicas would both create each shoot's resources" }}
{{- end }}
{{- $gardener := include "rootstock.gardener" . }}
{{- $infrastructure := empty (include "rootstock.infrastructure" .) | ternary dict .Values.infrastructure }}
{{- $bastion := empty (include "rootstock.bastion" .) | ternary dict (.Values.bastion | default dict) }}
{{- if and $infrastructure $bastion (ne (get $infrastructure "driftInterval") (get $bastion "driftInterval")) }}
{{- fail "infrastructure.driftInterval and bastion.driftInterval set the same flag, so they must be equal" }}
{{- end }}
{{- $clusterAPI := empty (include "rootstock.clusterAPI" .) | ternary dict (.Values.clusterAPI | default dict) }}
{{- $starlingx := empty (include "rootstock.starlingx" .) | ternary dict (.Values.starlingx | default dict) }}
{{- range $key := and $clusterAPI $starlingx (list "namespace" "syncPeriod" "driftInterval" "caCertsSecret") | default list }}
{{- if ne (get $clusterAPI $key) (get $starlingx $key) }}
{{- fail (printf "clusterAPI.%s and starlingx.%s set the same flag, so they must be equal" $key $key) }}
{{- end }}
{{- end }}
{{- $webhook := include "rootstock.webhook" . }}
{{- $shared := or $clusterAPI $starlingx }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rootstock
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "rootstock.labels" . | nindent 4 }}
    {{- if $gardener }}
    high-availability-config.resources.gardener.cloud/type: controller
  annotations:
    # Gardener spreads a Deployment with the label above over zones, and without this would reset its replicas.
    high-availability-config.resources.gardener.cloud/replicas: {{ .Values.replicaCount | quote }}
    {{- end }}
spec:
  replicas: {{ .Values.replicaCount }}
  revisionHistoryLimit: 2
  {{- if not .Values.leaderElection.enabled }}
  # With no Lease to share, the old pod must be gone before the new one starts.
  strategy:
    type: Recreate
  {{- end }}
  selector:
    matchLabels:
      {{- include "rootstock.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "rootstock.labels" . | nindent 8 }}
        {{- if $gardener }}
        networking.gardener.cloud/to-dns: allowed
        networking.gardener.cloud/to-runtime-apiserver: allowed
        # OpenStack's endpoints may be on either.
        networking.gardener.cloud/to-private-networks: allowed
        networking.gardener.cloud/to-public-networks: allowed
        {{- end }}
      {{- if .Values.metrics.scrape }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/name: {{ .Release.Name | quote }}
        prometheus.io/port: {{ include "rootstock.metricsPort" . | quote }}
      {{- end }}
    spec:
      serviceAccountName: rootstock
      {{- with include "rootstock.priorityClassName" . }}
      priorityClassName: {{ . }}
      {{- end }}
      {{- with $starlingx.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $starlingx.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      terminationGracePeriodSeconds: {{ .Values.terminationGracePeriodSeconds }}
      # The Service would otherwise set ROOTSTOCK_* variables, and Rootstock reads its settings from those.
      enableServiceLinks: false
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . | quote }}
        {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        {{- /* Gardener parses the logs of a container by the first name, and clusterctl looks for the second. */}}
        - name: {{ if $gardener }}gardener-extension-rootstock{{ else }}manager{{ end }}
          image: {{ include "rootstock.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - run
            - --controllers={{ join "," .Values.controllers }}
            {{- with .Values.disableControllers }}
            - --disable-controllers={{ join "," . }}
            {{- end }}
            {{- if $infrastructure }}
            - --default-backend={{ .Values.infrastructure.defaultBackend }}
            - --provider-status-version={{ .Values.infrastructure.providerStatusVersion }}
            - --infrastructure-max-concurrent-reconciles={{ .Values.infrastructure.maxConcurrentReconciles }}
            {{- end }}
            {{- with $bastion.maxConcurrentReconciles }}
            - --bastion-max-concurrent-reconciles={{ . }}
            {{- end }}
            {{- if $gardener }}
            - --ignore-operation-annotation={{ .Values.ignoreOperationAnnotation }}
            - --extension-classes={{ join "," .Values.extensionClasses }}
            {{- end }}
            {{- if $infrastructure }}
            - --terraform-max-concurrent-runs={{ .Values.terraform.maxConcurrentRuns }}
            - --terraformer-take-over={{ .Values.terraformer.takeOver }}
            {{- end }}
            {{- with or $infrastructure.driftInterval $bastion.driftInterval $shared.driftInterval }}
            - --drift-interval={{ . }}
            {{- end }}
            {{- with $shared.namespace }}
            - --namespace={{ . }}
            {{- end }}
            {{- with $clusterAPI.watchFilter }}
            - --watch-filter={{ . }}
            {{- end }}
            {{- with $clusterAPI.imageAllowedRanges }}
            - --image-allowed-ranges={{ join "," . }}
            {{- end }}
            {{- with $shared.syncPeriod }}
            - --sync-period={{ . }}
            {{- end }}
            {{- if $shared.caCertsSecret }}
            - --ca-certs=/etc/rootstock/ca/ca.crt
            {{- end }}
            {{- if $webhook }}
            - --webhook-bind-address=:{{ $clusterAPI.webhookPort }}
            {{- end }}
            {{- if $starlingx }}
            - --host-concurrency={{ $starlingx.concurrency }}
            - --host-config=/etc/manager/config.yaml
            {{- end }}
            - --cloud-qps={{ int .Values.cloud.qps }}
            - --cloud-burst={{ int .Values.cloud.burst }}
            {{- if $gardener }}
            - --heartbeat-namespace={{ include "rootstock.heartbeatNamespace" . }}
            - --heartbeat-renew-interval-seconds={{ .Values.heartbeat.renewIntervalSeconds }}
            {{- end }}
            - --leader-election={{ .Values.leaderElection.enabled }}
            - --leader-election-id={{ .Values.leaderElection.id }}
            - --metrics-bind-address=:{{ include "rootstock.metricsPort" . }}
            - --health-bind-address=:{{ include "rootstock.healthPort" . }}
            - --log-level={{ .Values.log.level }}
            - --log-format={{ .Values.log.format }}
            {{- with .Values.gardener.version }}
            - --gardener-version={{ . }}
            {{- end }}
          env:
            - name: LEADER_ELECTION_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: metrics
              containerPort: {{ include "rootstock.metricsPort" . }}
            - name: health
              containerPort: {{ include "rootstock.healthPort" . }}
            {{- if $webhook }}
            - name: webhook
              containerPort: {{ $clusterAPI.webhookPort }}
            {{- end }}
          livenessProbe:
            httpGet:
              path: /healthz
              port: health
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /readyz
              port: health
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            {{- include "rootstock.resources" . | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            # Terraform's work folders.
            - name: tmp
              mountPath: /tmp
            {{- if $shared.caCertsSecret }}
            - name: ca
              mountPath: /etc/rootstock/ca
              readOnly: true
            {{- end }}
            {{- if $webhook }}
            - name: webhook
              mountPath: /etc/rootstock/webhook
              readOnly: true
            {{- end }}
            {{- if $starlingx }}
            # The whole folder, since the kubelet never updates a file that is mounted by subPath.
            - name: host-config
              mountPath: /etc/manager
              readOnly: true
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
        {{- with $shared.caCertsSecret }}
        - name: ca
          secret:
            secretName: {{ . | quote }}
            items: [{key: ca.crt, path: ca.crt}]
        {{- end }}
        {{- if $webhook }}
        - name: webhook
          secret:
            secretName: rootstock-webhook
        {{- end }}
        {{- if $starlingx }}
        - name: host-config
          configMap:
            name: rootstock-host
        {{- end }}

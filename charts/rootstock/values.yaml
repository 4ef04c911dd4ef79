image:
  repository: registry.example.com/rootstock
  # Empty means the chart's appVersion. A digest (sha256:...) works too.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets in the extension's namespace.
  pullSecrets: []

replicaCount: 2
# The default is Gardener's class, and is left out where none of Gardener's controllers runs.
priorityClassName: gardener-system-900
# Rootstock stops within 100 s, which leaves a running Terraform time to save its state.
terminationGracePeriodSeconds: 120
# Laid over the default requests: 50m of CPU, and 64Mi of memory plus 200Mi for each Terraform run.
resources: {}
# More variables for the container, such as HTTPS_PROXY and NO_PROXY.
extraEnv: []
# More labels for every object, CRDs included.
extraLabels: {}

# For Gardener: infrastructure, bastion and heartbeat.
# For Cluster API: openstackcluster, openstackmachine, openstackserver, openstackfloatingippool and image.
# For StarlingX: host.
controllers: [infrastructure, heartbeat]
disableControllers: []
extensionClasses: [shoot]
ignoreOperationAnnotation: false

infrastructure:
  # For an object with no state and no use-flow annotation: flow or terraform.
  defaultBackend: flow
  # provider-openstack refuses a providerStatus with keys that it does not know. auto finds the seed's version.
  # To set it, give the newest of v1.44, v1.45 and v1.55 that is not newer than that.
  providerStatusVersion: auto
  maxConcurrentReconciles: 5
  # The pause between two rounds of drift detection, such as 1h. Empty means none.
  driftInterval: ""

# For the controller of that name, which runs only if it is in `controllers`.
bastion:
  maxConcurrentReconciles: 5
  # The pause between two rounds of drift detection, such as 1h. Empty means none.
  driftInterval: ""

clusterAPI:
  # The CRDs and admission policies of the enabled controllers. Turn it off where something else installs them.
  installCRDs: true
  # The webhook that converts to and from v1beta2. It runs where the chart installs the CRDs of clusters or machines.
  webhookPort: 9443
  # Have cert-manager issue its certificate. Otherwise the chart makes one that is valid for ten years.
  certManager: false
  # Serve only the objects of this namespace. Empty means all.
  namespace: ""
  # Serve only the objects whose label cluster.x-k8s.io/watch-filter has this value. Empty means all.
  watchFilter: ""
  # How often an unchanged object is compared with the cloud, such as 10m. Empty means the default of --sync-period.
  syncPeriod: ""
  # The pause between two rounds of drift detection, such as 1h. Empty means none.
  driftInterval: ""
  # Loopback and link-local ranges from which an Image may be downloaded all the same.
  imageAllowedRanges: []
  # A Secret in the release's namespace whose key ca.crt is trusted for credentials that bring no cacert.
  caCertsSecret: ""

starlingx:
  # The CRDs of Host and HostProfile. Turn it off beside Wind River's deployment manager, which brings its own.
  installCRDs: true
  # How many Hosts are worked on at once.
  concurrency: 10
  # The content of the config file, such as {reconcilers: {host: {stopAfterInSync: false}}}. A change needs no restart.
  config: {}
  # As under clusterAPI. A release that serves both must give them the same values.
  namespace: ""
  syncPeriod: ""
  driftInterval: ""
  caCertsSecret: ""
  # Until its first unlock a system has one node, a tainted controller. Set null to run anywhere.
  nodeSelector:
    node-role.kubernetes.io/control-plane: ""
  tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
    - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}

# The request budget of each cloud, shared by all shoots. A qps of 0 is no limit.
cloud:
  qps: 100
  burst: 200

terraform:
  maxConcurrentRuns: 2

terraformer:
  # Take over and clean up the pods, ConfigMaps and Secrets of provider-openstack's Terraformer.
  # Turn it off on a seed that has none: it is the only reason for write access to those kinds.
  takeOver: true

heartbeat:
  # Empty means the extension's own namespace, where gardenlet looks.
  namespace: ""
  renewIntervalSeconds: 30

leaderElection:
  enabled: true
  id: rootstock-leader-election

metrics:
  port: 8080
  scrape: true

# A PrometheusRule with the rules of alerts.yaml. It needs the Prometheus operator's CRDs.
alerts:
  enabled: false
  # Where a Prometheus that has an Alertmanager looks for rules, and by which labels.
  namespace: garden
  labels:
    prometheus: aggregate

# dashboard.json, for the seed's Plutono.
dashboard:
  enabled: true

health:
  port: 8081

log:
  level: info
  format: json

# gardenlet fills this in.
gardener: {}

# The chart's values for infrastructure-components.yaml. The image controller is off, since ORC may be installed.
controllers: [openstackcluster, openstackmachine, openstackserver, openstackfloatingippool]
clusterAPI:
  # clusterctl installs it.
  certManager: true
extraLabels:
  cluster.x-k8s.io/provider: infrastructure-openstack
leaderElection:
  # Upstream's Lease, so that in one namespace the two never lead at once.
  id: controller-leader-election-capo

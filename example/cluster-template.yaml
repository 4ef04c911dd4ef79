# A kubeadm cluster on a network of its own, behind an Octavia load balancer, for `clusterctl generate cluster`.
# docs/cluster-api/install.md lists the variables. The cluster still needs a CNI and the OpenStack cloud controller.
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: ${CLUSTER_NAME}
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: OpenStackCluster, name: "${CLUSTER_NAME}"}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: "${CLUSTER_NAME}"}
  clusterNetwork:
    pods:
      cidrBlocks: ["${POD_CIDR:=10.244.0.0/16}"]
    services:
      cidrBlocks: ["${SERVICE_CIDR:=10.96.0.0/12}"]
---
apiVersion: v1
kind: Secret
metadata:
  name: ${CLUSTER_NAME}-openstack
  labels:
    # Nothing owns this Secret, so `clusterctl move` would leave it behind.
    clusterctl.cluster.x-k8s.io/move: ""
data:
  clouds.yaml: "${OPENSTACK_CLOUD_YAML_B64}"
  # One line break holds no certificate, which leaves the system's roots in use.
  cacert: "${OPENSTACK_CLOUD_CACERT_B64:=Cg==}"
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackCluster
metadata:
  name: ${CLUSTER_NAME}
spec:
  identityRef:
    name: ${CLUSTER_NAME}-openstack
    cloudName: "${OPENSTACK_CLOUD:=openstack}"
  tags: ["${CLUSTER_NAME}"]
  managedSubnets:
    - cidr: "${OPENSTACK_NODE_CIDR:=10.250.0.0/22}"
      dnsNameservers: ["${OPENSTACK_DNS_NAMESERVERS}"]
  externalNetwork:
    id: "${OPENSTACK_EXTERNAL_NETWORK_ID}"
  managedSecurityGroups:
    # Suits any CNI. To be stricter, turn it off and list the CNI's ports in clusterNodesSecurityGroupRules.
    allowAllInClusterTraffic: true
  apiServer:
    managedLoadBalancer:
      enabled: true
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: ${CLUSTER_NAME}
spec:
  version: ${KUBERNETES_VERSION}
  replicas: ${CONTROL_PLANE_MACHINE_COUNT:=1}
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: OpenStackMachineTemplate
        name: ${CLUSTER_NAME}-control-plane
  kubeadmConfigSpec:
    # cloud-init fills in the double braces. Cluster API finds a Machine's Node by this provider ID.
    initConfiguration:
      nodeRegistration:
        name: "{{ local_hostname }}"
        kubeletExtraArgs:
          - {name: provider-id, value: "openstack:///{{ instance_id }}"}
          - {name: cloud-provider, value: external}
    joinConfiguration:
      nodeRegistration:
        name: "{{ local_hostname }}"
        kubeletExtraArgs:
          - {name: provider-id, value: "openstack:///{{ instance_id }}"}
          - {name: cloud-provider, value: external}
    clusterConfiguration:
      controllerManager:
        extraArgs:
          - {name: cloud-provider, value: external}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackMachineTemplate
metadata:
  name: ${CLUSTER_NAME}-control-plane
spec:
  template:
    spec:
      image: {filter: {name: "${OPENSTACK_IMAGE_NAME}"}}
      flavor: {filter: {name: "${OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR}"}}
      sshKeyName: "${OPENSTACK_SSH_KEY_NAME}"
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: ${CLUSTER_NAME}-workers
spec:
  clusterName: ${CLUSTER_NAME}
  replicas: ${WORKER_MACHINE_COUNT:=1}
  selector:
    matchLabels:
      cluster.x-k8s.io/deployment-name: ${CLUSTER_NAME}-workers
  template:
    metadata:
      labels:
        cluster.x-k8s.io/deployment-name: ${CLUSTER_NAME}-workers
    spec:
      clusterName: ${CLUSTER_NAME}
      version: ${KUBERNETES_VERSION}
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: OpenStackMachineTemplate
        name: ${CLUSTER_NAME}-workers
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: ${CLUSTER_NAME}-workers
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: ${CLUSTER_NAME}-workers
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          name: "{{ local_hostname }}"
          kubeletExtraArgs:
            - {name: provider-id, value: "openstack:///{{ instance_id }}"}
            - {name: cloud-provider, value: external}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackMachineTemplate
metadata:
  name: ${CLUSTER_NAME}-workers
spec:
  template:
    spec:
      image: {filter: {name: "${OPENSTACK_IMAGE_NAME}"}}
      flavor: {filter: {name: "${OPENSTACK_NODE_MACHINE_FLAVOR}"}}
      sshKeyName: "${OPENSTACK_SSH_KEY_NAME}"

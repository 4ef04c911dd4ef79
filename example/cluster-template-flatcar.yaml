# The cluster of cluster-template.yaml on Flatcar: `clusterctl generate cluster --flavor flatcar`. Its image must hold
# kubeadm, and Cluster API must be installed with EXP_KUBEADM_BOOTSTRAP_FORMAT_IGNITION=true.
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
    format: ignition
    # Afterburn writes the server's name and ID into a file, and the first command puts them into kubeadm's config.
    ignition:
      containerLinuxConfig:
        additionalConfig: |
          systemd:
            units:
              - name: kubeadm.service
                enabled: true
                dropins:
                  - name: 10-openstack-metadata.conf
                    contents: |
                      [Unit]
                      After=coreos-metadata.service containerd.service
                      Requires=coreos-metadata.service containerd.service
                      [Service]
                      EnvironmentFile=/run/metadata/flatcar
              - name: coreos-metadata-sshkeys@.service
                enabled: true
    preKubeadmCommands:
      - sed -i -e "s/@HOSTNAME@/$${COREOS_OPENSTACK_HOSTNAME%%.*}/" -e "s/@ID@/$${COREOS_OPENSTACK_INSTANCE_UUID}/" /etc/kubeadm.yml
    # Cluster API finds a Machine's Node by this provider ID.
    initConfiguration:
      nodeRegistration:
        name: "@HOSTNAME@"
        kubeletExtraArgs:
          - {name: provider-id, value: "openstack:///@ID@"}
          - {name: cloud-provider, value: external}
    joinConfiguration:
      nodeRegistration:
        name: "@HOSTNAME@"
        kubeletExtraArgs:
          - {name: provider-id, value: "openstack:///@ID@"}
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
      image: {filter: {name: "${OPENSTACK_FLATCAR_IMAGE_NAME}"}}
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
      format: ignition
      # Afterburn writes the server's name and ID into a file, and the first command puts them into kubeadm's config.
      ignition:
        containerLinuxConfig:
          additionalConfig: |
            systemd:
              units:
                - name: kubeadm.service
                  enabled: true
                  dropins:
                    - name: 10-openstack-metadata.conf
                      contents: |
                        [Unit]
                        After=coreos-metadata.service containerd.service
                        Requires=coreos-metadata.service containerd.service
                        [Service]
                        EnvironmentFile=/run/metadata/flatcar
                - name: coreos-metadata-sshkeys@.service
                  enabled: true
      preKubeadmCommands:
        - sed -i -e "s/@HOSTNAME@/$${COREOS_OPENSTACK_HOSTNAME%%.*}/" -e "s/@ID@/$${COREOS_OPENSTACK_INSTANCE_UUID}/" /etc/kubeadm.yml
      joinConfiguration:
        nodeRegistration:
          name: "@HOSTNAME@"
          kubeletExtraArgs:
            - {name: provider-id, value: "openstack:///@ID@"}
            - {name: cloud-provider, value: external}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackMachineTemplate
metadata:
  name: ${CLUSTER_NAME}-workers
spec:
  template:
    spec:
      image: {filter: {name: "${OPENSTACK_FLATCAR_IMAGE_NAME}"}}
      flavor: {filter: {name: "${OPENSTACK_NODE_MACHINE_FLAVOR}"}}
      sshKeyName: "${OPENSTACK_SSH_KEY_NAME}"

# The cluster of cluster-template.yaml as a ClusterClass, for `clusterctl generate cluster --flavor topology`.
# It reads the same variables, and needs CLUSTER_TOPOLOGY=true when Cluster API is installed.
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: ${CLUSTER_NAME}
spec:
  infrastructure:
    templateRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: OpenStackClusterTemplate
      name: ${CLUSTER_NAME}
  controlPlane:
    templateRef:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlaneTemplate
      name: ${CLUSTER_NAME}
    machineInfrastructure:
      templateRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
        kind: OpenStackMachineTemplate
        name: ${CLUSTER_NAME}-control-plane
  workers:
    machineDeployments:
      - class: worker
        bootstrap:
          templateRef:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
            kind: KubeadmConfigTemplate
            name: ${CLUSTER_NAME}-workers
        infrastructure:
          templateRef:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: OpenStackMachineTemplate
            name: ${CLUSTER_NAME}-workers
  variables:
    - name: workerFlavor
      required: true
      schema:
        openAPIV3Schema: {type: string}
  patches:
    - name: workerFlavor
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: OpenStackMachineTemplate
            matchResources:
              machineDeploymentClass: {names: [worker]}
          jsonPatches:
            - {op: replace, path: /spec/template/spec/flavor, valueFrom: {variable: workerFlavor}}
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
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackClusterTemplate
metadata:
  name: ${CLUSTER_NAME}
spec:
  template:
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
        allowAllInClusterTraffic: true
      apiServerLoadBalancer:
        enabled: true
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata:
  name: ${CLUSTER_NAME}
spec:
  template:
    spec:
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
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackMachineTemplate
metadata:
  name: ${CLUSTER_NAME}-control-plane
spec:
  template:
    spec:
      image: {filter: {name: "${OPENSTACK_IMAGE_NAME}"}}
      flavor: "${OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR}"
      sshKeyName: "${OPENSTACK_SSH_KEY_NAME}"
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
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackMachineTemplate
metadata:
  name: ${CLUSTER_NAME}-workers
spec:
  template:
    spec:
      image: {filter: {name: "${OPENSTACK_IMAGE_NAME}"}}
      flavor: "${OPENSTACK_NODE_MACHINE_FLAVOR}"
      sshKeyName: "${OPENSTACK_SSH_KEY_NAME}"
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: ${CLUSTER_NAME}
spec:
  clusterNetwork:
    pods:
      cidrBlocks: ["${POD_CIDR:=10.244.0.0/16}"]
    services:
      cidrBlocks: ["${SERVICE_CIDR:=10.96.0.0/12}"]
  topology:
    classRef: {name: "${CLUSTER_NAME}"}
    version: ${KUBERNETES_VERSION}
    controlPlane:
      replicas: ${CONTROL_PLANE_MACHINE_COUNT:=1}
    workers:
      machineDeployments:
        - class: worker
          name: workers
          replicas: ${WORKER_MACHINE_COUNT:=1}
    variables:
      - name: workerFlavor
        value: "${OPENSTACK_NODE_MACHINE_FLAVOR}"

# A cluster of clusterclass-openstack-kubeadm.yaml, for `clusterctl generate cluster --flavor topology`.
# It reads the variables of cluster-template.yaml, and needs CLUSTER_TOPOLOGY=true when Cluster API is installed.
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
    classRef: {name: openstack-kubeadm}
    version: ${KUBERNETES_VERSION}
    controlPlane:
      replicas: ${CONTROL_PLANE_MACHINE_COUNT:=1}
    workers:
      machineDeployments:
        - class: worker
          name: workers
          replicas: ${WORKER_MACHINE_COUNT:=1}
    variables:
      - {name: cloud, value: "${OPENSTACK_CLOUD:=openstack}"}
      - {name: externalNetworkID, value: "${OPENSTACK_EXTERNAL_NETWORK_ID}"}
      - {name: nodeCIDR, value: "${OPENSTACK_NODE_CIDR:=10.250.0.0/22}"}
      - {name: nameServer, value: "${OPENSTACK_DNS_NAMESERVERS}"}
      - {name: image, value: "${OPENSTACK_IMAGE_NAME}"}
      - {name: sshKey, value: "${OPENSTACK_SSH_KEY_NAME}"}
      - {name: controlPlaneFlavor, value: "${OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR}"}
      - {name: workerFlavor, value: "${OPENSTACK_NODE_MACHINE_FLAVOR}"}

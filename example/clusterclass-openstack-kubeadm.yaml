# The cluster of cluster-template.yaml as a ClusterClass. clusterctl adds it to the output of the flavor `topology`,
# unless the namespace has it already. Each value `patched` is replaced from a Cluster's variables.
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: openstack-kubeadm
spec:
  infrastructure:
    templateRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: OpenStackClusterTemplate
      name: openstack-kubeadm
  controlPlane:
    templateRef:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlaneTemplate
      name: openstack-kubeadm
    machineInfrastructure:
      templateRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
        kind: OpenStackMachineTemplate
        name: openstack-kubeadm
  workers:
    machineDeployments:
      - class: worker
        bootstrap:
          templateRef:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
            kind: KubeadmConfigTemplate
            name: openstack-kubeadm
        infrastructure:
          templateRef:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
            kind: OpenStackMachineTemplate
            name: openstack-kubeadm
  variables:
    - {name: cloud, required: true, schema: {openAPIV3Schema: {type: string}}}
    - {name: externalNetworkID, required: true, schema: {openAPIV3Schema: {type: string}}}
    - {name: nodeCIDR, required: true, schema: {openAPIV3Schema: {type: string}}}
    - {name: nameServer, required: true, schema: {openAPIV3Schema: {type: string}}}
    - {name: image, required: true, schema: {openAPIV3Schema: {type: string}}}
    - {name: sshKey, required: true, schema: {openAPIV3Schema: {type: string}}}
    - {name: controlPlaneFlavor, required: true, schema: {openAPIV3Schema: {type: string}}}
    - {name: workerFlavor, required: true, schema: {openAPIV3Schema: {type: string}}}
  patches:
    - name: cluster
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
            kind: OpenStackClusterTemplate
            matchResources: {infrastructureCluster: true}
          jsonPatches:
            - op: add
              path: /spec/template/spec/identityRef/name
              valueFrom: {template: '"{{ .builtin.cluster.name }}-openstack"'}
            - {op: add, path: /spec/template/spec/identityRef/cloudName, valueFrom: {variable: cloud}}
            - {op: add, path: /spec/template/spec/tags, valueFrom: {template: '["{{ .builtin.cluster.name }}"]'}}
            - op: add
              path: /spec/template/spec/externalNetwork
              valueFrom: {template: "id: {{ toJson .externalNetworkID }}"}
            - op: add
              path: /spec/template/spec/managedSubnets
              valueFrom: {template: "[{cidr: {{ toJson .nodeCIDR }}, dnsNameservers: [{{ toJson .nameServer }}]}]"}
    - name: machines
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
            kind: OpenStackMachineTemplate
            matchResources:
              controlPlane: true
              machineDeploymentClass: {names: [worker]}
          jsonPatches:
            - {op: add, path: /spec/template/spec/image/filter/name, valueFrom: {variable: image}}
            - {op: add, path: /spec/template/spec/sshKeyName, valueFrom: {variable: sshKey}}
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
            kind: OpenStackMachineTemplate
            matchResources: {controlPlane: true}
          jsonPatches:
            - {op: add, path: /spec/template/spec/flavor/filter/name, valueFrom: {variable: controlPlaneFlavor}}
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
            kind: OpenStackMachineTemplate
            matchResources:
              machineDeploymentClass: {names: [worker]}
          jsonPatches:
            - {op: add, path: /spec/template/spec/flavor/filter/name, valueFrom: {variable: workerFlavor}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackClusterTemplate
metadata:
  name: openstack-kubeadm
spec:
  template:
    spec:
      identityRef: {name: patched, cloudName: patched}
      managedSecurityGroups:
        allowAllInClusterTraffic: true
      apiServer:
        managedLoadBalancer:
          enabled: true
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackMachineTemplate
metadata:
  name: openstack-kubeadm
spec:
  template:
    spec:
      image: {filter: {name: patched}}
      flavor: {filter: {name: patched}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata:
  name: openstack-kubeadm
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
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: openstack-kubeadm
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          name: "{{ local_hostname }}"
          kubeletExtraArgs:
            - {name: provider-id, value: "openstack:///{{ instance_id }}"}
            - {name: cloud-provider, value: external}

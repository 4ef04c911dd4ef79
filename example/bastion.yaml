# A bastion for the shoot of infrastructure.yaml, and that shoot's Cluster with what a bastion needs of the CloudProfile.
# Try it on the embedded cloud:  rootstock reconcile --sim -f example/infrastructure.yaml example/bastion.yaml
# For a real cloud, also fill in the region, the flavor, the image, your address and your SSH key.
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Cluster
metadata:
  name: shoot--demo--garden
spec:
  cloudProfile:
    apiVersion: core.gardener.cloud/v1beta1
    kind: CloudProfile
    metadata:
      name: openstack
    spec:
      bastion:
        machineType:
          name: m1.small
        machineImage:
          name: gardenlinux
      machineTypes:
        - name: m1.small
          architecture: amd64
          cpu: "1"
          gpu: "0"
          memory: 2Gi
      machineImages:
        - name: gardenlinux
          versions:
            - version: 1877.0.0
              classification: supported
              architectures: [amd64]
      providerConfig:
        apiVersion: openstack.provider.extensions.gardener.cloud/v1alpha1
        kind: CloudProfileConfig
        keystoneURL: https://keystone.example.com/v3
        machineImages:
          - name: gardenlinux
            versions:
              - version: 1877.0.0
                # The image's name in Glance. An ID for each region may be given under `regions` instead.
                image: lab-image
  shoot:
    apiVersion: core.gardener.cloud/v1beta1
    kind: Shoot
    metadata:
      name: garden
      namespace: garden-demo
    spec:
      region: RegionOne
      networking:
        nodes: 10.250.0.0/19
        pods: 100.96.0.0/11
        services: 100.64.0.0/13
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Bastion
metadata:
  name: cli
  namespace: shoot--demo--garden
spec:
  type: openstack
  ingress:
    - ipBlock:
        cidr: 198.51.100.7/32
  # Base64 of a script. gardenlet writes one that installs the user's SSH key. This one does nothing.
  userData: IyEvYmluL3NoCg==

# An image for Cluster API's machines, which name it with `image: {imageRef: {name: node}}`.
# It needs `--controllers=...,image`. docs/cluster-api/images.md explains each field.
apiVersion: openstack.k-orc.cloud/v1alpha1
kind: Image
metadata:
  name: node
spec:
  cloudCredentialsRef:
    secretName: cloud-config # in this namespace, with the key clouds.yaml
    cloudName: openstack
  managedOptions:
    onDelete: delete # or detach, which leaves the image in Glance
  resource:
    name: node-v1
    tags: [kubernetes]
    properties:
      architecture: x86_64
      hardware:
        diskBus: virtio
        qemuGuestAgent: true
      operatingSystem:
        distro: debian
    content:
      diskFormat: raw
      download:
        url: https://images.example.com/node-v1.raw.gz
        decompress: gz
        hash: # of the file as it is downloaded: sha256sum node-v1.raw.gz
          algorithm: sha256
          value: "0000000000000000000000000000000000000000000000000000000000000000"

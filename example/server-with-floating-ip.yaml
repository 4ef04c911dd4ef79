# A pool, and a server that takes a floating IP from it. Try it with `rootstock reconcile --sim -f`.
# In a cluster it needs Cluster API's IPAM CRDs, and
#   rootstock run --controllers=openstackserver,openstackfloatingippool
apiVersion: v1
kind: Secret
metadata:
  name: cloud
stringData:
  clouds.yaml: |
    clouds:
      openstack:
        auth_type: v3applicationcredential
        region_name: RegionOne
        auth:
          auth_url: https://keystone.example.com/v3
          application_credential_id: replace-me
          application_credential_secret: replace-me
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: OpenStackFloatingIPPool
metadata:
  name: edge
spec:
  identityRef:
    name: cloud
    cloudName: openstack
  floatingIPNetwork:
    filter:
      name: public
  maxIPs: 5
  reclaimPolicy: Delete
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  name: gateway
spec:
  identityRef:
    name: cloud
    cloudName: openstack
  image:
    filter:
      name: lab-image
  flavor: m1.small
  sshKeyName: ""
  ports:
    # A router must join this network to the pool's.
    - network:
        filter:
          name: backbone
  floatingIPPoolRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: OpenStackFloatingIPPool
    name: edge

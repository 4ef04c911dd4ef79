# A Shoot as its owner writes it, with the objects of the garden that it refers to.
# Try it on the embedded cloud:  rootstock plan --sim -f example/shoot.yaml
# For a real cloud, fill in the Secret, Keystone's URL, the region and the floating pool.
---
apiVersion: core.gardener.cloud/v1beta1
kind: Project
metadata:
  name: demo
spec:
  namespace: garden-demo
---
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata:
  name: openstack
spec:
  type: openstack
  providerConfig:
    apiVersion: openstack.provider.extensions.gardener.cloud/v1alpha1
    kind: CloudProfileConfig
    keystoneURL: https://keystone.example.com/v3
    dnsServers: [192.0.2.53]
---
apiVersion: v1
kind: Secret
metadata:
  name: my-login
  namespace: garden-demo
stringData:
  domainName: my-domain
  tenantName: my-project
  username: my-user
  password: my-password
---
apiVersion: security.gardener.cloud/v1alpha1
kind: CredentialsBinding
metadata:
  name: my-binding
  namespace: garden-demo
provider:
  type: openstack
credentialsRef:
  apiVersion: v1
  kind: Secret
  name: my-login
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: web
  namespace: garden-demo
spec:
  cloudProfile:
    name: openstack
  credentialsBindingName: my-binding
  region: RegionOne
  networking:
    type: calico
    nodes: 10.250.0.0/19
  provider:
    type: openstack
    infrastructureConfig:
      apiVersion: openstack.provider.extensions.gardener.cloud/v1alpha1
      kind: InfrastructureConfig
      floatingPoolName: public
      networks:
        workers: 10.250.0.0/19
    controlPlaneConfig:
      apiVersion: openstack.provider.extensions.gardener.cloud/v1alpha1
      kind: ControlPlaneConfig
      loadBalancerProvider: amphora
    workers:
      - name: pool-1
        machine:
          type: m1.large
        minimum: 2
        maximum: 4
        zones: [nova]

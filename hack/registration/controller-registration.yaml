# Makes Rootstock the Infrastructure controller of every OpenStack shoot in the garden.
# provider-openstack must give that job up first: see docs/gardener/install.md.
---
apiVersion: core.gardener.cloud/v1
kind: ControllerDeployment
metadata:
  name: rootstock
helm:
  values:
    image:
      repository: $image
  rawChart: $raw_chart
---
apiVersion: core.gardener.cloud/v1beta1
kind: ControllerRegistration
metadata:
  name: rootstock
  annotations:
    security.gardener.cloud/pod-security-enforce: baseline
spec:
  resources:
    - kind: Infrastructure
      type: openstack
  deployment:
    deploymentRefs:
      - name: rootstock

# Makes Rootstock the Bastion controller of every OpenStack shoot in the garden, whoever serves Infrastructure.
# provider-openstack must give that job up first: see docs/gardener/bastion.md.
---
apiVersion: core.gardener.cloud/v1
kind: ControllerDeployment
metadata:
  name: rootstock-bastion
helm:
  values:
    image:
      repository: $image
    controllers: [bastion, heartbeat]
  rawChart: $raw_chart
---
apiVersion: core.gardener.cloud/v1beta1
kind: ControllerRegistration
metadata:
  name: rootstock-bastion
  annotations:
    security.gardener.cloud/pod-security-enforce: baseline
spec:
  resources:
    - kind: Bastion
      type: openstack
  deployment:
    deploymentRefs:
      - name: rootstock-bastion

# For a garden run by gardener-operator, in place of bastion-registration.yaml. Apply it to the runtime cluster.
# provider-openstack must give up Bastion first: see docs/gardener/bastion.md.
---
apiVersion: operator.gardener.cloud/v1alpha1
kind: Extension
metadata:
  name: rootstock-bastion
  annotations:
    security.gardener.cloud/pod-security-enforce: baseline
spec:
  resources:
    - kind: Bastion
      type: openstack
  deployment:
    extension:
      helm:
        ociRepository:
          ref: $chart
      values:
        image:
          repository: $image
        controllers: [bastion, heartbeat]

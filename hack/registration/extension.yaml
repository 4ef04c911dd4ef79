# For a garden run by gardener-operator, in place of controller-registration.yaml. Apply it to the runtime cluster.
# provider-openstack must give up Infrastructure first: see docs/gardener/install.md.
---
apiVersion: operator.gardener.cloud/v1alpha1
kind: Extension
metadata:
  name: rootstock
  annotations:
    security.gardener.cloud/pod-security-enforce: baseline
spec:
  resources:
    - kind: Infrastructure
      type: openstack
  deployment:
    extension:
      helm:
        ociRepository:
          ref: $chart
      values:
        image:
          repository: $image

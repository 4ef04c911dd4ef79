# Runs Rootstock on the seeds with the label below, while provider-openstack stays registered.
# Stop its Infrastructure controller on a seed before you label that seed: see docs/gardener/install.md.
---
apiVersion: core.gardener.cloud/v1
kind: ControllerDeployment
metadata:
  name: rootstock-trial
helm:
  values:
    image:
      repository: $image
  rawChart: $raw_chart
---
apiVersion: core.gardener.cloud/v1beta1
kind: ControllerRegistration
metadata:
  name: rootstock-trial
  annotations:
    security.gardener.cloud/pod-security-enforce: baseline
spec:
  resources:
    - kind: Infrastructure
      type: openstack
      # Gardener refuses a seed selector on a primary registration.
      primary: false
  deployment:
    deploymentRefs:
      - name: rootstock-trial
    seedSelector:
      matchLabels:
        rootstock.extensions.gardener.cloud/trial: "true"

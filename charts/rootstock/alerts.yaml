# Prometheus rules. The chart wraps them in a PrometheusRule; any Prometheus can also load this file as it is.
# Gardener's Alertmanager groups alerts by `service`, and sends on only those that have a `visibility`.
groups:
  - name: rootstock
    rules:
      - alert: RootstockHasNoLeader
        expr: (max(rootstock_leader) or vector(0)) < 1
        for: 10m
        labels:
          severity: critical
          service: rootstock
          visibility: operator
        annotations:
          summary: No replica runs the controllers, so no OpenStack shoot can be created or deleted.
      - alert: RootstockHoldsBack
        expr: max(rootstock_held_back) > 0
        for: 15m
        labels:
          severity: warning
          service: rootstock
          visibility: operator
        annotations:
          summary: Upstream's Infrastructure controller is still on in this seed, so Rootstock does nothing.
      - alert: RootstockOperationsKeepFailing
        expr: sum by (code) (increase(rootstock_errors_total[15m])) > 0
        for: 30m
        labels:
          severity: warning
          service: rootstock
          visibility: operator
        annotations:
          summary: Infrastructure operations have been failing with {{ $labels.code }} for half an hour.
      - alert: RootstockCloudIsFailing
        expr: >-
          sum by (service) (rate(rootstock_cloud_requests_total{status=~"none|429|5.."}[10m]))
          / sum by (service) (rate(rootstock_cloud_requests_total[10m])) > 0.25
        for: 15m
        labels:
          severity: warning
          service: rootstock
          visibility: operator
        annotations:
          summary: Over a quarter of the requests to {{ $labels.service }} get no answer, a 429 or a server error.
      - alert: RootstockInfrastructureDrifted
        expr: max(rootstock_drift_objects{controller="infrastructure", verdict="drifted"}) > 0
        for: 1h
        labels:
          severity: info
          service: rootstock
          visibility: operator
        annotations:
          summary: The cloud differs from some shoots' specs. Their InfrastructureInSync conditions say how.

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
      # These two count from a time in the object, so neither a new leader nor a new code starts the wait again.
      - alert: RootstockShootIsFailing
        expr: >-
          time() - min by (controller, object_namespace, object_name, operation, code) (
            rootstock_object_failing_since_seconds
            unless on (controller, object_namespace, object_name) rootstock_object_stuck_in_deletion_since_seconds
          ) > 1800
        labels:
          severity: warning
          service: rootstock
          visibility: operator
          shoot: "{{ $labels.object_namespace }}"
        annotations:
          summary: >-
            {{ $labels.operation }} of the {{ $labels.controller }} of {{ $labels.object_namespace }} has been failing
            for {{ $value | humanizeDuration }}, with the code {{ $labels.code }}.
          description: "`rootstock status -n {{ $labels.object_namespace }}` says why."
      - alert: RootstockShootIsStuckInDeletion
        expr: >-
          time() - min by (controller, object_namespace, object_name, code) (
            rootstock_object_stuck_in_deletion_since_seconds
          ) > 1800
        labels:
          severity: warning
          service: rootstock
          visibility: operator
          shoot: "{{ $labels.object_namespace }}"
        annotations:
          summary: >-
            The {{ $labels.controller }} of {{ $labels.object_namespace }} has been in deletion
            for {{ $value | humanizeDuration }}.
          description: "`rootstock status -n {{ $labels.object_namespace }}` says what blocks it."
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
          # Without it, two failing services would give equal alerts, and Prometheus would drop both.
          cloud_service: "{{ $labels.service }}"
        annotations:
          summary: Over a quarter of the requests to {{ $labels.service }} get no answer, a 429 or a server error.
      - alert: RootstockInfrastructureDrifted
        expr: max by (object_namespace) (rootstock_object_drifted{controller="infrastructure"}) > 0
        for: 1h
        labels:
          severity: info
          service: rootstock
          visibility: operator
          shoot: "{{ $labels.object_namespace }}"
        annotations:
          summary: The cloud differs from the spec of {{ $labels.object_namespace }}. Its InfrastructureInSync condition says how.

# For upstream's controller, with the request budget that its chart gives it.
apiVersion: openstack.provider.extensions.config.gardener.cloud/v1alpha1
kind: ControllerConfiguration
clientConnection: {qps: 100, burst: 130}

# Two all-in-one servers with VXLAN endpoints: one with static addresses and routes, and one from a pool.
# Try it with no hardware:
#   rootstock reconcile --sim -f example/starlingx/vxlan.yaml
# A real system also needs the Secret system-endpoint in this namespace.
apiVersion: v1
kind: Namespace
metadata:
  name: vxlan
---
# The bootstrap leaves mgmt and cluster-host on lo. With a second host they move to a port.
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: controller-0
  namespace: vxlan
spec:
  profile: all-in-one
  overrides:
    bootMAC: "52:54:00:06:00:10"
    interfaces:
      ethernet:
        - {name: lo, class: none, port: {name: lo}, platformNetworks: []}
    addresses:
      - {interface: tunnel0, address: 192.0.2.10, prefix: 24}
      - {interface: tunnel0, address: "2001:db8:10::10", prefix: 64}
---
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: controller-1
  namespace: vxlan
spec:
  profile: all-in-one
  overrides:
    bootMAC: "52:54:00:06:00:11"
    addresses:
      - {interface: tunnel0, address: 192.0.2.11, prefix: 24}
      - {interface: tunnel0, address: "2001:db8:10::11", prefix: 64}
---
apiVersion: starlingx.windriver.com/v1
kind: HostProfile
metadata:
  name: all-in-one
  namespace: vxlan
spec:
  personality: controller
  subfunctions: [controller, worker]
  administrativeState: unlocked
  provisioningMode: static
  interfaces:
    ethernet:
      - {name: mgmt0, class: platform, port: {name: eno1}, platformNetworks: [mgmt, cluster-host]}
      - {name: oam0, class: platform, port: {name: eno2}, platformNetworks: [oam]}
      # VXLAN adds 74 bytes to the data network's MTU.
      - {name: tunnel0, class: data, port: {name: ens1f0}, mtu: 1600, dataNetworks: [overlay]}
      - name: tunnel1
        class: data
        port: {name: ens1f1}
        mtu: 1600
        dataNetworks: [backup-overlay]
        platformNetworks: [endpoints]
  routes:
    - {interface: tunnel0, subnet: 198.51.100.0, prefix: 24, gateway: 192.0.2.1}
    - {interface: tunnel0, subnet: "2001:db8:20::", prefix: 64, gateway: "2001:db8:10::1", metric: 5}
---
# Rootstock only reads the kinds from here on. Another controller, or the `system` command, applies them.
apiVersion: starlingx.windriver.com/v1
kind: DataNetwork
metadata:
  name: overlay
  namespace: vxlan
spec:
  type: vxlan
  mtu: 1500
  vxlan: {endpointMode: static, udpPortNumber: 4789, ttl: 16}
---
apiVersion: starlingx.windriver.com/v1
kind: DataNetwork
metadata:
  name: backup-overlay
  namespace: vxlan
spec:
  type: vxlan
  mtu: 1500
  vxlan: {endpointMode: static, udpPortNumber: 4789, ttl: 16}
---
apiVersion: starlingx.windriver.com/v1
kind: AddressPool
metadata:
  name: endpoints
  namespace: vxlan
spec:
  subnet: 203.0.113.0
  prefix: 24
  allocation: {order: sequential}

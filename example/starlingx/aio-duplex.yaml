# Two servers that are each controller and worker. The second is recognised by its BMC.
# Try it with no hardware:
#   rootstock reconcile --sim -f example/starlingx/aio-duplex.yaml
# A real system also needs the Secret system-endpoint in this namespace.
apiVersion: v1
kind: Namespace
metadata:
  name: aio-duplex
---
# The bootstrap leaves mgmt and cluster-host on lo. With a second host they move to a port.
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: controller-0
  namespace: aio-duplex
spec:
  profile: all-in-one
  match:
    bootMAC: "52:54:00:02:00:10"
  overrides:
    boardManagement:
      address: 198.51.100.10
    interfaces:
      ethernet:
        - {name: lo, class: none, port: {name: lo}, platformNetworks: []}
---
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: controller-1
  namespace: aio-duplex
spec:
  profile: all-in-one
  match:
    boardManagement:
      address: 198.51.100.11
  overrides:
    boardManagement:
      address: 198.51.100.11
---
# What goes with the make of server.
apiVersion: starlingx.windriver.com/v1
kind: HostProfile
metadata:
  name: hardware
  namespace: aio-duplex
spec:
  bootDevice: /dev/disk/by-path/pci-0000:3b:00.0-scsi-0:2:0:0
  rootDevice: /dev/disk/by-path/pci-0000:3b:00.0-scsi-0:2:0:0
  console: ttyS0,115200
  installOutput: text
  boardManagement:
    type: redfish
    credentials:
      password: {secret: bmc}
---
apiVersion: starlingx.windriver.com/v1
kind: HostProfile
metadata:
  name: all-in-one
  namespace: aio-duplex
spec:
  base: hardware
  personality: controller
  subfunctions: [controller, worker]
  administrativeState: unlocked
  processors:
    - node: 0
      functions:
        - {function: platform, count: 2}
  interfaces:
    ethernet:
      - {name: mgmt0, class: platform, port: {name: eno1}, platformNetworks: [mgmt, cluster-host]}
      - {name: oam0, class: platform, port: {name: eno2}, platformNetworks: [oam]}
      - {name: data0, class: data, port: {name: ens1f0}, mtu: 9000, dataNetworks: [tenants]}
  storage:
    osds:
      - {function: osd, path: "/dev/disk/by-path/pci-0000:3b:00.0-scsi-0:2:1:0"}
    filesystems:
      - {name: instances, size: 50}
---
apiVersion: v1
kind: Secret
metadata:
  name: bmc
  namespace: aio-duplex
stringData:
  username: operator
  password: my-bmc-password
---
# Rootstock only reads the kinds from here on. Another controller, or the `system` command, applies them.
apiVersion: starlingx.windriver.com/v1
kind: System
metadata:
  name: branch
  namespace: aio-duplex
spec:
  storage:
    backends:
      - {name: ceph-store, type: ceph, replicationFactor: 2}
---
apiVersion: starlingx.windriver.com/v1
kind: DataNetwork
metadata:
  name: tenants
  namespace: aio-duplex
spec:
  type: vlan
  mtu: 9000

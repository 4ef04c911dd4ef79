# A standard system whose platform networks are VLANs on one bond. The controllers hold the OSDs.
# Try it with no hardware:
#   rootstock reconcile --sim -f example/starlingx/bonds-vlans.yaml
# A real system also needs the Secret system-endpoint in this namespace.
apiVersion: v1
kind: Namespace
metadata:
  name: bonds-vlans
---
# The bootstrap leaves mgmt and cluster-host on lo. With a second host they move to a port.
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: controller-0
  namespace: bonds-vlans
spec:
  profile: controller
  overrides:
    bootMAC: "52:54:00:04:00:10"
    interfaces:
      ethernet:
        - {name: lo, class: none, port: {name: lo}, platformNetworks: []}
---
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: controller-1
  namespace: bonds-vlans
spec:
  profile: controller
  overrides:
    bootMAC: "52:54:00:04:00:11"
---
# It has Ceph's third monitor.
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: worker-0
  namespace: bonds-vlans
spec:
  profile: worker
  overrides:
    bootMAC: "52:54:00:04:00:30"
    storage:
      monitor: {size: 20}
---
apiVersion: starlingx.windriver.com/v1
kind: HostProfile
metadata:
  name: site
  namespace: bonds-vlans
spec:
  administrativeState: unlocked
  provisioningMode: static
  interfaces:
    ethernet:
      - {name: eno1, class: none, port: {name: eno1}}
      - {name: eno2, class: none, port: {name: eno2}}
    bond:
      # A host boots from the untagged network.
      - name: bond0
        class: platform
        members: [eno1, eno2]
        mode: 802.3ad
        transmitHashPolicy: layer2+3
        mtu: 9000
        platformNetworks: [pxeboot]
    vlan:
      - {name: mgmt0, class: platform, lower: bond0, vid: 110, platformNetworks: [mgmt]}
      - {name: cluster0, class: platform, lower: bond0, vid: 120, mtu: 9000, platformNetworks: [cluster-host]}
---
apiVersion: starlingx.windriver.com/v1
kind: HostProfile
metadata:
  name: controller
  namespace: bonds-vlans
spec:
  base: site
  personality: controller
  interfaces:
    vlan:
      - {name: oam0, class: platform, lower: bond0, vid: 100, platformNetworks: [oam], maxTxRate: 1000}
  storage:
    osds:
      - {function: osd, path: /dev/sdb}
---
apiVersion: starlingx.windriver.com/v1
kind: HostProfile
metadata:
  name: worker
  namespace: bonds-vlans
spec:
  base: site
  personality: worker
  interfaces:
    ethernet:
      - {name: ens1f0, class: none, port: {name: ens1f0}}
      - {name: ens1f1, class: none, port: {name: ens1f1}}
    bond:
      - {name: data0, class: data, members: [ens1f0, ens1f1], mode: active_standby, dataNetworks: [tenants]}
---
# Rootstock only reads the kinds from here on. Another controller, or the `system` command, applies them.
apiVersion: starlingx.windriver.com/v1
kind: System
metadata:
  name: metro
  namespace: bonds-vlans
spec:
  storage:
    backends:
      - {name: ceph-store, type: ceph, replicationFactor: 2}
---
apiVersion: starlingx.windriver.com/v1
kind: DataNetwork
metadata:
  name: tenants
  namespace: bonds-vlans
spec:
  type: vlan
  mtu: 1500

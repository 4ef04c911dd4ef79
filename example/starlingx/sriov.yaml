# One server whose SR-IOV port is shared between the kernel's driver and DPDK. It has no Ceph.
# Try it with no hardware:
#   rootstock reconcile --sim -f example/starlingx/sriov.yaml
# A real system also needs the Secret system-endpoint in this namespace.
apiVersion: v1
kind: Namespace
metadata:
  name: sriov
---
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: controller-0
  namespace: sriov
spec:
  profile: radio
  match:
    bootMAC: "52:54:00:05:00:10"
---
apiVersion: starlingx.windriver.com/v1
kind: HostProfile
metadata:
  name: radio
  namespace: sriov
spec:
  personality: controller
  subfunctions: [controller, worker]
  administrativeState: unlocked
  labels:
    sriovdp: enabled
  memory:
    - node: 0
      functions:
        - {function: vm, pageSize: 1GB, pageCount: 8}
  interfaces:
    ethernet:
      - {name: lo, class: platform, port: {name: lo}, platformNetworks: [mgmt, cluster-host]}
      - {name: oam0, class: platform, port: {name: eno1}, platformNetworks: [oam]}
      - name: sriov0
        class: pci-sriov
        port: {name: ens2f0}
        vfCount: 32
        vfDriver: netdevice
        dataNetworks: [signalling]
    # These take 24 of the port's 32 functions. It must keep at least one.
    vf:
      - {name: front0, class: pci-sriov, lower: sriov0, vfCount: 16, vfDriver: vfio, dataNetworks: [fronthaul]}
      - name: mid0
        class: pci-sriov
        lower: sriov0
        vfCount: 8
        vfDriver: vfio
        maxTxRate: 500
        dataNetworks: [midhaul]
---
# Rootstock only reads the kinds from here on. Another controller, or the `system` command, applies them.
apiVersion: starlingx.windriver.com/v1
kind: DataNetwork
metadata:
  name: signalling
  namespace: sriov
spec:
  type: vlan
  mtu: 1500
---
apiVersion: starlingx.windriver.com/v1
kind: DataNetwork
metadata:
  name: fronthaul
  namespace: sriov
spec:
  type: vlan
  mtu: 1500
---
apiVersion: starlingx.windriver.com/v1
kind: DataNetwork
metadata:
  name: midhaul
  namespace: sriov
spec:
  type: vlan
  mtu: 1500

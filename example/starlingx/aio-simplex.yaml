# One server that is controller and worker, with a low-latency kernel and its time from PTP.
# Try it with no hardware:
#   rootstock reconcile --sim -f example/starlingx/aio-simplex.yaml
# A real system also needs the Secret system-endpoint in this namespace.
apiVersion: v1
kind: Namespace
metadata:
  name: aio-simplex
---
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: controller-0
  namespace: aio-simplex
spec:
  profile: all-in-one
  match:
    bootMAC: "52:54:00:01:00:10"
  overrides:
    location: cabinet 4
---
apiVersion: starlingx.windriver.com/v1
kind: HostProfile
metadata:
  name: all-in-one
  namespace: aio-simplex
spec:
  personality: controller
  subfunctions: [controller, worker]
  administrativeState: unlocked
  console: ttyS0,115200
  kernel: lowlatency
  clockSynchronization: ptp
  ptpInstances: [clock]
  labels:
    kube-cpu-mgr-policy: static
    site: edge-4
  processors:
    - node: 0
      functions:
        - {function: platform, count: 2}
    - node: 1
      functions:
        - {function: application-isolated, count: 4}
  memory:
    - node: 1
      functions:
        - {function: vm, pageSize: 1GB, pageCount: 16}
  interfaces:
    ethernet:
      - {name: lo, class: platform, port: {name: lo}, platformNetworks: [mgmt, cluster-host]}
      - {name: oam0, class: platform, port: {name: eno1}, platformNetworks: [oam], ptpInterfaces: [clock-source]}
      - {name: data0, class: data, port: {name: eno2}, dataNetworks: [tenants]}
  storage:
    osds:
      - {function: osd, path: /dev/sdb}
    volumeGroups:
      - name: nova-local
        physicalVolumes:
          - {type: partition, path: /dev/sda, size: 100}
    filesystems:
      - {name: docker, size: 60}
---
# Rootstock only reads the kinds from here on. Another controller, or the `system` command, applies them.
apiVersion: starlingx.windriver.com/v1
kind: System
metadata:
  name: edge-4
  namespace: aio-simplex
spec:
  storage:
    backends:
      - {name: ceph-store, type: ceph, replicationFactor: 1}
---
apiVersion: starlingx.windriver.com/v1
kind: DataNetwork
metadata:
  name: tenants
  namespace: aio-simplex
spec:
  type: vlan
  mtu: 1500
---
apiVersion: starlingx.windriver.com/v1
kind: PtpInstance
metadata:
  name: clock
  namespace: aio-simplex
spec:
  service: ptp4l
---
apiVersion: starlingx.windriver.com/v1
kind: PtpInterface
metadata:
  name: clock-source
  namespace: aio-simplex
spec:
  ptpinstance: clock

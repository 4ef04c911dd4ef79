# A standard system: two controllers, two storage hosts with their journals on NVMe, and two workers.
# Try it with no hardware:
#   rootstock reconcile --sim -f example/starlingx/dedicated-storage.yaml
# A real system also needs the Secret system-endpoint in this namespace.
apiVersion: v1
kind: Namespace
metadata:
  name: dedicated-storage
---
# The bootstrap leaves mgmt and cluster-host on lo. With a second host they move to a port.
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: controller-0
  namespace: dedicated-storage
spec:
  profile: controller
  overrides:
    bootMAC: "52:54:00:03:00:10"
    interfaces:
      ethernet:
        - {name: lo, class: none, port: {name: lo}, platformNetworks: []}
---
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: controller-1
  namespace: dedicated-storage
spec:
  profile: controller
  overrides:
    bootMAC: "52:54:00:03:00:11"
---
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: storage-0
  namespace: dedicated-storage
spec:
  profile: storage
  overrides:
    bootMAC: "52:54:00:03:00:20"
---
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: storage-1
  namespace: dedicated-storage
spec:
  profile: storage
  overrides:
    bootMAC: "52:54:00:03:00:21"
---
# Its BMC switches it on.
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: worker-0
  namespace: dedicated-storage
spec:
  profile: worker
  overrides:
    bootMAC: "52:54:00:03:00:30"
    powerOn: true
    boardManagement:
      type: ipmi
      address: 198.51.100.30
      credentials:
        password: {secret: bmc}
---
# It is claimed once someone has switched it on.
apiVersion: starlingx.windriver.com/v1
kind: Host
metadata:
  name: worker-1
  namespace: dedicated-storage
spec:
  profile: worker
  match:
    bootMAC: "52:54:00:03:00:31"
  overrides:
    provisioningMode: dynamic
---
apiVersion: starlingx.windriver.com/v1
kind: HostProfile
metadata:
  name: site
  namespace: dedicated-storage
spec:
  administrativeState: unlocked
  provisioningMode: static
  console: ttyS0,115200
  interfaces:
    ethernet:
      - {name: mgmt0, class: platform, port: {name: eno1}, platformNetworks: [mgmt, cluster-host]}
---
apiVersion: starlingx.windriver.com/v1
kind: HostProfile
metadata:
  name: controller
  namespace: dedicated-storage
spec:
  base: site
  personality: controller
  interfaces:
    ethernet:
      - {name: oam0, class: platform, port: {name: eno2}, platformNetworks: [oam]}
  storage:
    filesystems:
      - {name: backup, size: 50}
---
apiVersion: starlingx.windriver.com/v1
kind: HostProfile
metadata:
  name: storage
  namespace: dedicated-storage
spec:
  base: site
  personality: storage
  storage:
    osds:
      - {function: journal, path: /dev/nvme0n1}
      - {function: osd, path: /dev/sdb, journal: {location: /dev/nvme0n1, size: 2}}
      - {function: osd, path: /dev/sdc, journal: {location: /dev/nvme0n1, size: 2}}
---
apiVersion: starlingx.windriver.com/v1
kind: HostProfile
metadata:
  name: worker
  namespace: dedicated-storage
spec:
  base: site
  personality: worker
  labels:
    openstack-compute-node: enabled
  interfaces:
    ethernet:
      - {name: data0, class: data, port: {name: ens1f0}, dataNetworks: [tenants]}
  storage:
    volumeGroups:
      - name: nova-local
        physicalVolumes:
          - {type: disk, path: /dev/sdb}
---
apiVersion: v1
kind: Secret
metadata:
  name: bmc
  namespace: dedicated-storage
stringData:
  username: operator
  password: my-bmc-password
---
# Rootstock only reads the kinds from here on. Another controller, or the `system` command, applies them.
apiVersion: starlingx.windriver.com/v1
kind: System
metadata:
  name: campus
  namespace: dedicated-storage
spec:
  storage:
    backends:
      - {name: ceph-store, type: ceph, replicationFactor: 2}
---
apiVersion: starlingx.windriver.com/v1
kind: DataNetwork
metadata:
  name: tenants
  namespace: dedicated-storage
spec:
  type: vlan
  mtu: 1500

# Written by `make crds`, from src/starlingx/.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: hosts.starlingx.windriver.com
spec:
  group: starlingx.windriver.com
  names:
    kind: Host
    listKind: HostList
    plural: hosts
    singular: host
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.administrativeState
      name: administrative
      type: string
    - jsonPath: .status.operationalStatus
      name: operational
      type: string
    - jsonPath: .status.availabilityStatus
      name: availability
      type: string
    - jsonPath: .spec.profile
      name: profile
      type: string
    - jsonPath: .status.inSync
      name: insync
      type: boolean
    - jsonPath: .status.deploymentScope
      name: scope
      type: string
    - jsonPath: .status.reconciled
      name: reconciled
      type: boolean
    name: v1
    schema:
      openAPIV3Schema:
        description: A server of a StarlingX system. Its name is the hostname.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What is wanted.
            properties:
              match:
                description: How to recognise the server while it has no name. All that is given must hold.
                properties:
                  boardManagement:
                    description: Its BMC.
                    properties:
                      address:
                        description: Its IP address.
                        type: string
                      type:
                        description: Its protocol.
                        enum:
                        - none
                        - bmc
                        - dynamic
                        - ipmi
                        - redfish
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give the BMC's address
                      rule: has(self.address)
                  bootMAC:
                    description: The MAC address that it boots from.
                    pattern: ^([0-9a-fA-Z]{2}[:-]){5}([0-9a-fA-Z]{2})$
                    type: string
                  dmi:
                    description: What its firmware says of it.
                    properties:
                      assetTag:
                        description: The asset tag.
                        maxLength: 255
                        type: string
                      serialNumber:
                        description: The serial number.
                        maxLength: 255
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give both serialNumber and assetTag
                      rule: has(self.serialNumber) && has(self.assetTag)
                type: object
                x-kubernetes-validations:
                - message: give at least one of bootMAC, boardManagement and dmi
                  rule: has(self.bootMAC) || has(self.boardManagement) || has(self.dmi)
              overrides:
                description: Settings that outrank the profile's. A `base` here is not followed.
                properties:
                  addresses:
                    description: Its static addresses.
                    items:
                      description: A static address.
                      properties:
                        address:
                          description: An IPv4 or IPv6 address.
                          type: string
                        interface:
                          description: The name of its interface.
                          maxLength: 255
                          pattern: ^[a-zA-Z0-9\-_\.]+$
                          type: string
                        prefix:
                          description: The length of its subnet's prefix.
                          format: int64
                          maximum: 128
                          minimum: 1
                          type: integer
                      required:
                      - interface
                      - address
                      - prefix
                      type: object
                    type: array
                  administrativeState:
                    description: Whether it is to be in service. Without this it is neither locked nor unlocked.
                    enum:
                    - locked
                    - unlocked
                    type: string
                  appArmor:
                    description: "`enabled` or `disabled`."
                    type: string
                  base:
                    description: The name of a HostProfile that this one builds on.
                    type: string
                  boardManagement:
                    description: Its BMC. Without this, one that it has is removed.
                    properties:
                      address:
                        description: Its IP address.
                        type: string
                      credentials:
                        description: How to log in to it.
                        properties:
                          password:
                            description: By user name and password.
                            properties:
                              secret:
                                description: A Secret in this namespace, with the keys `username` and `password`.
                                type: string
                            required:
                            - secret
                            type: object
                        type: object
                      type:
                        description: Its protocol. `bmc` is an old word for `dynamic`.
                        enum:
                        - none
                        - bmc
                        - dynamic
                        - ipmi
                        - redfish
                        type: string
                    type: object
                  bootDevice:
                    description: The disk that it boots from.
                    maxLength: 4095
                    pattern: ^/dev/.+$
                    type: string
                  bootMAC:
                    description: The MAC address that it boots from.
                    pattern: ^([0-9a-fA-Z]{2}[:-]){5}([0-9a-fA-Z]{2})$
                    type: string
                  clockSynchronization:
                    description: Where its time comes from.
                    enum:
                    - ntp
                    - ptp
                    type: string
                  console:
                    description: The kernel's console, such as `ttyS0,115200`.
                    pattern: >-
                      ^(|tty[0-9]+|ttyS[0-9]+(,\d+([a-zA-Z0-9]+)?)?|ttyUSB[0-9]+(,\d+([a-zA-Z0-9]+))?|lp[0-9]+)$
                    type: string
                  hwSettle:
                    description: How many seconds its boot waits for slow hardware.
                    pattern: ^[0-9]+$
                    type: string
                  installOutput:
                    description: How the installer shows itself.
                    enum:
                    - text
                    - graphical
                    type: string
                  interfaces:
                    description: Its network interfaces.
                    properties:
                      bond:
                        description: Aggregates of ports.
                        items:
                          description: A bond.
                          properties:
                            class:
                              description: What it is for.
                              enum:
                              - platform
                              - data
                              - pci-sriov
                              - pci-passthrough
                              - none
                              type: string
                            dataNetworks:
                              description: The data networks that it carries.
                              items:
                                maxLength: 255
                                pattern: ^[a-zA-Z0-9\-_]+$
                                type: string
                              nullable: true
                              type: array
                            maxRxRate:
                              description: The most that it receives, in Mbit/s. 0 is no limit.
                              format: int64
                              type: integer
                            maxTxRate:
                              description: The most that it sends, in Mbit/s. 0 is no limit.
                              format: int64
                              type: integer
                            members:
                              description: The ethernet interfaces that it joins, by name.
                              items:
                                type: string
                              type: array
                            mode:
                              description: How they share the traffic.
                              enum:
                              - balanced
                              - active_standby
                              - 802.3ad
                              type: string
                            mtu:
                              description: Its MTU. A bond's members have the bond's.
                              format: int64
                              maximum: 9216
                              minimum: 576
                              type: integer
                            name:
                              description: The interface's name.
                              maxLength: 255
                              pattern: ^[a-zA-Z0-9\-_\.]+$
                              type: string
                            platformNetworks:
                              description: >-
                                The platform networks that it carries, or for the class `data`, the pools that
                                its addresses come from.
                              items:
                                maxLength: 255
                                pattern: ^[a-zA-Z0-9\-_]+$
                                type: string
                              nullable: true
                              type: array
                            primaryReselect:
                              description: "When the primary member takes over again in `active_standby`: `always`, `better` or `failure`."
                              type: string
                            ptpInterfaces:
                              description: The PTP interfaces that it belongs to, by name.
                              items:
                                maxLength: 255
                                pattern: ^[a-zA-Z0-9\-_]+$
                                type: string
                              nullable: true
                              type: array
                            ptpRole:
                              description: Its part in PTP.
                              enum:
                              - master
                              - slave
                              - none
                              type: string
                            transmitHashPolicy:
                              description: How a member is chosen for a packet, in any mode but `active_standby`.
                              enum:
                              - layer2
                              - layer2+3
                              type: string
                            uuid:
                              description: Its UUID in sysinv. Captured defaults have it; in a profile it means nothing.
                              type: string
                          required:
                          - name
                          - class
                          - members
                          - mode
                          type: object
                        type: array
                      ethernet:
                        description: One for each port, and those that sit on an SR-IOV port.
                        items:
                          description: An ethernet interface.
                          properties:
                            class:
                              description: What it is for.
                              enum:
                              - platform
                              - data
                              - pci-sriov
                              - pci-passthrough
                              - none
                              type: string
                            dataNetworks:
                              description: The data networks that it carries.
                              items:
                                maxLength: 255
                                pattern: ^[a-zA-Z0-9\-_]+$
                                type: string
                              nullable: true
                              type: array
                            lower:
                              description: The SR-IOV interface that it sits on, if it has no port of its own.
                              pattern: ^[a-zA-Z0-9\-_\.]+$
                              type: string
                            maxRxRate:
                              description: The most that it receives, in Mbit/s. 0 is no limit.
                              format: int64
                              type: integer
                            maxTxRate:
                              description: The most that it sends, in Mbit/s. 0 is no limit.
                              format: int64
                              type: integer
                            mtu:
                              description: Its MTU. A bond's members have the bond's.
                              format: int64
                              maximum: 9216
                              minimum: 576
                              type: integer
                            name:
                              description: The interface's name.
                              maxLength: 255
                              pattern: ^[a-zA-Z0-9\-_\.]+$
                              type: string
                            ovsAccess:
                              description: Whether Open vSwitch reaches the network through it. It needs `lower`.
                              type: boolean
                            platformNetworks:
                              description: >-
                                The platform networks that it carries, or for the class `data`, the pools that
                                its addresses come from.
                              items:
                                maxLength: 255
                                pattern: ^[a-zA-Z0-9\-_]+$
                                type: string
                              nullable: true
                              type: array
                            port:
                              description: Its port. With `lower`, any name will do.
                              properties:
                                name:
                                  description: Its name, such as `enp0s3`, or `lo`.
                                  maxLength: 255
                                  pattern: ^[a-zA-Z0-9\-_]+$
                                  type: string
                              required:
                              - name
                              type: object
                            ptpInterfaces:
                              description: The PTP interfaces that it belongs to, by name.
                              items:
                                maxLength: 255
                                pattern: ^[a-zA-Z0-9\-_]+$
                                type: string
                              nullable: true
                              type: array
                            ptpRole:
                              description: Its part in PTP.
                              enum:
                              - master
                              - slave
                              - none
                              type: string
                            uuid:
                              description: Its UUID in sysinv. Captured defaults have it; in a profile it means nothing.
                              type: string
                            vfCount:
                              description: How many virtual functions a port of the class `pci-sriov` has.
                              format: int64
                              maximum: 128
                              minimum: 1
                              type: integer
                            vfDriver:
                              description: "Their driver: `netdevice` or `vfio`."
                              type: string
                          required:
                          - name
                          - class
                          - port
                          type: object
                        type: array
                      vf:
                        description: Shares of an SR-IOV port's virtual functions.
                        items:
                          description: An interface of virtual functions.
                          properties:
                            class:
                              description: What it is for.
                              enum:
                              - platform
                              - data
                              - pci-sriov
                              - pci-passthrough
                              - none
                              type: string
                            dataNetworks:
                              description: The data networks that it carries.
                              items:
                                maxLength: 255
                                pattern: ^[a-zA-Z0-9\-_]+$
                                type: string
                              nullable: true
                              type: array
                            lower:
                              description: The SR-IOV interface that they are taken from. It must keep one.
                              pattern: ^[a-zA-Z0-9\-_\.]+$
                              type: string
                            maxRxRate:
                              description: The most that it receives, in Mbit/s. 0 is no limit.
                              format: int64
                              type: integer
                            maxTxRate:
                              description: The most that it sends, in Mbit/s. 0 is no limit.
                              format: int64
                              type: integer
                            mtu:
                              description: Its MTU. A bond's members have the bond's.
                              format: int64
                              maximum: 9216
                              minimum: 576
                              type: integer
                            name:
                              description: The interface's name.
                              maxLength: 255
                              pattern: ^[a-zA-Z0-9\-_\.]+$
                              type: string
                            platformNetworks:
                              description: >-
                                The platform networks that it carries, or for the class `data`, the pools that
                                its addresses come from.
                              items:
                                maxLength: 255
                                pattern: ^[a-zA-Z0-9\-_]+$
                                type: string
                              nullable: true
                              type: array
                            ptpInterfaces:
                              description: The PTP interfaces that it belongs to, by name.
                              items:
                                maxLength: 255
                                pattern: ^[a-zA-Z0-9\-_]+$
                                type: string
                              nullable: true
                              type: array
                            ptpRole:
                              description: Its part in PTP.
                              enum:
                              - master
                              - slave
                              - none
                              type: string
                            uuid:
                              description: Its UUID in sysinv. Captured defaults have it; in a profile it means nothing.
                              type: string
                            vfCount:
                              description: How many it takes.
                              format: int64
                              maximum: 256
                              minimum: 1
                              type: integer
                            vfDriver:
                              description: "Their driver: `netdevice` or `vfio`."
                              type: string
                          required:
                          - name
                          - class
                          - lower
                          - vfCount
                          type: object
                        type: array
                      vlan:
                        description: Tagged interfaces.
                        items:
                          description: A VLAN interface.
                          properties:
                            class:
                              description: What it is for.
                              enum:
                              - platform
                              - data
                              - pci-sriov
                              - pci-passthrough
                              - none
                              type: string
                            dataNetworks:
                              description: The data networks that it carries.
                              items:
                                maxLength: 255
                                pattern: ^[a-zA-Z0-9\-_]+$
                                type: string
                              nullable: true
                              type: array
                            lower:
                              description: The interface that it sits on.
                              pattern: ^[a-zA-Z0-9\-_\.]+$
                              type: string
                            maxRxRate:
                              description: The most that it receives, in Mbit/s. 0 is no limit.
                              format: int64
                              type: integer
                            maxTxRate:
                              description: The most that it sends, in Mbit/s. 0 is no limit.
                              format: int64
                              type: integer
                            mtu:
                              description: Its MTU. A bond's members have the bond's.
                              format: int64
                              maximum: 9216
                              minimum: 576
                              type: integer
                            name:
                              description: The interface's name.
                              maxLength: 255
                              pattern: ^[a-zA-Z0-9\-_\.]+$
                              type: string
                            platformNetworks:
                              description: >-
                                The platform networks that it carries, or for the class `data`, the pools that
                                its addresses come from.
                              items:
                                maxLength: 255
                                pattern: ^[a-zA-Z0-9\-_]+$
                                type: string
                              nullable: true
                              type: array
                            ptpInterfaces:
                              description: The PTP interfaces that it belongs to, by name.
                              items:
                                maxLength: 255
                                pattern: ^[a-zA-Z0-9\-_]+$
                                type: string
                              nullable: true
                              type: array
                            ptpRole:
                              description: Its part in PTP.
                              enum:
                              - master
                              - slave
                              - none
                              type: string
                            uuid:
                              description: Its UUID in sysinv. Captured defaults have it; in a profile it means nothing.
                              type: string
                            vid:
                              description: Its tag.
                              format: int64
                              maximum: 4095
                              minimum: 1
                              type: integer
                          required:
                          - name
                          - class
                          - lower
                          - vid
                          type: object
                        type: array
                    type: object
                  kernel:
                    description: The kernel of a host with the worker subfunction.
                    enum:
                    - standard
                    - lowlatency
                    type: string
                  labels:
                    additionalProperties:
                      type: string
                    description: The labels of its Kubernetes node.
                    type: object
                  location:
                    description: Where it stands, in any words.
                    type: string
                  maxCPUMhzConfigured:
                    description: The highest frequency of its processors, in MHz.
                    pattern: ^[1-9][0-9]*$
                    type: string
                  memory:
                    description: Memory that is set aside, for each NUMA node.
                    items:
                      description: The memory of one NUMA node.
                      properties:
                        functions:
                          description: What its memory is for.
                          items:
                            description: Pages with one purpose and size.
                            properties:
                              function:
                                description: The purpose.
                                enum:
                                - platform
                                - vm
                                - vswitch
                                type: string
                              pageCount:
                                description: How many pages.
                                format: int64
                                type: integer
                              pageSize:
                                description: "`4KB` for the platform, and one of the others for the rest."
                                enum:
                                - 4KB
                                - 2MB
                                - 1GB
                                type: string
                            required:
                            - function
                            - pageSize
                            - pageCount
                            type: object
                          type: array
                        node:
                          description: The node's number.
                          format: int64
                          maximum: 7
                          minimum: 0
                          type: integer
                      required:
                      - node
                      - functions
                      type: object
                    type: array
                  personality:
                    description: The host's role. It cannot change once the host is installed.
                    enum:
                    - controller
                    - worker
                    - storage
                    - controller-worker
                    type: string
                  powerOn:
                    description: Whether it is to have power. This needs a BMC, and a locked host.
                    type: boolean
                  processors:
                    description: Cores that are set aside, for each NUMA node.
                    items:
                      description: The cores of one NUMA node.
                      properties:
                        functions:
                          description: What its cores are for. Applications get the rest.
                          items:
                            description: Cores with one purpose.
                            properties:
                              count:
                                description: How many physical cores.
                                format: int64
                                maximum: 1024
                                minimum: 0
                                type: integer
                              function:
                                description: The purpose.
                                enum:
                                - platform
                                - shared
                                - vswitch
                                - application-isolated
                                - application
                                type: string
                            required:
                            - function
                            - count
                            type: object
                          type: array
                        node:
                          description: The node's number.
                          format: int64
                          maximum: 7
                          minimum: 0
                          type: integer
                      required:
                      - node
                      - functions
                      type: object
                    type: array
                  provisioningMode:
                    description: "`static` adds the host by its `bootMAC`. `dynamic`, the default, waits for it to show up."
                    enum:
                    - static
                    - dynamic
                    type: string
                  ptpInstances:
                    description: The PTP instances that run on it, by name.
                    items:
                      maxLength: 255
                      pattern: ^[a-zA-Z0-9\-_]+$
                      type: string
                    type: array
                  rootDevice:
                    description: The disk for its root file system.
                    maxLength: 4095
                    pattern: ^/dev/.+$
                    type: string
                  routes:
                    description: Its static routes.
                    items:
                      description: A static route.
                      properties:
                        gateway:
                          description: The next hop, in one of the interface's subnets.
                          type: string
                        interface:
                          description: The name of its interface.
                          maxLength: 255
                          pattern: ^[a-zA-Z0-9\-_\.]+$
                          type: string
                        metric:
                          description: Its cost, by default 1.
                          format: int64
                          maximum: 255
                          minimum: 1
                          type: integer
                        prefix:
                          description: The length of the destination's prefix.
                          format: int64
                          maximum: 128
                          minimum: 0
                          type: integer
                        subnet:
                          description: The destination's address.
                          type: string
                      required:
                      - interface
                      - subnet
                      - prefix
                      - gateway
                      type: object
                    type: array
                  storage:
                    description: What its disks are used for.
                    properties:
                      filesystems:
                        description: File systems. They can grow, and not shrink.
                        items:
                          description: A file system of the host.
                          properties:
                            name:
                              description: Its name. The last three are made if they are missing.
                              enum:
                              - backup
                              - docker
                              - scratch
                              - kubelet
                              - log
                              - root
                              - var
                              - image-conversion
                              - instances
                              - ceph
                              type: string
                            size:
                              description: Its size, in GiB.
                              format: int64
                              minimum: 1
                              type: integer
                          required:
                          - name
                          - size
                          type: object
                        nullable: true
                        type: array
                      monitor:
                        description: The third Ceph monitor of a standard system, on a worker.
                        properties:
                          size:
                            description: Its room, in GiB.
                            format: int64
                            maximum: 40
                            minimum: 20
                            type: integer
                        type: object
                      osds:
                        description: Disks for Ceph.
                        items:
                          description: A disk for Ceph.
                          properties:
                            cluster:
                              description: Its Ceph cluster, by default `ceph_cluster`.
                              maxLength: 255
                              type: string
                            function:
                              description: Whether it holds data or journals.
                              enum:
                              - osd
                              - journal
                              type: string
                            journal:
                              description: Its journal, if that is on another disk.
                              properties:
                                location:
                                  description: The path of a disk with the function `journal`.
                                  maxLength: 255
                                  type: string
                                size:
                                  description: Its size, in GiB.
                                  format: int64
                                  minimum: 1
                                  type: integer
                              required:
                              - location
                              - size
                              type: object
                            path:
                              description: The disk, by path or device node.
                              maxLength: 4095
                              pattern: ^/dev/.+$
                              type: string
                          required:
                          - function
                          - path
                          type: object
                        nullable: true
                        type: array
                      volumeGroups:
                        description: LVM volume groups. They are made and extended, and never removed.
                        items:
                          description: An LVM volume group.
                          properties:
                            lvmFunction:
                              description: Whether the LVM CSI driver takes volumes from it.
                              enum:
                              - lvm-csi
                              - none
                              type: string
                            lvmPoolSize:
                              description: The size of that driver's thin pool in `cgts-vg`, in GiB.
                              format: int64
                              minimum: 1
                              type: integer
                            lvmType:
                              description: How its volumes are provisioned. It counts when the group is made.
                              enum:
                              - thin
                              - thick
                              type: string
                            name:
                              description: "`nova-local`, `cgts-vg` or `cinder-volumes`; with `lvmFunction`, any name."
                              maxLength: 255
                              pattern: ^[a-zA-Z0-9\-_]+$
                              type: string
                            physicalVolumes:
                              description: What it is made of.
                              items:
                                description: A disk, or a partition on it.
                                properties:
                                  path:
                                    description: The disk, by path or device node.
                                    maxLength: 255
                                    type: string
                                  size:
                                    description: A partition's size, in GiB.
                                    format: int64
                                    minimum: 1
                                    type: integer
                                  type:
                                    description: Which of the two.
                                    enum:
                                    - disk
                                    - partition
                                    type: string
                                required:
                                - type
                                - path
                                type: object
                              type: array
                          required:
                          - name
                          - physicalVolumes
                          type: object
                        nullable: true
                        type: array
                    type: object
                  subfunctions:
                    description: The roles that it has software for. They cannot change either.
                    items:
                      enum:
                      - controller
                      - worker
                      - storage
                      - lowlatency
                      type: string
                    type: array
                type: object
              profile:
                description: The name of a HostProfile in this namespace.
                type: string
            required:
            - profile
            type: object
          status:
            description: What was last observed.
            properties:
              administrativeState:
                description: Whether it is locked.
                type: string
              availabilityStatus:
                description: Whether it is online, available, degraded and so on.
                type: string
              configurationUpdated:
                description: Whether the Host has been edited since it was last in sync.
                type: boolean
              defaults:
                description: >-
                  Its settings before the first change, as a profile in JSON. A setting that no
                  profile gives returns to these.
                type: string
              delta:
                description: Why it is not in sync, and what is left to change.
                type: string
              deploymentScope:
                default: bootstrap
                description: The scope that the manifest was last applied with.
                enum:
                - bootstrap
                - principal
                - Bootstrap
                - Principal
                - BOOTSTRAP
                - PRINCIPAL
                type: string
              hostProfileConfigurationUpdated:
                description: Likewise for the profile that it names.
                type: boolean
              id:
                description: Its UUID in sysinv.
                type: string
              inSync:
                description: Whether nothing is left to change.
                type: boolean
              observedGeneration:
                description: The Host's generation when it was last looked at.
                format: int64
                type: integer
              observedHostProfileGeneration:
                description: Likewise for the profile that it names.
                format: int64
                type: integer
              operationalStatus:
                description: Whether it is enabled.
                type: string
              reconciled:
                description: Whether it has ever been in sync.
                type: boolean
              strategyRequired:
                default: not_required
                description: What a day-2 strategy would have to do. Rootstock asks for none.
                enum:
                - not_required
                - lock_required
                - unlock_required
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: hostprofiles.starlingx.windriver.com
spec:
  group: starlingx.windriver.com
  names:
    kind: HostProfile
    listKind: HostProfileList
    plural: hostprofiles
    singular: hostprofile
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.base
      name: base
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: Settings that hosts share.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What is wanted.
            properties:
              addresses:
                description: Its static addresses.
                items:
                  description: A static address.
                  properties:
                    address:
                      description: An IPv4 or IPv6 address.
                      type: string
                    interface:
                      description: The name of its interface.
                      maxLength: 255
                      pattern: ^[a-zA-Z0-9\-_\.]+$
                      type: string
                    prefix:
                      description: The length of its subnet's prefix.
                      format: int64
                      maximum: 128
                      minimum: 1
                      type: integer
                  required:
                  - interface
                  - address
                  - prefix
                  type: object
                type: array
              administrativeState:
                description: Whether it is to be in service. Without this it is neither locked nor unlocked.
                enum:
                - locked
                - unlocked
                type: string
              appArmor:
                description: "`enabled` or `disabled`."
                type: string
              base:
                description: The name of a HostProfile that this one builds on.
                type: string
                x-kubernetes-validations:
                - message: name a profile, or leave base out
                  rule: self != ''
              boardManagement:
                description: Its BMC. Without this, one that it has is removed.
                properties:
                  address:
                    description: Its IP address.
                    type: string
                  credentials:
                    description: How to log in to it.
                    properties:
                      password:
                        description: By user name and password.
                        properties:
                          secret:
                            description: A Secret in this namespace, with the keys `username` and `password`.
                            type: string
                        required:
                        - secret
                        type: object
                    type: object
                  type:
                    description: Its protocol. `bmc` is an old word for `dynamic`.
                    enum:
                    - none
                    - bmc
                    - dynamic
                    - ipmi
                    - redfish
                    type: string
                type: object
              bootDevice:
                description: The disk that it boots from.
                maxLength: 4095
                pattern: ^/dev/.+$
                type: string
              bootMAC:
                description: The MAC address that it boots from.
                pattern: ^([0-9a-fA-Z]{2}[:-]){5}([0-9a-fA-Z]{2})$
                type: string
              clockSynchronization:
                description: Where its time comes from.
                enum:
                - ntp
                - ptp
                type: string
              console:
                description: The kernel's console, such as `ttyS0,115200`.
                pattern: >-
                  ^(|tty[0-9]+|ttyS[0-9]+(,\d+([a-zA-Z0-9]+)?)?|ttyUSB[0-9]+(,\d+([a-zA-Z0-9]+))?|lp[0-9]+)$
                type: string
              hwSettle:
                description: How many seconds its boot waits for slow hardware.
                pattern: ^[0-9]+$
                type: string
              installOutput:
                description: How the installer shows itself.
                enum:
                - text
                - graphical
                type: string
              interfaces:
                description: Its network interfaces.
                properties:
                  bond:
                    description: Aggregates of ports.
                    items:
                      description: A bond.
                      properties:
                        class:
                          description: What it is for.
                          enum:
                          - platform
                          - data
                          - pci-sriov
                          - pci-passthrough
                          - none
                          type: string
                        dataNetworks:
                          description: The data networks that it carries.
                          items:
                            maxLength: 255
                            pattern: ^[a-zA-Z0-9\-_]+$
                            type: string
                          nullable: true
                          type: array
                        maxRxRate:
                          description: The most that it receives, in Mbit/s. 0 is no limit.
                          format: int64
                          type: integer
                        maxTxRate:
                          description: The most that it sends, in Mbit/s. 0 is no limit.
                          format: int64
                          type: integer
                        members:
                          description: The ethernet interfaces that it joins, by name.
                          items:
                            type: string
                          type: array
                        mode:
                          description: How they share the traffic.
                          enum:
                          - balanced
                          - active_standby
                          - 802.3ad
                          type: string
                        mtu:
                          description: Its MTU. A bond's members have the bond's.
                          format: int64
                          maximum: 9216
                          minimum: 576
                          type: integer
                        name:
                          description: The interface's name.
                          maxLength: 255
                          pattern: ^[a-zA-Z0-9\-_\.]+$
                          type: string
                        platformNetworks:
                          description: >-
                            The platform networks that it carries, or for the class `data`, the pools that
                            its addresses come from.
                          items:
                            maxLength: 255
                            pattern: ^[a-zA-Z0-9\-_]+$
                            type: string
                          nullable: true
                          type: array
                        primaryReselect:
                          description: "When the primary member takes over again in `active_standby`: `always`, `better` or `failure`."
                          type: string
                        ptpInterfaces:
                          description: The PTP interfaces that it belongs to, by name.
                          items:
                            maxLength: 255
                            pattern: ^[a-zA-Z0-9\-_]+$
                            type: string
                          nullable: true
                          type: array
                        ptpRole:
                          description: Its part in PTP.
                          enum:
                          - master
                          - slave
                          - none
                          type: string
                        transmitHashPolicy:
                          description: How a member is chosen for a packet, in any mode but `active_standby`.
                          enum:
                          - layer2
                          - layer2+3
                          type: string
                        uuid:
                          description: Its UUID in sysinv. Captured defaults have it; in a profile it means nothing.
                          type: string
                      required:
                      - name
                      - class
                      - members
                      - mode
                      type: object
                    type: array
                  ethernet:
                    description: One for each port, and those that sit on an SR-IOV port.
                    items:
                      description: An ethernet interface.
                      properties:
                        class:
                          description: What it is for.
                          enum:
                          - platform
                          - data
                          - pci-sriov
                          - pci-passthrough
                          - none
                          type: string
                        dataNetworks:
                          description: The data networks that it carries.
                          items:
                            maxLength: 255
                            pattern: ^[a-zA-Z0-9\-_]+$
                            type: string
                          nullable: true
                          type: array
                        lower:
                          description: The SR-IOV interface that it sits on, if it has no port of its own.
                          pattern: ^[a-zA-Z0-9\-_\.]+$
                          type: string
                        maxRxRate:
                          description: The most that it receives, in Mbit/s. 0 is no limit.
                          format: int64
                          type: integer
                        maxTxRate:
                          description: The most that it sends, in Mbit/s. 0 is no limit.
                          format: int64
                          type: integer
                        mtu:
                          description: Its MTU. A bond's members have the bond's.
                          format: int64
                          maximum: 9216
                          minimum: 576
                          type: integer
                        name:
                          description: The interface's name.
                          maxLength: 255
                          pattern: ^[a-zA-Z0-9\-_\.]+$
                          type: string
                        ovsAccess:
                          description: Whether Open vSwitch reaches the network through it. It needs `lower`.
                          type: boolean
                        platformNetworks:
                          description: >-
                            The platform networks that it carries, or for the class `data`, the pools that
                            its addresses come from.
                          items:
                            maxLength: 255
                            pattern: ^[a-zA-Z0-9\-_]+$
                            type: string
                          nullable: true
                          type: array
                        port:
                          description: Its port. With `lower`, any name will do.
                          properties:
                            name:
                              description: Its name, such as `enp0s3`, or `lo`.
                              maxLength: 255
                              pattern: ^[a-zA-Z0-9\-_]+$
                              type: string
                          required:
                          - name
                          type: object
                        ptpInterfaces:
                          description: The PTP interfaces that it belongs to, by name.
                          items:
                            maxLength: 255
                            pattern: ^[a-zA-Z0-9\-_]+$
                            type: string
                          nullable: true
                          type: array
                        ptpRole:
                          description: Its part in PTP.
                          enum:
                          - master
                          - slave
                          - none
                          type: string
                        uuid:
                          description: Its UUID in sysinv. Captured defaults have it; in a profile it means nothing.
                          type: string
                        vfCount:
                          description: How many virtual functions a port of the class `pci-sriov` has.
                          format: int64
                          maximum: 128
                          minimum: 1
                          type: integer
                        vfDriver:
                          description: "Their driver: `netdevice` or `vfio`."
                          type: string
                      required:
                      - name
                      - class
                      - port
                      type: object
                    type: array
                  vf:
                    description: Shares of an SR-IOV port's virtual functions.
                    items:
                      description: An interface of virtual functions.
                      properties:
                        class:
                          description: What it is for.
                          enum:
                          - platform
                          - data
                          - pci-sriov
                          - pci-passthrough
                          - none
                          type: string
                        dataNetworks:
                          description: The data networks that it carries.
                          items:
                            maxLength: 255
                            pattern: ^[a-zA-Z0-9\-_]+$
                            type: string
                          nullable: true
                          type: array
                        lower:
                          description: The SR-IOV interface that they are taken from. It must keep one.
                          pattern: ^[a-zA-Z0-9\-_\.]+$
                          type: string
                        maxRxRate:
                          description: The most that it receives, in Mbit/s. 0 is no limit.
                          format: int64
                          type: integer
                        maxTxRate:
                          description: The most that it sends, in Mbit/s. 0 is no limit.
                          format: int64
                          type: integer
                        mtu:
                          description: Its MTU. A bond's members have the bond's.
                          format: int64
                          maximum: 9216
                          minimum: 576
                          type: integer
                        name:
                          description: The interface's name.
                          maxLength: 255
                          pattern: ^[a-zA-Z0-9\-_\.]+$
                          type: string
                        platformNetworks:
                          description: >-
                            The platform networks that it carries, or for the class `data`, the pools that
                            its addresses come from.
                          items:
                            maxLength: 255
                            pattern: ^[a-zA-Z0-9\-_]+$
                            type: string
                          nullable: true
                          type: array
                        ptpInterfaces:
                          description: The PTP interfaces that it belongs to, by name.
                          items:
                            maxLength: 255
                            pattern: ^[a-zA-Z0-9\-_]+$
                            type: string
                          nullable: true
                          type: array
                        ptpRole:
                          description: Its part in PTP.
                          enum:
                          - master
                          - slave
                          - none
                          type: string
                        uuid:
                          description: Its UUID in sysinv. Captured defaults have it; in a profile it means nothing.
                          type: string
                        vfCount:
                          description: How many it takes.
                          format: int64
                          maximum: 256
                          minimum: 1
                          type: integer
                        vfDriver:
                          description: "Their driver: `netdevice` or `vfio`."
                          type: string
                      required:
                      - name
                      - class
                      - lower
                      - vfCount
                      type: object
                    type: array
                  vlan:
                    description: Tagged interfaces.
                    items:
                      description: A VLAN interface.
                      properties:
                        class:
                          description: What it is for.
                          enum:
                          - platform
                          - data
                          - pci-sriov
                          - pci-passthrough
                          - none
                          type: string
                        dataNetworks:
                          description: The data networks that it carries.
                          items:
                            maxLength: 255
                            pattern: ^[a-zA-Z0-9\-_]+$
                            type: string
                          nullable: true
                          type: array
                        lower:
                          description: The interface that it sits on.
                          pattern: ^[a-zA-Z0-9\-_\.]+$
                          type: string
                        maxRxRate:
                          description: The most that it receives, in Mbit/s. 0 is no limit.
                          format: int64
                          type: integer
                        maxTxRate:
                          description: The most that it sends, in Mbit/s. 0 is no limit.
                          format: int64
                          type: integer
                        mtu:
                          description: Its MTU. A bond's members have the bond's.
                          format: int64
                          maximum: 9216
                          minimum: 576
                          type: integer
                        name:
                          description: The interface's name.
                          maxLength: 255
                          pattern: ^[a-zA-Z0-9\-_\.]+$
                          type: string
                        platformNetworks:
                          description: >-
                            The platform networks that it carries, or for the class `data`, the pools that
                            its addresses come from.
                          items:
                            maxLength: 255
                            pattern: ^[a-zA-Z0-9\-_]+$
                            type: string
                          nullable: true
                          type: array
                        ptpInterfaces:
                          description: The PTP interfaces that it belongs to, by name.
                          items:
                            maxLength: 255
                            pattern: ^[a-zA-Z0-9\-_]+$
                            type: string
                          nullable: true
                          type: array
                        ptpRole:
                          description: Its part in PTP.
                          enum:
                          - master
                          - slave
                          - none
                          type: string
                        uuid:
                          description: Its UUID in sysinv. Captured defaults have it; in a profile it means nothing.
                          type: string
                        vid:
                          description: Its tag.
                          format: int64
                          maximum: 4095
                          minimum: 1
                          type: integer
                      required:
                      - name
                      - class
                      - lower
                      - vid
                      type: object
                    type: array
                type: object
              kernel:
                description: The kernel of a host with the worker subfunction.
                enum:
                - standard
                - lowlatency
                type: string
              labels:
                additionalProperties:
                  type: string
                description: The labels of its Kubernetes node.
                type: object
              location:
                description: Where it stands, in any words.
                type: string
              maxCPUMhzConfigured:
                description: The highest frequency of its processors, in MHz.
                pattern: ^[1-9][0-9]*$
                type: string
              memory:
                description: Memory that is set aside, for each NUMA node.
                items:
                  description: The memory of one NUMA node.
                  properties:
                    functions:
                      description: What its memory is for.
                      items:
                        description: Pages with one purpose and size.
                        properties:
                          function:
                            description: The purpose.
                            enum:
                            - platform
                            - vm
                            - vswitch
                            type: string
                          pageCount:
                            description: How many pages.
                            format: int64
                            type: integer
                          pageSize:
                            description: "`4KB` for the platform, and one of the others for the rest."
                            enum:
                            - 4KB
                            - 2MB
                            - 1GB
                            type: string
                        required:
                        - function
                        - pageSize
                        - pageCount
                        type: object
                        x-kubernetes-validations:
                        - message: the page size 4KB goes with the function platform, and with no other
                          rule: (self.__function__ == 'platform') == (self.pageSize == '4KB')
                      type: array
                      x-kubernetes-list-map-keys:
                      - function
                      - pageSize
                      x-kubernetes-list-type: map
                    node:
                      description: The node's number.
                      format: int64
                      maximum: 7
                      minimum: 0
                      type: integer
                  required:
                  - node
                  - functions
                  type: object
                type: array
              personality:
                description: The host's role. It cannot change once the host is installed.
                enum:
                - controller
                - worker
                - storage
                - controller-worker
                type: string
              powerOn:
                description: Whether it is to have power. This needs a BMC, and a locked host.
                type: boolean
              processors:
                description: Cores that are set aside, for each NUMA node.
                items:
                  description: The cores of one NUMA node.
                  properties:
                    functions:
                      description: What its cores are for. Applications get the rest.
                      items:
                        description: Cores with one purpose.
                        properties:
                          count:
                            description: How many physical cores.
                            format: int64
                            maximum: 1024
                            minimum: 0
                            type: integer
                          function:
                            description: The purpose.
                            enum:
                            - platform
                            - shared
                            - vswitch
                            - application-isolated
                            - application
                            type: string
                        required:
                        - function
                        - count
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - function
                      x-kubernetes-list-type: map
                    node:
                      description: The node's number.
                      format: int64
                      maximum: 7
                      minimum: 0
                      type: integer
                  required:
                  - node
                  - functions
                  type: object
                type: array
              provisioningMode:
                description: "`static` adds the host by its `bootMAC`. `dynamic`, the default, waits for it to show up."
                enum:
                - static
                - dynamic
                type: string
              ptpInstances:
                description: The PTP instances that run on it, by name.
                items:
                  maxLength: 255
                  pattern: ^[a-zA-Z0-9\-_]+$
                  type: string
                type: array
              rootDevice:
                description: The disk for its root file system.
                maxLength: 4095
                pattern: ^/dev/.+$
                type: string
              routes:
                description: Its static routes.
                items:
                  description: A static route.
                  properties:
                    gateway:
                      description: The next hop, in one of the interface's subnets.
                      type: string
                    interface:
                      description: The name of its interface.
                      maxLength: 255
                      pattern: ^[a-zA-Z0-9\-_\.]+$
                      type: string
                    metric:
                      description: Its cost, by default 1.
                      format: int64
                      maximum: 255
                      minimum: 1
                      type: integer
                    prefix:
                      description: The length of the destination's prefix.
                      format: int64
                      maximum: 128
                      minimum: 0
                      type: integer
                    subnet:
                      description: The destination's address.
                      type: string
                  required:
                  - interface
                  - subnet
                  - prefix
                  - gateway
                  type: object
                type: array
              storage:
                description: What its disks are used for.
                properties:
                  filesystems:
                    description: File systems. They can grow, and not shrink.
                    items:
                      description: A file system of the host.
                      properties:
                        name:
                          description: Its name. The last three are made if they are missing.
                          enum:
                          - backup
                          - docker
                          - scratch
                          - kubelet
                          - log
                          - root
                          - var
                          - image-conversion
                          - instances
                          - ceph
                          type: string
                        size:
                          description: Its size, in GiB.
                          format: int64
                          minimum: 1
                          type: integer
                      required:
                      - name
                      - size
                      type: object
                    nullable: true
                    type: array
                  monitor:
                    description: The third Ceph monitor of a standard system, on a worker.
                    properties:
                      size:
                        description: Its room, in GiB.
                        format: int64
                        maximum: 40
                        minimum: 20
                        type: integer
                    type: object
                  osds:
                    description: Disks for Ceph.
                    items:
                      description: A disk for Ceph.
                      properties:
                        cluster:
                          description: Its Ceph cluster, by default `ceph_cluster`.
                          maxLength: 255
                          type: string
                        function:
                          description: Whether it holds data or journals.
                          enum:
                          - osd
                          - journal
                          type: string
                        journal:
                          description: Its journal, if that is on another disk.
                          properties:
                            location:
                              description: The path of a disk with the function `journal`.
                              maxLength: 255
                              type: string
                            size:
                              description: Its size, in GiB.
                              format: int64
                              minimum: 1
                              type: integer
                          required:
                          - location
                          - size
                          type: object
                        path:
                          description: The disk, by path or device node.
                          maxLength: 4095
                          pattern: ^/dev/.+$
                          type: string
                      required:
                      - function
                      - path
                      type: object
                    nullable: true
                    type: array
                  volumeGroups:
                    description: LVM volume groups. They are made and extended, and never removed.
                    items:
                      description: An LVM volume group.
                      properties:
                        lvmFunction:
                          description: Whether the LVM CSI driver takes volumes from it.
                          enum:
                          - lvm-csi
                          - none
                          type: string
                        lvmPoolSize:
                          description: The size of that driver's thin pool in `cgts-vg`, in GiB.
                          format: int64
                          minimum: 1
                          type: integer
                        lvmType:
                          description: How its volumes are provisioned. It counts when the group is made.
                          enum:
                          - thin
                          - thick
                          type: string
                        name:
                          description: "`nova-local`, `cgts-vg` or `cinder-volumes`; with `lvmFunction`, any name."
                          maxLength: 255
                          pattern: ^[a-zA-Z0-9\-_]+$
                          type: string
                        physicalVolumes:
                          description: What it is made of.
                          items:
                            description: A disk, or a partition on it.
                            properties:
                              path:
                                description: The disk, by path or device node.
                                maxLength: 255
                                type: string
                              size:
                                description: A partition's size, in GiB.
                                format: int64
                                minimum: 1
                                type: integer
                              type:
                                description: Which of the two.
                                enum:
                                - disk
                                - partition
                                type: string
                            required:
                            - type
                            - path
                            type: object
                            x-kubernetes-validations:
                            - message: a partition needs a size
                              rule: self.type != 'partition' || has(self.size)
                          type: array
                      required:
                      - name
                      - physicalVolumes
                      type: object
                    nullable: true
                    type: array
                type: object
              subfunctions:
                description: The roles that it has software for. They cannot change either.
                items:
                  enum:
                  - controller
                  - worker
                  - storage
                  - lowlatency
                  type: string
                type: array
            type: object
        type: object
    served: true
    storage: true

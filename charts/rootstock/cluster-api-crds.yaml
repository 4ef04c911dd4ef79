# Written by `make crds`, from src/cluster_api/api/.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    cluster.x-k8s.io/v1beta1: v1beta1
    cluster.x-k8s.io/v1beta2: v1beta2
  name: openstackclusteridentities.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: OpenStackClusterIdentity
    listKind: OpenStackClusterIdentityList
    plural: openstackclusteridentities
    shortNames:
    - osci
    singular: openstackclusteridentity
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Credentials that several namespaces may use.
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
              namespaceSelector:
                description: The namespaces that may use this identity. Without it, all may.
                properties:
                  matchExpressions:
                    items:
                      properties:
                        key:
                          type: string
                        operator:
                          type: string
                        values:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              secretRef:
                description: The Secret with the key `clouds.yaml`.
                properties:
                  name:
                    description: The Secret's name.
                    type: string
                  namespace:
                    description: The Secret's namespace.
                    type: string
                required:
                - name
                - namespace
                type: object
            required:
            - secretRef
            type: object
        type: object
    served: true
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    cluster.x-k8s.io/v1beta1: v1beta1
    cluster.x-k8s.io/v1beta2: v1beta2
  name: openstackservers.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: OpenStackServer
    listKind: OpenStackServerList
    plural: openstackservers
    shortNames:
    - oss
    singular: openstackserver
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.instanceState
      name: InstanceState
      type: string
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .status.instanceID
      name: InstanceID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A Nova server with its ports and volumes.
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
              additionalBlockDevices:
                description: Further disks.
                items:
                  description: A disk besides the one that is booted from.
                  properties:
                    name:
                      description: Its device tag, and the end of its volume's name. `root` is reserved.
                      type: string
                    sizeGiB:
                      description: Its size in GiB.
                      format: int64
                      minimum: 1
                      type: integer
                    storage:
                      description: Where its data lives.
                      properties:
                        type:
                          description: "`Volume` for Cinder, or `Local` for the hypervisor's disk."
                          type: string
                        volume:
                          description: Settings for the type `Volume`.
                          properties:
                            availabilityZone:
                              description: The volume's zone; by default Cinder's choice.
                              properties:
                                from:
                                  default: Name
                                  description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                  enum:
                                  - Name
                                  - Machine
                                  type: string
                                name:
                                  description: The zone's name.
                                  minLength: 1
                                  pattern: ^[^ ]+$
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: needs name when from is Name, and takes none when from is Machine
                                rule: has(self.name) == (self.from == 'Name')
                            type:
                              description: The volume type; by default Cinder's choice.
                              type: string
                          type: object
                      required:
                      - type
                      type: object
                  required:
                  - name
                  - sizeGiB
                  - storage
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              availabilityZone:
                description: Its Nova zone.
                type: string
              configDrive:
                description: Whether metadata and user data also come on a drive.
                type: boolean
              flavor:
                description: The name of its flavor.
                minLength: 1
                type: string
              flavorID:
                description: The ID of its flavor, which wins over `flavor`.
                minLength: 1
                type: string
              floatingIPPoolRef:
                description: The pool to claim a floating IP from.
                properties:
                  apiGroup:
                    description: The object's API group.
                    type: string
                  kind:
                    description: The object's kind.
                    type: string
                  name:
                    description: The object's name.
                    type: string
                required:
                - kind
                - name
                type: object
                x-kubernetes-map-type: atomic
              identityRef:
                description: The credentials to create it with.
                properties:
                  cloudName:
                    description: The entry of `clouds.yaml` to use.
                    minLength: 1
                    type: string
                  name:
                    description: >-
                      A Secret in this namespace with the key `clouds.yaml`, or an
                      OpenStackClusterIdentity.
                    minLength: 1
                    type: string
                  region:
                    description: The region, in place of the entry's `region_name`.
                    type: string
                  type:
                    default: Secret
                    description: What `name` names.
                    enum:
                    - Secret
                    - ClusterIdentity
                    type: string
                required:
                - type
                - name
                - cloudName
                type: object
                x-kubernetes-validations:
                - message: region cannot be changed, added or removed
                  rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
              image:
                description: The image that it boots.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one image.
                    minProperties: 1
                    properties:
                      name:
                        description: The exact name.
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: The image's ID in Glance.
                    format: uuid
                    type: string
                  imageRef:
                    description: An Image in this namespace, which is waited for.
                    properties:
                      name:
                        description: The object's name.
                        type: string
                    required:
                    - name
                    type: object
                type: object
              ports:
                description: Its ports, in the order of its interfaces.
                items:
                  description: A port to create for a server.
                  properties:
                    adminStateUp:
                      description: Whether the port is switched on.
                      type: boolean
                    allowedAddressPairs:
                      description: Further addresses that it may send from.
                      items:
                        description: An address that a port may send from.
                        properties:
                          ipAddress:
                            description: An address or a range.
                            type: string
                          macAddress:
                            description: The MAC address that goes with it; by default the port's.
                            type: string
                        required:
                        - ipAddress
                        type: object
                      type: array
                    description:
                      description: Its description in Neutron.
                      type: string
                    disablePortSecurity:
                      description: Turns off security groups and anti-spoofing; by default as the network says.
                      type: boolean
                    enablePortSecurity:
                      description: >-
                        The opposite of `disablePortSecurity`, as upstream spells it from v0.15. Only
                        an OpenStackServer has both.
                      type: boolean
                    fixedIPs:
                      description: The addresses that it gets.
                      items:
                        description: An address for a port.
                        properties:
                          ipAddress:
                            description: The address, in place of any free one.
                            type: string
                          subnet:
                            description: The subnet to take it from.
                            maxProperties: 1
                            minProperties: 1
                            properties:
                              filter:
                                description: A search that must find one subnet.
                                minProperties: 1
                                properties:
                                  cidr:
                                    description: Its address range.
                                    type: string
                                  description:
                                    description: The exact description.
                                    type: string
                                  gatewayIP:
                                    description: The address of its gateway.
                                    type: string
                                  ipVersion:
                                    description: 4 or 6.
                                    format: int64
                                    type: integer
                                  ipv6AddressMode:
                                    description: How its ports get IPv6 addresses.
                                    type: string
                                  ipv6RAMode:
                                    description: How its router advertisements are sent.
                                    type: string
                                  name:
                                    description: The exact name.
                                    type: string
                                  notTags:
                                    description: It lacks at least one of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  notTagsAny:
                                    description: It has none of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  projectID:
                                    description: The project that owns it.
                                    type: string
                                  tags:
                                    description: It has all of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  tagsAny:
                                    description: It has at least one of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                type: object
                              id:
                                description: The subnet's ID.
                                format: uuid
                                type: string
                            type: object
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    hostID:
                      description: The host to bind it to.
                      type: string
                    macAddress:
                      description: Its MAC address, in place of a generated one.
                      type: string
                    nameSuffix:
                      description: What follows the server's name in its name; by default its index.
                      type: string
                    network:
                      description: Its network. Without it, the network of its subnets, or the cluster's.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        filter:
                          description: A search that must find one network.
                          minProperties: 1
                          properties:
                            description:
                              description: The exact description.
                              type: string
                            name:
                              description: The exact name.
                              type: string
                            notTags:
                              description: It lacks at least one of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            notTagsAny:
                              description: It has none of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            projectID:
                              description: The project that owns it.
                              type: string
                            tags:
                              description: It has all of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            tagsAny:
                              description: It has at least one of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                          type: object
                        id:
                          description: The network's ID.
                          format: uuid
                          type: string
                      type: object
                    profile:
                      description: Settings for the binding, which usually need an administrator's rights.
                      properties:
                        ovsHWOffload:
                          description: Offloads Open vSwitch to the hardware.
                          type: boolean
                        trustedVF:
                          description: Makes the virtual function a trusted one.
                          type: boolean
                      type: object
                    propagateUplinkStatus:
                      description: Whether a virtual function follows the link state of its physical one.
                      type: boolean
                    securityGroups:
                      description: Its security groups.
                      items:
                        description: Security groups, by ID or by filter.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search, all of whose results are used.
                            minProperties: 1
                            properties:
                              description:
                                description: The exact description.
                                type: string
                              name:
                                description: The exact name.
                                type: string
                              notTags:
                                description: It lacks at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: It has none of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: The project that owns it; by default that of the credentials.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: It has at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The group's ID.
                            format: uuid
                            type: string
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    tags:
                      description: Tags for it and its trunk, besides the server's.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: set
                    trunk:
                      description: Whether it is the parent of a trunk; by default as the server says.
                      type: boolean
                    valueSpecs:
                      description: Extra fields for the request that creates the port.
                      items:
                        description: An extra field in a request to Neutron.
                        properties:
                          key:
                            description: The field's name.
                            type: string
                          name:
                            description: A name for this entry, which is not sent.
                            type: string
                          value:
                            description: The field's value.
                            type: string
                        required:
                        - name
                        - key
                        - value
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    vnicType:
                      description: The kind of virtual NIC, such as `normal` or `direct`.
                      type: string
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .securityGroups
                    message: a port whose disablePortSecurity is true takes no security groups
                    rule: "(has(self.disablePortSecurity)) && self.disablePortSecurity && has(self.securityGroups) ? size(self.securityGroups) == 0 : true"
                type: array
              rootVolume:
                description: A volume to boot from, in place of the flavor's disk.
                properties:
                  availabilityZone:
                    description: The volume's zone; by default Cinder's choice.
                    properties:
                      from:
                        default: Name
                        description: "`Name` for the zone in `name`, or `Machine` for the server's."
                        enum:
                        - Name
                        - Machine
                        type: string
                      name:
                        description: The zone's name.
                        minLength: 1
                        pattern: ^[^ ]+$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: needs name when from is Name, and takes none when from is Machine
                      rule: has(self.name) == (self.from == 'Name')
                  sizeGiB:
                    description: Its size in GiB.
                    format: int64
                    minimum: 1
                    type: integer
                  type:
                    description: The volume type; by default Cinder's choice.
                    type: string
                required:
                - sizeGiB
                type: object
              schedulerHintAdditionalProperties:
                description: Further hints for Nova's scheduler.
                items:
                  description: A hint for Nova's scheduler.
                  properties:
                    name:
                      description: The hint's name.
                      minLength: 1
                      type: string
                    value:
                      description: The hint's value.
                      properties:
                        bool:
                          description: The value, for the type `Bool`.
                          type: boolean
                        number:
                          description: The value, for the type `Number`.
                          format: int64
                          type: integer
                        string:
                          description: The value, for the type `String`.
                          maxLength: 255
                          minLength: 1
                          type: string
                        type:
                          description: Which of the other fields is set.
                          enum:
                          - Bool
                          - String
                          - Number
                          type: string
                      required:
                      - type
                      type: object
                      x-kubernetes-validations:
                      - message: bool goes with type Bool, and with no other
                        rule: has(self.bool) == (self.type == 'Bool')
                      - message: number goes with type Number, and with no other
                        rule: has(self.number) == (self.type == 'Number')
                      - message: string goes with type String, and with no other
                        rule: has(self.string) == (self.type == 'String')
                  required:
                  - name
                  - value
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              securityGroups:
                description: The security groups of each port that lists none.
                items:
                  description: Security groups, by ID or by filter.
                  maxProperties: 1
                  minProperties: 1
                  properties:
                    filter:
                      description: A search, all of whose results are used.
                      minProperties: 1
                      properties:
                        description:
                          description: The exact description.
                          type: string
                        name:
                          description: The exact name.
                          type: string
                        notTags:
                          description: It lacks at least one of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        notTagsAny:
                          description: It has none of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        projectID:
                          description: The project that owns it; by default that of the credentials.
                          type: string
                        tags:
                          description: It has all of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        tagsAny:
                          description: It has at least one of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                      type: object
                    id:
                      description: The group's ID.
                      format: uuid
                      type: string
                  type: object
                type: array
              serverGroup:
                description: The server group that it joins.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one group.
                    minProperties: 1
                    properties:
                      name:
                        description: The exact name.
                        type: string
                    type: object
                  id:
                    description: The group's ID.
                    format: uuid
                    type: string
                type: object
              serverMetadata:
                description: Its metadata in Nova.
                items:
                  description: An entry of a server's metadata.
                  properties:
                    key:
                      description: The entry's key.
                      maxLength: 255
                      type: string
                    value:
                      description: The entry's value.
                      maxLength: 255
                      type: string
                  required:
                  - key
                  - value
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - key
                x-kubernetes-list-type: map
              sshKeyName:
                description: The Nova key pair to put on it. Empty for none.
                type: string
              tags:
                description: Tags for it, its ports and its trunks.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
              trunk:
                description: Whether each port gets a trunk, unless the port says otherwise.
                type: boolean
              userDataRef:
                description: The Secret whose key `value` holds the user data.
                properties:
                  name:
                    default: ""
                    description: The object's name.
                    type: string
                type: object
                x-kubernetes-map-type: atomic
            required:
            - identityRef
            - image
            - sshKeyName
            - ports
            type: object
            x-kubernetes-validations:
            - message: needs flavor or flavorID
              rule: has(self.flavorID) || has(self.flavor)
            - fieldPath: .additionalBlockDevices
              message: the name root is taken by rootVolume
              rule: "!has(self.rootVolume) || !has(self.additionalBlockDevices) || self.additionalBlockDevices.all(device, device.name != 'root')"
          status:
            description: What was last observed.
            properties:
              addresses:
                description: Its addresses.
                items:
                  description: An address or a name under which a server is reached.
                  properties:
                    address:
                      description: The address or name.
                      type: string
                    type:
                      description: "`InternalIP`, `ExternalIP` or `InternalDNS`."
                      type: string
                  required:
                  - type
                  - address
                  type: object
                type: array
              conditions:
                description: Its state, aspect by aspect.
                items:
                  description: One aspect of an object's state, in the shape of Cluster API's v1beta1 contract.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause, for people.
                      maxLength: 10240
                      minLength: 1
                      type: string
                    reason:
                      description: The cause, as one word for programs.
                      maxLength: 256
                      minLength: 1
                      type: string
                    severity:
                      description: "How bad a `False` is: `Error`, `Warning` or `Info`."
                      maxLength: 32
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: The aspect, such as `Ready`.
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - type
                  - status
                  - lastTransitionTime
                  type: object
                type: array
              instanceID:
                description: Its ID in Nova.
                type: string
              instanceState:
                description: Its status in Nova, such as `ACTIVE`.
                type: string
              ready:
                default: false
                description: Whether it has become active.
                type: boolean
              resolved:
                description: The IDs that the spec's references stood for when they were looked up.
                properties:
                  flavorID:
                    description: The flavor.
                    type: string
                  imageID:
                    description: The image.
                    type: string
                  ports:
                    description: The ports to create.
                    items:
                      description: A port to create, with every reference turned into an ID.
                      properties:
                        adminStateUp:
                          description: Whether the port is switched on.
                          type: boolean
                        allowedAddressPairs:
                          description: Further addresses that it may send from.
                          items:
                            description: An address that a port may send from.
                            properties:
                              ipAddress:
                                description: An address or a range.
                                type: string
                              macAddress:
                                description: The MAC address that goes with it; by default the port's.
                                type: string
                            required:
                            - ipAddress
                            type: object
                          type: array
                        description:
                          description: Its description in Neutron.
                          type: string
                        disablePortSecurity:
                          description: Turns off security groups and anti-spoofing; by default as the network says.
                          type: boolean
                        enablePortSecurity:
                          description: >-
                            The opposite of `disablePortSecurity`, as upstream spells it from v0.15. Only
                            an OpenStackServer has both.
                          type: boolean
                        fixedIPs:
                          description: The addresses that it gets.
                          items:
                            description: An address for a port, with its subnet resolved.
                            properties:
                              ipAddress:
                                description: The address, in place of any free one.
                                type: string
                              subnet:
                                description: The ID of the subnet to take it from.
                                type: string
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        hostID:
                          description: The host to bind it to.
                          type: string
                        macAddress:
                          description: Its MAC address, in place of a generated one.
                          type: string
                        name:
                          description: Its name in Neutron.
                          type: string
                        networkID:
                          description: Its network.
                          type: string
                        profile:
                          description: Settings for the binding, which usually need an administrator's rights.
                          properties:
                            ovsHWOffload:
                              description: Offloads Open vSwitch to the hardware.
                              type: boolean
                            trustedVF:
                              description: Makes the virtual function a trusted one.
                              type: boolean
                          type: object
                        propagateUplinkStatus:
                          description: Whether a virtual function follows the link state of its physical one.
                          type: boolean
                        securityGroups:
                          description: The IDs of its security groups.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        tags:
                          description: All tags for it and its trunk.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        trunk:
                          description: Whether it is the parent of a trunk.
                          type: boolean
                        valueSpecs:
                          description: Extra fields for the request that creates the port.
                          items:
                            description: An extra field in a request to Neutron.
                            properties:
                              key:
                                description: The field's name.
                                type: string
                              name:
                                description: A name for this entry, which is not sent.
                                type: string
                              value:
                                description: The field's value.
                                type: string
                            required:
                            - name
                            - key
                            - value
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        vnicType:
                          description: The kind of virtual NIC, such as `normal` or `direct`.
                          type: string
                      required:
                      - name
                      - description
                      - networkID
                      type: object
                    type: array
                  serverGroupID:
                    description: The server group.
                    type: string
                type: object
              resources:
                description: What was created for it.
                properties:
                  ports:
                    description: Its ports, in the order of the resolved ones.
                    items:
                      description: A port that exists.
                      properties:
                        id:
                          description: Its ID.
                          type: string
                      required:
                      - id
                      type: object
                    type: array
                type: object
            required:
            - ready
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec
          message: cannot be added or removed
          rule: has(self.spec) == has(oldSelf.spec)
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: openstackservers.infrastructure.cluster.x-k8s.io
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: has(object.spec) && has(oldObject.spec)
    name: has-spec
  - expression: "!(request.?dryRun.orValue(false) && object.metadata.?annotations[?'topology.cluster.x-k8s.io/dry-run'].hasValue())"
    name: no-topology-dry-run
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
    - apiGroups:
      - infrastructure.cluster.x-k8s.io
      apiVersions:
      - v1alpha1
      operations:
      - UPDATE
      resources:
      - openstackservers
      scope: "*"
  validations:
  - expression: "((has(object.spec.additionalBlockDevices)) ? object.spec.additionalBlockDevices : []) == ((has(oldObject.spec.additionalBlockDevices)) ? oldObject.spec.additionalBlockDevices : [])"
    message: "spec.additionalBlockDevices: cannot change"
  - expression: "((has(object.spec.availabilityZone)) ? object.spec.availabilityZone : '') == ((has(oldObject.spec.availabilityZone)) ? oldObject.spec.availabilityZone : '')"
    message: "spec.availabilityZone: cannot change"
  - expression: "((has(object.spec.configDrive)) ? object.spec.configDrive : false) == ((has(oldObject.spec.configDrive)) ? oldObject.spec.configDrive : false)"
    message: "spec.configDrive: cannot change"
  - expression: "((has(object.spec.flavor)) ? object.spec.flavor : '') == ((has(oldObject.spec.flavor)) ? oldObject.spec.flavor : '')"
    message: "spec.flavor: cannot change"
  - expression: "((has(object.spec.flavorID)) ? object.spec.flavorID : '') == ((has(oldObject.spec.flavorID)) ? oldObject.spec.flavorID : '')"
    message: "spec.flavorID: cannot change"
  - expression: "((has(object.spec.floatingIPPoolRef)) ? (has(oldObject.spec.floatingIPPoolRef)) && object.spec.floatingIPPoolRef == oldObject.spec.floatingIPPoolRef : !(has(oldObject.spec.floatingIPPoolRef)))"
    message: "spec.floatingIPPoolRef: cannot change"
  - expression: "((has(object.spec.image)) ? (has(oldObject.spec.image)) && object.spec.image == oldObject.spec.image : !(has(oldObject.spec.image)))"
    message: "spec.image: cannot change"
  - expression: "((has(object.spec.rootVolume)) ? (has(oldObject.spec.rootVolume)) && object.spec.rootVolume == oldObject.spec.rootVolume : !(has(oldObject.spec.rootVolume)))"
    message: "spec.rootVolume: cannot change"
  - expression: "((has(object.spec.schedulerHintAdditionalProperties)) ? object.spec.schedulerHintAdditionalProperties : []) == ((has(oldObject.spec.schedulerHintAdditionalProperties)) ? oldObject.spec.schedulerHintAdditionalProperties : [])"
    message: "spec.schedulerHintAdditionalProperties: cannot change"
  - expression: "((has(object.spec.securityGroups)) ? object.spec.securityGroups : []) == ((has(oldObject.spec.securityGroups)) ? oldObject.spec.securityGroups : [])"
    message: "spec.securityGroups: cannot change"
  - expression: "((has(object.spec.serverGroup)) ? (has(oldObject.spec.serverGroup)) && object.spec.serverGroup == oldObject.spec.serverGroup : !(has(oldObject.spec.serverGroup)))"
    message: "spec.serverGroup: cannot change"
  - expression: "((has(object.spec.serverMetadata)) ? object.spec.serverMetadata : []) == ((has(oldObject.spec.serverMetadata)) ? oldObject.spec.serverMetadata : [])"
    message: "spec.serverMetadata: cannot change"
  - expression: "((has(object.spec.sshKeyName)) ? object.spec.sshKeyName : '') == ((has(oldObject.spec.sshKeyName)) ? oldObject.spec.sshKeyName : '')"
    message: "spec.sshKeyName: cannot change"
  - expression: "((has(object.spec.tags)) ? object.spec.tags : []) == ((has(oldObject.spec.tags)) ? oldObject.spec.tags : [])"
    message: "spec.tags: cannot change"
  - expression: "((has(object.spec.trunk)) ? object.spec.trunk : false) == ((has(oldObject.spec.trunk)) ? oldObject.spec.trunk : false)"
    message: "spec.trunk: cannot change"
  - expression: "((has(object.spec.userDataRef)) ? (has(oldObject.spec.userDataRef)) && object.spec.userDataRef == oldObject.spec.userDataRef : !(has(oldObject.spec.userDataRef)))"
    message: "spec.userDataRef: cannot change"
  - expression: "object.spec.?ports.orValue([]).map(it, has(it.adminStateUp) ? [it.adminStateUp] : [false]) == oldObject.spec.?ports.orValue([]).map(it, has(it.adminStateUp) ? [it.adminStateUp] : [false]) && object.spec.?ports.orValue([]).map(it, has(it.description) ? [it.description] : ['']) == oldObject.spec.?ports.orValue([]).map(it, has(it.description) ? [it.description] : ['']) && object.spec.?ports.orValue([]).map(it, has(it.disablePortSecurity) ? [it.disablePortSecurity] : [false]) == oldObject.spec.?ports.orValue([]).map(it, has(it.disablePortSecurity) ? [it.disablePortSecurity] : [false]) && object.spec.?ports.orValue([]).map(it, has(it.enablePortSecurity) ? [it.enablePortSecurity] : [false]) == oldObject.spec.?ports.orValue([]).map(it, has(it.enablePortSecurity) ? [it.enablePortSecurity] : [false]) && object.spec.?ports.orValue([]).map(it, has(it.fixedIPs) ? [it.fixedIPs] : [[]]) == oldObject.spec.?ports.orValue([]).map(it, has(it.fixedIPs) ? [it.fixedIPs] : [[]]) && object.spec.?ports.orValue([]).map(it, has(it.hostID) ? [it.hostID] : ['']) == oldObject.spec.?ports.orValue([]).map(it, has(it.hostID) ? [it.hostID] : ['']) && object.spec.?ports.orValue([]).map(it, has(it.macAddress) ? [it.macAddress] : ['']) == oldObject.spec.?ports.orValue([]).map(it, has(it.macAddress) ? [it.macAddress] : ['']) && object.spec.?ports.orValue([]).map(it, has(it.nameSuffix) ? [it.nameSuffix] : ['']) == oldObject.spec.?ports.orValue([]).map(it, has(it.nameSuffix) ? [it.nameSuffix] : ['']) && object.spec.?ports.orValue([]).map(it, has(it.network) ? [it.network] : []) == oldObject.spec.?ports.orValue([]).map(it, has(it.network) ? [it.network] : []) && object.spec.?ports.orValue([]).map(it, has(it.profile) ? [it.profile] : []) == oldObject.spec.?ports.orValue([]).map(it, has(it.profile) ? [it.profile] : []) && object.spec.?ports.orValue([]).map(it, has(it.propagateUplinkStatus) ? [it.propagateUplinkStatus] : [false]) == oldObject.spec.?ports.orValue([]).map(it, has(it.propagateUplinkStatus) ? [it.propagateUplinkStatus] : [false]) && object.spec.?ports.orValue([]).map(it, has(it.securityGroups) ? [it.securityGroups] : [[]]) == oldObject.spec.?ports.orValue([]).map(it, has(it.securityGroups) ? [it.securityGroups] : [[]]) && object.spec.?ports.orValue([]).map(it, has(it.tags) ? [it.tags] : [[]]) == oldObject.spec.?ports.orValue([]).map(it, has(it.tags) ? [it.tags] : [[]]) && object.spec.?ports.orValue([]).map(it, has(it.trunk) ? [it.trunk] : [false]) == oldObject.spec.?ports.orValue([]).map(it, has(it.trunk) ? [it.trunk] : [false]) && object.spec.?ports.orValue([]).map(it, has(it.valueSpecs) ? [it.valueSpecs] : [[]]) == oldObject.spec.?ports.orValue([]).map(it, has(it.valueSpecs) ? [it.valueSpecs] : [[]]) && object.spec.?ports.orValue([]).map(it, has(it.vnicType) ? [it.vnicType] : ['']) == oldObject.spec.?ports.orValue([]).map(it, has(it.vnicType) ? [it.vnicType] : [''])"
    message: "spec.ports: cannot change"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: openstackservers.infrastructure.cluster.x-k8s.io
spec:
  policyName: openstackservers.infrastructure.cluster.x-k8s.io
  validationActions:
  - Deny
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    cluster.x-k8s.io/v1beta1: v1beta1
    cluster.x-k8s.io/v1beta2: v1beta2
  name: openstackfloatingippools.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    kind: OpenStackFloatingIPPool
    listKind: OpenStackFloatingIPPoolList
    plural: openstackfloatingippools
    singular: openstackfloatingippool
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Floating IPs that are handed out to IPAddressClaims.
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
              floatingIPNetwork:
                description: The external network to allocate from; by default the only one.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one network.
                    minProperties: 1
                    properties:
                      description:
                        description: The exact description.
                        type: string
                      name:
                        description: The exact name.
                        type: string
                      notTags:
                        description: It lacks at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      notTagsAny:
                        description: It has none of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      projectID:
                        description: The project that owns it.
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      tagsAny:
                        description: It has at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: The network's ID.
                    format: uuid
                    type: string
                type: object
              identityRef:
                description: The credentials to allocate with.
                properties:
                  cloudName:
                    description: The entry of `clouds.yaml` to use.
                    minLength: 1
                    type: string
                  name:
                    description: >-
                      A Secret in this namespace with the key `clouds.yaml`, or an
                      OpenStackClusterIdentity.
                    minLength: 1
                    type: string
                  region:
                    description: The region, in place of the entry's `region_name`.
                    type: string
                  type:
                    default: Secret
                    description: What `name` names.
                    enum:
                    - Secret
                    - ClusterIdentity
                    type: string
                required:
                - type
                - name
                - cloudName
                type: object
                x-kubernetes-validations:
                - message: region cannot be changed, added or removed
                  rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
              maxIPs:
                description: >-
                  How many addresses may be claimed before allocating stops. Without it, any
                  number.
                format: int64
                type: integer
              preAllocatedFloatingIPs:
                description: Floating IPs that exist already. They are handed out first, and never deleted.
                items:
                  type: string
                type: array
              reclaimPolicy:
                description: Whether an address that comes back is kept for the next claim or deleted.
                enum:
                - Retain
                - Delete
                type: string
            required:
            - identityRef
            - reclaimPolicy
            type: object
          status:
            description: What was last observed.
            properties:
              availableIPs:
                default: []
                description: The addresses that wait for a claim.
                items:
                  type: string
                type: array
              claimedIPs:
                default: []
                description: The addresses that are handed out.
                items:
                  type: string
                type: array
              conditions:
                description: The pool's state, aspect by aspect.
                items:
                  description: One aspect of an object's state, in the shape of Cluster API's v1beta1 contract.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause, for people.
                      maxLength: 10240
                      minLength: 1
                      type: string
                    reason:
                      description: The cause, as one word for programs.
                      maxLength: 256
                      minLength: 1
                      type: string
                    severity:
                      description: "How bad a `False` is: `Error`, `Warning` or `Info`."
                      maxLength: 32
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: The aspect, such as `Ready`.
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - type
                  - status
                  - lastTransitionTime
                  type: object
                type: array
              failedIPs:
                description: The addresses that Neutron did not know.
                items:
                  type: string
                type: array
              floatingIPNetwork:
                description: The network that is allocated from.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  name:
                    description: Its name.
                    type: string
                  tags:
                    description: Its tags.
                    items:
                      type: string
                    type: array
                required:
                - name
                - id
                type: object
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
  labels:
    cluster.x-k8s.io/v1beta1: v1beta1
    cluster.x-k8s.io/v1beta2: v1beta2
  name: openstackclusters.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: rootstock-webhook
          namespace: rootstock
          path: /convert
          port: 443
      conversionReviewVersions:
      - v1
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: OpenStackCluster
    listKind: OpenStackClusterList
    plural: openstackclusters
    shortNames:
    - osc
    singular: openstackcluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels.cluster\.x-k8s\.io/cluster-name
      name: Cluster
      type: string
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .status.network.id
      name: Network
      type: string
    - jsonPath: .spec.controlPlaneEndpoint.host
      name: Endpoint
      priority: 1
      type: string
    - jsonPath: .status.bastion.floatingIP
      name: Bastion IP
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: The network, security groups and API endpoint behind a Cluster of Cluster API.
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
              apiServerFixedIP:
                description: The API endpoint's address inside the network.
                type: string
              apiServerFloatingIP:
                description: The floating IP of the API endpoint, in place of a new one.
                type: string
              apiServerLoadBalancer:
                description: An Octavia load balancer in front of the API servers.
                properties:
                  additionalPorts:
                    description: TCP ports to forward besides the API's.
                    items:
                      format: int64
                      type: integer
                    type: array
                    x-kubernetes-list-type: set
                  allowedCIDRs:
                    description: The ranges that may connect. Without any, all may.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: set
                  availabilityZone:
                    description: The Octavia zone.
                    type: string
                  enabled:
                    default: true
                    description: Whether it exists.
                    type: boolean
                  flavor:
                    description: The name of the Octavia flavor.
                    type: string
                  monitor:
                    description: How the API servers' health is checked.
                    properties:
                      delay:
                        description: Seconds between checks; by default 10.
                        format: int64
                        minimum: 0
                        type: integer
                      maxRetries:
                        description: Good checks until a member is up; by default 5.
                        format: int64
                        maximum: 10
                        minimum: 0
                        type: integer
                      maxRetriesDown:
                        description: Failed checks until a member is down; by default 3.
                        format: int64
                        maximum: 10
                        minimum: 1
                        type: integer
                      timeout:
                        description: Seconds until a check has failed; by default 5.
                        format: int64
                        minimum: 0
                        type: integer
                    type: object
                  network:
                    description: The network of its address; by default the cluster's.
                    maxProperties: 1
                    minProperties: 1
                    properties:
                      filter:
                        description: A search that must find one network.
                        minProperties: 1
                        properties:
                          description:
                            description: The exact description.
                            type: string
                          name:
                            description: The exact name.
                            type: string
                          notTags:
                            description: It lacks at least one of these tags.
                            items:
                              minLength: 1
                              pattern: ^[^,]+$
                              type: string
                            type: array
                            x-kubernetes-list-type: set
                          notTagsAny:
                            description: It has none of these tags.
                            items:
                              minLength: 1
                              pattern: ^[^,]+$
                              type: string
                            type: array
                            x-kubernetes-list-type: set
                          projectID:
                            description: The project that owns it.
                            type: string
                          tags:
                            description: It has all of these tags.
                            items:
                              minLength: 1
                              pattern: ^[^,]+$
                              type: string
                            type: array
                            x-kubernetes-list-type: set
                          tagsAny:
                            description: It has at least one of these tags.
                            items:
                              minLength: 1
                              pattern: ^[^,]+$
                              type: string
                            type: array
                            x-kubernetes-list-type: set
                        type: object
                      id:
                        description: The network's ID.
                        format: uuid
                        type: string
                    type: object
                  provider:
                    description: The Octavia provider, such as `amphora` or `ovn`.
                    type: string
                  subnets:
                    description: Subnets of that network. The first gives the address.
                    items:
                      description: A subnet, by ID or by filter.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        filter:
                          description: A search that must find one subnet.
                          minProperties: 1
                          properties:
                            cidr:
                              description: Its address range.
                              type: string
                            description:
                              description: The exact description.
                              type: string
                            gatewayIP:
                              description: The address of its gateway.
                              type: string
                            ipVersion:
                              description: 4 or 6.
                              format: int64
                              type: integer
                            ipv6AddressMode:
                              description: How its ports get IPv6 addresses.
                              type: string
                            ipv6RAMode:
                              description: How its router advertisements are sent.
                              type: string
                            name:
                              description: The exact name.
                              type: string
                            notTags:
                              description: It lacks at least one of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            notTagsAny:
                              description: It has none of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            projectID:
                              description: The project that owns it.
                              type: string
                            tags:
                              description: It has all of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            tagsAny:
                              description: It has at least one of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                          type: object
                        id:
                          description: The subnet's ID.
                          format: uuid
                          type: string
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - enabled
                type: object
                x-kubernetes-validations:
                - fieldPath: .additionalPorts
                  message: cannot change
                  rule: "((has(self.additionalPorts)) ? self.additionalPorts : []) == ((has(oldSelf.additionalPorts)) ? oldSelf.additionalPorts : [])"
                - fieldPath: .availabilityZone
                  message: cannot change
                  rule: "((has(self.availabilityZone)) ? self.availabilityZone : '') == ((has(oldSelf.availabilityZone)) ? oldSelf.availabilityZone : '')"
                - fieldPath: .enabled
                  message: cannot change
                  rule: "((has(self.enabled)) ? self.enabled : false) == ((has(oldSelf.enabled)) ? oldSelf.enabled : false)"
                - fieldPath: .flavor
                  message: cannot change
                  rule: "((has(self.flavor)) ? self.flavor : '') == ((has(oldSelf.flavor)) ? oldSelf.flavor : '')"
                - fieldPath: .network
                  message: cannot change
                  rule: "((has(self.network)) ? (has(oldSelf.network)) && self.network == oldSelf.network : !(has(oldSelf.network)))"
                - fieldPath: .provider
                  message: cannot change
                  rule: "((has(self.provider)) ? self.provider : '') == ((has(oldSelf.provider)) ? oldSelf.provider : '')"
                - fieldPath: .subnets
                  message: cannot change
                  rule: "((has(self.subnets)) ? self.subnets : []) == ((has(oldSelf.subnets)) ? oldSelf.subnets : [])"
              apiServerPort:
                description: The API endpoint's port; by default 6443.
                format: int64
                maximum: 65535
                minimum: 0
                type: integer
              bastion:
                description: A server to reach the machines through by SSH.
                properties:
                  availabilityZone:
                    description: Its Nova zone.
                    type: string
                  enabled:
                    default: true
                    description: Whether it exists. Set this to false before removing the section.
                    type: boolean
                  floatingIP:
                    description: Its floating IP, in place of a new one.
                    format: ipv4
                    type: string
                  spec:
                    description: The server. A change replaces it.
                    properties:
                      additionalBlockDevices:
                        description: Further disks.
                        items:
                          description: A disk besides the one that is booted from.
                          properties:
                            name:
                              description: Its device tag, and the end of its volume's name. `root` is reserved.
                              type: string
                            sizeGiB:
                              description: Its size in GiB.
                              format: int64
                              minimum: 1
                              type: integer
                            storage:
                              description: Where its data lives.
                              properties:
                                type:
                                  description: "`Volume` for Cinder, or `Local` for the hypervisor's disk."
                                  type: string
                                volume:
                                  description: Settings for the type `Volume`.
                                  properties:
                                    availabilityZone:
                                      description: The volume's zone; by default Cinder's choice.
                                      properties:
                                        from:
                                          default: Name
                                          description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                          enum:
                                          - Name
                                          - Machine
                                          type: string
                                        name:
                                          description: The zone's name.
                                          minLength: 1
                                          pattern: ^[^ ]+$
                                          type: string
                                      type: object
                                      x-kubernetes-validations:
                                      - message: needs name when from is Name, and takes none when from is Machine
                                        rule: has(self.name) == (self.from == 'Name')
                                    type:
                                      description: The volume type; by default Cinder's choice.
                                      type: string
                                  type: object
                              required:
                              - type
                              type: object
                          required:
                          - name
                          - sizeGiB
                          - storage
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      configDrive:
                        description: Whether metadata and user data also come on a drive.
                        type: boolean
                      flavor:
                        description: The name of its flavor.
                        minLength: 1
                        type: string
                      flavorID:
                        description: The ID of its flavor, which wins over `flavor`.
                        minLength: 1
                        type: string
                      floatingIPPoolRef:
                        description: The pool to claim a floating IP from.
                        properties:
                          apiGroup:
                            description: The object's API group.
                            type: string
                          kind:
                            description: The object's kind.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                        x-kubernetes-map-type: atomic
                      identityRef:
                        description: The credentials to create it with; by default the cluster's.
                        properties:
                          cloudName:
                            description: The entry of `clouds.yaml` to use.
                            minLength: 1
                            type: string
                          name:
                            description: >-
                              A Secret in this namespace with the key `clouds.yaml`, or an
                              OpenStackClusterIdentity.
                            minLength: 1
                            type: string
                          region:
                            description: The region, in place of the entry's `region_name`.
                            type: string
                          type:
                            default: Secret
                            description: What `name` names.
                            enum:
                            - Secret
                            - ClusterIdentity
                            type: string
                        required:
                        - type
                        - name
                        - cloudName
                        type: object
                        x-kubernetes-validations:
                        - message: region cannot be changed, added or removed
                          rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
                      image:
                        description: The image that it boots.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one image.
                            minProperties: 1
                            properties:
                              name:
                                description: The exact name.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The image's ID in Glance.
                            format: uuid
                            type: string
                          imageRef:
                            description: An Image in this namespace, which is waited for.
                            properties:
                              name:
                                description: The object's name.
                                type: string
                            required:
                            - name
                            type: object
                        type: object
                      ports:
                        description: Its ports; by default one on the cluster's network.
                        items:
                          description: A port to create for a server.
                          properties:
                            adminStateUp:
                              description: Whether the port is switched on.
                              type: boolean
                            allowedAddressPairs:
                              description: Further addresses that it may send from.
                              items:
                                description: An address that a port may send from.
                                properties:
                                  ipAddress:
                                    description: An address or a range.
                                    type: string
                                  macAddress:
                                    description: The MAC address that goes with it; by default the port's.
                                    type: string
                                required:
                                - ipAddress
                                type: object
                              type: array
                            description:
                              description: Its description in Neutron.
                              type: string
                            disablePortSecurity:
                              description: Turns off security groups and anti-spoofing; by default as the network says.
                              type: boolean
                            fixedIPs:
                              description: The addresses that it gets.
                              items:
                                description: An address for a port.
                                properties:
                                  ipAddress:
                                    description: The address, in place of any free one.
                                    type: string
                                  subnet:
                                    description: The subnet to take it from.
                                    maxProperties: 1
                                    minProperties: 1
                                    properties:
                                      filter:
                                        description: A search that must find one subnet.
                                        minProperties: 1
                                        properties:
                                          cidr:
                                            description: Its address range.
                                            type: string
                                          description:
                                            description: The exact description.
                                            type: string
                                          gatewayIP:
                                            description: The address of its gateway.
                                            type: string
                                          ipVersion:
                                            description: 4 or 6.
                                            format: int64
                                            type: integer
                                          ipv6AddressMode:
                                            description: How its ports get IPv6 addresses.
                                            type: string
                                          ipv6RAMode:
                                            description: How its router advertisements are sent.
                                            type: string
                                          name:
                                            description: The exact name.
                                            type: string
                                          notTags:
                                            description: It lacks at least one of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                          notTagsAny:
                                            description: It has none of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                          projectID:
                                            description: The project that owns it.
                                            type: string
                                          tags:
                                            description: It has all of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                          tagsAny:
                                            description: It has at least one of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                        type: object
                                      id:
                                        description: The subnet's ID.
                                        format: uuid
                                        type: string
                                    type: object
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            hostID:
                              description: The host to bind it to.
                              type: string
                            macAddress:
                              description: Its MAC address, in place of a generated one.
                              type: string
                            nameSuffix:
                              description: What follows the server's name in its name; by default its index.
                              type: string
                            network:
                              description: Its network. Without it, the network of its subnets, or the cluster's.
                              maxProperties: 1
                              minProperties: 1
                              properties:
                                filter:
                                  description: A search that must find one network.
                                  minProperties: 1
                                  properties:
                                    description:
                                      description: The exact description.
                                      type: string
                                    name:
                                      description: The exact name.
                                      type: string
                                    notTags:
                                      description: It lacks at least one of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    notTagsAny:
                                      description: It has none of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    projectID:
                                      description: The project that owns it.
                                      type: string
                                    tags:
                                      description: It has all of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    tagsAny:
                                      description: It has at least one of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                  type: object
                                id:
                                  description: The network's ID.
                                  format: uuid
                                  type: string
                              type: object
                            profile:
                              description: Settings for the binding, which usually need an administrator's rights.
                              properties:
                                ovsHWOffload:
                                  description: Offloads Open vSwitch to the hardware.
                                  type: boolean
                                trustedVF:
                                  description: Makes the virtual function a trusted one.
                                  type: boolean
                              type: object
                            propagateUplinkStatus:
                              description: Whether a virtual function follows the link state of its physical one.
                              type: boolean
                            securityGroups:
                              description: Its security groups.
                              items:
                                description: Security groups, by ID or by filter.
                                maxProperties: 1
                                minProperties: 1
                                properties:
                                  filter:
                                    description: A search, all of whose results are used.
                                    minProperties: 1
                                    properties:
                                      description:
                                        description: The exact description.
                                        type: string
                                      name:
                                        description: The exact name.
                                        type: string
                                      notTags:
                                        description: It lacks at least one of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      notTagsAny:
                                        description: It has none of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      projectID:
                                        description: The project that owns it; by default that of the credentials.
                                        type: string
                                      tags:
                                        description: It has all of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      tagsAny:
                                        description: It has at least one of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                    type: object
                                  id:
                                    description: The group's ID.
                                    format: uuid
                                    type: string
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            tags:
                              description: Tags for it and its trunk, besides the server's.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            trunk:
                              description: Whether it is the parent of a trunk; by default as the server says.
                              type: boolean
                            valueSpecs:
                              description: Extra fields for the request that creates the port.
                              items:
                                description: An extra field in a request to Neutron.
                                properties:
                                  key:
                                    description: The field's name.
                                    type: string
                                  name:
                                    description: A name for this entry, which is not sent.
                                    type: string
                                  value:
                                    description: The field's value.
                                    type: string
                                required:
                                - name
                                - key
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            vnicType:
                              description: The kind of virtual NIC, such as `normal` or `direct`.
                              type: string
                          type: object
                        type: array
                      providerID:
                        description: The ID by which its Node is recognised. The controller sets it.
                        type: string
                      rootVolume:
                        description: A volume to boot from, in place of the flavor's disk.
                        properties:
                          availabilityZone:
                            description: The volume's zone; by default Cinder's choice.
                            properties:
                              from:
                                default: Name
                                description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                enum:
                                - Name
                                - Machine
                                type: string
                              name:
                                description: The zone's name.
                                minLength: 1
                                pattern: ^[^ ]+$
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: needs name when from is Name, and takes none when from is Machine
                              rule: has(self.name) == (self.from == 'Name')
                          sizeGiB:
                            description: Its size in GiB.
                            format: int64
                            minimum: 1
                            type: integer
                          type:
                            description: The volume type; by default Cinder's choice.
                            type: string
                        required:
                        - sizeGiB
                        type: object
                      schedulerHintAdditionalProperties:
                        description: Further hints for Nova's scheduler.
                        items:
                          description: A hint for Nova's scheduler.
                          properties:
                            name:
                              description: The hint's name.
                              minLength: 1
                              type: string
                            value:
                              description: The hint's value.
                              properties:
                                bool:
                                  description: The value, for the type `Bool`.
                                  type: boolean
                                number:
                                  description: The value, for the type `Number`.
                                  format: int64
                                  type: integer
                                string:
                                  description: The value, for the type `String`.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                type:
                                  description: Which of the other fields is set.
                                  enum:
                                  - Bool
                                  - String
                                  - Number
                                  type: string
                              required:
                              - type
                              type: object
                              x-kubernetes-validations:
                              - message: bool goes with type Bool, and with no other
                                rule: has(self.bool) == (self.type == 'Bool')
                              - message: number goes with type Number, and with no other
                                rule: has(self.number) == (self.type == 'Number')
                              - message: string goes with type String, and with no other
                                rule: has(self.string) == (self.type == 'String')
                          required:
                          - name
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      securityGroups:
                        description: Security groups to add to its ports.
                        items:
                          description: Security groups, by ID or by filter.
                          maxProperties: 1
                          minProperties: 1
                          properties:
                            filter:
                              description: A search, all of whose results are used.
                              minProperties: 1
                              properties:
                                description:
                                  description: The exact description.
                                  type: string
                                name:
                                  description: The exact name.
                                  type: string
                                notTags:
                                  description: It lacks at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                notTagsAny:
                                  description: It has none of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                projectID:
                                  description: The project that owns it; by default that of the credentials.
                                  type: string
                                tags:
                                  description: It has all of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                tagsAny:
                                  description: It has at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                              type: object
                            id:
                              description: The group's ID.
                              format: uuid
                              type: string
                          type: object
                        type: array
                      serverGroup:
                        description: The server group that it joins.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one group.
                            minProperties: 1
                            properties:
                              name:
                                description: The exact name.
                                type: string
                            type: object
                          id:
                            description: The group's ID.
                            format: uuid
                            type: string
                        type: object
                      serverMetadata:
                        description: Its metadata in Nova.
                        items:
                          description: An entry of a server's metadata.
                          properties:
                            key:
                              description: The entry's key.
                              maxLength: 255
                              type: string
                            value:
                              description: The entry's value.
                              maxLength: 255
                              type: string
                          required:
                          - key
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - key
                        x-kubernetes-list-type: map
                      sshKeyName:
                        description: The Nova key pair to put on it.
                        type: string
                      tags:
                        description: Tags for it, its ports and its trunks, besides the cluster's.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      trunk:
                        description: Whether each port gets a trunk, unless the port says otherwise.
                        type: boolean
                    required:
                    - image
                    type: object
                    x-kubernetes-validations:
                    - message: needs flavor or flavorID
                      rule: has(self.flavorID) || has(self.flavor)
                type: object
                x-kubernetes-validations:
                - message: an enabled bastion needs a spec
                  rule: has(self.spec) || !self.enabled
              controlPlaneAvailabilityZones:
                description: The zones that control plane machines may be in; by default all.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
              controlPlaneEndpoint:
                description: Where the API is reached. The controller sets it if nobody else has.
                properties:
                  host:
                    description: An address or a DNS name.
                    maxLength: 512
                    type: string
                  port:
                    description: The TCP port.
                    format: int32
                    type: integer
                type: object
              controlPlaneOmitAvailabilityZone:
                description: Leaves the zones of control plane machines to Nova.
                type: boolean
              disableAPIServerFloatingIP:
                description: Gives the API endpoint no floating IP.
                type: boolean
              disableExternalNetwork:
                description: Uses no external network, even if there is one.
                type: boolean
              disablePortSecurity:
                description: Creates the network with port security off.
                type: boolean
              externalNetwork:
                description: >-
                  The network for the router's gateway and for floating IPs; by default the only
                  external one.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one network.
                    minProperties: 1
                    properties:
                      description:
                        description: The exact description.
                        type: string
                      name:
                        description: The exact name.
                        type: string
                      notTags:
                        description: It lacks at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      notTagsAny:
                        description: It has none of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      projectID:
                        description: The project that owns it.
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      tagsAny:
                        description: It has at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: The network's ID.
                    format: uuid
                    type: string
                type: object
              externalRouterIPs:
                description: The addresses of the router's gateway.
                items:
                  description: An address of a router's gateway.
                  properties:
                    fixedIP:
                      description: The address, in place of any free one.
                      type: string
                    subnet:
                      description: The external subnet to take it from.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        filter:
                          description: A search that must find one subnet.
                          minProperties: 1
                          properties:
                            cidr:
                              description: Its address range.
                              type: string
                            description:
                              description: The exact description.
                              type: string
                            gatewayIP:
                              description: The address of its gateway.
                              type: string
                            ipVersion:
                              description: 4 or 6.
                              format: int64
                              type: integer
                            ipv6AddressMode:
                              description: How its ports get IPv6 addresses.
                              type: string
                            ipv6RAMode:
                              description: How its router advertisements are sent.
                              type: string
                            name:
                              description: The exact name.
                              type: string
                            notTags:
                              description: It lacks at least one of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            notTagsAny:
                              description: It has none of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            projectID:
                              description: The project that owns it.
                              type: string
                            tags:
                              description: It has all of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            tagsAny:
                              description: It has at least one of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                          type: object
                        id:
                          description: The subnet's ID.
                          format: uuid
                          type: string
                      type: object
                  required:
                  - subnet
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              identityRef:
                description: The credentials for the cluster, and for machines that name none.
                properties:
                  cloudName:
                    description: The entry of `clouds.yaml` to use.
                    minLength: 1
                    type: string
                  name:
                    description: >-
                      A Secret in this namespace with the key `clouds.yaml`, or an
                      OpenStackClusterIdentity.
                    minLength: 1
                    type: string
                  region:
                    description: The region, in place of the entry's `region_name`.
                    type: string
                  type:
                    default: Secret
                    description: What `name` names.
                    enum:
                    - Secret
                    - ClusterIdentity
                    type: string
                required:
                - type
                - name
                - cloudName
                type: object
                x-kubernetes-validations:
                - message: region cannot be changed, added or removed
                  rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
              managedSecurityGroups:
                description: Creates security groups for the machines, even when empty.
                properties:
                  allNodesSecurityGroupRules:
                    description: Rules for the control plane and the workers.
                    items:
                      description: Traffic to let through.
                      properties:
                        description:
                          description: The rule's description in Neutron.
                          type: string
                        direction:
                          description: Whether the traffic comes in or goes out.
                          enum:
                          - ingress
                          - egress
                          type: string
                        etherType:
                          description: The IP family.
                          enum:
                          - IPv4
                          - IPv6
                          type: string
                        name:
                          description: A name for this entry, which is not sent to Neutron.
                          type: string
                        portRangeMax:
                          description: The highest port, or the ICMP code.
                          format: int64
                          type: integer
                        portRangeMin:
                          description: The lowest port, or the ICMP type.
                          format: int64
                          type: integer
                        protocol:
                          description: The protocol, by name or number. Without it, any.
                          type: string
                        remoteGroupID:
                          description: The other end, as a security group's ID, or `self`.
                          type: string
                        remoteIPPrefix:
                          description: The other end, as an address range.
                          type: string
                        remoteManagedGroups:
                          description: The other end, as groups of this cluster.
                          items:
                            description: One of the groups that are created for a cluster.
                            enum:
                            - bastion
                            - controlplane
                            - worker
                            type: string
                          type: array
                      required:
                      - name
                      - direction
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  allowAllInClusterTraffic:
                    default: false
                    description: Lets the machines reach each other on every port.
                    type: boolean
                  controlPlaneNodesSecurityGroupRules:
                    description: Rules for the control plane.
                    items:
                      description: Traffic to let through.
                      properties:
                        description:
                          description: The rule's description in Neutron.
                          type: string
                        direction:
                          description: Whether the traffic comes in or goes out.
                          enum:
                          - ingress
                          - egress
                          type: string
                        etherType:
                          description: The IP family.
                          enum:
                          - IPv4
                          - IPv6
                          type: string
                        name:
                          description: A name for this entry, which is not sent to Neutron.
                          type: string
                        portRangeMax:
                          description: The highest port, or the ICMP code.
                          format: int64
                          type: integer
                        portRangeMin:
                          description: The lowest port, or the ICMP type.
                          format: int64
                          type: integer
                        protocol:
                          description: The protocol, by name or number. Without it, any.
                          type: string
                        remoteGroupID:
                          description: The other end, as a security group's ID, or `self`.
                          type: string
                        remoteIPPrefix:
                          description: The other end, as an address range.
                          type: string
                        remoteManagedGroups:
                          description: The other end, as groups of this cluster.
                          items:
                            description: One of the groups that are created for a cluster.
                            enum:
                            - bastion
                            - controlplane
                            - worker
                            type: string
                          type: array
                      required:
                      - name
                      - direction
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  workerNodesSecurityGroupRules:
                    description: Rules for the workers.
                    items:
                      description: Traffic to let through.
                      properties:
                        description:
                          description: The rule's description in Neutron.
                          type: string
                        direction:
                          description: Whether the traffic comes in or goes out.
                          enum:
                          - ingress
                          - egress
                          type: string
                        etherType:
                          description: The IP family.
                          enum:
                          - IPv4
                          - IPv6
                          type: string
                        name:
                          description: A name for this entry, which is not sent to Neutron.
                          type: string
                        portRangeMax:
                          description: The highest port, or the ICMP code.
                          format: int64
                          type: integer
                        portRangeMin:
                          description: The lowest port, or the ICMP type.
                          format: int64
                          type: integer
                        protocol:
                          description: The protocol, by name or number. Without it, any.
                          type: string
                        remoteGroupID:
                          description: The other end, as a security group's ID, or `self`.
                          type: string
                        remoteIPPrefix:
                          description: The other end, as an address range.
                          type: string
                        remoteManagedGroups:
                          description: The other end, as groups of this cluster.
                          items:
                            description: One of the groups that are created for a cluster.
                            enum:
                            - bastion
                            - controlplane
                            - worker
                            type: string
                          type: array
                      required:
                      - name
                      - direction
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - allowAllInClusterTraffic
                type: object
              managedSubnets:
                description: >-
                  A subnet to create, with a network and a router. Without it, `network` or
                  `subnets` is used.
                items:
                  description: A subnet to create.
                  properties:
                    allocationPools:
                      description: The parts of the range that ports get addresses from.
                      items:
                        description: A run of addresses.
                        properties:
                          end:
                            description: The last address.
                            type: string
                          start:
                            description: The first address.
                            type: string
                        required:
                        - start
                        - end
                        type: object
                      type: array
                    cidr:
                      description: Its range.
                      type: string
                    dnsNameservers:
                      description: The DNS servers that it announces.
                      items:
                        type: string
                      type: array
                  required:
                  - cidr
                  type: object
                maxItems: 1
                type: array
                x-kubernetes-list-type: atomic
              network:
                description: An existing network for the machines.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one network.
                    minProperties: 1
                    properties:
                      description:
                        description: The exact description.
                        type: string
                      name:
                        description: The exact name.
                        type: string
                      notTags:
                        description: It lacks at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      notTagsAny:
                        description: It has none of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      projectID:
                        description: The project that owns it.
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      tagsAny:
                        description: It has at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: The network's ID.
                    format: uuid
                    type: string
                type: object
              networkMTU:
                description: The MTU of the network that is created.
                format: int64
                type: integer
              primarySubnet:
                description: The one subnet of the network for new machines and a new load balancer.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one subnet.
                    minProperties: 1
                    properties:
                      cidr:
                        description: Its address range.
                        type: string
                      description:
                        description: The exact description.
                        type: string
                      gatewayIP:
                        description: The address of its gateway.
                        type: string
                      ipVersion:
                        description: 4 or 6.
                        format: int64
                        type: integer
                      ipv6AddressMode:
                        description: How its ports get IPv6 addresses.
                        type: string
                      ipv6RAMode:
                        description: How its router advertisements are sent.
                        type: string
                      name:
                        description: The exact name.
                        type: string
                      notTags:
                        description: It lacks at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      notTagsAny:
                        description: It has none of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      projectID:
                        description: The project that owns it.
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      tagsAny:
                        description: It has at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: The subnet's ID.
                    format: uuid
                    type: string
                type: object
              router:
                description: An existing router, in place of a new one.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one router.
                    minProperties: 1
                    properties:
                      description:
                        description: The exact description.
                        type: string
                      name:
                        description: The exact name.
                        type: string
                      notTags:
                        description: It lacks at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      notTagsAny:
                        description: It has none of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      projectID:
                        description: The project that owns it.
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      tagsAny:
                        description: It has at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: The router's ID.
                    format: uuid
                    type: string
                type: object
              subnets:
                description: >-
                  Existing subnets for the machines. Each machine gets an address in each, unless
                  there is a `primarySubnet`.
                items:
                  description: A subnet, by ID or by filter.
                  maxProperties: 1
                  minProperties: 1
                  properties:
                    filter:
                      description: A search that must find one subnet.
                      minProperties: 1
                      properties:
                        cidr:
                          description: Its address range.
                          type: string
                        description:
                          description: The exact description.
                          type: string
                        gatewayIP:
                          description: The address of its gateway.
                          type: string
                        ipVersion:
                          description: 4 or 6.
                          format: int64
                          type: integer
                        ipv6AddressMode:
                          description: How its ports get IPv6 addresses.
                          type: string
                        ipv6RAMode:
                          description: How its router advertisements are sent.
                          type: string
                        name:
                          description: The exact name.
                          type: string
                        notTags:
                          description: It lacks at least one of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        notTagsAny:
                          description: It has none of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        projectID:
                          description: The project that owns it.
                          type: string
                        tags:
                          description: It has all of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        tagsAny:
                          description: It has at least one of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                      type: object
                    id:
                      description: The subnet's ID.
                      format: uuid
                      type: string
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              tags:
                description: Tags for all that is created for the cluster.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
            required:
            - identityRef
            type: object
            x-kubernetes-validations:
            - message: bastion.floatingIP needs an external network, but disableExternalNetwork is true
              rule: "!(self.?disableExternalNetwork.orValue(false) && self.?bastion.?floatingIP.hasValue())"
            - message: disableExternalNetwork needs disableAPIServerFloatingIP to be true as well
              rule: "!self.?disableExternalNetwork.orValue(false) || self.?disableAPIServerFloatingIP.orValue(false)"
            - fieldPath: .managedSecurityGroups.allNodesSecurityGroupRules
              message: a rule takes only one of remoteManagedGroups, remoteGroupID and remoteIPPrefix
              optionalOldSelf: true
              rule: "oldSelf.hasValue() || !has(self.managedSecurityGroups) || !has(self.managedSecurityGroups.allNodesSecurityGroupRules) || self.managedSecurityGroups.allNodesSecurityGroupRules.all(rule, (has(rule.remoteManagedGroups) ? 1 : 0) + (has(rule.remoteGroupID) ? 1 : 0) + (has(rule.remoteIPPrefix) ? 1 : 0) <= 1)"
            - fieldPath: .disableAPIServerFloatingIP
              message: cannot change
              rule: "((has(self.disableAPIServerFloatingIP)) ? self.disableAPIServerFloatingIP : false) == ((has(oldSelf.disableAPIServerFloatingIP)) ? oldSelf.disableAPIServerFloatingIP : false)"
            - fieldPath: .disableExternalNetwork
              message: cannot change
              rule: "((has(self.disableExternalNetwork)) ? self.disableExternalNetwork : false) == ((has(oldSelf.disableExternalNetwork)) ? oldSelf.disableExternalNetwork : false)"
            - fieldPath: .disablePortSecurity
              message: cannot change
              rule: "((has(self.disablePortSecurity)) ? self.disablePortSecurity : false) == ((has(oldSelf.disablePortSecurity)) ? oldSelf.disablePortSecurity : false)"
            - fieldPath: .externalNetwork
              message: cannot change
              rule: "((has(self.externalNetwork)) ? (has(oldSelf.externalNetwork)) && self.externalNetwork == oldSelf.externalNetwork : !(has(oldSelf.externalNetwork)))"
            - fieldPath: .externalRouterIPs
              message: cannot change
              rule: "((has(self.externalRouterIPs)) ? self.externalRouterIPs : []) == ((has(oldSelf.externalRouterIPs)) ? oldSelf.externalRouterIPs : [])"
            - fieldPath: .networkMTU
              message: cannot change
              rule: "((has(self.networkMTU)) ? (has(oldSelf.networkMTU)) && self.networkMTU == oldSelf.networkMTU : !(has(oldSelf.networkMTU)))"
            - fieldPath: .router
              message: cannot change
              rule: "((has(self.router)) ? (has(oldSelf.router)) && self.router == oldSelf.router : !(has(oldSelf.router)))"
            - fieldPath: .tags
              message: cannot change
              rule: "((has(self.tags)) ? self.tags : []) == ((has(oldSelf.tags)) ? oldSelf.tags : [])"
            - fieldPath: .bastion
              message: cannot be removed while it is enabled
              rule: has(self.bastion) || !has(oldSelf.bastion) || !oldSelf.bastion.enabled
            - fieldPath: .managedSecurityGroups
              message: cannot be removed
              rule: has(self.managedSecurityGroups) || !has(oldSelf.managedSecurityGroups)
            - fieldPath: .apiServerLoadBalancer
              message: cannot be added or removed
              rule: (has(self.apiServerLoadBalancer)) == (has(oldSelf.apiServerLoadBalancer))
            - fieldPath: .managedSubnets
              message: only dnsNameservers can change
              rule: "has(self.managedSubnets) && size(self.managedSubnets) > 0 ? has(oldSelf.managedSubnets) && size(oldSelf.managedSubnets) > 0 && ((has(self.managedSubnets[0].allocationPools)) ? self.managedSubnets[0].allocationPools : []) == ((has(oldSelf.managedSubnets[0].allocationPools)) ? oldSelf.managedSubnets[0].allocationPools : []) && ((has(self.managedSubnets[0].cidr)) ? self.managedSubnets[0].cidr : '') == ((has(oldSelf.managedSubnets[0].cidr)) ? oldSelf.managedSubnets[0].cidr : '') : !(has(oldSelf.managedSubnets) && size(oldSelf.managedSubnets) > 0)"
            - fieldPath: .controlPlaneEndpoint
              message: cannot change once it is set
              rule: "!has(oldSelf.controlPlaneEndpoint) || !has(oldSelf.controlPlaneEndpoint.host) || oldSelf.controlPlaneEndpoint.host == '' || has(self.controlPlaneEndpoint) && ((has(self.controlPlaneEndpoint.host)) ? (has(oldSelf.controlPlaneEndpoint.host)) && self.controlPlaneEndpoint.host == oldSelf.controlPlaneEndpoint.host : !(has(oldSelf.controlPlaneEndpoint.host))) && (!has(oldSelf.controlPlaneEndpoint.port) || oldSelf.controlPlaneEndpoint.port == 0 || ((has(self.controlPlaneEndpoint.port)) ? (has(oldSelf.controlPlaneEndpoint.port)) && self.controlPlaneEndpoint.port == oldSelf.controlPlaneEndpoint.port : !(has(oldSelf.controlPlaneEndpoint.port))))"
            - fieldPath: .apiServerFixedIP
              message: cannot change, but can be set once if disableAPIServerFloatingIP is true
              rule: "((has(self.apiServerFixedIP)) ? self.apiServerFixedIP : '') == ((has(oldSelf.apiServerFixedIP)) ? oldSelf.apiServerFixedIP : '') || (has(oldSelf.disableAPIServerFloatingIP)) && oldSelf.disableAPIServerFloatingIP && (!(has(oldSelf.apiServerFixedIP)) || oldSelf.apiServerFixedIP == '')"
            - fieldPath: .apiServerPort
              message: cannot change, but can be set once if disableAPIServerFloatingIP is true
              rule: "((has(self.apiServerPort)) ? (has(oldSelf.apiServerPort)) && self.apiServerPort == oldSelf.apiServerPort : !(has(oldSelf.apiServerPort))) || (has(oldSelf.disableAPIServerFloatingIP)) && oldSelf.disableAPIServerFloatingIP && !(has(oldSelf.apiServerPort))"
          status:
            description: What was last observed.
            properties:
              apiServerLoadBalancer:
                description: The load balancer in front of the API servers.
                properties:
                  allowedCIDRs:
                    description: The ranges that may connect.
                    items:
                      type: string
                    type: array
                  id:
                    description: Its ID.
                    type: string
                  internalIP:
                    description: Its address inside the network.
                    type: string
                  ip:
                    description: Its floating IP, if it has one.
                    type: string
                  loadBalancerNetwork:
                    description: The network of its address.
                    properties:
                      id:
                        description: Its ID.
                        type: string
                      name:
                        description: Its name.
                        type: string
                      subnets:
                        description: The subnets that are used.
                        items:
                          description: A subnet that exists.
                          properties:
                            cidr:
                              description: Its address range.
                              type: string
                            id:
                              description: Its ID.
                              type: string
                            name:
                              description: Its name.
                              type: string
                            tags:
                              description: Its tags.
                              items:
                                type: string
                              type: array
                          required:
                          - name
                          - id
                          - cidr
                          type: object
                        type: array
                      tags:
                        description: Its tags.
                        items:
                          type: string
                        type: array
                    required:
                    - name
                    - id
                    type: object
                  name:
                    description: Its name.
                    type: string
                  tags:
                    description: Its tags.
                    items:
                      type: string
                    type: array
                required:
                - name
                - id
                - ip
                - internalIP
                type: object
              bastion:
                description: The bastion.
                properties:
                  floatingIP:
                    description: Its floating IP.
                    type: string
                  id:
                    description: Its ID in Nova.
                    type: string
                  ip:
                    description: Its address in the cluster's network.
                    type: string
                  name:
                    description: Its name in Nova.
                    type: string
                  resolved:
                    description: The IDs that its spec's references stood for.
                    properties:
                      flavorID:
                        description: The flavor.
                        type: string
                      imageID:
                        description: The image.
                        type: string
                      ports:
                        description: The ports to create.
                        items:
                          description: A port to create, with every reference turned into an ID.
                          properties:
                            adminStateUp:
                              description: Whether the port is switched on.
                              type: boolean
                            allowedAddressPairs:
                              description: Further addresses that it may send from.
                              items:
                                description: An address that a port may send from.
                                properties:
                                  ipAddress:
                                    description: An address or a range.
                                    type: string
                                  macAddress:
                                    description: The MAC address that goes with it; by default the port's.
                                    type: string
                                required:
                                - ipAddress
                                type: object
                              type: array
                            description:
                              description: Its description in Neutron.
                              type: string
                            disablePortSecurity:
                              description: Turns off security groups and anti-spoofing; by default as the network says.
                              type: boolean
                            fixedIPs:
                              description: The addresses that it gets.
                              items:
                                description: An address for a port, with its subnet resolved.
                                properties:
                                  ipAddress:
                                    description: The address, in place of any free one.
                                    type: string
                                  subnet:
                                    description: The ID of the subnet to take it from.
                                    type: string
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            hostID:
                              description: The host to bind it to.
                              type: string
                            macAddress:
                              description: Its MAC address, in place of a generated one.
                              type: string
                            name:
                              description: Its name in Neutron.
                              type: string
                            networkID:
                              description: Its network.
                              type: string
                            profile:
                              description: Settings for the binding, which usually need an administrator's rights.
                              properties:
                                ovsHWOffload:
                                  description: Offloads Open vSwitch to the hardware.
                                  type: boolean
                                trustedVF:
                                  description: Makes the virtual function a trusted one.
                                  type: boolean
                              type: object
                            propagateUplinkStatus:
                              description: Whether a virtual function follows the link state of its physical one.
                              type: boolean
                            securityGroups:
                              description: The IDs of its security groups.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            tags:
                              description: All tags for it and its trunk.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            trunk:
                              description: Whether it is the parent of a trunk.
                              type: boolean
                            valueSpecs:
                              description: Extra fields for the request that creates the port.
                              items:
                                description: An extra field in a request to Neutron.
                                properties:
                                  key:
                                    description: The field's name.
                                    type: string
                                  name:
                                    description: A name for this entry, which is not sent.
                                    type: string
                                  value:
                                    description: The field's value.
                                    type: string
                                required:
                                - name
                                - key
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            vnicType:
                              description: The kind of virtual NIC, such as `normal` or `direct`.
                              type: string
                          required:
                          - name
                          - description
                          - networkID
                          type: object
                        type: array
                      serverGroupID:
                        description: The server group.
                        type: string
                    type: object
                  resources:
                    description: What was created for it.
                    properties:
                      ports:
                        description: Its ports, in the order of the resolved ones.
                        items:
                          description: A port that exists.
                          properties:
                            id:
                              description: Its ID.
                              type: string
                          required:
                          - id
                          type: object
                        type: array
                    type: object
                  sshKeyName:
                    description: Its key pair.
                    type: string
                  state:
                    description: Its status in Nova.
                    type: string
                type: object
              bastionSecurityGroup:
                description: The bastion's security group.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  name:
                    description: Its name.
                    type: string
                required:
                - name
                - id
                type: object
              conditions:
                description: The cluster's state, aspect by aspect.
                items:
                  description: One aspect of an object's state, in the shape of Cluster API's v1beta1 contract.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause, for people.
                      maxLength: 10240
                      minLength: 1
                      type: string
                    reason:
                      description: The cause, as one word for programs.
                      maxLength: 256
                      minLength: 1
                      type: string
                    severity:
                      description: "How bad a `False` is: `Error`, `Warning` or `Info`."
                      maxLength: 32
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: The aspect, such as `Ready`.
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - type
                  - status
                  - lastTransitionTime
                  type: object
                type: array
              controlPlaneSecurityGroup:
                description: The control plane's security group.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  name:
                    description: Its name.
                    type: string
                required:
                - name
                - id
                type: object
              externalNetwork:
                description: The external network.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  name:
                    description: Its name.
                    type: string
                  tags:
                    description: Its tags.
                    items:
                      type: string
                    type: array
                required:
                - name
                - id
                type: object
              failureDomains:
                additionalProperties:
                  description: A zone that machines can be put in.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: Free-form facts about the zone.
                      type: object
                    controlPlane:
                      description: Whether control plane machines may be.
                      type: boolean
                  type: object
                description: The zones that machines can be put in, by name.
                type: object
              failureMessage:
                description: That failure, for people.
                type: string
              failureReason:
                description: A word for a failure that needs someone to act.
                type: string
              initialization:
                description: Whether it is provisioned, for the v1beta2 contract.
                properties:
                  provisioned:
                    description: Whether Cluster API may go on. Once true, it stays true.
                    type: boolean
                type: object
              network:
                description: The machines' network.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  name:
                    description: Its name.
                    type: string
                  subnets:
                    description: The subnets that are used.
                    items:
                      description: A subnet that exists.
                      properties:
                        cidr:
                          description: Its address range.
                          type: string
                        id:
                          description: Its ID.
                          type: string
                        name:
                          description: Its name.
                          type: string
                        tags:
                          description: Its tags.
                          items:
                            type: string
                          type: array
                      required:
                      - name
                      - id
                      - cidr
                      type: object
                    type: array
                  tags:
                    description: Its tags.
                    items:
                      type: string
                    type: array
                required:
                - name
                - id
                type: object
              ready:
                default: false
                description: Whether it is provisioned, for the v1beta1 contract.
                type: boolean
              router:
                description: The router.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  ips:
                    description: The addresses of its gateway.
                    items:
                      type: string
                    type: array
                  name:
                    description: Its name.
                    type: string
                  tags:
                    description: Its tags.
                    items:
                      type: string
                    type: array
                required:
                - name
                - id
                type: object
              workerSecurityGroup:
                description: The workers' security group.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  name:
                    description: Its name.
                    type: string
                required:
                - name
                - id
                type: object
            required:
            - ready
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.apiServerFloatingIP
          message: can only be set to status.apiServerLoadBalancer.ip
          rule: "!has(self.spec) || !has(oldSelf.spec) || ((has(self.spec.apiServerFloatingIP)) ? self.spec.apiServerFloatingIP : '') == ((has(oldSelf.spec.apiServerFloatingIP)) ? oldSelf.spec.apiServerFloatingIP : '') || (has(self.spec.apiServerFloatingIP)) && has(oldSelf.status) && has(oldSelf.status.apiServerLoadBalancer) && self.spec.apiServerFloatingIP == oldSelf.status.apiServerLoadBalancer.ip"
        - fieldPath: .spec.network
          message: can only change from a filter to the ID in status.network
          rule: "!has(self.spec) || !has(oldSelf.spec) || ((has(self.spec.network)) ? (has(oldSelf.spec.network)) && self.spec.network == oldSelf.spec.network : !(has(oldSelf.spec.network))) || (has(self.spec.network)) && has(oldSelf.status) && has(oldSelf.spec.network) && has(oldSelf.status.network) && has(self.spec.network.id) && self.spec.network.id == oldSelf.status.network.id"
        - fieldPath: .spec
          message: cannot be added or removed
          rule: has(self.spec) == has(oldSelf.spec)
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels.cluster\.x-k8s\.io/cluster-name
      name: Cluster
      type: string
    - jsonPath: .status.initialization.provisioned
      name: Ready
      type: string
    - jsonPath: .status.network.id
      name: Network
      type: string
    - jsonPath: .spec.controlPlaneEndpoint.host
      name: Endpoint
      priority: 1
      type: string
    - jsonPath: .status.bastion.floatingIP
      name: Bastion IP
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: The network, security groups and API endpoint behind a Cluster of Cluster API.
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
              apiServer:
                description: The API endpoint.
                properties:
                  enableFloatingIP:
                    description: Whether it has a floating IP; by default it has.
                    type: boolean
                  fixedIP:
                    description: The API endpoint's address inside the network.
                    type: string
                  floatingIP:
                    description: The floating IP of the API endpoint, in place of a new one.
                    type: string
                  managedLoadBalancer:
                    description: An Octavia load balancer in front of the API servers.
                    properties:
                      additionalPorts:
                        description: TCP ports to forward besides the API's.
                        items:
                          format: int64
                          type: integer
                        type: array
                        x-kubernetes-list-type: set
                      allowedCIDRs:
                        description: The ranges that may connect. Without any, all may.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      availabilityZone:
                        description: The Octavia zone.
                        type: string
                      enabled:
                        default: true
                        description: Whether it exists.
                        type: boolean
                      flavor:
                        description: The name of the Octavia flavor.
                        type: string
                      monitor:
                        description: How the API servers' health is checked.
                        properties:
                          delay:
                            description: Seconds between checks; by default 10.
                            format: int64
                            minimum: 0
                            type: integer
                          maxRetries:
                            description: Good checks until a member is up; by default 5.
                            format: int64
                            maximum: 10
                            minimum: 0
                            type: integer
                          maxRetriesDown:
                            description: Failed checks until a member is down; by default 3.
                            format: int64
                            maximum: 10
                            minimum: 1
                            type: integer
                          timeout:
                            description: Seconds until a check has failed; by default 5.
                            format: int64
                            minimum: 0
                            type: integer
                        type: object
                      network:
                        description: The network of its address; by default the cluster's.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one network.
                            minProperties: 1
                            properties:
                              description:
                                description: The exact description.
                                type: string
                              name:
                                description: The exact name.
                                type: string
                              notTags:
                                description: It lacks at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: It has none of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: The project that owns it.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: It has at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The network's ID.
                            format: uuid
                            type: string
                        type: object
                      provider:
                        description: The Octavia provider, such as `amphora` or `ovn`.
                        type: string
                      subnets:
                        description: Subnets of that network. The first gives the address.
                        items:
                          description: A subnet, by ID or by filter.
                          maxProperties: 1
                          minProperties: 1
                          properties:
                            filter:
                              description: A search that must find one subnet.
                              minProperties: 1
                              properties:
                                cidr:
                                  description: Its address range.
                                  type: string
                                description:
                                  description: The exact description.
                                  type: string
                                gatewayIP:
                                  description: The address of its gateway.
                                  type: string
                                ipVersion:
                                  description: 4 or 6.
                                  format: int64
                                  type: integer
                                ipv6AddressMode:
                                  description: How its ports get IPv6 addresses.
                                  type: string
                                ipv6RAMode:
                                  description: How its router advertisements are sent.
                                  type: string
                                name:
                                  description: The exact name.
                                  type: string
                                notTags:
                                  description: It lacks at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                notTagsAny:
                                  description: It has none of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                projectID:
                                  description: The project that owns it.
                                  type: string
                                tags:
                                  description: It has all of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                tagsAny:
                                  description: It has at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                              type: object
                            id:
                              description: The subnet's ID.
                              format: uuid
                              type: string
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                    required:
                    - enabled
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .additionalPorts
                      message: cannot change
                      rule: "((has(self.additionalPorts)) ? self.additionalPorts : []) == ((has(oldSelf.additionalPorts)) ? oldSelf.additionalPorts : [])"
                    - fieldPath: .availabilityZone
                      message: cannot change
                      rule: "((has(self.availabilityZone)) ? self.availabilityZone : '') == ((has(oldSelf.availabilityZone)) ? oldSelf.availabilityZone : '')"
                    - fieldPath: .enabled
                      message: cannot change
                      rule: "((has(self.enabled)) ? self.enabled : false) == ((has(oldSelf.enabled)) ? oldSelf.enabled : false)"
                    - fieldPath: .flavor
                      message: cannot change
                      rule: "((has(self.flavor)) ? self.flavor : '') == ((has(oldSelf.flavor)) ? oldSelf.flavor : '')"
                    - fieldPath: .network
                      message: cannot change
                      rule: "((has(self.network)) ? (has(oldSelf.network)) && self.network == oldSelf.network : !(has(oldSelf.network)))"
                    - fieldPath: .provider
                      message: cannot change
                      rule: "((has(self.provider)) ? self.provider : '') == ((has(oldSelf.provider)) ? oldSelf.provider : '')"
                    - fieldPath: .subnets
                      message: cannot change
                      rule: "((has(self.subnets)) ? self.subnets : []) == ((has(oldSelf.subnets)) ? oldSelf.subnets : [])"
                  port:
                    description: The API endpoint's port; by default 6443.
                    format: int64
                    maximum: 65535
                    minimum: 0
                    type: integer
                type: object
              bastion:
                description: A server to reach the machines through by SSH.
                properties:
                  availabilityZone:
                    description: Its Nova zone.
                    type: string
                  enabled:
                    default: true
                    description: Whether it exists. Set this to false before removing the section.
                    type: boolean
                  floatingIP:
                    description: Its floating IP, in place of a new one.
                    format: ipv4
                    type: string
                  spec:
                    description: The server. A change replaces it.
                    properties:
                      additionalBlockDevices:
                        description: Further disks.
                        items:
                          description: A disk besides the one that is booted from.
                          properties:
                            name:
                              description: Its device tag, and the end of its volume's name. `root` is reserved.
                              type: string
                            sizeGiB:
                              description: Its size in GiB.
                              format: int64
                              minimum: 1
                              type: integer
                            storage:
                              description: Where its data lives.
                              properties:
                                type:
                                  description: "`Volume` for Cinder, or `Local` for the hypervisor's disk."
                                  type: string
                                volume:
                                  description: Settings for the type `Volume`.
                                  properties:
                                    availabilityZone:
                                      description: The volume's zone; by default Cinder's choice.
                                      properties:
                                        from:
                                          default: Name
                                          description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                          enum:
                                          - Name
                                          - Machine
                                          type: string
                                        name:
                                          description: The zone's name.
                                          minLength: 1
                                          pattern: ^[^ ]+$
                                          type: string
                                      type: object
                                      x-kubernetes-validations:
                                      - message: needs name when from is Name, and takes none when from is Machine
                                        rule: has(self.name) == (self.from == 'Name')
                                    type:
                                      description: The volume type; by default Cinder's choice.
                                      type: string
                                  type: object
                              required:
                              - type
                              type: object
                          required:
                          - name
                          - sizeGiB
                          - storage
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      configDrive:
                        description: Whether metadata and user data also come on a drive.
                        type: boolean
                      flavor:
                        description: Its flavor, by ID or by name.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: What to find it by.
                            minProperties: 1
                            properties:
                              name:
                                description: The name of its flavor.
                                minLength: 1
                                type: string
                            type: object
                          id:
                            description: The ID of its flavor.
                            minLength: 1
                            type: string
                        type: object
                      floatingIPPoolRef:
                        description: The pool to claim a floating IP from.
                        properties:
                          apiGroup:
                            description: The object's API group.
                            type: string
                          kind:
                            description: The object's kind.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                        x-kubernetes-map-type: atomic
                      identityRef:
                        description: The credentials to create it with; by default the cluster's.
                        properties:
                          cloudName:
                            description: The entry of `clouds.yaml` to use.
                            minLength: 1
                            type: string
                          name:
                            description: >-
                              A Secret in this namespace with the key `clouds.yaml`, or an
                              OpenStackClusterIdentity.
                            minLength: 1
                            type: string
                          region:
                            description: The region, in place of the entry's `region_name`.
                            type: string
                          type:
                            default: Secret
                            description: What `name` names.
                            enum:
                            - Secret
                            - ClusterIdentity
                            type: string
                        required:
                        - type
                        - name
                        - cloudName
                        type: object
                        x-kubernetes-validations:
                        - message: region cannot be changed, added or removed
                          rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
                      image:
                        description: The image that it boots.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one image.
                            minProperties: 1
                            properties:
                              name:
                                description: The exact name.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The image's ID in Glance.
                            format: uuid
                            type: string
                          imageRef:
                            description: An Image in this namespace, which is waited for.
                            properties:
                              name:
                                description: The object's name.
                                type: string
                            required:
                            - name
                            type: object
                        type: object
                      ports:
                        description: Its ports; by default one on the cluster's network.
                        items:
                          description: A port to create for a server.
                          properties:
                            adminStateUp:
                              description: Whether the port is switched on.
                              type: boolean
                            allowedAddressPairs:
                              description: Further addresses that it may send from.
                              items:
                                description: An address that a port may send from.
                                properties:
                                  ipAddress:
                                    description: An address or a range.
                                    type: string
                                  macAddress:
                                    description: The MAC address that goes with it; by default the port's.
                                    type: string
                                required:
                                - ipAddress
                                type: object
                              type: array
                            description:
                              description: Its description in Neutron.
                              type: string
                            enablePortSecurity:
                              description: >-
                                Whether it has security groups and anti-spoofing; by default as the network
                                says.
                              type: boolean
                            fixedIPs:
                              description: The addresses that it gets.
                              items:
                                description: An address for a port.
                                properties:
                                  ipAddress:
                                    description: The address, in place of any free one.
                                    type: string
                                  subnet:
                                    description: The subnet to take it from.
                                    maxProperties: 1
                                    minProperties: 1
                                    properties:
                                      filter:
                                        description: A search that must find one subnet.
                                        minProperties: 1
                                        properties:
                                          cidr:
                                            description: Its address range.
                                            type: string
                                          description:
                                            description: The exact description.
                                            type: string
                                          gatewayIP:
                                            description: The address of its gateway.
                                            type: string
                                          ipVersion:
                                            description: 4 or 6.
                                            format: int64
                                            type: integer
                                          ipv6AddressMode:
                                            description: How its ports get IPv6 addresses.
                                            type: string
                                          ipv6RAMode:
                                            description: How its router advertisements are sent.
                                            type: string
                                          name:
                                            description: The exact name.
                                            type: string
                                          notTags:
                                            description: It lacks at least one of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                          notTagsAny:
                                            description: It has none of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                          projectID:
                                            description: The project that owns it.
                                            type: string
                                          tags:
                                            description: It has all of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                          tagsAny:
                                            description: It has at least one of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                        type: object
                                      id:
                                        description: The subnet's ID.
                                        format: uuid
                                        type: string
                                    type: object
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            hostID:
                              description: The host to bind it to.
                              type: string
                            macAddress:
                              description: Its MAC address, in place of a generated one.
                              type: string
                            nameSuffix:
                              description: What follows the server's name in its name; by default its index.
                              type: string
                            network:
                              description: Its network. Without it, the network of its subnets, or the cluster's.
                              maxProperties: 1
                              minProperties: 1
                              properties:
                                filter:
                                  description: A search that must find one network.
                                  minProperties: 1
                                  properties:
                                    description:
                                      description: The exact description.
                                      type: string
                                    name:
                                      description: The exact name.
                                      type: string
                                    notTags:
                                      description: It lacks at least one of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    notTagsAny:
                                      description: It has none of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    projectID:
                                      description: The project that owns it.
                                      type: string
                                    tags:
                                      description: It has all of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    tagsAny:
                                      description: It has at least one of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                  type: object
                                id:
                                  description: The network's ID.
                                  format: uuid
                                  type: string
                              type: object
                            profile:
                              description: Settings for the binding, which usually need an administrator's rights.
                              properties:
                                ovsHWOffload:
                                  description: Offloads Open vSwitch to the hardware.
                                  type: boolean
                                trustedVF:
                                  description: Makes the virtual function a trusted one.
                                  type: boolean
                              type: object
                            propagateUplinkStatus:
                              description: Whether a virtual function follows the link state of its physical one.
                              type: boolean
                            securityGroups:
                              description: Its security groups.
                              items:
                                description: Security groups, by ID or by filter.
                                maxProperties: 1
                                minProperties: 1
                                properties:
                                  filter:
                                    description: A search, all of whose results are used.
                                    minProperties: 1
                                    properties:
                                      description:
                                        description: The exact description.
                                        type: string
                                      name:
                                        description: The exact name.
                                        type: string
                                      notTags:
                                        description: It lacks at least one of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      notTagsAny:
                                        description: It has none of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      projectID:
                                        description: The project that owns it; by default that of the credentials.
                                        type: string
                                      tags:
                                        description: It has all of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      tagsAny:
                                        description: It has at least one of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                    type: object
                                  id:
                                    description: The group's ID.
                                    format: uuid
                                    type: string
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            tags:
                              description: Tags for it and its trunk, besides the server's.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            trunk:
                              description: Whether it is the parent of a trunk; by default as the server says.
                              type: boolean
                            valueSpecs:
                              description: Extra fields for the request that creates the port.
                              items:
                                description: An extra field in a request to Neutron.
                                properties:
                                  key:
                                    description: The field's name.
                                    type: string
                                  name:
                                    description: A name for this entry, which is not sent.
                                    type: string
                                  value:
                                    description: The field's value.
                                    type: string
                                required:
                                - name
                                - key
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            vnicType:
                              description: The kind of virtual NIC, such as `normal` or `direct`.
                              type: string
                          type: object
                        type: array
                      providerID:
                        description: The ID by which its Node is recognised. The controller sets it.
                        type: string
                      rootVolume:
                        description: A volume to boot from, in place of the flavor's disk.
                        properties:
                          availabilityZone:
                            description: The volume's zone; by default Cinder's choice.
                            properties:
                              from:
                                default: Name
                                description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                enum:
                                - Name
                                - Machine
                                type: string
                              name:
                                description: The zone's name.
                                minLength: 1
                                pattern: ^[^ ]+$
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: needs name when from is Name, and takes none when from is Machine
                              rule: has(self.name) == (self.from == 'Name')
                          sizeGiB:
                            description: Its size in GiB.
                            format: int64
                            minimum: 1
                            type: integer
                          type:
                            description: The volume type; by default Cinder's choice.
                            type: string
                        required:
                        - sizeGiB
                        type: object
                      schedulerHintAdditionalProperties:
                        description: Further hints for Nova's scheduler.
                        items:
                          description: A hint for Nova's scheduler.
                          properties:
                            name:
                              description: The hint's name.
                              minLength: 1
                              type: string
                            value:
                              description: The hint's value.
                              properties:
                                bool:
                                  description: The value, for the type `Bool`.
                                  type: boolean
                                number:
                                  description: The value, for the type `Number`.
                                  format: int64
                                  type: integer
                                string:
                                  description: The value, for the type `String`.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                type:
                                  description: Which of the other fields is set.
                                  enum:
                                  - Bool
                                  - String
                                  - Number
                                  type: string
                              required:
                              - type
                              type: object
                              x-kubernetes-validations:
                              - message: bool goes with type Bool, and with no other
                                rule: has(self.bool) == (self.type == 'Bool')
                              - message: number goes with type Number, and with no other
                                rule: has(self.number) == (self.type == 'Number')
                              - message: string goes with type String, and with no other
                                rule: has(self.string) == (self.type == 'String')
                          required:
                          - name
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      securityGroups:
                        description: Security groups to add to its ports.
                        items:
                          description: Security groups, by ID or by filter.
                          maxProperties: 1
                          minProperties: 1
                          properties:
                            filter:
                              description: A search, all of whose results are used.
                              minProperties: 1
                              properties:
                                description:
                                  description: The exact description.
                                  type: string
                                name:
                                  description: The exact name.
                                  type: string
                                notTags:
                                  description: It lacks at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                notTagsAny:
                                  description: It has none of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                projectID:
                                  description: The project that owns it; by default that of the credentials.
                                  type: string
                                tags:
                                  description: It has all of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                tagsAny:
                                  description: It has at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                              type: object
                            id:
                              description: The group's ID.
                              format: uuid
                              type: string
                          type: object
                        type: array
                      serverGroup:
                        description: The server group that it joins.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one group.
                            minProperties: 1
                            properties:
                              name:
                                description: The exact name.
                                type: string
                            type: object
                          id:
                            description: The group's ID.
                            format: uuid
                            type: string
                        type: object
                      serverMetadata:
                        description: Its metadata in Nova.
                        items:
                          description: An entry of a server's metadata.
                          properties:
                            key:
                              description: The entry's key.
                              maxLength: 255
                              type: string
                            value:
                              description: The entry's value.
                              maxLength: 255
                              type: string
                          required:
                          - key
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - key
                        x-kubernetes-list-type: map
                      sshKeyName:
                        description: The Nova key pair to put on it.
                        type: string
                      tags:
                        description: Tags for it, its ports and its trunks, besides the cluster's.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      trunk:
                        description: Whether each port gets a trunk, unless the port says otherwise.
                        type: boolean
                    required:
                    - image
                    - flavor
                    type: object
                type: object
                x-kubernetes-validations:
                - message: an enabled bastion needs a spec
                  rule: has(self.spec) || !self.enabled
              controlPlaneAvailabilityZones:
                description: The zones that control plane machines may be in; by default all.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
              controlPlaneEndpoint:
                description: Where the API is reached. The controller sets it if nobody else has.
                properties:
                  host:
                    description: An address or a DNS name.
                    maxLength: 512
                    type: string
                  port:
                    description: The TCP port.
                    format: int32
                    type: integer
                type: object
              controlPlaneOmitAvailabilityZone:
                description: Leaves the zones of control plane machines to Nova.
                type: boolean
              enableExternalNetwork:
                description: Whether an external network is used; by default it is.
                type: boolean
              externalNetwork:
                description: >-
                  The network for the router's gateway and for floating IPs; by default the only
                  external one.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one network.
                    minProperties: 1
                    properties:
                      description:
                        description: The exact description.
                        type: string
                      name:
                        description: The exact name.
                        type: string
                      notTags:
                        description: It lacks at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      notTagsAny:
                        description: It has none of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      projectID:
                        description: The project that owns it.
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      tagsAny:
                        description: It has at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: The network's ID.
                    format: uuid
                    type: string
                type: object
              identityRef:
                description: The credentials for the cluster, and for machines that name none.
                properties:
                  cloudName:
                    description: The entry of `clouds.yaml` to use.
                    minLength: 1
                    type: string
                  name:
                    description: >-
                      A Secret in this namespace with the key `clouds.yaml`, or an
                      OpenStackClusterIdentity.
                    minLength: 1
                    type: string
                  region:
                    description: The region, in place of the entry's `region_name`.
                    type: string
                  type:
                    default: Secret
                    description: What `name` names.
                    enum:
                    - Secret
                    - ClusterIdentity
                    type: string
                required:
                - type
                - name
                - cloudName
                type: object
                x-kubernetes-validations:
                - message: region cannot be changed, added or removed
                  rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
              managedNetwork:
                description: The network that is created for `managedSubnets`.
                properties:
                  enablePortSecurity:
                    description: Whether it has port security; by default it has.
                    type: boolean
                  mtu:
                    description: The MTU of the network that is created.
                    format: int64
                    type: integer
                type: object
              managedRouter:
                description: The router that is created for `managedSubnets`.
                properties:
                  externalIPs:
                    description: The addresses of the router's gateway.
                    items:
                      description: An address of a router's gateway.
                      properties:
                        fixedIP:
                          description: The address, in place of any free one.
                          type: string
                        subnet:
                          description: The external subnet to take it from.
                          maxProperties: 1
                          minProperties: 1
                          properties:
                            filter:
                              description: A search that must find one subnet.
                              minProperties: 1
                              properties:
                                cidr:
                                  description: Its address range.
                                  type: string
                                description:
                                  description: The exact description.
                                  type: string
                                gatewayIP:
                                  description: The address of its gateway.
                                  type: string
                                ipVersion:
                                  description: 4 or 6.
                                  format: int64
                                  type: integer
                                ipv6AddressMode:
                                  description: How its ports get IPv6 addresses.
                                  type: string
                                ipv6RAMode:
                                  description: How its router advertisements are sent.
                                  type: string
                                name:
                                  description: The exact name.
                                  type: string
                                notTags:
                                  description: It lacks at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                notTagsAny:
                                  description: It has none of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                projectID:
                                  description: The project that owns it.
                                  type: string
                                tags:
                                  description: It has all of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                tagsAny:
                                  description: It has at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                              type: object
                            id:
                              description: The subnet's ID.
                              format: uuid
                              type: string
                          type: object
                      required:
                      - subnet
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              managedSecurityGroups:
                description: Creates security groups for the machines, even when empty.
                properties:
                  allowAllInClusterTraffic:
                    default: false
                    description: Lets the machines reach each other on every port.
                    type: boolean
                  clusterNodesSecurityGroupRules:
                    description: Rules for the control plane and the workers.
                    items:
                      description: Traffic to let through.
                      properties:
                        description:
                          description: The rule's description in Neutron.
                          type: string
                        direction:
                          description: Whether the traffic comes in or goes out.
                          enum:
                          - ingress
                          - egress
                          type: string
                        etherType:
                          description: The IP family.
                          enum:
                          - IPv4
                          - IPv6
                          type: string
                        name:
                          description: A name for this entry, which is not sent to Neutron.
                          type: string
                        portRangeMax:
                          description: The highest port, or the ICMP code.
                          format: int64
                          type: integer
                        portRangeMin:
                          description: The lowest port, or the ICMP type.
                          format: int64
                          type: integer
                        protocol:
                          description: The protocol, by name or number. Without it, any.
                          type: string
                        remoteGroupID:
                          description: The other end, as a security group's ID, or `self`.
                          type: string
                        remoteIPPrefix:
                          description: The other end, as an address range.
                          type: string
                        remoteManagedGroups:
                          description: The other end, as groups of this cluster.
                          items:
                            description: One of the groups that are created for a cluster.
                            enum:
                            - bastion
                            - controlplane
                            - worker
                            type: string
                          type: array
                      required:
                      - name
                      - direction
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  controlPlaneNodesSecurityGroupRules:
                    description: Rules for the control plane.
                    items:
                      description: Traffic to let through.
                      properties:
                        description:
                          description: The rule's description in Neutron.
                          type: string
                        direction:
                          description: Whether the traffic comes in or goes out.
                          enum:
                          - ingress
                          - egress
                          type: string
                        etherType:
                          description: The IP family.
                          enum:
                          - IPv4
                          - IPv6
                          type: string
                        name:
                          description: A name for this entry, which is not sent to Neutron.
                          type: string
                        portRangeMax:
                          description: The highest port, or the ICMP code.
                          format: int64
                          type: integer
                        portRangeMin:
                          description: The lowest port, or the ICMP type.
                          format: int64
                          type: integer
                        protocol:
                          description: The protocol, by name or number. Without it, any.
                          type: string
                        remoteGroupID:
                          description: The other end, as a security group's ID, or `self`.
                          type: string
                        remoteIPPrefix:
                          description: The other end, as an address range.
                          type: string
                        remoteManagedGroups:
                          description: The other end, as groups of this cluster.
                          items:
                            description: One of the groups that are created for a cluster.
                            enum:
                            - bastion
                            - controlplane
                            - worker
                            type: string
                          type: array
                      required:
                      - name
                      - direction
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  workerNodesSecurityGroupRules:
                    description: Rules for the workers.
                    items:
                      description: Traffic to let through.
                      properties:
                        description:
                          description: The rule's description in Neutron.
                          type: string
                        direction:
                          description: Whether the traffic comes in or goes out.
                          enum:
                          - ingress
                          - egress
                          type: string
                        etherType:
                          description: The IP family.
                          enum:
                          - IPv4
                          - IPv6
                          type: string
                        name:
                          description: A name for this entry, which is not sent to Neutron.
                          type: string
                        portRangeMax:
                          description: The highest port, or the ICMP code.
                          format: int64
                          type: integer
                        portRangeMin:
                          description: The lowest port, or the ICMP type.
                          format: int64
                          type: integer
                        protocol:
                          description: The protocol, by name or number. Without it, any.
                          type: string
                        remoteGroupID:
                          description: The other end, as a security group's ID, or `self`.
                          type: string
                        remoteIPPrefix:
                          description: The other end, as an address range.
                          type: string
                        remoteManagedGroups:
                          description: The other end, as groups of this cluster.
                          items:
                            description: One of the groups that are created for a cluster.
                            enum:
                            - bastion
                            - controlplane
                            - worker
                            type: string
                          type: array
                      required:
                      - name
                      - direction
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - allowAllInClusterTraffic
                type: object
              managedSubnets:
                description: >-
                  A subnet to create, with a network and a router. Without it, `network` or
                  `subnets` is used.
                items:
                  description: A subnet to create.
                  properties:
                    allocationPools:
                      description: The parts of the range that ports get addresses from.
                      items:
                        description: A run of addresses.
                        properties:
                          end:
                            description: The last address.
                            type: string
                          start:
                            description: The first address.
                            type: string
                        required:
                        - start
                        - end
                        type: object
                      type: array
                    cidr:
                      description: Its range.
                      type: string
                    dnsNameservers:
                      description: The DNS servers that it announces.
                      items:
                        type: string
                      type: array
                  required:
                  - cidr
                  type: object
                maxItems: 1
                type: array
                x-kubernetes-list-type: atomic
              network:
                description: An existing network for the machines.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one network.
                    minProperties: 1
                    properties:
                      description:
                        description: The exact description.
                        type: string
                      name:
                        description: The exact name.
                        type: string
                      notTags:
                        description: It lacks at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      notTagsAny:
                        description: It has none of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      projectID:
                        description: The project that owns it.
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      tagsAny:
                        description: It has at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: The network's ID.
                    format: uuid
                    type: string
                type: object
              primarySubnet:
                description: The one subnet of the network for new machines and a new load balancer.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one subnet.
                    minProperties: 1
                    properties:
                      cidr:
                        description: Its address range.
                        type: string
                      description:
                        description: The exact description.
                        type: string
                      gatewayIP:
                        description: The address of its gateway.
                        type: string
                      ipVersion:
                        description: 4 or 6.
                        format: int64
                        type: integer
                      ipv6AddressMode:
                        description: How its ports get IPv6 addresses.
                        type: string
                      ipv6RAMode:
                        description: How its router advertisements are sent.
                        type: string
                      name:
                        description: The exact name.
                        type: string
                      notTags:
                        description: It lacks at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      notTagsAny:
                        description: It has none of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      projectID:
                        description: The project that owns it.
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      tagsAny:
                        description: It has at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: The subnet's ID.
                    format: uuid
                    type: string
                type: object
              router:
                description: An existing router, in place of a new one.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one router.
                    minProperties: 1
                    properties:
                      description:
                        description: The exact description.
                        type: string
                      name:
                        description: The exact name.
                        type: string
                      notTags:
                        description: It lacks at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      notTagsAny:
                        description: It has none of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      projectID:
                        description: The project that owns it.
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      tagsAny:
                        description: It has at least one of these tags.
                        items:
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: The router's ID.
                    format: uuid
                    type: string
                type: object
              subnets:
                description: >-
                  Existing subnets for the machines. Each machine gets an address in each, unless
                  there is a `primarySubnet`.
                items:
                  description: A subnet, by ID or by filter.
                  maxProperties: 1
                  minProperties: 1
                  properties:
                    filter:
                      description: A search that must find one subnet.
                      minProperties: 1
                      properties:
                        cidr:
                          description: Its address range.
                          type: string
                        description:
                          description: The exact description.
                          type: string
                        gatewayIP:
                          description: The address of its gateway.
                          type: string
                        ipVersion:
                          description: 4 or 6.
                          format: int64
                          type: integer
                        ipv6AddressMode:
                          description: How its ports get IPv6 addresses.
                          type: string
                        ipv6RAMode:
                          description: How its router advertisements are sent.
                          type: string
                        name:
                          description: The exact name.
                          type: string
                        notTags:
                          description: It lacks at least one of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        notTagsAny:
                          description: It has none of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        projectID:
                          description: The project that owns it.
                          type: string
                        tags:
                          description: It has all of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        tagsAny:
                          description: It has at least one of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                      type: object
                    id:
                      description: The subnet's ID.
                      format: uuid
                      type: string
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              tags:
                description: Tags for all that is created for the cluster.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
            required:
            - identityRef
            type: object
            x-kubernetes-validations:
            - message: bastion.floatingIP needs an external network, but enableExternalNetwork is false
              rule: >-
                self.?enableExternalNetwork.orValue(true) ||
                !self.?bastion.?floatingIP.hasValue()
            - message: enableExternalNetwork false needs apiServer.enableFloatingIP to be false as well
              rule: >-
                self.?enableExternalNetwork.orValue(true) ||
                !self.?apiServer.?enableFloatingIP.orValue(true)
            - fieldPath: .managedSecurityGroups.clusterNodesSecurityGroupRules
              message: a rule takes only one of remoteManagedGroups, remoteGroupID and remoteIPPrefix
              optionalOldSelf: true
              rule: "oldSelf.hasValue() || !has(self.managedSecurityGroups) || !has(self.managedSecurityGroups.clusterNodesSecurityGroupRules) || self.managedSecurityGroups.clusterNodesSecurityGroupRules.all(rule, (has(rule.remoteManagedGroups) ? 1 : 0) + (has(rule.remoteGroupID) ? 1 : 0) + (has(rule.remoteIPPrefix) ? 1 : 0) <= 1)"
            - fieldPath: .apiServer.enableFloatingIP
              message: cannot change
              rule: "((has(self.apiServer) && has(self.apiServer.enableFloatingIP)) ? self.apiServer.enableFloatingIP : true) == ((has(oldSelf.apiServer) && has(oldSelf.apiServer.enableFloatingIP)) ? oldSelf.apiServer.enableFloatingIP : true)"
            - fieldPath: .enableExternalNetwork
              message: cannot change
              rule: "((has(self.enableExternalNetwork)) ? self.enableExternalNetwork : true) == ((has(oldSelf.enableExternalNetwork)) ? oldSelf.enableExternalNetwork : true)"
            - fieldPath: .managedNetwork.enablePortSecurity
              message: cannot change
              rule: "((has(self.managedNetwork) && has(self.managedNetwork.enablePortSecurity)) ? self.managedNetwork.enablePortSecurity : true) == ((has(oldSelf.managedNetwork) && has(oldSelf.managedNetwork.enablePortSecurity)) ? oldSelf.managedNetwork.enablePortSecurity : true)"
            - fieldPath: .externalNetwork
              message: cannot change
              rule: "((has(self.externalNetwork)) ? (has(oldSelf.externalNetwork)) && self.externalNetwork == oldSelf.externalNetwork : !(has(oldSelf.externalNetwork)))"
            - fieldPath: .managedRouter.externalIPs
              message: cannot change
              rule: "((has(self.managedRouter) && has(self.managedRouter.externalIPs)) ? self.managedRouter.externalIPs : []) == ((has(oldSelf.managedRouter) && has(oldSelf.managedRouter.externalIPs)) ? oldSelf.managedRouter.externalIPs : [])"
            - fieldPath: .managedNetwork.mtu
              message: cannot change
              rule: "((has(self.managedNetwork) && has(self.managedNetwork.mtu)) ? (has(oldSelf.managedNetwork) && has(oldSelf.managedNetwork.mtu)) && self.managedNetwork.mtu == oldSelf.managedNetwork.mtu : !(has(oldSelf.managedNetwork) && has(oldSelf.managedNetwork.mtu)))"
            - fieldPath: .router
              message: cannot change
              rule: "((has(self.router)) ? (has(oldSelf.router)) && self.router == oldSelf.router : !(has(oldSelf.router)))"
            - fieldPath: .tags
              message: cannot change
              rule: "((has(self.tags)) ? self.tags : []) == ((has(oldSelf.tags)) ? oldSelf.tags : [])"
            - fieldPath: .bastion
              message: cannot be removed while it is enabled
              rule: has(self.bastion) || !has(oldSelf.bastion) || !oldSelf.bastion.enabled
            - fieldPath: .managedSecurityGroups
              message: cannot be removed
              rule: has(self.managedSecurityGroups) || !has(oldSelf.managedSecurityGroups)
            - fieldPath: .apiServer.managedLoadBalancer
              message: cannot be added or removed
              rule: >-
                (has(self.apiServer) && has(self.apiServer.managedLoadBalancer)) ==
                (has(oldSelf.apiServer) && has(oldSelf.apiServer.managedLoadBalancer))
            - fieldPath: .managedSubnets
              message: only dnsNameservers can change
              rule: "has(self.managedSubnets) && size(self.managedSubnets) > 0 ? has(oldSelf.managedSubnets) && size(oldSelf.managedSubnets) > 0 && ((has(self.managedSubnets[0].allocationPools)) ? self.managedSubnets[0].allocationPools : []) == ((has(oldSelf.managedSubnets[0].allocationPools)) ? oldSelf.managedSubnets[0].allocationPools : []) && ((has(self.managedSubnets[0].cidr)) ? self.managedSubnets[0].cidr : '') == ((has(oldSelf.managedSubnets[0].cidr)) ? oldSelf.managedSubnets[0].cidr : '') : !(has(oldSelf.managedSubnets) && size(oldSelf.managedSubnets) > 0)"
            - fieldPath: .controlPlaneEndpoint
              message: cannot change once it is set
              rule: "!has(oldSelf.controlPlaneEndpoint) || !has(oldSelf.controlPlaneEndpoint.host) || oldSelf.controlPlaneEndpoint.host == '' || has(self.controlPlaneEndpoint) && ((has(self.controlPlaneEndpoint.host)) ? (has(oldSelf.controlPlaneEndpoint.host)) && self.controlPlaneEndpoint.host == oldSelf.controlPlaneEndpoint.host : !(has(oldSelf.controlPlaneEndpoint.host))) && (!has(oldSelf.controlPlaneEndpoint.port) || oldSelf.controlPlaneEndpoint.port == 0 || ((has(self.controlPlaneEndpoint.port)) ? (has(oldSelf.controlPlaneEndpoint.port)) && self.controlPlaneEndpoint.port == oldSelf.controlPlaneEndpoint.port : !(has(oldSelf.controlPlaneEndpoint.port))))"
            - fieldPath: .apiServer.fixedIP
              message: cannot change, but can be set once if apiServer.enableFloatingIP is false
              rule: "((has(self.apiServer) && has(self.apiServer.fixedIP)) ? self.apiServer.fixedIP : '') == ((has(oldSelf.apiServer) && has(oldSelf.apiServer.fixedIP)) ? oldSelf.apiServer.fixedIP : '') || (has(oldSelf.apiServer) && has(oldSelf.apiServer.enableFloatingIP)) && !oldSelf.apiServer.enableFloatingIP && (!(has(oldSelf.apiServer) && has(oldSelf.apiServer.fixedIP)) || oldSelf.apiServer.fixedIP == '')"
            - fieldPath: .apiServer.port
              message: cannot change, but can be set once if apiServer.enableFloatingIP is false
              rule: "((has(self.apiServer) && has(self.apiServer.port)) ? (has(oldSelf.apiServer) && has(oldSelf.apiServer.port)) && self.apiServer.port == oldSelf.apiServer.port : !(has(oldSelf.apiServer) && has(oldSelf.apiServer.port))) || (has(oldSelf.apiServer) && has(oldSelf.apiServer.enableFloatingIP)) && !oldSelf.apiServer.enableFloatingIP && !(has(oldSelf.apiServer) && has(oldSelf.apiServer.port))"
          status:
            description: What was last observed.
            properties:
              apiServerManagedLoadBalancer:
                description: The load balancer in front of the API servers.
                properties:
                  allowedCIDRs:
                    description: The ranges that may connect.
                    items:
                      type: string
                    type: array
                  id:
                    description: Its ID.
                    type: string
                  internalIP:
                    description: Its address inside the network.
                    type: string
                  ip:
                    description: Its floating IP, if it has one.
                    type: string
                  loadBalancerNetwork:
                    description: The network of its address.
                    properties:
                      id:
                        description: Its ID.
                        type: string
                      name:
                        description: Its name.
                        type: string
                      subnets:
                        description: The subnets that are used.
                        items:
                          description: A subnet that exists.
                          properties:
                            cidr:
                              description: Its address range.
                              type: string
                            id:
                              description: Its ID.
                              type: string
                            name:
                              description: Its name.
                              type: string
                            tags:
                              description: Its tags.
                              items:
                                type: string
                              type: array
                          required:
                          - name
                          - id
                          - cidr
                          type: object
                        type: array
                      tags:
                        description: Its tags.
                        items:
                          type: string
                        type: array
                    required:
                    - name
                    - id
                    type: object
                  name:
                    description: Its name.
                    type: string
                  tags:
                    description: Its tags.
                    items:
                      type: string
                    type: array
                required:
                - name
                - id
                - ip
                - internalIP
                type: object
              bastion:
                description: The bastion.
                properties:
                  floatingIP:
                    description: Its floating IP.
                    type: string
                  id:
                    description: Its ID in Nova.
                    type: string
                  ip:
                    description: Its address in the cluster's network.
                    type: string
                  name:
                    description: Its name in Nova.
                    type: string
                  resolved:
                    description: The IDs that its spec's references stood for.
                    properties:
                      flavorID:
                        description: The flavor.
                        type: string
                      imageID:
                        description: The image.
                        type: string
                      ports:
                        description: The ports to create.
                        items:
                          description: A port to create, with every reference turned into an ID.
                          properties:
                            adminStateUp:
                              description: Whether the port is switched on.
                              type: boolean
                            allowedAddressPairs:
                              description: Further addresses that it may send from.
                              items:
                                description: An address that a port may send from.
                                properties:
                                  ipAddress:
                                    description: An address or a range.
                                    type: string
                                  macAddress:
                                    description: The MAC address that goes with it; by default the port's.
                                    type: string
                                required:
                                - ipAddress
                                type: object
                              type: array
                            description:
                              description: Its description in Neutron.
                              type: string
                            enablePortSecurity:
                              description: >-
                                Whether it has security groups and anti-spoofing; by default as the network
                                says.
                              type: boolean
                            fixedIPs:
                              description: The addresses that it gets.
                              items:
                                description: An address for a port, with its subnet resolved.
                                properties:
                                  ipAddress:
                                    description: The address, in place of any free one.
                                    type: string
                                  subnet:
                                    description: The ID of the subnet to take it from.
                                    type: string
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            hostID:
                              description: The host to bind it to.
                              type: string
                            macAddress:
                              description: Its MAC address, in place of a generated one.
                              type: string
                            name:
                              description: Its name in Neutron.
                              type: string
                            networkID:
                              description: Its network.
                              type: string
                            profile:
                              description: Settings for the binding, which usually need an administrator's rights.
                              properties:
                                ovsHWOffload:
                                  description: Offloads Open vSwitch to the hardware.
                                  type: boolean
                                trustedVF:
                                  description: Makes the virtual function a trusted one.
                                  type: boolean
                              type: object
                            propagateUplinkStatus:
                              description: Whether a virtual function follows the link state of its physical one.
                              type: boolean
                            securityGroups:
                              description: The IDs of its security groups.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            tags:
                              description: All tags for it and its trunk.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            trunk:
                              description: Whether it is the parent of a trunk.
                              type: boolean
                            valueSpecs:
                              description: Extra fields for the request that creates the port.
                              items:
                                description: An extra field in a request to Neutron.
                                properties:
                                  key:
                                    description: The field's name.
                                    type: string
                                  name:
                                    description: A name for this entry, which is not sent.
                                    type: string
                                  value:
                                    description: The field's value.
                                    type: string
                                required:
                                - name
                                - key
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            vnicType:
                              description: The kind of virtual NIC, such as `normal` or `direct`.
                              type: string
                          required:
                          - name
                          - description
                          - networkID
                          type: object
                        type: array
                      serverGroupID:
                        description: The server group.
                        type: string
                    type: object
                  resources:
                    description: What was created for it.
                    properties:
                      ports:
                        description: Its ports, in the order of the resolved ones.
                        items:
                          description: A port that exists.
                          properties:
                            id:
                              description: Its ID.
                              type: string
                          required:
                          - id
                          type: object
                        type: array
                    type: object
                  sshKeyName:
                    description: Its key pair.
                    type: string
                  state:
                    description: Its status in Nova.
                    type: string
                type: object
              bastionSecurityGroup:
                description: The bastion's security group.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  name:
                    description: Its name.
                    type: string
                required:
                - name
                - id
                type: object
              conditions:
                description: The cluster's state, aspect by aspect.
                items:
                  description: One aspect of an object's state, in the shape that Kubernetes itself uses.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause, for people.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: The generation of the spec that this is about.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: The cause, as one word for programs.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect, such as `Available`.
                      maxLength: 316
                      pattern: >-
                        ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              controlPlaneSecurityGroup:
                description: The control plane's security group.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  name:
                    description: Its name.
                    type: string
                required:
                - name
                - id
                type: object
              externalNetwork:
                description: The external network.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  name:
                    description: Its name.
                    type: string
                  tags:
                    description: Its tags.
                    items:
                      type: string
                    type: array
                required:
                - name
                - id
                type: object
              failureDomains:
                description: The zones that machines can be put in, by name.
                items:
                  description: A zone that machines can be put in.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: Free-form facts about the zone.
                      type: object
                    controlPlane:
                      description: Whether control plane machines may be.
                      type: boolean
                    name:
                      description: Its name in Nova.
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              initialization:
                description: Whether it is provisioned, for the v1beta2 contract.
                properties:
                  provisioned:
                    description: Whether Cluster API may go on. Once true, it stays true.
                    type: boolean
                type: object
              network:
                description: The machines' network.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  name:
                    description: Its name.
                    type: string
                  subnets:
                    description: The subnets that are used.
                    items:
                      description: A subnet that exists.
                      properties:
                        cidr:
                          description: Its address range.
                          type: string
                        id:
                          description: Its ID.
                          type: string
                        name:
                          description: Its name.
                          type: string
                        tags:
                          description: Its tags.
                          items:
                            type: string
                          type: array
                      required:
                      - name
                      - id
                      - cidr
                      type: object
                    type: array
                  tags:
                    description: Its tags.
                    items:
                      type: string
                    type: array
                required:
                - name
                - id
                type: object
              router:
                description: The router.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  ips:
                    description: The addresses of its gateway.
                    items:
                      type: string
                    type: array
                  name:
                    description: Its name.
                    type: string
                  tags:
                    description: Its tags.
                    items:
                      type: string
                    type: array
                required:
                - name
                - id
                type: object
              workerSecurityGroup:
                description: The workers' security group.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  name:
                    description: Its name.
                    type: string
                required:
                - name
                - id
                type: object
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.apiServer.floatingIP
          message: can only be set to status.apiServerManagedLoadBalancer.ip
          rule: "!has(self.spec) || !has(oldSelf.spec) || ((has(self.spec.apiServer) && has(self.spec.apiServer.floatingIP)) ? self.spec.apiServer.floatingIP : '') == ((has(oldSelf.spec.apiServer) && has(oldSelf.spec.apiServer.floatingIP)) ? oldSelf.spec.apiServer.floatingIP : '') || (has(self.spec.apiServer) && has(self.spec.apiServer.floatingIP)) && has(oldSelf.status) && has(oldSelf.status.apiServerManagedLoadBalancer) && self.spec.apiServer.floatingIP == oldSelf.status.apiServerManagedLoadBalancer.ip"
        - fieldPath: .spec.network
          message: can only change from a filter to the ID in status.network
          rule: "!has(self.spec) || !has(oldSelf.spec) || ((has(self.spec.network)) ? (has(oldSelf.spec.network)) && self.spec.network == oldSelf.spec.network : !(has(oldSelf.spec.network))) || (has(self.spec.network)) && has(oldSelf.status) && has(oldSelf.spec.network) && has(oldSelf.status.network) && has(self.spec.network.id) && self.spec.network.id == oldSelf.status.network.id"
        - fieldPath: .spec
          message: cannot be added or removed
          rule: has(self.spec) == has(oldSelf.spec)
    served: true
    storage: false
    subresources:
      status: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: openstackclusters.infrastructure.cluster.x-k8s.io
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: has(object.spec) && has(oldObject.spec)
    name: has-spec
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
    - apiGroups:
      - infrastructure.cluster.x-k8s.io
      apiVersions:
      - v1beta1
      operations:
      - UPDATE
      resources:
      - openstackclusters
      scope: "*"
  validations:
  - expression: "((has(object.spec.subnets)) ? object.spec.subnets : []) == ((has(oldObject.spec.subnets)) ? oldObject.spec.subnets : []) || has(object.spec.network) && has(object.spec.subnets) && has(oldObject.spec.subnets) && size(object.spec.subnets) == size(oldObject.spec.subnets) && [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31].all(i, i >= size(object.spec.subnets) || object.spec.subnets[i] == oldObject.spec.subnets[i] || has(object.spec.subnets[i].id) && oldObject.spec.subnets[i].?filter.?name.hasValue() && oldObject.?status.?network.?subnets.orValue([]).exists(found, found.id == object.spec.subnets[i].id && found.name == oldObject.spec.subnets[i].filter.name))"
    message: "spec.subnets: can only change from a filter by name to that subnet's ID in status.network, and only if spec.network is set"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: openstackclusters.infrastructure.cluster.x-k8s.io
spec:
  policyName: openstackclusters.infrastructure.cluster.x-k8s.io
  validationActions:
  - Deny
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    cluster.x-k8s.io/v1beta1: v1beta1
    cluster.x-k8s.io/v1beta2: v1beta2
  name: openstackclustertemplates.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: rootstock-webhook
          namespace: rootstock
          path: /convert
          port: 443
      conversionReviewVersions:
      - v1
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: OpenStackClusterTemplate
    listKind: OpenStackClusterTemplateList
    plural: openstackclustertemplates
    shortNames:
    - osct
    singular: openstackclustertemplate
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: The pattern for the OpenStackClusters of a ClusterClass.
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
              template:
                description: What each copy starts as.
                properties:
                  metadata:
                    description: The copy's labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Its annotations.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Its labels.
                        type: object
                    type: object
                  spec:
                    description: The copy's spec.
                    properties:
                      apiServerFixedIP:
                        description: The API endpoint's address inside the network.
                        type: string
                      apiServerFloatingIP:
                        description: The floating IP of the API endpoint, in place of a new one.
                        type: string
                      apiServerLoadBalancer:
                        description: An Octavia load balancer in front of the API servers.
                        properties:
                          additionalPorts:
                            description: TCP ports to forward besides the API's.
                            items:
                              format: int64
                              type: integer
                            type: array
                            x-kubernetes-list-type: set
                          allowedCIDRs:
                            description: The ranges that may connect. Without any, all may.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: set
                          availabilityZone:
                            description: The Octavia zone.
                            type: string
                          enabled:
                            default: true
                            description: Whether it exists.
                            type: boolean
                          flavor:
                            description: The name of the Octavia flavor.
                            type: string
                          monitor:
                            description: How the API servers' health is checked.
                            properties:
                              delay:
                                description: Seconds between checks; by default 10.
                                format: int64
                                minimum: 0
                                type: integer
                              maxRetries:
                                description: Good checks until a member is up; by default 5.
                                format: int64
                                maximum: 10
                                minimum: 0
                                type: integer
                              maxRetriesDown:
                                description: Failed checks until a member is down; by default 3.
                                format: int64
                                maximum: 10
                                minimum: 1
                                type: integer
                              timeout:
                                description: Seconds until a check has failed; by default 5.
                                format: int64
                                minimum: 0
                                type: integer
                            type: object
                          network:
                            description: The network of its address; by default the cluster's.
                            maxProperties: 1
                            minProperties: 1
                            properties:
                              filter:
                                description: A search that must find one network.
                                minProperties: 1
                                properties:
                                  description:
                                    description: The exact description.
                                    type: string
                                  name:
                                    description: The exact name.
                                    type: string
                                  notTags:
                                    description: It lacks at least one of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  notTagsAny:
                                    description: It has none of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  projectID:
                                    description: The project that owns it.
                                    type: string
                                  tags:
                                    description: It has all of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  tagsAny:
                                    description: It has at least one of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                type: object
                              id:
                                description: The network's ID.
                                format: uuid
                                type: string
                            type: object
                          provider:
                            description: The Octavia provider, such as `amphora` or `ovn`.
                            type: string
                          subnets:
                            description: Subnets of that network. The first gives the address.
                            items:
                              description: A subnet, by ID or by filter.
                              maxProperties: 1
                              minProperties: 1
                              properties:
                                filter:
                                  description: A search that must find one subnet.
                                  minProperties: 1
                                  properties:
                                    cidr:
                                      description: Its address range.
                                      type: string
                                    description:
                                      description: The exact description.
                                      type: string
                                    gatewayIP:
                                      description: The address of its gateway.
                                      type: string
                                    ipVersion:
                                      description: 4 or 6.
                                      format: int64
                                      type: integer
                                    ipv6AddressMode:
                                      description: How its ports get IPv6 addresses.
                                      type: string
                                    ipv6RAMode:
                                      description: How its router advertisements are sent.
                                      type: string
                                    name:
                                      description: The exact name.
                                      type: string
                                    notTags:
                                      description: It lacks at least one of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    notTagsAny:
                                      description: It has none of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    projectID:
                                      description: The project that owns it.
                                      type: string
                                    tags:
                                      description: It has all of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    tagsAny:
                                      description: It has at least one of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                  type: object
                                id:
                                  description: The subnet's ID.
                                  format: uuid
                                  type: string
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - enabled
                        type: object
                      apiServerPort:
                        description: The API endpoint's port; by default 6443.
                        format: int64
                        maximum: 65535
                        minimum: 0
                        type: integer
                      bastion:
                        description: A server to reach the machines through by SSH.
                        properties:
                          availabilityZone:
                            description: Its Nova zone.
                            type: string
                          enabled:
                            default: true
                            description: Whether it exists. Set this to false before removing the section.
                            type: boolean
                          floatingIP:
                            description: Its floating IP, in place of a new one.
                            format: ipv4
                            type: string
                          spec:
                            description: The server. A change replaces it.
                            properties:
                              additionalBlockDevices:
                                description: Further disks.
                                items:
                                  description: A disk besides the one that is booted from.
                                  properties:
                                    name:
                                      description: Its device tag, and the end of its volume's name. `root` is reserved.
                                      type: string
                                    sizeGiB:
                                      description: Its size in GiB.
                                      format: int64
                                      minimum: 1
                                      type: integer
                                    storage:
                                      description: Where its data lives.
                                      properties:
                                        type:
                                          description: "`Volume` for Cinder, or `Local` for the hypervisor's disk."
                                          type: string
                                        volume:
                                          description: Settings for the type `Volume`.
                                          properties:
                                            availabilityZone:
                                              description: The volume's zone; by default Cinder's choice.
                                              properties:
                                                from:
                                                  default: Name
                                                  description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                                  enum:
                                                  - Name
                                                  - Machine
                                                  type: string
                                                name:
                                                  description: The zone's name.
                                                  minLength: 1
                                                  pattern: ^[^ ]+$
                                                  type: string
                                              type: object
                                              x-kubernetes-validations:
                                              - message: needs name when from is Name, and takes none when from is Machine
                                                rule: has(self.name) == (self.from == 'Name')
                                            type:
                                              description: The volume type; by default Cinder's choice.
                                              type: string
                                          type: object
                                      required:
                                      - type
                                      type: object
                                  required:
                                  - name
                                  - sizeGiB
                                  - storage
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - name
                                x-kubernetes-list-type: map
                              configDrive:
                                description: Whether metadata and user data also come on a drive.
                                type: boolean
                              flavor:
                                description: The name of its flavor.
                                minLength: 1
                                type: string
                              flavorID:
                                description: The ID of its flavor, which wins over `flavor`.
                                minLength: 1
                                type: string
                              floatingIPPoolRef:
                                description: The pool to claim a floating IP from.
                                properties:
                                  apiGroup:
                                    description: The object's API group.
                                    type: string
                                  kind:
                                    description: The object's kind.
                                    type: string
                                  name:
                                    description: The object's name.
                                    type: string
                                required:
                                - kind
                                - name
                                type: object
                                x-kubernetes-map-type: atomic
                              identityRef:
                                description: The credentials to create it with; by default the cluster's.
                                properties:
                                  cloudName:
                                    description: The entry of `clouds.yaml` to use.
                                    minLength: 1
                                    type: string
                                  name:
                                    description: >-
                                      A Secret in this namespace with the key `clouds.yaml`, or an
                                      OpenStackClusterIdentity.
                                    minLength: 1
                                    type: string
                                  region:
                                    description: The region, in place of the entry's `region_name`.
                                    type: string
                                  type:
                                    default: Secret
                                    description: What `name` names.
                                    enum:
                                    - Secret
                                    - ClusterIdentity
                                    type: string
                                required:
                                - type
                                - name
                                - cloudName
                                type: object
                                x-kubernetes-validations:
                                - message: region cannot be changed, added or removed
                                  rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
                              image:
                                description: The image that it boots.
                                maxProperties: 1
                                minProperties: 1
                                properties:
                                  filter:
                                    description: A search that must find one image.
                                    minProperties: 1
                                    properties:
                                      name:
                                        description: The exact name.
                                        type: string
                                      tags:
                                        description: It has all of these tags.
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                    type: object
                                  id:
                                    description: The image's ID in Glance.
                                    format: uuid
                                    type: string
                                  imageRef:
                                    description: An Image in this namespace, which is waited for.
                                    properties:
                                      name:
                                        description: The object's name.
                                        type: string
                                    required:
                                    - name
                                    type: object
                                type: object
                              ports:
                                description: Its ports; by default one on the cluster's network.
                                items:
                                  description: A port to create for a server.
                                  properties:
                                    adminStateUp:
                                      description: Whether the port is switched on.
                                      type: boolean
                                    allowedAddressPairs:
                                      description: Further addresses that it may send from.
                                      items:
                                        description: An address that a port may send from.
                                        properties:
                                          ipAddress:
                                            description: An address or a range.
                                            type: string
                                          macAddress:
                                            description: The MAC address that goes with it; by default the port's.
                                            type: string
                                        required:
                                        - ipAddress
                                        type: object
                                      type: array
                                    description:
                                      description: Its description in Neutron.
                                      type: string
                                    disablePortSecurity:
                                      description: Turns off security groups and anti-spoofing; by default as the network says.
                                      type: boolean
                                    fixedIPs:
                                      description: The addresses that it gets.
                                      items:
                                        description: An address for a port.
                                        properties:
                                          ipAddress:
                                            description: The address, in place of any free one.
                                            type: string
                                          subnet:
                                            description: The subnet to take it from.
                                            maxProperties: 1
                                            minProperties: 1
                                            properties:
                                              filter:
                                                description: A search that must find one subnet.
                                                minProperties: 1
                                                properties:
                                                  cidr:
                                                    description: Its address range.
                                                    type: string
                                                  description:
                                                    description: The exact description.
                                                    type: string
                                                  gatewayIP:
                                                    description: The address of its gateway.
                                                    type: string
                                                  ipVersion:
                                                    description: 4 or 6.
                                                    format: int64
                                                    type: integer
                                                  ipv6AddressMode:
                                                    description: How its ports get IPv6 addresses.
                                                    type: string
                                                  ipv6RAMode:
                                                    description: How its router advertisements are sent.
                                                    type: string
                                                  name:
                                                    description: The exact name.
                                                    type: string
                                                  notTags:
                                                    description: It lacks at least one of these tags.
                                                    items:
                                                      minLength: 1
                                                      pattern: ^[^,]+$
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: set
                                                  notTagsAny:
                                                    description: It has none of these tags.
                                                    items:
                                                      minLength: 1
                                                      pattern: ^[^,]+$
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: set
                                                  projectID:
                                                    description: The project that owns it.
                                                    type: string
                                                  tags:
                                                    description: It has all of these tags.
                                                    items:
                                                      minLength: 1
                                                      pattern: ^[^,]+$
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: set
                                                  tagsAny:
                                                    description: It has at least one of these tags.
                                                    items:
                                                      minLength: 1
                                                      pattern: ^[^,]+$
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: set
                                                type: object
                                              id:
                                                description: The subnet's ID.
                                                format: uuid
                                                type: string
                                            type: object
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    hostID:
                                      description: The host to bind it to.
                                      type: string
                                    macAddress:
                                      description: Its MAC address, in place of a generated one.
                                      type: string
                                    nameSuffix:
                                      description: What follows the server's name in its name; by default its index.
                                      type: string
                                    network:
                                      description: Its network. Without it, the network of its subnets, or the cluster's.
                                      maxProperties: 1
                                      minProperties: 1
                                      properties:
                                        filter:
                                          description: A search that must find one network.
                                          minProperties: 1
                                          properties:
                                            description:
                                              description: The exact description.
                                              type: string
                                            name:
                                              description: The exact name.
                                              type: string
                                            notTags:
                                              description: It lacks at least one of these tags.
                                              items:
                                                minLength: 1
                                                pattern: ^[^,]+$
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: set
                                            notTagsAny:
                                              description: It has none of these tags.
                                              items:
                                                minLength: 1
                                                pattern: ^[^,]+$
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: set
                                            projectID:
                                              description: The project that owns it.
                                              type: string
                                            tags:
                                              description: It has all of these tags.
                                              items:
                                                minLength: 1
                                                pattern: ^[^,]+$
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: set
                                            tagsAny:
                                              description: It has at least one of these tags.
                                              items:
                                                minLength: 1
                                                pattern: ^[^,]+$
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: set
                                          type: object
                                        id:
                                          description: The network's ID.
                                          format: uuid
                                          type: string
                                      type: object
                                    profile:
                                      description: Settings for the binding, which usually need an administrator's rights.
                                      properties:
                                        ovsHWOffload:
                                          description: Offloads Open vSwitch to the hardware.
                                          type: boolean
                                        trustedVF:
                                          description: Makes the virtual function a trusted one.
                                          type: boolean
                                      type: object
                                    propagateUplinkStatus:
                                      description: Whether a virtual function follows the link state of its physical one.
                                      type: boolean
                                    securityGroups:
                                      description: Its security groups.
                                      items:
                                        description: Security groups, by ID or by filter.
                                        maxProperties: 1
                                        minProperties: 1
                                        properties:
                                          filter:
                                            description: A search, all of whose results are used.
                                            minProperties: 1
                                            properties:
                                              description:
                                                description: The exact description.
                                                type: string
                                              name:
                                                description: The exact name.
                                                type: string
                                              notTags:
                                                description: It lacks at least one of these tags.
                                                items:
                                                  minLength: 1
                                                  pattern: ^[^,]+$
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: set
                                              notTagsAny:
                                                description: It has none of these tags.
                                                items:
                                                  minLength: 1
                                                  pattern: ^[^,]+$
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: set
                                              projectID:
                                                description: The project that owns it; by default that of the credentials.
                                                type: string
                                              tags:
                                                description: It has all of these tags.
                                                items:
                                                  minLength: 1
                                                  pattern: ^[^,]+$
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: set
                                              tagsAny:
                                                description: It has at least one of these tags.
                                                items:
                                                  minLength: 1
                                                  pattern: ^[^,]+$
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: set
                                            type: object
                                          id:
                                            description: The group's ID.
                                            format: uuid
                                            type: string
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    tags:
                                      description: Tags for it and its trunk, besides the server's.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    trunk:
                                      description: Whether it is the parent of a trunk; by default as the server says.
                                      type: boolean
                                    valueSpecs:
                                      description: Extra fields for the request that creates the port.
                                      items:
                                        description: An extra field in a request to Neutron.
                                        properties:
                                          key:
                                            description: The field's name.
                                            type: string
                                          name:
                                            description: A name for this entry, which is not sent.
                                            type: string
                                          value:
                                            description: The field's value.
                                            type: string
                                        required:
                                        - name
                                        - key
                                        - value
                                        type: object
                                      type: array
                                      x-kubernetes-list-map-keys:
                                      - name
                                      x-kubernetes-list-type: map
                                    vnicType:
                                      description: The kind of virtual NIC, such as `normal` or `direct`.
                                      type: string
                                  type: object
                                type: array
                              providerID:
                                description: The ID by which its Node is recognised. The controller sets it.
                                type: string
                              rootVolume:
                                description: A volume to boot from, in place of the flavor's disk.
                                properties:
                                  availabilityZone:
                                    description: The volume's zone; by default Cinder's choice.
                                    properties:
                                      from:
                                        default: Name
                                        description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                        enum:
                                        - Name
                                        - Machine
                                        type: string
                                      name:
                                        description: The zone's name.
                                        minLength: 1
                                        pattern: ^[^ ]+$
                                        type: string
                                    type: object
                                    x-kubernetes-validations:
                                    - message: needs name when from is Name, and takes none when from is Machine
                                      rule: has(self.name) == (self.from == 'Name')
                                  sizeGiB:
                                    description: Its size in GiB.
                                    format: int64
                                    minimum: 1
                                    type: integer
                                  type:
                                    description: The volume type; by default Cinder's choice.
                                    type: string
                                required:
                                - sizeGiB
                                type: object
                              schedulerHintAdditionalProperties:
                                description: Further hints for Nova's scheduler.
                                items:
                                  description: A hint for Nova's scheduler.
                                  properties:
                                    name:
                                      description: The hint's name.
                                      minLength: 1
                                      type: string
                                    value:
                                      description: The hint's value.
                                      properties:
                                        bool:
                                          description: The value, for the type `Bool`.
                                          type: boolean
                                        number:
                                          description: The value, for the type `Number`.
                                          format: int64
                                          type: integer
                                        string:
                                          description: The value, for the type `String`.
                                          maxLength: 255
                                          minLength: 1
                                          type: string
                                        type:
                                          description: Which of the other fields is set.
                                          enum:
                                          - Bool
                                          - String
                                          - Number
                                          type: string
                                      required:
                                      - type
                                      type: object
                                      x-kubernetes-validations:
                                      - message: bool goes with type Bool, and with no other
                                        rule: has(self.bool) == (self.type == 'Bool')
                                      - message: number goes with type Number, and with no other
                                        rule: has(self.number) == (self.type == 'Number')
                                      - message: string goes with type String, and with no other
                                        rule: has(self.string) == (self.type == 'String')
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - name
                                x-kubernetes-list-type: map
                              securityGroups:
                                description: Security groups to add to its ports.
                                items:
                                  description: Security groups, by ID or by filter.
                                  maxProperties: 1
                                  minProperties: 1
                                  properties:
                                    filter:
                                      description: A search, all of whose results are used.
                                      minProperties: 1
                                      properties:
                                        description:
                                          description: The exact description.
                                          type: string
                                        name:
                                          description: The exact name.
                                          type: string
                                        notTags:
                                          description: It lacks at least one of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                        notTagsAny:
                                          description: It has none of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                        projectID:
                                          description: The project that owns it; by default that of the credentials.
                                          type: string
                                        tags:
                                          description: It has all of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                        tagsAny:
                                          description: It has at least one of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                      type: object
                                    id:
                                      description: The group's ID.
                                      format: uuid
                                      type: string
                                  type: object
                                type: array
                              serverGroup:
                                description: The server group that it joins.
                                maxProperties: 1
                                minProperties: 1
                                properties:
                                  filter:
                                    description: A search that must find one group.
                                    minProperties: 1
                                    properties:
                                      name:
                                        description: The exact name.
                                        type: string
                                    type: object
                                  id:
                                    description: The group's ID.
                                    format: uuid
                                    type: string
                                type: object
                              serverMetadata:
                                description: Its metadata in Nova.
                                items:
                                  description: An entry of a server's metadata.
                                  properties:
                                    key:
                                      description: The entry's key.
                                      maxLength: 255
                                      type: string
                                    value:
                                      description: The entry's value.
                                      maxLength: 255
                                      type: string
                                  required:
                                  - key
                                  - value
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - key
                                x-kubernetes-list-type: map
                              sshKeyName:
                                description: The Nova key pair to put on it.
                                type: string
                              tags:
                                description: Tags for it, its ports and its trunks, besides the cluster's.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              trunk:
                                description: Whether each port gets a trunk, unless the port says otherwise.
                                type: boolean
                            required:
                            - image
                            type: object
                            x-kubernetes-validations:
                            - message: needs flavor or flavorID
                              rule: has(self.flavorID) || has(self.flavor)
                        type: object
                        x-kubernetes-validations:
                        - message: an enabled bastion needs a spec
                          rule: has(self.spec) || !self.enabled
                      controlPlaneAvailabilityZones:
                        description: The zones that control plane machines may be in; by default all.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      controlPlaneEndpoint:
                        description: Where the API is reached. The controller sets it if nobody else has.
                        properties:
                          host:
                            description: An address or a DNS name.
                            maxLength: 512
                            type: string
                          port:
                            description: The TCP port.
                            format: int32
                            type: integer
                        type: object
                      controlPlaneOmitAvailabilityZone:
                        description: Leaves the zones of control plane machines to Nova.
                        type: boolean
                      disableAPIServerFloatingIP:
                        description: Gives the API endpoint no floating IP.
                        type: boolean
                      disableExternalNetwork:
                        description: Uses no external network, even if there is one.
                        type: boolean
                      disablePortSecurity:
                        description: Creates the network with port security off.
                        type: boolean
                      externalNetwork:
                        description: >-
                          The network for the router's gateway and for floating IPs; by default the only
                          external one.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one network.
                            minProperties: 1
                            properties:
                              description:
                                description: The exact description.
                                type: string
                              name:
                                description: The exact name.
                                type: string
                              notTags:
                                description: It lacks at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: It has none of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: The project that owns it.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: It has at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The network's ID.
                            format: uuid
                            type: string
                        type: object
                      externalRouterIPs:
                        description: The addresses of the router's gateway.
                        items:
                          description: An address of a router's gateway.
                          properties:
                            fixedIP:
                              description: The address, in place of any free one.
                              type: string
                            subnet:
                              description: The external subnet to take it from.
                              maxProperties: 1
                              minProperties: 1
                              properties:
                                filter:
                                  description: A search that must find one subnet.
                                  minProperties: 1
                                  properties:
                                    cidr:
                                      description: Its address range.
                                      type: string
                                    description:
                                      description: The exact description.
                                      type: string
                                    gatewayIP:
                                      description: The address of its gateway.
                                      type: string
                                    ipVersion:
                                      description: 4 or 6.
                                      format: int64
                                      type: integer
                                    ipv6AddressMode:
                                      description: How its ports get IPv6 addresses.
                                      type: string
                                    ipv6RAMode:
                                      description: How its router advertisements are sent.
                                      type: string
                                    name:
                                      description: The exact name.
                                      type: string
                                    notTags:
                                      description: It lacks at least one of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    notTagsAny:
                                      description: It has none of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    projectID:
                                      description: The project that owns it.
                                      type: string
                                    tags:
                                      description: It has all of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    tagsAny:
                                      description: It has at least one of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                  type: object
                                id:
                                  description: The subnet's ID.
                                  format: uuid
                                  type: string
                              type: object
                          required:
                          - subnet
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      identityRef:
                        description: The credentials for the cluster, and for machines that name none.
                        properties:
                          cloudName:
                            description: The entry of `clouds.yaml` to use.
                            minLength: 1
                            type: string
                          name:
                            description: >-
                              A Secret in this namespace with the key `clouds.yaml`, or an
                              OpenStackClusterIdentity.
                            minLength: 1
                            type: string
                          region:
                            description: The region, in place of the entry's `region_name`.
                            type: string
                          type:
                            default: Secret
                            description: What `name` names.
                            enum:
                            - Secret
                            - ClusterIdentity
                            type: string
                        required:
                        - type
                        - name
                        - cloudName
                        type: object
                        x-kubernetes-validations:
                        - message: region cannot be changed, added or removed
                          rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
                      managedSecurityGroups:
                        description: Creates security groups for the machines, even when empty.
                        properties:
                          allNodesSecurityGroupRules:
                            description: Rules for the control plane and the workers.
                            items:
                              description: Traffic to let through.
                              properties:
                                description:
                                  description: The rule's description in Neutron.
                                  type: string
                                direction:
                                  description: Whether the traffic comes in or goes out.
                                  enum:
                                  - ingress
                                  - egress
                                  type: string
                                etherType:
                                  description: The IP family.
                                  enum:
                                  - IPv4
                                  - IPv6
                                  type: string
                                name:
                                  description: A name for this entry, which is not sent to Neutron.
                                  type: string
                                portRangeMax:
                                  description: The highest port, or the ICMP code.
                                  format: int64
                                  type: integer
                                portRangeMin:
                                  description: The lowest port, or the ICMP type.
                                  format: int64
                                  type: integer
                                protocol:
                                  description: The protocol, by name or number. Without it, any.
                                  type: string
                                remoteGroupID:
                                  description: The other end, as a security group's ID, or `self`.
                                  type: string
                                remoteIPPrefix:
                                  description: The other end, as an address range.
                                  type: string
                                remoteManagedGroups:
                                  description: The other end, as groups of this cluster.
                                  items:
                                    description: One of the groups that are created for a cluster.
                                    enum:
                                    - bastion
                                    - controlplane
                                    - worker
                                    type: string
                                  type: array
                              required:
                              - name
                              - direction
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          allowAllInClusterTraffic:
                            default: false
                            description: Lets the machines reach each other on every port.
                            type: boolean
                          controlPlaneNodesSecurityGroupRules:
                            description: Rules for the control plane.
                            items:
                              description: Traffic to let through.
                              properties:
                                description:
                                  description: The rule's description in Neutron.
                                  type: string
                                direction:
                                  description: Whether the traffic comes in or goes out.
                                  enum:
                                  - ingress
                                  - egress
                                  type: string
                                etherType:
                                  description: The IP family.
                                  enum:
                                  - IPv4
                                  - IPv6
                                  type: string
                                name:
                                  description: A name for this entry, which is not sent to Neutron.
                                  type: string
                                portRangeMax:
                                  description: The highest port, or the ICMP code.
                                  format: int64
                                  type: integer
                                portRangeMin:
                                  description: The lowest port, or the ICMP type.
                                  format: int64
                                  type: integer
                                protocol:
                                  description: The protocol, by name or number. Without it, any.
                                  type: string
                                remoteGroupID:
                                  description: The other end, as a security group's ID, or `self`.
                                  type: string
                                remoteIPPrefix:
                                  description: The other end, as an address range.
                                  type: string
                                remoteManagedGroups:
                                  description: The other end, as groups of this cluster.
                                  items:
                                    description: One of the groups that are created for a cluster.
                                    enum:
                                    - bastion
                                    - controlplane
                                    - worker
                                    type: string
                                  type: array
                              required:
                              - name
                              - direction
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          workerNodesSecurityGroupRules:
                            description: Rules for the workers.
                            items:
                              description: Traffic to let through.
                              properties:
                                description:
                                  description: The rule's description in Neutron.
                                  type: string
                                direction:
                                  description: Whether the traffic comes in or goes out.
                                  enum:
                                  - ingress
                                  - egress
                                  type: string
                                etherType:
                                  description: The IP family.
                                  enum:
                                  - IPv4
                                  - IPv6
                                  type: string
                                name:
                                  description: A name for this entry, which is not sent to Neutron.
                                  type: string
                                portRangeMax:
                                  description: The highest port, or the ICMP code.
                                  format: int64
                                  type: integer
                                portRangeMin:
                                  description: The lowest port, or the ICMP type.
                                  format: int64
                                  type: integer
                                protocol:
                                  description: The protocol, by name or number. Without it, any.
                                  type: string
                                remoteGroupID:
                                  description: The other end, as a security group's ID, or `self`.
                                  type: string
                                remoteIPPrefix:
                                  description: The other end, as an address range.
                                  type: string
                                remoteManagedGroups:
                                  description: The other end, as groups of this cluster.
                                  items:
                                    description: One of the groups that are created for a cluster.
                                    enum:
                                    - bastion
                                    - controlplane
                                    - worker
                                    type: string
                                  type: array
                              required:
                              - name
                              - direction
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                        required:
                        - allowAllInClusterTraffic
                        type: object
                      managedSubnets:
                        description: >-
                          A subnet to create, with a network and a router. Without it, `network` or
                          `subnets` is used.
                        items:
                          description: A subnet to create.
                          properties:
                            allocationPools:
                              description: The parts of the range that ports get addresses from.
                              items:
                                description: A run of addresses.
                                properties:
                                  end:
                                    description: The last address.
                                    type: string
                                  start:
                                    description: The first address.
                                    type: string
                                required:
                                - start
                                - end
                                type: object
                              type: array
                            cidr:
                              description: Its range.
                              type: string
                            dnsNameservers:
                              description: The DNS servers that it announces.
                              items:
                                type: string
                              type: array
                          required:
                          - cidr
                          type: object
                        maxItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                      network:
                        description: An existing network for the machines.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one network.
                            minProperties: 1
                            properties:
                              description:
                                description: The exact description.
                                type: string
                              name:
                                description: The exact name.
                                type: string
                              notTags:
                                description: It lacks at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: It has none of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: The project that owns it.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: It has at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The network's ID.
                            format: uuid
                            type: string
                        type: object
                      networkMTU:
                        description: The MTU of the network that is created.
                        format: int64
                        type: integer
                      primarySubnet:
                        description: The one subnet of the network for new machines and a new load balancer.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one subnet.
                            minProperties: 1
                            properties:
                              cidr:
                                description: Its address range.
                                type: string
                              description:
                                description: The exact description.
                                type: string
                              gatewayIP:
                                description: The address of its gateway.
                                type: string
                              ipVersion:
                                description: 4 or 6.
                                format: int64
                                type: integer
                              ipv6AddressMode:
                                description: How its ports get IPv6 addresses.
                                type: string
                              ipv6RAMode:
                                description: How its router advertisements are sent.
                                type: string
                              name:
                                description: The exact name.
                                type: string
                              notTags:
                                description: It lacks at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: It has none of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: The project that owns it.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: It has at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The subnet's ID.
                            format: uuid
                            type: string
                        type: object
                      router:
                        description: An existing router, in place of a new one.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one router.
                            minProperties: 1
                            properties:
                              description:
                                description: The exact description.
                                type: string
                              name:
                                description: The exact name.
                                type: string
                              notTags:
                                description: It lacks at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: It has none of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: The project that owns it.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: It has at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The router's ID.
                            format: uuid
                            type: string
                        type: object
                      subnets:
                        description: >-
                          Existing subnets for the machines. Each machine gets an address in each, unless
                          there is a `primarySubnet`.
                        items:
                          description: A subnet, by ID or by filter.
                          maxProperties: 1
                          minProperties: 1
                          properties:
                            filter:
                              description: A search that must find one subnet.
                              minProperties: 1
                              properties:
                                cidr:
                                  description: Its address range.
                                  type: string
                                description:
                                  description: The exact description.
                                  type: string
                                gatewayIP:
                                  description: The address of its gateway.
                                  type: string
                                ipVersion:
                                  description: 4 or 6.
                                  format: int64
                                  type: integer
                                ipv6AddressMode:
                                  description: How its ports get IPv6 addresses.
                                  type: string
                                ipv6RAMode:
                                  description: How its router advertisements are sent.
                                  type: string
                                name:
                                  description: The exact name.
                                  type: string
                                notTags:
                                  description: It lacks at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                notTagsAny:
                                  description: It has none of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                projectID:
                                  description: The project that owns it.
                                  type: string
                                tags:
                                  description: It has all of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                tagsAny:
                                  description: It has at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                              type: object
                            id:
                              description: The subnet's ID.
                              format: uuid
                              type: string
                          type: object
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: atomic
                      tags:
                        description: Tags for all that is created for the cluster.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    required:
                    - identityRef
                    type: object
                    x-kubernetes-validations:
                    - message: bastion.floatingIP needs an external network, but disableExternalNetwork is true
                      rule: "!(self.?disableExternalNetwork.orValue(false) && self.?bastion.?floatingIP.hasValue())"
                    - message: disableExternalNetwork needs disableAPIServerFloatingIP to be true as well
                      rule: "!self.?disableExternalNetwork.orValue(false) || self.?disableAPIServerFloatingIP.orValue(false)"
                    - fieldPath: .apiServerFixedIP
                      message: cannot change
                      rule: "((has(self.apiServerFixedIP)) ? self.apiServerFixedIP : '') == ((has(oldSelf.apiServerFixedIP)) ? oldSelf.apiServerFixedIP : '')"
                    - fieldPath: .apiServerFloatingIP
                      message: cannot change
                      rule: "((has(self.apiServerFloatingIP)) ? self.apiServerFloatingIP : '') == ((has(oldSelf.apiServerFloatingIP)) ? oldSelf.apiServerFloatingIP : '')"
                    - fieldPath: .apiServerLoadBalancer
                      message: cannot change
                      rule: "((has(self.apiServerLoadBalancer)) ? (has(oldSelf.apiServerLoadBalancer)) && self.apiServerLoadBalancer == oldSelf.apiServerLoadBalancer : !(has(oldSelf.apiServerLoadBalancer)))"
                    - fieldPath: .apiServerPort
                      message: cannot change
                      rule: "((has(self.apiServerPort)) ? (has(oldSelf.apiServerPort)) && self.apiServerPort == oldSelf.apiServerPort : !(has(oldSelf.apiServerPort)))"
                    - fieldPath: .bastion
                      message: cannot change
                      rule: "((has(self.bastion)) ? (has(oldSelf.bastion)) && self.bastion == oldSelf.bastion : !(has(oldSelf.bastion)))"
                    - fieldPath: .controlPlaneAvailabilityZones
                      message: cannot change
                      rule: "((has(self.controlPlaneAvailabilityZones)) ? self.controlPlaneAvailabilityZones : []) == ((has(oldSelf.controlPlaneAvailabilityZones)) ? oldSelf.controlPlaneAvailabilityZones : [])"
                    - fieldPath: .controlPlaneEndpoint
                      message: cannot change
                      rule: "((has(self.controlPlaneEndpoint)) ? (has(oldSelf.controlPlaneEndpoint)) && self.controlPlaneEndpoint == oldSelf.controlPlaneEndpoint : !(has(oldSelf.controlPlaneEndpoint)))"
                    - fieldPath: .controlPlaneOmitAvailabilityZone
                      message: cannot change
                      rule: "((has(self.controlPlaneOmitAvailabilityZone)) ? self.controlPlaneOmitAvailabilityZone : false) == ((has(oldSelf.controlPlaneOmitAvailabilityZone)) ? oldSelf.controlPlaneOmitAvailabilityZone : false)"
                    - fieldPath: .disableAPIServerFloatingIP
                      message: cannot change
                      rule: "((has(self.disableAPIServerFloatingIP)) ? self.disableAPIServerFloatingIP : false) == ((has(oldSelf.disableAPIServerFloatingIP)) ? oldSelf.disableAPIServerFloatingIP : false)"
                    - fieldPath: .disableExternalNetwork
                      message: cannot change
                      rule: "((has(self.disableExternalNetwork)) ? self.disableExternalNetwork : false) == ((has(oldSelf.disableExternalNetwork)) ? oldSelf.disableExternalNetwork : false)"
                    - fieldPath: .disablePortSecurity
                      message: cannot change
                      rule: "((has(self.disablePortSecurity)) ? self.disablePortSecurity : false) == ((has(oldSelf.disablePortSecurity)) ? oldSelf.disablePortSecurity : false)"
                    - fieldPath: .externalNetwork
                      message: cannot change
                      rule: "((has(self.externalNetwork)) ? (has(oldSelf.externalNetwork)) && self.externalNetwork == oldSelf.externalNetwork : !(has(oldSelf.externalNetwork)))"
                    - fieldPath: .externalRouterIPs
                      message: cannot change
                      rule: "((has(self.externalRouterIPs)) ? self.externalRouterIPs : []) == ((has(oldSelf.externalRouterIPs)) ? oldSelf.externalRouterIPs : [])"
                    - fieldPath: .identityRef
                      message: cannot change
                      rule: "((has(self.identityRef)) ? (has(oldSelf.identityRef)) && self.identityRef == oldSelf.identityRef : !(has(oldSelf.identityRef)))"
                    - fieldPath: .managedSecurityGroups
                      message: cannot change
                      rule: "((has(self.managedSecurityGroups)) ? (has(oldSelf.managedSecurityGroups)) && self.managedSecurityGroups == oldSelf.managedSecurityGroups : !(has(oldSelf.managedSecurityGroups)))"
                    - fieldPath: .managedSubnets
                      message: cannot change
                      rule: "((has(self.managedSubnets)) ? self.managedSubnets : []) == ((has(oldSelf.managedSubnets)) ? oldSelf.managedSubnets : [])"
                    - fieldPath: .network
                      message: cannot change
                      rule: "((has(self.network)) ? (has(oldSelf.network)) && self.network == oldSelf.network : !(has(oldSelf.network)))"
                    - fieldPath: .networkMTU
                      message: cannot change
                      rule: "((has(self.networkMTU)) ? (has(oldSelf.networkMTU)) && self.networkMTU == oldSelf.networkMTU : !(has(oldSelf.networkMTU)))"
                    - fieldPath: .primarySubnet
                      message: cannot change
                      rule: "((has(self.primarySubnet)) ? (has(oldSelf.primarySubnet)) && self.primarySubnet == oldSelf.primarySubnet : !(has(oldSelf.primarySubnet)))"
                    - fieldPath: .router
                      message: cannot change
                      rule: "((has(self.router)) ? (has(oldSelf.router)) && self.router == oldSelf.router : !(has(oldSelf.router)))"
                    - fieldPath: .subnets
                      message: cannot change
                      rule: "((has(self.subnets)) ? self.subnets : []) == ((has(oldSelf.subnets)) ? oldSelf.subnets : [])"
                    - fieldPath: .tags
                      message: cannot change
                      rule: "((has(self.tags)) ? self.tags : []) == ((has(oldSelf.tags)) ? oldSelf.tags : [])"
                required:
                - spec
                type: object
            required:
            - template
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec
          message: cannot be added or removed
          rule: has(self.spec) == has(oldSelf.spec)
    served: true
    storage: true
  - name: v1beta2
    schema:
      openAPIV3Schema:
        description: The pattern for the OpenStackClusters of a ClusterClass.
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
              template:
                description: What each copy starts as.
                properties:
                  metadata:
                    description: The copy's labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Its annotations.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Its labels.
                        type: object
                    type: object
                  spec:
                    description: The copy's spec.
                    properties:
                      apiServer:
                        description: The API endpoint.
                        properties:
                          enableFloatingIP:
                            description: Whether it has a floating IP; by default it has.
                            type: boolean
                          fixedIP:
                            description: The API endpoint's address inside the network.
                            type: string
                          floatingIP:
                            description: The floating IP of the API endpoint, in place of a new one.
                            type: string
                          managedLoadBalancer:
                            description: An Octavia load balancer in front of the API servers.
                            properties:
                              additionalPorts:
                                description: TCP ports to forward besides the API's.
                                items:
                                  format: int64
                                  type: integer
                                type: array
                                x-kubernetes-list-type: set
                              allowedCIDRs:
                                description: The ranges that may connect. Without any, all may.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              availabilityZone:
                                description: The Octavia zone.
                                type: string
                              enabled:
                                default: true
                                description: Whether it exists.
                                type: boolean
                              flavor:
                                description: The name of the Octavia flavor.
                                type: string
                              monitor:
                                description: How the API servers' health is checked.
                                properties:
                                  delay:
                                    description: Seconds between checks; by default 10.
                                    format: int64
                                    minimum: 0
                                    type: integer
                                  maxRetries:
                                    description: Good checks until a member is up; by default 5.
                                    format: int64
                                    maximum: 10
                                    minimum: 0
                                    type: integer
                                  maxRetriesDown:
                                    description: Failed checks until a member is down; by default 3.
                                    format: int64
                                    maximum: 10
                                    minimum: 1
                                    type: integer
                                  timeout:
                                    description: Seconds until a check has failed; by default 5.
                                    format: int64
                                    minimum: 0
                                    type: integer
                                type: object
                              network:
                                description: The network of its address; by default the cluster's.
                                maxProperties: 1
                                minProperties: 1
                                properties:
                                  filter:
                                    description: A search that must find one network.
                                    minProperties: 1
                                    properties:
                                      description:
                                        description: The exact description.
                                        type: string
                                      name:
                                        description: The exact name.
                                        type: string
                                      notTags:
                                        description: It lacks at least one of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      notTagsAny:
                                        description: It has none of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      projectID:
                                        description: The project that owns it.
                                        type: string
                                      tags:
                                        description: It has all of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      tagsAny:
                                        description: It has at least one of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                    type: object
                                  id:
                                    description: The network's ID.
                                    format: uuid
                                    type: string
                                type: object
                              provider:
                                description: The Octavia provider, such as `amphora` or `ovn`.
                                type: string
                              subnets:
                                description: Subnets of that network. The first gives the address.
                                items:
                                  description: A subnet, by ID or by filter.
                                  maxProperties: 1
                                  minProperties: 1
                                  properties:
                                    filter:
                                      description: A search that must find one subnet.
                                      minProperties: 1
                                      properties:
                                        cidr:
                                          description: Its address range.
                                          type: string
                                        description:
                                          description: The exact description.
                                          type: string
                                        gatewayIP:
                                          description: The address of its gateway.
                                          type: string
                                        ipVersion:
                                          description: 4 or 6.
                                          format: int64
                                          type: integer
                                        ipv6AddressMode:
                                          description: How its ports get IPv6 addresses.
                                          type: string
                                        ipv6RAMode:
                                          description: How its router advertisements are sent.
                                          type: string
                                        name:
                                          description: The exact name.
                                          type: string
                                        notTags:
                                          description: It lacks at least one of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                        notTagsAny:
                                          description: It has none of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                        projectID:
                                          description: The project that owns it.
                                          type: string
                                        tags:
                                          description: It has all of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                        tagsAny:
                                          description: It has at least one of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                      type: object
                                    id:
                                      description: The subnet's ID.
                                      format: uuid
                                      type: string
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - enabled
                            type: object
                          port:
                            description: The API endpoint's port; by default 6443.
                            format: int64
                            maximum: 65535
                            minimum: 0
                            type: integer
                        type: object
                      bastion:
                        description: A server to reach the machines through by SSH.
                        properties:
                          availabilityZone:
                            description: Its Nova zone.
                            type: string
                          enabled:
                            default: true
                            description: Whether it exists. Set this to false before removing the section.
                            type: boolean
                          floatingIP:
                            description: Its floating IP, in place of a new one.
                            format: ipv4
                            type: string
                          spec:
                            description: The server. A change replaces it.
                            properties:
                              additionalBlockDevices:
                                description: Further disks.
                                items:
                                  description: A disk besides the one that is booted from.
                                  properties:
                                    name:
                                      description: Its device tag, and the end of its volume's name. `root` is reserved.
                                      type: string
                                    sizeGiB:
                                      description: Its size in GiB.
                                      format: int64
                                      minimum: 1
                                      type: integer
                                    storage:
                                      description: Where its data lives.
                                      properties:
                                        type:
                                          description: "`Volume` for Cinder, or `Local` for the hypervisor's disk."
                                          type: string
                                        volume:
                                          description: Settings for the type `Volume`.
                                          properties:
                                            availabilityZone:
                                              description: The volume's zone; by default Cinder's choice.
                                              properties:
                                                from:
                                                  default: Name
                                                  description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                                  enum:
                                                  - Name
                                                  - Machine
                                                  type: string
                                                name:
                                                  description: The zone's name.
                                                  minLength: 1
                                                  pattern: ^[^ ]+$
                                                  type: string
                                              type: object
                                              x-kubernetes-validations:
                                              - message: needs name when from is Name, and takes none when from is Machine
                                                rule: has(self.name) == (self.from == 'Name')
                                            type:
                                              description: The volume type; by default Cinder's choice.
                                              type: string
                                          type: object
                                      required:
                                      - type
                                      type: object
                                  required:
                                  - name
                                  - sizeGiB
                                  - storage
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - name
                                x-kubernetes-list-type: map
                              configDrive:
                                description: Whether metadata and user data also come on a drive.
                                type: boolean
                              flavor:
                                description: Its flavor, by ID or by name.
                                maxProperties: 1
                                minProperties: 1
                                properties:
                                  filter:
                                    description: What to find it by.
                                    minProperties: 1
                                    properties:
                                      name:
                                        description: The name of its flavor.
                                        minLength: 1
                                        type: string
                                    type: object
                                  id:
                                    description: The ID of its flavor.
                                    minLength: 1
                                    type: string
                                type: object
                              floatingIPPoolRef:
                                description: The pool to claim a floating IP from.
                                properties:
                                  apiGroup:
                                    description: The object's API group.
                                    type: string
                                  kind:
                                    description: The object's kind.
                                    type: string
                                  name:
                                    description: The object's name.
                                    type: string
                                required:
                                - kind
                                - name
                                type: object
                                x-kubernetes-map-type: atomic
                              identityRef:
                                description: The credentials to create it with; by default the cluster's.
                                properties:
                                  cloudName:
                                    description: The entry of `clouds.yaml` to use.
                                    minLength: 1
                                    type: string
                                  name:
                                    description: >-
                                      A Secret in this namespace with the key `clouds.yaml`, or an
                                      OpenStackClusterIdentity.
                                    minLength: 1
                                    type: string
                                  region:
                                    description: The region, in place of the entry's `region_name`.
                                    type: string
                                  type:
                                    default: Secret
                                    description: What `name` names.
                                    enum:
                                    - Secret
                                    - ClusterIdentity
                                    type: string
                                required:
                                - type
                                - name
                                - cloudName
                                type: object
                                x-kubernetes-validations:
                                - message: region cannot be changed, added or removed
                                  rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
                              image:
                                description: The image that it boots.
                                maxProperties: 1
                                minProperties: 1
                                properties:
                                  filter:
                                    description: A search that must find one image.
                                    minProperties: 1
                                    properties:
                                      name:
                                        description: The exact name.
                                        type: string
                                      tags:
                                        description: It has all of these tags.
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                    type: object
                                  id:
                                    description: The image's ID in Glance.
                                    format: uuid
                                    type: string
                                  imageRef:
                                    description: An Image in this namespace, which is waited for.
                                    properties:
                                      name:
                                        description: The object's name.
                                        type: string
                                    required:
                                    - name
                                    type: object
                                type: object
                              ports:
                                description: Its ports; by default one on the cluster's network.
                                items:
                                  description: A port to create for a server.
                                  properties:
                                    adminStateUp:
                                      description: Whether the port is switched on.
                                      type: boolean
                                    allowedAddressPairs:
                                      description: Further addresses that it may send from.
                                      items:
                                        description: An address that a port may send from.
                                        properties:
                                          ipAddress:
                                            description: An address or a range.
                                            type: string
                                          macAddress:
                                            description: The MAC address that goes with it; by default the port's.
                                            type: string
                                        required:
                                        - ipAddress
                                        type: object
                                      type: array
                                    description:
                                      description: Its description in Neutron.
                                      type: string
                                    enablePortSecurity:
                                      description: >-
                                        Whether it has security groups and anti-spoofing; by default as the network
                                        says.
                                      type: boolean
                                    fixedIPs:
                                      description: The addresses that it gets.
                                      items:
                                        description: An address for a port.
                                        properties:
                                          ipAddress:
                                            description: The address, in place of any free one.
                                            type: string
                                          subnet:
                                            description: The subnet to take it from.
                                            maxProperties: 1
                                            minProperties: 1
                                            properties:
                                              filter:
                                                description: A search that must find one subnet.
                                                minProperties: 1
                                                properties:
                                                  cidr:
                                                    description: Its address range.
                                                    type: string
                                                  description:
                                                    description: The exact description.
                                                    type: string
                                                  gatewayIP:
                                                    description: The address of its gateway.
                                                    type: string
                                                  ipVersion:
                                                    description: 4 or 6.
                                                    format: int64
                                                    type: integer
                                                  ipv6AddressMode:
                                                    description: How its ports get IPv6 addresses.
                                                    type: string
                                                  ipv6RAMode:
                                                    description: How its router advertisements are sent.
                                                    type: string
                                                  name:
                                                    description: The exact name.
                                                    type: string
                                                  notTags:
                                                    description: It lacks at least one of these tags.
                                                    items:
                                                      minLength: 1
                                                      pattern: ^[^,]+$
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: set
                                                  notTagsAny:
                                                    description: It has none of these tags.
                                                    items:
                                                      minLength: 1
                                                      pattern: ^[^,]+$
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: set
                                                  projectID:
                                                    description: The project that owns it.
                                                    type: string
                                                  tags:
                                                    description: It has all of these tags.
                                                    items:
                                                      minLength: 1
                                                      pattern: ^[^,]+$
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: set
                                                  tagsAny:
                                                    description: It has at least one of these tags.
                                                    items:
                                                      minLength: 1
                                                      pattern: ^[^,]+$
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: set
                                                type: object
                                              id:
                                                description: The subnet's ID.
                                                format: uuid
                                                type: string
                                            type: object
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    hostID:
                                      description: The host to bind it to.
                                      type: string
                                    macAddress:
                                      description: Its MAC address, in place of a generated one.
                                      type: string
                                    nameSuffix:
                                      description: What follows the server's name in its name; by default its index.
                                      type: string
                                    network:
                                      description: Its network. Without it, the network of its subnets, or the cluster's.
                                      maxProperties: 1
                                      minProperties: 1
                                      properties:
                                        filter:
                                          description: A search that must find one network.
                                          minProperties: 1
                                          properties:
                                            description:
                                              description: The exact description.
                                              type: string
                                            name:
                                              description: The exact name.
                                              type: string
                                            notTags:
                                              description: It lacks at least one of these tags.
                                              items:
                                                minLength: 1
                                                pattern: ^[^,]+$
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: set
                                            notTagsAny:
                                              description: It has none of these tags.
                                              items:
                                                minLength: 1
                                                pattern: ^[^,]+$
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: set
                                            projectID:
                                              description: The project that owns it.
                                              type: string
                                            tags:
                                              description: It has all of these tags.
                                              items:
                                                minLength: 1
                                                pattern: ^[^,]+$
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: set
                                            tagsAny:
                                              description: It has at least one of these tags.
                                              items:
                                                minLength: 1
                                                pattern: ^[^,]+$
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: set
                                          type: object
                                        id:
                                          description: The network's ID.
                                          format: uuid
                                          type: string
                                      type: object
                                    profile:
                                      description: Settings for the binding, which usually need an administrator's rights.
                                      properties:
                                        ovsHWOffload:
                                          description: Offloads Open vSwitch to the hardware.
                                          type: boolean
                                        trustedVF:
                                          description: Makes the virtual function a trusted one.
                                          type: boolean
                                      type: object
                                    propagateUplinkStatus:
                                      description: Whether a virtual function follows the link state of its physical one.
                                      type: boolean
                                    securityGroups:
                                      description: Its security groups.
                                      items:
                                        description: Security groups, by ID or by filter.
                                        maxProperties: 1
                                        minProperties: 1
                                        properties:
                                          filter:
                                            description: A search, all of whose results are used.
                                            minProperties: 1
                                            properties:
                                              description:
                                                description: The exact description.
                                                type: string
                                              name:
                                                description: The exact name.
                                                type: string
                                              notTags:
                                                description: It lacks at least one of these tags.
                                                items:
                                                  minLength: 1
                                                  pattern: ^[^,]+$
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: set
                                              notTagsAny:
                                                description: It has none of these tags.
                                                items:
                                                  minLength: 1
                                                  pattern: ^[^,]+$
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: set
                                              projectID:
                                                description: The project that owns it; by default that of the credentials.
                                                type: string
                                              tags:
                                                description: It has all of these tags.
                                                items:
                                                  minLength: 1
                                                  pattern: ^[^,]+$
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: set
                                              tagsAny:
                                                description: It has at least one of these tags.
                                                items:
                                                  minLength: 1
                                                  pattern: ^[^,]+$
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: set
                                            type: object
                                          id:
                                            description: The group's ID.
                                            format: uuid
                                            type: string
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    tags:
                                      description: Tags for it and its trunk, besides the server's.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    trunk:
                                      description: Whether it is the parent of a trunk; by default as the server says.
                                      type: boolean
                                    valueSpecs:
                                      description: Extra fields for the request that creates the port.
                                      items:
                                        description: An extra field in a request to Neutron.
                                        properties:
                                          key:
                                            description: The field's name.
                                            type: string
                                          name:
                                            description: A name for this entry, which is not sent.
                                            type: string
                                          value:
                                            description: The field's value.
                                            type: string
                                        required:
                                        - name
                                        - key
                                        - value
                                        type: object
                                      type: array
                                      x-kubernetes-list-map-keys:
                                      - name
                                      x-kubernetes-list-type: map
                                    vnicType:
                                      description: The kind of virtual NIC, such as `normal` or `direct`.
                                      type: string
                                  type: object
                                type: array
                              providerID:
                                description: The ID by which its Node is recognised. The controller sets it.
                                type: string
                              rootVolume:
                                description: A volume to boot from, in place of the flavor's disk.
                                properties:
                                  availabilityZone:
                                    description: The volume's zone; by default Cinder's choice.
                                    properties:
                                      from:
                                        default: Name
                                        description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                        enum:
                                        - Name
                                        - Machine
                                        type: string
                                      name:
                                        description: The zone's name.
                                        minLength: 1
                                        pattern: ^[^ ]+$
                                        type: string
                                    type: object
                                    x-kubernetes-validations:
                                    - message: needs name when from is Name, and takes none when from is Machine
                                      rule: has(self.name) == (self.from == 'Name')
                                  sizeGiB:
                                    description: Its size in GiB.
                                    format: int64
                                    minimum: 1
                                    type: integer
                                  type:
                                    description: The volume type; by default Cinder's choice.
                                    type: string
                                required:
                                - sizeGiB
                                type: object
                              schedulerHintAdditionalProperties:
                                description: Further hints for Nova's scheduler.
                                items:
                                  description: A hint for Nova's scheduler.
                                  properties:
                                    name:
                                      description: The hint's name.
                                      minLength: 1
                                      type: string
                                    value:
                                      description: The hint's value.
                                      properties:
                                        bool:
                                          description: The value, for the type `Bool`.
                                          type: boolean
                                        number:
                                          description: The value, for the type `Number`.
                                          format: int64
                                          type: integer
                                        string:
                                          description: The value, for the type `String`.
                                          maxLength: 255
                                          minLength: 1
                                          type: string
                                        type:
                                          description: Which of the other fields is set.
                                          enum:
                                          - Bool
                                          - String
                                          - Number
                                          type: string
                                      required:
                                      - type
                                      type: object
                                      x-kubernetes-validations:
                                      - message: bool goes with type Bool, and with no other
                                        rule: has(self.bool) == (self.type == 'Bool')
                                      - message: number goes with type Number, and with no other
                                        rule: has(self.number) == (self.type == 'Number')
                                      - message: string goes with type String, and with no other
                                        rule: has(self.string) == (self.type == 'String')
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - name
                                x-kubernetes-list-type: map
                              securityGroups:
                                description: Security groups to add to its ports.
                                items:
                                  description: Security groups, by ID or by filter.
                                  maxProperties: 1
                                  minProperties: 1
                                  properties:
                                    filter:
                                      description: A search, all of whose results are used.
                                      minProperties: 1
                                      properties:
                                        description:
                                          description: The exact description.
                                          type: string
                                        name:
                                          description: The exact name.
                                          type: string
                                        notTags:
                                          description: It lacks at least one of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                        notTagsAny:
                                          description: It has none of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                        projectID:
                                          description: The project that owns it; by default that of the credentials.
                                          type: string
                                        tags:
                                          description: It has all of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                        tagsAny:
                                          description: It has at least one of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                      type: object
                                    id:
                                      description: The group's ID.
                                      format: uuid
                                      type: string
                                  type: object
                                type: array
                              serverGroup:
                                description: The server group that it joins.
                                maxProperties: 1
                                minProperties: 1
                                properties:
                                  filter:
                                    description: A search that must find one group.
                                    minProperties: 1
                                    properties:
                                      name:
                                        description: The exact name.
                                        type: string
                                    type: object
                                  id:
                                    description: The group's ID.
                                    format: uuid
                                    type: string
                                type: object
                              serverMetadata:
                                description: Its metadata in Nova.
                                items:
                                  description: An entry of a server's metadata.
                                  properties:
                                    key:
                                      description: The entry's key.
                                      maxLength: 255
                                      type: string
                                    value:
                                      description: The entry's value.
                                      maxLength: 255
                                      type: string
                                  required:
                                  - key
                                  - value
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - key
                                x-kubernetes-list-type: map
                              sshKeyName:
                                description: The Nova key pair to put on it.
                                type: string
                              tags:
                                description: Tags for it, its ports and its trunks, besides the cluster's.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              trunk:
                                description: Whether each port gets a trunk, unless the port says otherwise.
                                type: boolean
                            required:
                            - image
                            - flavor
                            type: object
                        type: object
                        x-kubernetes-validations:
                        - message: an enabled bastion needs a spec
                          rule: has(self.spec) || !self.enabled
                      controlPlaneAvailabilityZones:
                        description: The zones that control plane machines may be in; by default all.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      controlPlaneEndpoint:
                        description: Where the API is reached. The controller sets it if nobody else has.
                        properties:
                          host:
                            description: An address or a DNS name.
                            maxLength: 512
                            type: string
                          port:
                            description: The TCP port.
                            format: int32
                            type: integer
                        type: object
                      controlPlaneOmitAvailabilityZone:
                        description: Leaves the zones of control plane machines to Nova.
                        type: boolean
                      enableExternalNetwork:
                        description: Whether an external network is used; by default it is.
                        type: boolean
                      externalNetwork:
                        description: >-
                          The network for the router's gateway and for floating IPs; by default the only
                          external one.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one network.
                            minProperties: 1
                            properties:
                              description:
                                description: The exact description.
                                type: string
                              name:
                                description: The exact name.
                                type: string
                              notTags:
                                description: It lacks at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: It has none of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: The project that owns it.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: It has at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The network's ID.
                            format: uuid
                            type: string
                        type: object
                      identityRef:
                        description: The credentials for the cluster, and for machines that name none.
                        properties:
                          cloudName:
                            description: The entry of `clouds.yaml` to use.
                            minLength: 1
                            type: string
                          name:
                            description: >-
                              A Secret in this namespace with the key `clouds.yaml`, or an
                              OpenStackClusterIdentity.
                            minLength: 1
                            type: string
                          region:
                            description: The region, in place of the entry's `region_name`.
                            type: string
                          type:
                            default: Secret
                            description: What `name` names.
                            enum:
                            - Secret
                            - ClusterIdentity
                            type: string
                        required:
                        - type
                        - name
                        - cloudName
                        type: object
                        x-kubernetes-validations:
                        - message: region cannot be changed, added or removed
                          rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
                      managedNetwork:
                        description: The network that is created for `managedSubnets`.
                        properties:
                          enablePortSecurity:
                            description: Whether it has port security; by default it has.
                            type: boolean
                          mtu:
                            description: The MTU of the network that is created.
                            format: int64
                            type: integer
                        type: object
                      managedRouter:
                        description: The router that is created for `managedSubnets`.
                        properties:
                          externalIPs:
                            description: The addresses of the router's gateway.
                            items:
                              description: An address of a router's gateway.
                              properties:
                                fixedIP:
                                  description: The address, in place of any free one.
                                  type: string
                                subnet:
                                  description: The external subnet to take it from.
                                  maxProperties: 1
                                  minProperties: 1
                                  properties:
                                    filter:
                                      description: A search that must find one subnet.
                                      minProperties: 1
                                      properties:
                                        cidr:
                                          description: Its address range.
                                          type: string
                                        description:
                                          description: The exact description.
                                          type: string
                                        gatewayIP:
                                          description: The address of its gateway.
                                          type: string
                                        ipVersion:
                                          description: 4 or 6.
                                          format: int64
                                          type: integer
                                        ipv6AddressMode:
                                          description: How its ports get IPv6 addresses.
                                          type: string
                                        ipv6RAMode:
                                          description: How its router advertisements are sent.
                                          type: string
                                        name:
                                          description: The exact name.
                                          type: string
                                        notTags:
                                          description: It lacks at least one of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                        notTagsAny:
                                          description: It has none of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                        projectID:
                                          description: The project that owns it.
                                          type: string
                                        tags:
                                          description: It has all of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                        tagsAny:
                                          description: It has at least one of these tags.
                                          items:
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: set
                                      type: object
                                    id:
                                      description: The subnet's ID.
                                      format: uuid
                                      type: string
                                  type: object
                              required:
                              - subnet
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      managedSecurityGroups:
                        description: Creates security groups for the machines, even when empty.
                        properties:
                          allowAllInClusterTraffic:
                            default: false
                            description: Lets the machines reach each other on every port.
                            type: boolean
                          clusterNodesSecurityGroupRules:
                            description: Rules for the control plane and the workers.
                            items:
                              description: Traffic to let through.
                              properties:
                                description:
                                  description: The rule's description in Neutron.
                                  type: string
                                direction:
                                  description: Whether the traffic comes in or goes out.
                                  enum:
                                  - ingress
                                  - egress
                                  type: string
                                etherType:
                                  description: The IP family.
                                  enum:
                                  - IPv4
                                  - IPv6
                                  type: string
                                name:
                                  description: A name for this entry, which is not sent to Neutron.
                                  type: string
                                portRangeMax:
                                  description: The highest port, or the ICMP code.
                                  format: int64
                                  type: integer
                                portRangeMin:
                                  description: The lowest port, or the ICMP type.
                                  format: int64
                                  type: integer
                                protocol:
                                  description: The protocol, by name or number. Without it, any.
                                  type: string
                                remoteGroupID:
                                  description: The other end, as a security group's ID, or `self`.
                                  type: string
                                remoteIPPrefix:
                                  description: The other end, as an address range.
                                  type: string
                                remoteManagedGroups:
                                  description: The other end, as groups of this cluster.
                                  items:
                                    description: One of the groups that are created for a cluster.
                                    enum:
                                    - bastion
                                    - controlplane
                                    - worker
                                    type: string
                                  type: array
                              required:
                              - name
                              - direction
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          controlPlaneNodesSecurityGroupRules:
                            description: Rules for the control plane.
                            items:
                              description: Traffic to let through.
                              properties:
                                description:
                                  description: The rule's description in Neutron.
                                  type: string
                                direction:
                                  description: Whether the traffic comes in or goes out.
                                  enum:
                                  - ingress
                                  - egress
                                  type: string
                                etherType:
                                  description: The IP family.
                                  enum:
                                  - IPv4
                                  - IPv6
                                  type: string
                                name:
                                  description: A name for this entry, which is not sent to Neutron.
                                  type: string
                                portRangeMax:
                                  description: The highest port, or the ICMP code.
                                  format: int64
                                  type: integer
                                portRangeMin:
                                  description: The lowest port, or the ICMP type.
                                  format: int64
                                  type: integer
                                protocol:
                                  description: The protocol, by name or number. Without it, any.
                                  type: string
                                remoteGroupID:
                                  description: The other end, as a security group's ID, or `self`.
                                  type: string
                                remoteIPPrefix:
                                  description: The other end, as an address range.
                                  type: string
                                remoteManagedGroups:
                                  description: The other end, as groups of this cluster.
                                  items:
                                    description: One of the groups that are created for a cluster.
                                    enum:
                                    - bastion
                                    - controlplane
                                    - worker
                                    type: string
                                  type: array
                              required:
                              - name
                              - direction
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          workerNodesSecurityGroupRules:
                            description: Rules for the workers.
                            items:
                              description: Traffic to let through.
                              properties:
                                description:
                                  description: The rule's description in Neutron.
                                  type: string
                                direction:
                                  description: Whether the traffic comes in or goes out.
                                  enum:
                                  - ingress
                                  - egress
                                  type: string
                                etherType:
                                  description: The IP family.
                                  enum:
                                  - IPv4
                                  - IPv6
                                  type: string
                                name:
                                  description: A name for this entry, which is not sent to Neutron.
                                  type: string
                                portRangeMax:
                                  description: The highest port, or the ICMP code.
                                  format: int64
                                  type: integer
                                portRangeMin:
                                  description: The lowest port, or the ICMP type.
                                  format: int64
                                  type: integer
                                protocol:
                                  description: The protocol, by name or number. Without it, any.
                                  type: string
                                remoteGroupID:
                                  description: The other end, as a security group's ID, or `self`.
                                  type: string
                                remoteIPPrefix:
                                  description: The other end, as an address range.
                                  type: string
                                remoteManagedGroups:
                                  description: The other end, as groups of this cluster.
                                  items:
                                    description: One of the groups that are created for a cluster.
                                    enum:
                                    - bastion
                                    - controlplane
                                    - worker
                                    type: string
                                  type: array
                              required:
                              - name
                              - direction
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                        required:
                        - allowAllInClusterTraffic
                        type: object
                      managedSubnets:
                        description: >-
                          A subnet to create, with a network and a router. Without it, `network` or
                          `subnets` is used.
                        items:
                          description: A subnet to create.
                          properties:
                            allocationPools:
                              description: The parts of the range that ports get addresses from.
                              items:
                                description: A run of addresses.
                                properties:
                                  end:
                                    description: The last address.
                                    type: string
                                  start:
                                    description: The first address.
                                    type: string
                                required:
                                - start
                                - end
                                type: object
                              type: array
                            cidr:
                              description: Its range.
                              type: string
                            dnsNameservers:
                              description: The DNS servers that it announces.
                              items:
                                type: string
                              type: array
                          required:
                          - cidr
                          type: object
                        maxItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                      network:
                        description: An existing network for the machines.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one network.
                            minProperties: 1
                            properties:
                              description:
                                description: The exact description.
                                type: string
                              name:
                                description: The exact name.
                                type: string
                              notTags:
                                description: It lacks at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: It has none of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: The project that owns it.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: It has at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The network's ID.
                            format: uuid
                            type: string
                        type: object
                      primarySubnet:
                        description: The one subnet of the network for new machines and a new load balancer.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one subnet.
                            minProperties: 1
                            properties:
                              cidr:
                                description: Its address range.
                                type: string
                              description:
                                description: The exact description.
                                type: string
                              gatewayIP:
                                description: The address of its gateway.
                                type: string
                              ipVersion:
                                description: 4 or 6.
                                format: int64
                                type: integer
                              ipv6AddressMode:
                                description: How its ports get IPv6 addresses.
                                type: string
                              ipv6RAMode:
                                description: How its router advertisements are sent.
                                type: string
                              name:
                                description: The exact name.
                                type: string
                              notTags:
                                description: It lacks at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: It has none of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: The project that owns it.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: It has at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The subnet's ID.
                            format: uuid
                            type: string
                        type: object
                      router:
                        description: An existing router, in place of a new one.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one router.
                            minProperties: 1
                            properties:
                              description:
                                description: The exact description.
                                type: string
                              name:
                                description: The exact name.
                                type: string
                              notTags:
                                description: It lacks at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: It has none of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: The project that owns it.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: It has at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The router's ID.
                            format: uuid
                            type: string
                        type: object
                      subnets:
                        description: >-
                          Existing subnets for the machines. Each machine gets an address in each, unless
                          there is a `primarySubnet`.
                        items:
                          description: A subnet, by ID or by filter.
                          maxProperties: 1
                          minProperties: 1
                          properties:
                            filter:
                              description: A search that must find one subnet.
                              minProperties: 1
                              properties:
                                cidr:
                                  description: Its address range.
                                  type: string
                                description:
                                  description: The exact description.
                                  type: string
                                gatewayIP:
                                  description: The address of its gateway.
                                  type: string
                                ipVersion:
                                  description: 4 or 6.
                                  format: int64
                                  type: integer
                                ipv6AddressMode:
                                  description: How its ports get IPv6 addresses.
                                  type: string
                                ipv6RAMode:
                                  description: How its router advertisements are sent.
                                  type: string
                                name:
                                  description: The exact name.
                                  type: string
                                notTags:
                                  description: It lacks at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                notTagsAny:
                                  description: It has none of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                projectID:
                                  description: The project that owns it.
                                  type: string
                                tags:
                                  description: It has all of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                tagsAny:
                                  description: It has at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                              type: object
                            id:
                              description: The subnet's ID.
                              format: uuid
                              type: string
                          type: object
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: atomic
                      tags:
                        description: Tags for all that is created for the cluster.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    required:
                    - identityRef
                    type: object
                    x-kubernetes-validations:
                    - message: bastion.floatingIP needs an external network, but enableExternalNetwork is false
                      rule: >-
                        self.?enableExternalNetwork.orValue(true) ||
                        !self.?bastion.?floatingIP.hasValue()
                    - message: enableExternalNetwork false needs apiServer.enableFloatingIP to be false as well
                      rule: >-
                        self.?enableExternalNetwork.orValue(true) ||
                        !self.?apiServer.?enableFloatingIP.orValue(true)
                    - fieldPath: .apiServer.fixedIP
                      message: cannot change
                      rule: "((has(self.apiServer) && has(self.apiServer.fixedIP)) ? self.apiServer.fixedIP : '') == ((has(oldSelf.apiServer) && has(oldSelf.apiServer.fixedIP)) ? oldSelf.apiServer.fixedIP : '')"
                    - fieldPath: .apiServer.floatingIP
                      message: cannot change
                      rule: "((has(self.apiServer) && has(self.apiServer.floatingIP)) ? self.apiServer.floatingIP : '') == ((has(oldSelf.apiServer) && has(oldSelf.apiServer.floatingIP)) ? oldSelf.apiServer.floatingIP : '')"
                    - fieldPath: .apiServer.managedLoadBalancer
                      message: cannot change
                      rule: "((has(self.apiServer) && has(self.apiServer.managedLoadBalancer)) ? (has(oldSelf.apiServer) && has(oldSelf.apiServer.managedLoadBalancer)) && self.apiServer.managedLoadBalancer == oldSelf.apiServer.managedLoadBalancer : !(has(oldSelf.apiServer) && has(oldSelf.apiServer.managedLoadBalancer)))"
                    - fieldPath: .apiServer.port
                      message: cannot change
                      rule: "((has(self.apiServer) && has(self.apiServer.port)) ? (has(oldSelf.apiServer) && has(oldSelf.apiServer.port)) && self.apiServer.port == oldSelf.apiServer.port : !(has(oldSelf.apiServer) && has(oldSelf.apiServer.port)))"
                    - fieldPath: .bastion
                      message: cannot change
                      rule: "((has(self.bastion)) ? (has(oldSelf.bastion)) && self.bastion == oldSelf.bastion : !(has(oldSelf.bastion)))"
                    - fieldPath: .controlPlaneAvailabilityZones
                      message: cannot change
                      rule: "((has(self.controlPlaneAvailabilityZones)) ? self.controlPlaneAvailabilityZones : []) == ((has(oldSelf.controlPlaneAvailabilityZones)) ? oldSelf.controlPlaneAvailabilityZones : [])"
                    - fieldPath: .controlPlaneEndpoint
                      message: cannot change
                      rule: "((has(self.controlPlaneEndpoint)) ? (has(oldSelf.controlPlaneEndpoint)) && self.controlPlaneEndpoint == oldSelf.controlPlaneEndpoint : !(has(oldSelf.controlPlaneEndpoint)))"
                    - fieldPath: .controlPlaneOmitAvailabilityZone
                      message: cannot change
                      rule: "((has(self.controlPlaneOmitAvailabilityZone)) ? self.controlPlaneOmitAvailabilityZone : false) == ((has(oldSelf.controlPlaneOmitAvailabilityZone)) ? oldSelf.controlPlaneOmitAvailabilityZone : false)"
                    - fieldPath: .apiServer.enableFloatingIP
                      message: cannot change
                      rule: "((has(self.apiServer) && has(self.apiServer.enableFloatingIP)) ? self.apiServer.enableFloatingIP : true) == ((has(oldSelf.apiServer) && has(oldSelf.apiServer.enableFloatingIP)) ? oldSelf.apiServer.enableFloatingIP : true)"
                    - fieldPath: .enableExternalNetwork
                      message: cannot change
                      rule: "((has(self.enableExternalNetwork)) ? self.enableExternalNetwork : true) == ((has(oldSelf.enableExternalNetwork)) ? oldSelf.enableExternalNetwork : true)"
                    - fieldPath: .managedNetwork.enablePortSecurity
                      message: cannot change
                      rule: "((has(self.managedNetwork) && has(self.managedNetwork.enablePortSecurity)) ? self.managedNetwork.enablePortSecurity : true) == ((has(oldSelf.managedNetwork) && has(oldSelf.managedNetwork.enablePortSecurity)) ? oldSelf.managedNetwork.enablePortSecurity : true)"
                    - fieldPath: .externalNetwork
                      message: cannot change
                      rule: "((has(self.externalNetwork)) ? (has(oldSelf.externalNetwork)) && self.externalNetwork == oldSelf.externalNetwork : !(has(oldSelf.externalNetwork)))"
                    - fieldPath: .managedRouter.externalIPs
                      message: cannot change
                      rule: "((has(self.managedRouter) && has(self.managedRouter.externalIPs)) ? self.managedRouter.externalIPs : []) == ((has(oldSelf.managedRouter) && has(oldSelf.managedRouter.externalIPs)) ? oldSelf.managedRouter.externalIPs : [])"
                    - fieldPath: .identityRef
                      message: cannot change
                      rule: "((has(self.identityRef)) ? (has(oldSelf.identityRef)) && self.identityRef == oldSelf.identityRef : !(has(oldSelf.identityRef)))"
                    - fieldPath: .managedSecurityGroups
                      message: cannot change
                      rule: "((has(self.managedSecurityGroups)) ? (has(oldSelf.managedSecurityGroups)) && self.managedSecurityGroups == oldSelf.managedSecurityGroups : !(has(oldSelf.managedSecurityGroups)))"
                    - fieldPath: .managedSubnets
                      message: cannot change
                      rule: "((has(self.managedSubnets)) ? self.managedSubnets : []) == ((has(oldSelf.managedSubnets)) ? oldSelf.managedSubnets : [])"
                    - fieldPath: .network
                      message: cannot change
                      rule: "((has(self.network)) ? (has(oldSelf.network)) && self.network == oldSelf.network : !(has(oldSelf.network)))"
                    - fieldPath: .managedNetwork.mtu
                      message: cannot change
                      rule: "((has(self.managedNetwork) && has(self.managedNetwork.mtu)) ? (has(oldSelf.managedNetwork) && has(oldSelf.managedNetwork.mtu)) && self.managedNetwork.mtu == oldSelf.managedNetwork.mtu : !(has(oldSelf.managedNetwork) && has(oldSelf.managedNetwork.mtu)))"
                    - fieldPath: .primarySubnet
                      message: cannot change
                      rule: "((has(self.primarySubnet)) ? (has(oldSelf.primarySubnet)) && self.primarySubnet == oldSelf.primarySubnet : !(has(oldSelf.primarySubnet)))"
                    - fieldPath: .router
                      message: cannot change
                      rule: "((has(self.router)) ? (has(oldSelf.router)) && self.router == oldSelf.router : !(has(oldSelf.router)))"
                    - fieldPath: .subnets
                      message: cannot change
                      rule: "((has(self.subnets)) ? self.subnets : []) == ((has(oldSelf.subnets)) ? oldSelf.subnets : [])"
                    - fieldPath: .tags
                      message: cannot change
                      rule: "((has(self.tags)) ? self.tags : []) == ((has(oldSelf.tags)) ? oldSelf.tags : [])"
                required:
                - spec
                type: object
            required:
            - template
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec
          message: cannot be added or removed
          rule: has(self.spec) == has(oldSelf.spec)
    served: true
    storage: false
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    cluster.x-k8s.io/v1beta1: v1beta1
    cluster.x-k8s.io/v1beta2: v1beta2
  name: openstackmachines.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: rootstock-webhook
          namespace: rootstock
          path: /convert
          port: 443
      conversionReviewVersions:
      - v1
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: OpenStackMachine
    listKind: OpenStackMachineList
    plural: openstackmachines
    shortNames:
    - osm
    singular: openstackmachine
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels.cluster\.x-k8s\.io/cluster-name
      name: Cluster
      type: string
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .spec.providerID
      name: ProviderID
      type: string
    - jsonPath: .metadata.ownerReferences[?(@.kind=="Machine")].name
      name: Machine
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: The server behind a Machine of Cluster API.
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
              additionalBlockDevices:
                description: Further disks.
                items:
                  description: A disk besides the one that is booted from.
                  properties:
                    name:
                      description: Its device tag, and the end of its volume's name. `root` is reserved.
                      type: string
                    sizeGiB:
                      description: Its size in GiB.
                      format: int64
                      minimum: 1
                      type: integer
                    storage:
                      description: Where its data lives.
                      properties:
                        type:
                          description: "`Volume` for Cinder, or `Local` for the hypervisor's disk."
                          type: string
                        volume:
                          description: Settings for the type `Volume`.
                          properties:
                            availabilityZone:
                              description: The volume's zone; by default Cinder's choice.
                              properties:
                                from:
                                  default: Name
                                  description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                  enum:
                                  - Name
                                  - Machine
                                  type: string
                                name:
                                  description: The zone's name.
                                  minLength: 1
                                  pattern: ^[^ ]+$
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: needs name when from is Name, and takes none when from is Machine
                                rule: has(self.name) == (self.from == 'Name')
                            type:
                              description: The volume type; by default Cinder's choice.
                              type: string
                          type: object
                      required:
                      - type
                      type: object
                  required:
                  - name
                  - sizeGiB
                  - storage
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              configDrive:
                description: Whether metadata and user data also come on a drive.
                type: boolean
              flavor:
                description: The name of its flavor.
                minLength: 1
                type: string
              flavorID:
                description: The ID of its flavor, which wins over `flavor`.
                minLength: 1
                type: string
              floatingIPPoolRef:
                description: The pool to claim a floating IP from.
                properties:
                  apiGroup:
                    description: The object's API group.
                    type: string
                  kind:
                    description: The object's kind.
                    type: string
                  name:
                    description: The object's name.
                    type: string
                required:
                - kind
                - name
                type: object
                x-kubernetes-map-type: atomic
              identityRef:
                description: The credentials to create it with; by default the cluster's.
                properties:
                  cloudName:
                    description: The entry of `clouds.yaml` to use.
                    minLength: 1
                    type: string
                  name:
                    description: >-
                      A Secret in this namespace with the key `clouds.yaml`, or an
                      OpenStackClusterIdentity.
                    minLength: 1
                    type: string
                  region:
                    description: The region, in place of the entry's `region_name`.
                    type: string
                  type:
                    default: Secret
                    description: What `name` names.
                    enum:
                    - Secret
                    - ClusterIdentity
                    type: string
                required:
                - type
                - name
                - cloudName
                type: object
                x-kubernetes-validations:
                - message: region cannot be changed, added or removed
                  rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
              image:
                description: The image that it boots.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one image.
                    minProperties: 1
                    properties:
                      name:
                        description: The exact name.
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: The image's ID in Glance.
                    format: uuid
                    type: string
                  imageRef:
                    description: An Image in this namespace, which is waited for.
                    properties:
                      name:
                        description: The object's name.
                        type: string
                    required:
                    - name
                    type: object
                type: object
              ports:
                description: Its ports; by default one on the cluster's network.
                items:
                  description: A port to create for a server.
                  properties:
                    adminStateUp:
                      description: Whether the port is switched on.
                      type: boolean
                    allowedAddressPairs:
                      description: Further addresses that it may send from.
                      items:
                        description: An address that a port may send from.
                        properties:
                          ipAddress:
                            description: An address or a range.
                            type: string
                          macAddress:
                            description: The MAC address that goes with it; by default the port's.
                            type: string
                        required:
                        - ipAddress
                        type: object
                      type: array
                    description:
                      description: Its description in Neutron.
                      type: string
                    disablePortSecurity:
                      description: Turns off security groups and anti-spoofing; by default as the network says.
                      type: boolean
                    fixedIPs:
                      description: The addresses that it gets.
                      items:
                        description: An address for a port.
                        properties:
                          ipAddress:
                            description: The address, in place of any free one.
                            type: string
                          subnet:
                            description: The subnet to take it from.
                            maxProperties: 1
                            minProperties: 1
                            properties:
                              filter:
                                description: A search that must find one subnet.
                                minProperties: 1
                                properties:
                                  cidr:
                                    description: Its address range.
                                    type: string
                                  description:
                                    description: The exact description.
                                    type: string
                                  gatewayIP:
                                    description: The address of its gateway.
                                    type: string
                                  ipVersion:
                                    description: 4 or 6.
                                    format: int64
                                    type: integer
                                  ipv6AddressMode:
                                    description: How its ports get IPv6 addresses.
                                    type: string
                                  ipv6RAMode:
                                    description: How its router advertisements are sent.
                                    type: string
                                  name:
                                    description: The exact name.
                                    type: string
                                  notTags:
                                    description: It lacks at least one of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  notTagsAny:
                                    description: It has none of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  projectID:
                                    description: The project that owns it.
                                    type: string
                                  tags:
                                    description: It has all of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  tagsAny:
                                    description: It has at least one of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                type: object
                              id:
                                description: The subnet's ID.
                                format: uuid
                                type: string
                            type: object
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    hostID:
                      description: The host to bind it to.
                      type: string
                    macAddress:
                      description: Its MAC address, in place of a generated one.
                      type: string
                    nameSuffix:
                      description: What follows the server's name in its name; by default its index.
                      type: string
                    network:
                      description: Its network. Without it, the network of its subnets, or the cluster's.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        filter:
                          description: A search that must find one network.
                          minProperties: 1
                          properties:
                            description:
                              description: The exact description.
                              type: string
                            name:
                              description: The exact name.
                              type: string
                            notTags:
                              description: It lacks at least one of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            notTagsAny:
                              description: It has none of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            projectID:
                              description: The project that owns it.
                              type: string
                            tags:
                              description: It has all of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            tagsAny:
                              description: It has at least one of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                          type: object
                        id:
                          description: The network's ID.
                          format: uuid
                          type: string
                      type: object
                    profile:
                      description: Settings for the binding, which usually need an administrator's rights.
                      properties:
                        ovsHWOffload:
                          description: Offloads Open vSwitch to the hardware.
                          type: boolean
                        trustedVF:
                          description: Makes the virtual function a trusted one.
                          type: boolean
                      type: object
                    propagateUplinkStatus:
                      description: Whether a virtual function follows the link state of its physical one.
                      type: boolean
                    securityGroups:
                      description: Its security groups.
                      items:
                        description: Security groups, by ID or by filter.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search, all of whose results are used.
                            minProperties: 1
                            properties:
                              description:
                                description: The exact description.
                                type: string
                              name:
                                description: The exact name.
                                type: string
                              notTags:
                                description: It lacks at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: It has none of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: The project that owns it; by default that of the credentials.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: It has at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The group's ID.
                            format: uuid
                            type: string
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    tags:
                      description: Tags for it and its trunk, besides the server's.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: set
                    trunk:
                      description: Whether it is the parent of a trunk; by default as the server says.
                      type: boolean
                    valueSpecs:
                      description: Extra fields for the request that creates the port.
                      items:
                        description: An extra field in a request to Neutron.
                        properties:
                          key:
                            description: The field's name.
                            type: string
                          name:
                            description: A name for this entry, which is not sent.
                            type: string
                          value:
                            description: The field's value.
                            type: string
                        required:
                        - name
                        - key
                        - value
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    vnicType:
                      description: The kind of virtual NIC, such as `normal` or `direct`.
                      type: string
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .securityGroups
                    message: a port whose disablePortSecurity is true takes no security groups
                    rule: "(has(self.disablePortSecurity)) && self.disablePortSecurity && has(self.securityGroups) ? size(self.securityGroups) == 0 : true"
                type: array
              providerID:
                description: The ID by which its Node is recognised. The controller sets it.
                type: string
              rootVolume:
                description: A volume to boot from, in place of the flavor's disk.
                properties:
                  availabilityZone:
                    description: The volume's zone; by default Cinder's choice.
                    properties:
                      from:
                        default: Name
                        description: "`Name` for the zone in `name`, or `Machine` for the server's."
                        enum:
                        - Name
                        - Machine
                        type: string
                      name:
                        description: The zone's name.
                        minLength: 1
                        pattern: ^[^ ]+$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: needs name when from is Name, and takes none when from is Machine
                      rule: has(self.name) == (self.from == 'Name')
                  sizeGiB:
                    description: Its size in GiB.
                    format: int64
                    minimum: 1
                    type: integer
                  type:
                    description: The volume type; by default Cinder's choice.
                    type: string
                required:
                - sizeGiB
                type: object
              schedulerHintAdditionalProperties:
                description: Further hints for Nova's scheduler.
                items:
                  description: A hint for Nova's scheduler.
                  properties:
                    name:
                      description: The hint's name.
                      minLength: 1
                      type: string
                    value:
                      description: The hint's value.
                      properties:
                        bool:
                          description: The value, for the type `Bool`.
                          type: boolean
                        number:
                          description: The value, for the type `Number`.
                          format: int64
                          type: integer
                        string:
                          description: The value, for the type `String`.
                          maxLength: 255
                          minLength: 1
                          type: string
                        type:
                          description: Which of the other fields is set.
                          enum:
                          - Bool
                          - String
                          - Number
                          type: string
                      required:
                      - type
                      type: object
                      x-kubernetes-validations:
                      - message: bool goes with type Bool, and with no other
                        rule: has(self.bool) == (self.type == 'Bool')
                      - message: number goes with type Number, and with no other
                        rule: has(self.number) == (self.type == 'Number')
                      - message: string goes with type String, and with no other
                        rule: has(self.string) == (self.type == 'String')
                  required:
                  - name
                  - value
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              securityGroups:
                description: Security groups to add to its ports.
                items:
                  description: Security groups, by ID or by filter.
                  maxProperties: 1
                  minProperties: 1
                  properties:
                    filter:
                      description: A search, all of whose results are used.
                      minProperties: 1
                      properties:
                        description:
                          description: The exact description.
                          type: string
                        name:
                          description: The exact name.
                          type: string
                        notTags:
                          description: It lacks at least one of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        notTagsAny:
                          description: It has none of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        projectID:
                          description: The project that owns it; by default that of the credentials.
                          type: string
                        tags:
                          description: It has all of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        tagsAny:
                          description: It has at least one of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                      type: object
                    id:
                      description: The group's ID.
                      format: uuid
                      type: string
                  type: object
                type: array
              serverGroup:
                description: The server group that it joins.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one group.
                    minProperties: 1
                    properties:
                      name:
                        description: The exact name.
                        type: string
                    type: object
                  id:
                    description: The group's ID.
                    format: uuid
                    type: string
                type: object
              serverMetadata:
                description: Its metadata in Nova.
                items:
                  description: An entry of a server's metadata.
                  properties:
                    key:
                      description: The entry's key.
                      maxLength: 255
                      type: string
                    value:
                      description: The entry's value.
                      maxLength: 255
                      type: string
                  required:
                  - key
                  - value
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - key
                x-kubernetes-list-type: map
              sshKeyName:
                description: The Nova key pair to put on it.
                type: string
              tags:
                description: Tags for it, its ports and its trunks, besides the cluster's.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
              trunk:
                description: Whether each port gets a trunk, unless the port says otherwise.
                type: boolean
            required:
            - image
            type: object
            x-kubernetes-validations:
            - message: needs flavor or flavorID
              rule: has(self.flavorID) || has(self.flavor)
            - fieldPath: .additionalBlockDevices
              message: the name root is taken by rootVolume
              rule: "!has(self.rootVolume) || !has(self.additionalBlockDevices) || self.additionalBlockDevices.all(device, device.name != 'root')"
            - fieldPath: .additionalBlockDevices
              message: cannot change
              rule: "((has(self.additionalBlockDevices)) ? self.additionalBlockDevices : []) == ((has(oldSelf.additionalBlockDevices)) ? oldSelf.additionalBlockDevices : [])"
            - fieldPath: .configDrive
              message: cannot change
              rule: "((has(self.configDrive)) ? self.configDrive : false) == ((has(oldSelf.configDrive)) ? oldSelf.configDrive : false)"
            - fieldPath: .flavor
              message: cannot change
              rule: "((has(self.flavor)) ? self.flavor : '') == ((has(oldSelf.flavor)) ? oldSelf.flavor : '')"
            - fieldPath: .flavorID
              message: cannot change
              rule: "((has(self.flavorID)) ? self.flavorID : '') == ((has(oldSelf.flavorID)) ? oldSelf.flavorID : '')"
            - fieldPath: .floatingIPPoolRef
              message: cannot change
              rule: "((has(self.floatingIPPoolRef)) ? (has(oldSelf.floatingIPPoolRef)) && self.floatingIPPoolRef == oldSelf.floatingIPPoolRef : !(has(oldSelf.floatingIPPoolRef)))"
            - fieldPath: .image
              message: cannot change
              rule: "((has(self.image)) ? (has(oldSelf.image)) && self.image == oldSelf.image : !(has(oldSelf.image)))"
            - fieldPath: .ports
              message: cannot change
              rule: "((has(self.ports)) ? self.ports : []) == ((has(oldSelf.ports)) ? oldSelf.ports : [])"
            - fieldPath: .rootVolume
              message: cannot change
              rule: "((has(self.rootVolume)) ? (has(oldSelf.rootVolume)) && self.rootVolume == oldSelf.rootVolume : !(has(oldSelf.rootVolume)))"
            - fieldPath: .schedulerHintAdditionalProperties
              message: cannot change
              rule: "((has(self.schedulerHintAdditionalProperties)) ? self.schedulerHintAdditionalProperties : []) == ((has(oldSelf.schedulerHintAdditionalProperties)) ? oldSelf.schedulerHintAdditionalProperties : [])"
            - fieldPath: .securityGroups
              message: cannot change
              rule: "((has(self.securityGroups)) ? self.securityGroups : []) == ((has(oldSelf.securityGroups)) ? oldSelf.securityGroups : [])"
            - fieldPath: .serverGroup
              message: cannot change
              rule: "((has(self.serverGroup)) ? (has(oldSelf.serverGroup)) && self.serverGroup == oldSelf.serverGroup : !(has(oldSelf.serverGroup)))"
            - fieldPath: .serverMetadata
              message: cannot change
              rule: "((has(self.serverMetadata)) ? self.serverMetadata : []) == ((has(oldSelf.serverMetadata)) ? oldSelf.serverMetadata : [])"
            - fieldPath: .sshKeyName
              message: cannot change
              rule: "((has(self.sshKeyName)) ? self.sshKeyName : '') == ((has(oldSelf.sshKeyName)) ? oldSelf.sshKeyName : '')"
            - fieldPath: .tags
              message: cannot change
              rule: "((has(self.tags)) ? self.tags : []) == ((has(oldSelf.tags)) ? oldSelf.tags : [])"
            - fieldPath: .trunk
              message: cannot change
              rule: "((has(self.trunk)) ? self.trunk : false) == ((has(oldSelf.trunk)) ? oldSelf.trunk : false)"
          status:
            description: What was last observed.
            properties:
              addresses:
                description: Its addresses, which are copied to the Machine.
                items:
                  description: An address or a name under which a server is reached.
                  properties:
                    address:
                      description: The address or name.
                      type: string
                    type:
                      description: "`InternalIP`, `ExternalIP` or `InternalDNS`."
                      type: string
                  required:
                  - type
                  - address
                  type: object
                type: array
              conditions:
                description: Its state, aspect by aspect.
                items:
                  description: One aspect of an object's state, in the shape of Cluster API's v1beta1 contract.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause, for people.
                      maxLength: 10240
                      minLength: 1
                      type: string
                    reason:
                      description: The cause, as one word for programs.
                      maxLength: 256
                      minLength: 1
                      type: string
                    severity:
                      description: "How bad a `False` is: `Error`, `Warning` or `Info`."
                      maxLength: 32
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: The aspect, such as `Ready`.
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - type
                  - status
                  - lastTransitionTime
                  type: object
                type: array
              failureMessage:
                description: That failure, for people.
                type: string
              failureReason:
                description: A word for a failure that will not pass.
                type: string
              initialization:
                description: Whether it is provisioned, for the v1beta2 contract.
                properties:
                  provisioned:
                    description: Whether Cluster API may go on. Once true, it stays true.
                    type: boolean
                type: object
              instanceID:
                description: Its server's ID in Nova.
                type: string
              instanceState:
                description: Its server's status in Nova.
                type: string
              ready:
                description: Whether it is provisioned, for the v1beta1 contract.
                type: boolean
              resolved:
                description: Left from older releases; the OpenStackServer has this now.
                properties:
                  flavorID:
                    description: The flavor.
                    type: string
                  imageID:
                    description: The image.
                    type: string
                  ports:
                    description: The ports to create.
                    items:
                      description: A port to create, with every reference turned into an ID.
                      properties:
                        adminStateUp:
                          description: Whether the port is switched on.
                          type: boolean
                        allowedAddressPairs:
                          description: Further addresses that it may send from.
                          items:
                            description: An address that a port may send from.
                            properties:
                              ipAddress:
                                description: An address or a range.
                                type: string
                              macAddress:
                                description: The MAC address that goes with it; by default the port's.
                                type: string
                            required:
                            - ipAddress
                            type: object
                          type: array
                        description:
                          description: Its description in Neutron.
                          type: string
                        disablePortSecurity:
                          description: Turns off security groups and anti-spoofing; by default as the network says.
                          type: boolean
                        fixedIPs:
                          description: The addresses that it gets.
                          items:
                            description: An address for a port, with its subnet resolved.
                            properties:
                              ipAddress:
                                description: The address, in place of any free one.
                                type: string
                              subnet:
                                description: The ID of the subnet to take it from.
                                type: string
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        hostID:
                          description: The host to bind it to.
                          type: string
                        macAddress:
                          description: Its MAC address, in place of a generated one.
                          type: string
                        name:
                          description: Its name in Neutron.
                          type: string
                        networkID:
                          description: Its network.
                          type: string
                        profile:
                          description: Settings for the binding, which usually need an administrator's rights.
                          properties:
                            ovsHWOffload:
                              description: Offloads Open vSwitch to the hardware.
                              type: boolean
                            trustedVF:
                              description: Makes the virtual function a trusted one.
                              type: boolean
                          type: object
                        propagateUplinkStatus:
                          description: Whether a virtual function follows the link state of its physical one.
                          type: boolean
                        securityGroups:
                          description: The IDs of its security groups.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        tags:
                          description: All tags for it and its trunk.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        trunk:
                          description: Whether it is the parent of a trunk.
                          type: boolean
                        valueSpecs:
                          description: Extra fields for the request that creates the port.
                          items:
                            description: An extra field in a request to Neutron.
                            properties:
                              key:
                                description: The field's name.
                                type: string
                              name:
                                description: A name for this entry, which is not sent.
                                type: string
                              value:
                                description: The field's value.
                                type: string
                            required:
                            - name
                            - key
                            - value
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        vnicType:
                          description: The kind of virtual NIC, such as `normal` or `direct`.
                          type: string
                      required:
                      - name
                      - description
                      - networkID
                      type: object
                    type: array
                  serverGroupID:
                    description: The server group.
                    type: string
                type: object
              resources:
                description: Left from older releases; the OpenStackServer has this now.
                properties:
                  ports:
                    description: Its ports, in the order of the resolved ones.
                    items:
                      description: A port that exists.
                      properties:
                        id:
                          description: Its ID.
                          type: string
                      required:
                      - id
                      type: object
                    type: array
                type: object
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec
          message: cannot be added or removed
          rule: has(self.spec) == has(oldSelf.spec)
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels.cluster\.x-k8s\.io/cluster-name
      name: Cluster
      type: string
    - jsonPath: .status.initialization.provisioned
      name: Ready
      type: string
    - jsonPath: .spec.providerID
      name: ProviderID
      type: string
    - jsonPath: .metadata.ownerReferences[?(@.kind=="Machine")].name
      name: Machine
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: The server behind a Machine of Cluster API.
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
              additionalBlockDevices:
                description: Further disks.
                items:
                  description: A disk besides the one that is booted from.
                  properties:
                    name:
                      description: Its device tag, and the end of its volume's name. `root` is reserved.
                      type: string
                    sizeGiB:
                      description: Its size in GiB.
                      format: int64
                      minimum: 1
                      type: integer
                    storage:
                      description: Where its data lives.
                      properties:
                        type:
                          description: "`Volume` for Cinder, or `Local` for the hypervisor's disk."
                          type: string
                        volume:
                          description: Settings for the type `Volume`.
                          properties:
                            availabilityZone:
                              description: The volume's zone; by default Cinder's choice.
                              properties:
                                from:
                                  default: Name
                                  description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                  enum:
                                  - Name
                                  - Machine
                                  type: string
                                name:
                                  description: The zone's name.
                                  minLength: 1
                                  pattern: ^[^ ]+$
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: needs name when from is Name, and takes none when from is Machine
                                rule: has(self.name) == (self.from == 'Name')
                            type:
                              description: The volume type; by default Cinder's choice.
                              type: string
                          type: object
                      required:
                      - type
                      type: object
                  required:
                  - name
                  - sizeGiB
                  - storage
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              configDrive:
                description: Whether metadata and user data also come on a drive.
                type: boolean
              flavor:
                description: Its flavor, by ID or by name.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: What to find it by.
                    minProperties: 1
                    properties:
                      name:
                        description: The name of its flavor.
                        minLength: 1
                        type: string
                    type: object
                  id:
                    description: The ID of its flavor.
                    minLength: 1
                    type: string
                type: object
              floatingIPPoolRef:
                description: The pool to claim a floating IP from.
                properties:
                  apiGroup:
                    description: The object's API group.
                    type: string
                  kind:
                    description: The object's kind.
                    type: string
                  name:
                    description: The object's name.
                    type: string
                required:
                - kind
                - name
                type: object
                x-kubernetes-map-type: atomic
              identityRef:
                description: The credentials to create it with; by default the cluster's.
                properties:
                  cloudName:
                    description: The entry of `clouds.yaml` to use.
                    minLength: 1
                    type: string
                  name:
                    description: >-
                      A Secret in this namespace with the key `clouds.yaml`, or an
                      OpenStackClusterIdentity.
                    minLength: 1
                    type: string
                  region:
                    description: The region, in place of the entry's `region_name`.
                    type: string
                  type:
                    default: Secret
                    description: What `name` names.
                    enum:
                    - Secret
                    - ClusterIdentity
                    type: string
                required:
                - type
                - name
                - cloudName
                type: object
                x-kubernetes-validations:
                - message: region cannot be changed, added or removed
                  rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
              image:
                description: The image that it boots.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one image.
                    minProperties: 1
                    properties:
                      name:
                        description: The exact name.
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: The image's ID in Glance.
                    format: uuid
                    type: string
                  imageRef:
                    description: An Image in this namespace, which is waited for.
                    properties:
                      name:
                        description: The object's name.
                        type: string
                    required:
                    - name
                    type: object
                type: object
              ports:
                description: Its ports; by default one on the cluster's network.
                items:
                  description: A port to create for a server.
                  properties:
                    adminStateUp:
                      description: Whether the port is switched on.
                      type: boolean
                    allowedAddressPairs:
                      description: Further addresses that it may send from.
                      items:
                        description: An address that a port may send from.
                        properties:
                          ipAddress:
                            description: An address or a range.
                            type: string
                          macAddress:
                            description: The MAC address that goes with it; by default the port's.
                            type: string
                        required:
                        - ipAddress
                        type: object
                      type: array
                    description:
                      description: Its description in Neutron.
                      type: string
                    enablePortSecurity:
                      description: >-
                        Whether it has security groups and anti-spoofing; by default as the network
                        says.
                      type: boolean
                    fixedIPs:
                      description: The addresses that it gets.
                      items:
                        description: An address for a port.
                        properties:
                          ipAddress:
                            description: The address, in place of any free one.
                            type: string
                          subnet:
                            description: The subnet to take it from.
                            maxProperties: 1
                            minProperties: 1
                            properties:
                              filter:
                                description: A search that must find one subnet.
                                minProperties: 1
                                properties:
                                  cidr:
                                    description: Its address range.
                                    type: string
                                  description:
                                    description: The exact description.
                                    type: string
                                  gatewayIP:
                                    description: The address of its gateway.
                                    type: string
                                  ipVersion:
                                    description: 4 or 6.
                                    format: int64
                                    type: integer
                                  ipv6AddressMode:
                                    description: How its ports get IPv6 addresses.
                                    type: string
                                  ipv6RAMode:
                                    description: How its router advertisements are sent.
                                    type: string
                                  name:
                                    description: The exact name.
                                    type: string
                                  notTags:
                                    description: It lacks at least one of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  notTagsAny:
                                    description: It has none of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  projectID:
                                    description: The project that owns it.
                                    type: string
                                  tags:
                                    description: It has all of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  tagsAny:
                                    description: It has at least one of these tags.
                                    items:
                                      minLength: 1
                                      pattern: ^[^,]+$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                type: object
                              id:
                                description: The subnet's ID.
                                format: uuid
                                type: string
                            type: object
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    hostID:
                      description: The host to bind it to.
                      type: string
                    macAddress:
                      description: Its MAC address, in place of a generated one.
                      type: string
                    nameSuffix:
                      description: What follows the server's name in its name; by default its index.
                      type: string
                    network:
                      description: Its network. Without it, the network of its subnets, or the cluster's.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        filter:
                          description: A search that must find one network.
                          minProperties: 1
                          properties:
                            description:
                              description: The exact description.
                              type: string
                            name:
                              description: The exact name.
                              type: string
                            notTags:
                              description: It lacks at least one of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            notTagsAny:
                              description: It has none of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            projectID:
                              description: The project that owns it.
                              type: string
                            tags:
                              description: It has all of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            tagsAny:
                              description: It has at least one of these tags.
                              items:
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                          type: object
                        id:
                          description: The network's ID.
                          format: uuid
                          type: string
                      type: object
                    profile:
                      description: Settings for the binding, which usually need an administrator's rights.
                      properties:
                        ovsHWOffload:
                          description: Offloads Open vSwitch to the hardware.
                          type: boolean
                        trustedVF:
                          description: Makes the virtual function a trusted one.
                          type: boolean
                      type: object
                    propagateUplinkStatus:
                      description: Whether a virtual function follows the link state of its physical one.
                      type: boolean
                    securityGroups:
                      description: Its security groups.
                      items:
                        description: Security groups, by ID or by filter.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search, all of whose results are used.
                            minProperties: 1
                            properties:
                              description:
                                description: The exact description.
                                type: string
                              name:
                                description: The exact name.
                                type: string
                              notTags:
                                description: It lacks at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: It has none of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: The project that owns it; by default that of the credentials.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: It has at least one of these tags.
                                items:
                                  minLength: 1
                                  pattern: ^[^,]+$
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The group's ID.
                            format: uuid
                            type: string
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    tags:
                      description: Tags for it and its trunk, besides the server's.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: set
                    trunk:
                      description: Whether it is the parent of a trunk; by default as the server says.
                      type: boolean
                    valueSpecs:
                      description: Extra fields for the request that creates the port.
                      items:
                        description: An extra field in a request to Neutron.
                        properties:
                          key:
                            description: The field's name.
                            type: string
                          name:
                            description: A name for this entry, which is not sent.
                            type: string
                          value:
                            description: The field's value.
                            type: string
                        required:
                        - name
                        - key
                        - value
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    vnicType:
                      description: The kind of virtual NIC, such as `normal` or `direct`.
                      type: string
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .securityGroups
                    message: a port whose enablePortSecurity is false takes no security groups
                    rule: "(has(self.enablePortSecurity)) && !self.enablePortSecurity && has(self.securityGroups) ? size(self.securityGroups) == 0 : true"
                type: array
              providerID:
                description: The ID by which its Node is recognised. The controller sets it.
                type: string
              rootVolume:
                description: A volume to boot from, in place of the flavor's disk.
                properties:
                  availabilityZone:
                    description: The volume's zone; by default Cinder's choice.
                    properties:
                      from:
                        default: Name
                        description: "`Name` for the zone in `name`, or `Machine` for the server's."
                        enum:
                        - Name
                        - Machine
                        type: string
                      name:
                        description: The zone's name.
                        minLength: 1
                        pattern: ^[^ ]+$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: needs name when from is Name, and takes none when from is Machine
                      rule: has(self.name) == (self.from == 'Name')
                  sizeGiB:
                    description: Its size in GiB.
                    format: int64
                    minimum: 1
                    type: integer
                  type:
                    description: The volume type; by default Cinder's choice.
                    type: string
                required:
                - sizeGiB
                type: object
              schedulerHintAdditionalProperties:
                description: Further hints for Nova's scheduler.
                items:
                  description: A hint for Nova's scheduler.
                  properties:
                    name:
                      description: The hint's name.
                      minLength: 1
                      type: string
                    value:
                      description: The hint's value.
                      properties:
                        bool:
                          description: The value, for the type `Bool`.
                          type: boolean
                        number:
                          description: The value, for the type `Number`.
                          format: int64
                          type: integer
                        string:
                          description: The value, for the type `String`.
                          maxLength: 255
                          minLength: 1
                          type: string
                        type:
                          description: Which of the other fields is set.
                          enum:
                          - Bool
                          - String
                          - Number
                          type: string
                      required:
                      - type
                      type: object
                      x-kubernetes-validations:
                      - message: bool goes with type Bool, and with no other
                        rule: has(self.bool) == (self.type == 'Bool')
                      - message: number goes with type Number, and with no other
                        rule: has(self.number) == (self.type == 'Number')
                      - message: string goes with type String, and with no other
                        rule: has(self.string) == (self.type == 'String')
                  required:
                  - name
                  - value
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              securityGroups:
                description: Security groups to add to its ports.
                items:
                  description: Security groups, by ID or by filter.
                  maxProperties: 1
                  minProperties: 1
                  properties:
                    filter:
                      description: A search, all of whose results are used.
                      minProperties: 1
                      properties:
                        description:
                          description: The exact description.
                          type: string
                        name:
                          description: The exact name.
                          type: string
                        notTags:
                          description: It lacks at least one of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        notTagsAny:
                          description: It has none of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        projectID:
                          description: The project that owns it; by default that of the credentials.
                          type: string
                        tags:
                          description: It has all of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        tagsAny:
                          description: It has at least one of these tags.
                          items:
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                      type: object
                    id:
                      description: The group's ID.
                      format: uuid
                      type: string
                  type: object
                type: array
              serverGroup:
                description: The server group that it joins.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one group.
                    minProperties: 1
                    properties:
                      name:
                        description: The exact name.
                        type: string
                    type: object
                  id:
                    description: The group's ID.
                    format: uuid
                    type: string
                type: object
              serverMetadata:
                description: Its metadata in Nova.
                items:
                  description: An entry of a server's metadata.
                  properties:
                    key:
                      description: The entry's key.
                      maxLength: 255
                      type: string
                    value:
                      description: The entry's value.
                      maxLength: 255
                      type: string
                  required:
                  - key
                  - value
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - key
                x-kubernetes-list-type: map
              sshKeyName:
                description: The Nova key pair to put on it.
                type: string
              tags:
                description: Tags for it, its ports and its trunks, besides the cluster's.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
              trunk:
                description: Whether each port gets a trunk, unless the port says otherwise.
                type: boolean
            required:
            - image
            - flavor
            type: object
            x-kubernetes-validations:
            - fieldPath: .additionalBlockDevices
              message: the name root is taken by rootVolume
              rule: "!has(self.rootVolume) || !has(self.additionalBlockDevices) || self.additionalBlockDevices.all(device, device.name != 'root')"
            - fieldPath: .additionalBlockDevices
              message: cannot change
              rule: "((has(self.additionalBlockDevices)) ? self.additionalBlockDevices : []) == ((has(oldSelf.additionalBlockDevices)) ? oldSelf.additionalBlockDevices : [])"
            - fieldPath: .configDrive
              message: cannot change
              rule: "((has(self.configDrive)) ? self.configDrive : false) == ((has(oldSelf.configDrive)) ? oldSelf.configDrive : false)"
            - fieldPath: .flavor.filter.name
              message: cannot change
              rule: "((has(self.flavor) && has(self.flavor.filter) && has(self.flavor.filter.name)) ? self.flavor.filter.name : '') == ((has(oldSelf.flavor) && has(oldSelf.flavor.filter) && has(oldSelf.flavor.filter.name)) ? oldSelf.flavor.filter.name : '')"
            - fieldPath: .flavor.id
              message: cannot change
              rule: "((has(self.flavor) && has(self.flavor.id)) ? self.flavor.id : '') == ((has(oldSelf.flavor) && has(oldSelf.flavor.id)) ? oldSelf.flavor.id : '')"
            - fieldPath: .floatingIPPoolRef
              message: cannot change
              rule: "((has(self.floatingIPPoolRef)) ? (has(oldSelf.floatingIPPoolRef)) && self.floatingIPPoolRef == oldSelf.floatingIPPoolRef : !(has(oldSelf.floatingIPPoolRef)))"
            - fieldPath: .image
              message: cannot change
              rule: "((has(self.image)) ? (has(oldSelf.image)) && self.image == oldSelf.image : !(has(oldSelf.image)))"
            - fieldPath: .ports
              message: cannot change
              rule: "((has(self.ports)) ? self.ports : []) == ((has(oldSelf.ports)) ? oldSelf.ports : [])"
            - fieldPath: .rootVolume
              message: cannot change
              rule: "((has(self.rootVolume)) ? (has(oldSelf.rootVolume)) && self.rootVolume == oldSelf.rootVolume : !(has(oldSelf.rootVolume)))"
            - fieldPath: .schedulerHintAdditionalProperties
              message: cannot change
              rule: "((has(self.schedulerHintAdditionalProperties)) ? self.schedulerHintAdditionalProperties : []) == ((has(oldSelf.schedulerHintAdditionalProperties)) ? oldSelf.schedulerHintAdditionalProperties : [])"
            - fieldPath: .securityGroups
              message: cannot change
              rule: "((has(self.securityGroups)) ? self.securityGroups : []) == ((has(oldSelf.securityGroups)) ? oldSelf.securityGroups : [])"
            - fieldPath: .serverGroup
              message: cannot change
              rule: "((has(self.serverGroup)) ? (has(oldSelf.serverGroup)) && self.serverGroup == oldSelf.serverGroup : !(has(oldSelf.serverGroup)))"
            - fieldPath: .serverMetadata
              message: cannot change
              rule: "((has(self.serverMetadata)) ? self.serverMetadata : []) == ((has(oldSelf.serverMetadata)) ? oldSelf.serverMetadata : [])"
            - fieldPath: .sshKeyName
              message: cannot change
              rule: "((has(self.sshKeyName)) ? self.sshKeyName : '') == ((has(oldSelf.sshKeyName)) ? oldSelf.sshKeyName : '')"
            - fieldPath: .tags
              message: cannot change
              rule: "((has(self.tags)) ? self.tags : []) == ((has(oldSelf.tags)) ? oldSelf.tags : [])"
            - fieldPath: .trunk
              message: cannot change
              rule: "((has(self.trunk)) ? self.trunk : false) == ((has(oldSelf.trunk)) ? oldSelf.trunk : false)"
          status:
            description: What was last observed.
            properties:
              addresses:
                description: Its addresses, which are copied to the Machine.
                items:
                  description: An address or a name under which a server is reached.
                  properties:
                    address:
                      description: The address or name.
                      type: string
                    type:
                      description: "`InternalIP`, `ExternalIP` or `InternalDNS`."
                      type: string
                  required:
                  - type
                  - address
                  type: object
                type: array
              conditions:
                description: Its state, aspect by aspect.
                items:
                  description: One aspect of an object's state, in the shape that Kubernetes itself uses.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause, for people.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: The generation of the spec that this is about.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: The cause, as one word for programs.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect, such as `Available`.
                      maxLength: 316
                      pattern: >-
                        ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              initialization:
                description: Whether it is provisioned, for the v1beta2 contract.
                properties:
                  provisioned:
                    description: Whether Cluster API may go on. Once true, it stays true.
                    type: boolean
                type: object
              instanceID:
                description: Its server's ID in Nova.
                type: string
              instanceState:
                description: Its server's status in Nova.
                type: string
              resolved:
                description: Left from older releases; the OpenStackServer has this now.
                properties:
                  flavorID:
                    description: The flavor.
                    type: string
                  imageID:
                    description: The image.
                    type: string
                  ports:
                    description: The ports to create.
                    items:
                      description: A port to create, with every reference turned into an ID.
                      properties:
                        adminStateUp:
                          description: Whether the port is switched on.
                          type: boolean
                        allowedAddressPairs:
                          description: Further addresses that it may send from.
                          items:
                            description: An address that a port may send from.
                            properties:
                              ipAddress:
                                description: An address or a range.
                                type: string
                              macAddress:
                                description: The MAC address that goes with it; by default the port's.
                                type: string
                            required:
                            - ipAddress
                            type: object
                          type: array
                        description:
                          description: Its description in Neutron.
                          type: string
                        enablePortSecurity:
                          description: >-
                            Whether it has security groups and anti-spoofing; by default as the network
                            says.
                          type: boolean
                        fixedIPs:
                          description: The addresses that it gets.
                          items:
                            description: An address for a port, with its subnet resolved.
                            properties:
                              ipAddress:
                                description: The address, in place of any free one.
                                type: string
                              subnet:
                                description: The ID of the subnet to take it from.
                                type: string
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        hostID:
                          description: The host to bind it to.
                          type: string
                        macAddress:
                          description: Its MAC address, in place of a generated one.
                          type: string
                        name:
                          description: Its name in Neutron.
                          type: string
                        networkID:
                          description: Its network.
                          type: string
                        profile:
                          description: Settings for the binding, which usually need an administrator's rights.
                          properties:
                            ovsHWOffload:
                              description: Offloads Open vSwitch to the hardware.
                              type: boolean
                            trustedVF:
                              description: Makes the virtual function a trusted one.
                              type: boolean
                          type: object
                        propagateUplinkStatus:
                          description: Whether a virtual function follows the link state of its physical one.
                          type: boolean
                        securityGroups:
                          description: The IDs of its security groups.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        tags:
                          description: All tags for it and its trunk.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        trunk:
                          description: Whether it is the parent of a trunk.
                          type: boolean
                        valueSpecs:
                          description: Extra fields for the request that creates the port.
                          items:
                            description: An extra field in a request to Neutron.
                            properties:
                              key:
                                description: The field's name.
                                type: string
                              name:
                                description: A name for this entry, which is not sent.
                                type: string
                              value:
                                description: The field's value.
                                type: string
                            required:
                            - name
                            - key
                            - value
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        vnicType:
                          description: The kind of virtual NIC, such as `normal` or `direct`.
                          type: string
                      required:
                      - name
                      - description
                      - networkID
                      type: object
                    type: array
                  serverGroupID:
                    description: The server group.
                    type: string
                type: object
              resources:
                description: Left from older releases; the OpenStackServer has this now.
                properties:
                  ports:
                    description: Its ports, in the order of the resolved ones.
                    items:
                      description: A port that exists.
                      properties:
                        id:
                          description: Its ID.
                          type: string
                      required:
                      - id
                      type: object
                    type: array
                type: object
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec
          message: cannot be added or removed
          rule: has(self.spec) == has(oldSelf.spec)
    served: true
    storage: false
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    cluster.x-k8s.io/v1beta1: v1beta1
    cluster.x-k8s.io/v1beta2: v1beta2
  name: openstackmachinetemplates.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: rootstock-webhook
          namespace: rootstock
          path: /convert
          port: 443
      conversionReviewVersions:
      - v1
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: OpenStackMachineTemplate
    listKind: OpenStackMachineTemplateList
    plural: openstackmachinetemplates
    shortNames:
    - osmt
    singular: openstackmachinetemplate
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: The pattern for the OpenStackMachines of a control plane or a MachineDeployment.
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
              template:
                description: What each copy starts as.
                properties:
                  metadata:
                    description: The copy's labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Its annotations.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Its labels.
                        type: object
                    type: object
                  spec:
                    description: The copy's spec.
                    properties:
                      additionalBlockDevices:
                        description: Further disks.
                        items:
                          description: A disk besides the one that is booted from.
                          properties:
                            name:
                              description: Its device tag, and the end of its volume's name. `root` is reserved.
                              type: string
                            sizeGiB:
                              description: Its size in GiB.
                              format: int64
                              minimum: 1
                              type: integer
                            storage:
                              description: Where its data lives.
                              properties:
                                type:
                                  description: "`Volume` for Cinder, or `Local` for the hypervisor's disk."
                                  type: string
                                volume:
                                  description: Settings for the type `Volume`.
                                  properties:
                                    availabilityZone:
                                      description: The volume's zone; by default Cinder's choice.
                                      properties:
                                        from:
                                          default: Name
                                          description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                          enum:
                                          - Name
                                          - Machine
                                          type: string
                                        name:
                                          description: The zone's name.
                                          minLength: 1
                                          pattern: ^[^ ]+$
                                          type: string
                                      type: object
                                      x-kubernetes-validations:
                                      - message: needs name when from is Name, and takes none when from is Machine
                                        rule: has(self.name) == (self.from == 'Name')
                                    type:
                                      description: The volume type; by default Cinder's choice.
                                      type: string
                                  type: object
                              required:
                              - type
                              type: object
                          required:
                          - name
                          - sizeGiB
                          - storage
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      configDrive:
                        description: Whether metadata and user data also come on a drive.
                        type: boolean
                      flavor:
                        description: The name of its flavor.
                        minLength: 1
                        type: string
                      flavorID:
                        description: The ID of its flavor, which wins over `flavor`.
                        minLength: 1
                        type: string
                      floatingIPPoolRef:
                        description: The pool to claim a floating IP from.
                        properties:
                          apiGroup:
                            description: The object's API group.
                            type: string
                          kind:
                            description: The object's kind.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                        x-kubernetes-map-type: atomic
                      identityRef:
                        description: The credentials to create it with; by default the cluster's.
                        properties:
                          cloudName:
                            description: The entry of `clouds.yaml` to use.
                            minLength: 1
                            type: string
                          name:
                            description: >-
                              A Secret in this namespace with the key `clouds.yaml`, or an
                              OpenStackClusterIdentity.
                            minLength: 1
                            type: string
                          region:
                            description: The region, in place of the entry's `region_name`.
                            type: string
                          type:
                            default: Secret
                            description: What `name` names.
                            enum:
                            - Secret
                            - ClusterIdentity
                            type: string
                        required:
                        - type
                        - name
                        - cloudName
                        type: object
                        x-kubernetes-validations:
                        - message: region cannot be changed, added or removed
                          rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
                      image:
                        description: The image that it boots.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one image.
                            minProperties: 1
                            properties:
                              name:
                                description: The exact name.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The image's ID in Glance.
                            format: uuid
                            type: string
                          imageRef:
                            description: An Image in this namespace, which is waited for.
                            properties:
                              name:
                                description: The object's name.
                                type: string
                            required:
                            - name
                            type: object
                        type: object
                      ports:
                        description: Its ports; by default one on the cluster's network.
                        items:
                          description: A port to create for a server.
                          properties:
                            adminStateUp:
                              description: Whether the port is switched on.
                              type: boolean
                            allowedAddressPairs:
                              description: Further addresses that it may send from.
                              items:
                                description: An address that a port may send from.
                                properties:
                                  ipAddress:
                                    description: An address or a range.
                                    type: string
                                  macAddress:
                                    description: The MAC address that goes with it; by default the port's.
                                    type: string
                                required:
                                - ipAddress
                                type: object
                              type: array
                            description:
                              description: Its description in Neutron.
                              type: string
                            disablePortSecurity:
                              description: Turns off security groups and anti-spoofing; by default as the network says.
                              type: boolean
                            fixedIPs:
                              description: The addresses that it gets.
                              items:
                                description: An address for a port.
                                properties:
                                  ipAddress:
                                    description: The address, in place of any free one.
                                    type: string
                                  subnet:
                                    description: The subnet to take it from.
                                    maxProperties: 1
                                    minProperties: 1
                                    properties:
                                      filter:
                                        description: A search that must find one subnet.
                                        minProperties: 1
                                        properties:
                                          cidr:
                                            description: Its address range.
                                            type: string
                                          description:
                                            description: The exact description.
                                            type: string
                                          gatewayIP:
                                            description: The address of its gateway.
                                            type: string
                                          ipVersion:
                                            description: 4 or 6.
                                            format: int64
                                            type: integer
                                          ipv6AddressMode:
                                            description: How its ports get IPv6 addresses.
                                            type: string
                                          ipv6RAMode:
                                            description: How its router advertisements are sent.
                                            type: string
                                          name:
                                            description: The exact name.
                                            type: string
                                          notTags:
                                            description: It lacks at least one of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                          notTagsAny:
                                            description: It has none of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                          projectID:
                                            description: The project that owns it.
                                            type: string
                                          tags:
                                            description: It has all of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                          tagsAny:
                                            description: It has at least one of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                        type: object
                                      id:
                                        description: The subnet's ID.
                                        format: uuid
                                        type: string
                                    type: object
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            hostID:
                              description: The host to bind it to.
                              type: string
                            macAddress:
                              description: Its MAC address, in place of a generated one.
                              type: string
                            nameSuffix:
                              description: What follows the server's name in its name; by default its index.
                              type: string
                            network:
                              description: Its network. Without it, the network of its subnets, or the cluster's.
                              maxProperties: 1
                              minProperties: 1
                              properties:
                                filter:
                                  description: A search that must find one network.
                                  minProperties: 1
                                  properties:
                                    description:
                                      description: The exact description.
                                      type: string
                                    name:
                                      description: The exact name.
                                      type: string
                                    notTags:
                                      description: It lacks at least one of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    notTagsAny:
                                      description: It has none of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    projectID:
                                      description: The project that owns it.
                                      type: string
                                    tags:
                                      description: It has all of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    tagsAny:
                                      description: It has at least one of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                  type: object
                                id:
                                  description: The network's ID.
                                  format: uuid
                                  type: string
                              type: object
                            profile:
                              description: Settings for the binding, which usually need an administrator's rights.
                              properties:
                                ovsHWOffload:
                                  description: Offloads Open vSwitch to the hardware.
                                  type: boolean
                                trustedVF:
                                  description: Makes the virtual function a trusted one.
                                  type: boolean
                              type: object
                            propagateUplinkStatus:
                              description: Whether a virtual function follows the link state of its physical one.
                              type: boolean
                            securityGroups:
                              description: Its security groups.
                              items:
                                description: Security groups, by ID or by filter.
                                maxProperties: 1
                                minProperties: 1
                                properties:
                                  filter:
                                    description: A search, all of whose results are used.
                                    minProperties: 1
                                    properties:
                                      description:
                                        description: The exact description.
                                        type: string
                                      name:
                                        description: The exact name.
                                        type: string
                                      notTags:
                                        description: It lacks at least one of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      notTagsAny:
                                        description: It has none of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      projectID:
                                        description: The project that owns it; by default that of the credentials.
                                        type: string
                                      tags:
                                        description: It has all of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      tagsAny:
                                        description: It has at least one of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                    type: object
                                  id:
                                    description: The group's ID.
                                    format: uuid
                                    type: string
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            tags:
                              description: Tags for it and its trunk, besides the server's.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            trunk:
                              description: Whether it is the parent of a trunk; by default as the server says.
                              type: boolean
                            valueSpecs:
                              description: Extra fields for the request that creates the port.
                              items:
                                description: An extra field in a request to Neutron.
                                properties:
                                  key:
                                    description: The field's name.
                                    type: string
                                  name:
                                    description: A name for this entry, which is not sent.
                                    type: string
                                  value:
                                    description: The field's value.
                                    type: string
                                required:
                                - name
                                - key
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            vnicType:
                              description: The kind of virtual NIC, such as `normal` or `direct`.
                              type: string
                          type: object
                        type: array
                      providerID:
                        description: The ID by which its Node is recognised. The controller sets it.
                        type: string
                      rootVolume:
                        description: A volume to boot from, in place of the flavor's disk.
                        properties:
                          availabilityZone:
                            description: The volume's zone; by default Cinder's choice.
                            properties:
                              from:
                                default: Name
                                description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                enum:
                                - Name
                                - Machine
                                type: string
                              name:
                                description: The zone's name.
                                minLength: 1
                                pattern: ^[^ ]+$
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: needs name when from is Name, and takes none when from is Machine
                              rule: has(self.name) == (self.from == 'Name')
                          sizeGiB:
                            description: Its size in GiB.
                            format: int64
                            minimum: 1
                            type: integer
                          type:
                            description: The volume type; by default Cinder's choice.
                            type: string
                        required:
                        - sizeGiB
                        type: object
                      schedulerHintAdditionalProperties:
                        description: Further hints for Nova's scheduler.
                        items:
                          description: A hint for Nova's scheduler.
                          properties:
                            name:
                              description: The hint's name.
                              minLength: 1
                              type: string
                            value:
                              description: The hint's value.
                              properties:
                                bool:
                                  description: The value, for the type `Bool`.
                                  type: boolean
                                number:
                                  description: The value, for the type `Number`.
                                  format: int64
                                  type: integer
                                string:
                                  description: The value, for the type `String`.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                type:
                                  description: Which of the other fields is set.
                                  enum:
                                  - Bool
                                  - String
                                  - Number
                                  type: string
                              required:
                              - type
                              type: object
                              x-kubernetes-validations:
                              - message: bool goes with type Bool, and with no other
                                rule: has(self.bool) == (self.type == 'Bool')
                              - message: number goes with type Number, and with no other
                                rule: has(self.number) == (self.type == 'Number')
                              - message: string goes with type String, and with no other
                                rule: has(self.string) == (self.type == 'String')
                          required:
                          - name
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      securityGroups:
                        description: Security groups to add to its ports.
                        items:
                          description: Security groups, by ID or by filter.
                          maxProperties: 1
                          minProperties: 1
                          properties:
                            filter:
                              description: A search, all of whose results are used.
                              minProperties: 1
                              properties:
                                description:
                                  description: The exact description.
                                  type: string
                                name:
                                  description: The exact name.
                                  type: string
                                notTags:
                                  description: It lacks at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                notTagsAny:
                                  description: It has none of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                projectID:
                                  description: The project that owns it; by default that of the credentials.
                                  type: string
                                tags:
                                  description: It has all of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                tagsAny:
                                  description: It has at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                              type: object
                            id:
                              description: The group's ID.
                              format: uuid
                              type: string
                          type: object
                        type: array
                      serverGroup:
                        description: The server group that it joins.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one group.
                            minProperties: 1
                            properties:
                              name:
                                description: The exact name.
                                type: string
                            type: object
                          id:
                            description: The group's ID.
                            format: uuid
                            type: string
                        type: object
                      serverMetadata:
                        description: Its metadata in Nova.
                        items:
                          description: An entry of a server's metadata.
                          properties:
                            key:
                              description: The entry's key.
                              maxLength: 255
                              type: string
                            value:
                              description: The entry's value.
                              maxLength: 255
                              type: string
                          required:
                          - key
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - key
                        x-kubernetes-list-type: map
                      sshKeyName:
                        description: The Nova key pair to put on it.
                        type: string
                      tags:
                        description: Tags for it, its ports and its trunks, besides the cluster's.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      trunk:
                        description: Whether each port gets a trunk, unless the port says otherwise.
                        type: boolean
                    required:
                    - image
                    type: object
                    x-kubernetes-validations:
                    - message: needs flavor or flavorID
                      rule: has(self.flavorID) || has(self.flavor)
                    - fieldPath: .providerID
                      message: cannot be set in a template
                      rule: "!has(self.providerID)"
                required:
                - spec
                type: object
            required:
            - template
            type: object
          status:
            description: What was last observed.
            properties:
              capacity:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: >-
                    ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: The resources of one node, such as `cpu` and `memory`.
                type: object
              conditions:
                description: Whether the cloud could be asked.
                items:
                  description: One aspect of an object's state, in the shape of Cluster API's v1beta1 contract.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause, for people.
                      maxLength: 10240
                      minLength: 1
                      type: string
                    reason:
                      description: The cause, as one word for programs.
                      maxLength: 256
                      minLength: 1
                      type: string
                    severity:
                      description: "How bad a `False` is: `Error`, `Warning` or `Info`."
                      maxLength: 32
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: The aspect, such as `Ready`.
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - type
                  - status
                  - lastTransitionTime
                  type: object
                type: array
              nodeInfo:
                description: What runs on a node.
                minProperties: 1
                properties:
                  operatingSystem:
                    description: The operating system, such as `linux`.
                    type: string
                type: object
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec
          message: cannot be added or removed
          rule: has(self.spec) == has(oldSelf.spec)
    served: true
    storage: true
    subresources:
      status: {}
  - name: v1beta2
    schema:
      openAPIV3Schema:
        description: The pattern for the OpenStackMachines of a control plane or a MachineDeployment.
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
              template:
                description: What each copy starts as.
                properties:
                  metadata:
                    description: The copy's labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Its annotations.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Its labels.
                        type: object
                    type: object
                  spec:
                    description: The copy's spec.
                    properties:
                      additionalBlockDevices:
                        description: Further disks.
                        items:
                          description: A disk besides the one that is booted from.
                          properties:
                            name:
                              description: Its device tag, and the end of its volume's name. `root` is reserved.
                              type: string
                            sizeGiB:
                              description: Its size in GiB.
                              format: int64
                              minimum: 1
                              type: integer
                            storage:
                              description: Where its data lives.
                              properties:
                                type:
                                  description: "`Volume` for Cinder, or `Local` for the hypervisor's disk."
                                  type: string
                                volume:
                                  description: Settings for the type `Volume`.
                                  properties:
                                    availabilityZone:
                                      description: The volume's zone; by default Cinder's choice.
                                      properties:
                                        from:
                                          default: Name
                                          description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                          enum:
                                          - Name
                                          - Machine
                                          type: string
                                        name:
                                          description: The zone's name.
                                          minLength: 1
                                          pattern: ^[^ ]+$
                                          type: string
                                      type: object
                                      x-kubernetes-validations:
                                      - message: needs name when from is Name, and takes none when from is Machine
                                        rule: has(self.name) == (self.from == 'Name')
                                    type:
                                      description: The volume type; by default Cinder's choice.
                                      type: string
                                  type: object
                              required:
                              - type
                              type: object
                          required:
                          - name
                          - sizeGiB
                          - storage
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      configDrive:
                        description: Whether metadata and user data also come on a drive.
                        type: boolean
                      flavor:
                        description: Its flavor, by ID or by name.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: What to find it by.
                            minProperties: 1
                            properties:
                              name:
                                description: The name of its flavor.
                                minLength: 1
                                type: string
                            type: object
                          id:
                            description: The ID of its flavor.
                            minLength: 1
                            type: string
                        type: object
                      floatingIPPoolRef:
                        description: The pool to claim a floating IP from.
                        properties:
                          apiGroup:
                            description: The object's API group.
                            type: string
                          kind:
                            description: The object's kind.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                        x-kubernetes-map-type: atomic
                      identityRef:
                        description: The credentials to create it with; by default the cluster's.
                        properties:
                          cloudName:
                            description: The entry of `clouds.yaml` to use.
                            minLength: 1
                            type: string
                          name:
                            description: >-
                              A Secret in this namespace with the key `clouds.yaml`, or an
                              OpenStackClusterIdentity.
                            minLength: 1
                            type: string
                          region:
                            description: The region, in place of the entry's `region_name`.
                            type: string
                          type:
                            default: Secret
                            description: What `name` names.
                            enum:
                            - Secret
                            - ClusterIdentity
                            type: string
                        required:
                        - type
                        - name
                        - cloudName
                        type: object
                        x-kubernetes-validations:
                        - message: region cannot be changed, added or removed
                          rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
                      image:
                        description: The image that it boots.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one image.
                            minProperties: 1
                            properties:
                              name:
                                description: The exact name.
                                type: string
                              tags:
                                description: It has all of these tags.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: The image's ID in Glance.
                            format: uuid
                            type: string
                          imageRef:
                            description: An Image in this namespace, which is waited for.
                            properties:
                              name:
                                description: The object's name.
                                type: string
                            required:
                            - name
                            type: object
                        type: object
                      ports:
                        description: Its ports; by default one on the cluster's network.
                        items:
                          description: A port to create for a server.
                          properties:
                            adminStateUp:
                              description: Whether the port is switched on.
                              type: boolean
                            allowedAddressPairs:
                              description: Further addresses that it may send from.
                              items:
                                description: An address that a port may send from.
                                properties:
                                  ipAddress:
                                    description: An address or a range.
                                    type: string
                                  macAddress:
                                    description: The MAC address that goes with it; by default the port's.
                                    type: string
                                required:
                                - ipAddress
                                type: object
                              type: array
                            description:
                              description: Its description in Neutron.
                              type: string
                            enablePortSecurity:
                              description: >-
                                Whether it has security groups and anti-spoofing; by default as the network
                                says.
                              type: boolean
                            fixedIPs:
                              description: The addresses that it gets.
                              items:
                                description: An address for a port.
                                properties:
                                  ipAddress:
                                    description: The address, in place of any free one.
                                    type: string
                                  subnet:
                                    description: The subnet to take it from.
                                    maxProperties: 1
                                    minProperties: 1
                                    properties:
                                      filter:
                                        description: A search that must find one subnet.
                                        minProperties: 1
                                        properties:
                                          cidr:
                                            description: Its address range.
                                            type: string
                                          description:
                                            description: The exact description.
                                            type: string
                                          gatewayIP:
                                            description: The address of its gateway.
                                            type: string
                                          ipVersion:
                                            description: 4 or 6.
                                            format: int64
                                            type: integer
                                          ipv6AddressMode:
                                            description: How its ports get IPv6 addresses.
                                            type: string
                                          ipv6RAMode:
                                            description: How its router advertisements are sent.
                                            type: string
                                          name:
                                            description: The exact name.
                                            type: string
                                          notTags:
                                            description: It lacks at least one of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                          notTagsAny:
                                            description: It has none of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                          projectID:
                                            description: The project that owns it.
                                            type: string
                                          tags:
                                            description: It has all of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                          tagsAny:
                                            description: It has at least one of these tags.
                                            items:
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: set
                                        type: object
                                      id:
                                        description: The subnet's ID.
                                        format: uuid
                                        type: string
                                    type: object
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            hostID:
                              description: The host to bind it to.
                              type: string
                            macAddress:
                              description: Its MAC address, in place of a generated one.
                              type: string
                            nameSuffix:
                              description: What follows the server's name in its name; by default its index.
                              type: string
                            network:
                              description: Its network. Without it, the network of its subnets, or the cluster's.
                              maxProperties: 1
                              minProperties: 1
                              properties:
                                filter:
                                  description: A search that must find one network.
                                  minProperties: 1
                                  properties:
                                    description:
                                      description: The exact description.
                                      type: string
                                    name:
                                      description: The exact name.
                                      type: string
                                    notTags:
                                      description: It lacks at least one of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    notTagsAny:
                                      description: It has none of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    projectID:
                                      description: The project that owns it.
                                      type: string
                                    tags:
                                      description: It has all of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                    tagsAny:
                                      description: It has at least one of these tags.
                                      items:
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: set
                                  type: object
                                id:
                                  description: The network's ID.
                                  format: uuid
                                  type: string
                              type: object
                            profile:
                              description: Settings for the binding, which usually need an administrator's rights.
                              properties:
                                ovsHWOffload:
                                  description: Offloads Open vSwitch to the hardware.
                                  type: boolean
                                trustedVF:
                                  description: Makes the virtual function a trusted one.
                                  type: boolean
                              type: object
                            propagateUplinkStatus:
                              description: Whether a virtual function follows the link state of its physical one.
                              type: boolean
                            securityGroups:
                              description: Its security groups.
                              items:
                                description: Security groups, by ID or by filter.
                                maxProperties: 1
                                minProperties: 1
                                properties:
                                  filter:
                                    description: A search, all of whose results are used.
                                    minProperties: 1
                                    properties:
                                      description:
                                        description: The exact description.
                                        type: string
                                      name:
                                        description: The exact name.
                                        type: string
                                      notTags:
                                        description: It lacks at least one of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      notTagsAny:
                                        description: It has none of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      projectID:
                                        description: The project that owns it; by default that of the credentials.
                                        type: string
                                      tags:
                                        description: It has all of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                      tagsAny:
                                        description: It has at least one of these tags.
                                        items:
                                          minLength: 1
                                          pattern: ^[^,]+$
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: set
                                    type: object
                                  id:
                                    description: The group's ID.
                                    format: uuid
                                    type: string
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            tags:
                              description: Tags for it and its trunk, besides the server's.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            trunk:
                              description: Whether it is the parent of a trunk; by default as the server says.
                              type: boolean
                            valueSpecs:
                              description: Extra fields for the request that creates the port.
                              items:
                                description: An extra field in a request to Neutron.
                                properties:
                                  key:
                                    description: The field's name.
                                    type: string
                                  name:
                                    description: A name for this entry, which is not sent.
                                    type: string
                                  value:
                                    description: The field's value.
                                    type: string
                                required:
                                - name
                                - key
                                - value
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            vnicType:
                              description: The kind of virtual NIC, such as `normal` or `direct`.
                              type: string
                          type: object
                        type: array
                      providerID:
                        description: The ID by which its Node is recognised. The controller sets it.
                        type: string
                      rootVolume:
                        description: A volume to boot from, in place of the flavor's disk.
                        properties:
                          availabilityZone:
                            description: The volume's zone; by default Cinder's choice.
                            properties:
                              from:
                                default: Name
                                description: "`Name` for the zone in `name`, or `Machine` for the server's."
                                enum:
                                - Name
                                - Machine
                                type: string
                              name:
                                description: The zone's name.
                                minLength: 1
                                pattern: ^[^ ]+$
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: needs name when from is Name, and takes none when from is Machine
                              rule: has(self.name) == (self.from == 'Name')
                          sizeGiB:
                            description: Its size in GiB.
                            format: int64
                            minimum: 1
                            type: integer
                          type:
                            description: The volume type; by default Cinder's choice.
                            type: string
                        required:
                        - sizeGiB
                        type: object
                      schedulerHintAdditionalProperties:
                        description: Further hints for Nova's scheduler.
                        items:
                          description: A hint for Nova's scheduler.
                          properties:
                            name:
                              description: The hint's name.
                              minLength: 1
                              type: string
                            value:
                              description: The hint's value.
                              properties:
                                bool:
                                  description: The value, for the type `Bool`.
                                  type: boolean
                                number:
                                  description: The value, for the type `Number`.
                                  format: int64
                                  type: integer
                                string:
                                  description: The value, for the type `String`.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                type:
                                  description: Which of the other fields is set.
                                  enum:
                                  - Bool
                                  - String
                                  - Number
                                  type: string
                              required:
                              - type
                              type: object
                              x-kubernetes-validations:
                              - message: bool goes with type Bool, and with no other
                                rule: has(self.bool) == (self.type == 'Bool')
                              - message: number goes with type Number, and with no other
                                rule: has(self.number) == (self.type == 'Number')
                              - message: string goes with type String, and with no other
                                rule: has(self.string) == (self.type == 'String')
                          required:
                          - name
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      securityGroups:
                        description: Security groups to add to its ports.
                        items:
                          description: Security groups, by ID or by filter.
                          maxProperties: 1
                          minProperties: 1
                          properties:
                            filter:
                              description: A search, all of whose results are used.
                              minProperties: 1
                              properties:
                                description:
                                  description: The exact description.
                                  type: string
                                name:
                                  description: The exact name.
                                  type: string
                                notTags:
                                  description: It lacks at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                notTagsAny:
                                  description: It has none of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                projectID:
                                  description: The project that owns it; by default that of the credentials.
                                  type: string
                                tags:
                                  description: It has all of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                                tagsAny:
                                  description: It has at least one of these tags.
                                  items:
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: set
                              type: object
                            id:
                              description: The group's ID.
                              format: uuid
                              type: string
                          type: object
                        type: array
                      serverGroup:
                        description: The server group that it joins.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A search that must find one group.
                            minProperties: 1
                            properties:
                              name:
                                description: The exact name.
                                type: string
                            type: object
                          id:
                            description: The group's ID.
                            format: uuid
                            type: string
                        type: object
                      serverMetadata:
                        description: Its metadata in Nova.
                        items:
                          description: An entry of a server's metadata.
                          properties:
                            key:
                              description: The entry's key.
                              maxLength: 255
                              type: string
                            value:
                              description: The entry's value.
                              maxLength: 255
                              type: string
                          required:
                          - key
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - key
                        x-kubernetes-list-type: map
                      sshKeyName:
                        description: The Nova key pair to put on it.
                        type: string
                      tags:
                        description: Tags for it, its ports and its trunks, besides the cluster's.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      trunk:
                        description: Whether each port gets a trunk, unless the port says otherwise.
                        type: boolean
                    required:
                    - image
                    - flavor
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .providerID
                      message: cannot be set in a template
                      rule: "!has(self.providerID)"
                required:
                - spec
                type: object
            required:
            - template
            type: object
          status:
            description: What was last observed.
            properties:
              capacity:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: >-
                    ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: The resources of one node, such as `cpu` and `memory`.
                type: object
              conditions:
                description: Whether the cloud could be asked.
                items:
                  description: One aspect of an object's state, in the shape that Kubernetes itself uses.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause, for people.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: The generation of the spec that this is about.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: The cause, as one word for programs.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect, such as `Available`.
                      maxLength: 316
                      pattern: >-
                        ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              nodeInfo:
                description: What runs on a node.
                minProperties: 1
                properties:
                  operatingSystem:
                    description: The operating system, such as `linux`.
                    type: string
                type: object
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec
          message: cannot be added or removed
          rule: has(self.spec) == has(oldSelf.spec)
    served: true
    storage: false
    subresources:
      status: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: openstackmachinetemplates.infrastructure.cluster.x-k8s.io
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: has(object.spec) && has(oldObject.spec)
    name: has-spec
  - expression: "!(request.?dryRun.orValue(false) && object.metadata.?annotations[?'topology.cluster.x-k8s.io/dry-run'].hasValue())"
    name: no-topology-dry-run
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
    - apiGroups:
      - infrastructure.cluster.x-k8s.io
      apiVersions:
      - v1beta1
      operations:
      - UPDATE
      resources:
      - openstackmachinetemplates
      scope: "*"
  validations:
  - expression: "((has(object.spec.template.spec.additionalBlockDevices)) ? object.spec.template.spec.additionalBlockDevices : []) == ((has(oldObject.spec.template.spec.additionalBlockDevices)) ? oldObject.spec.template.spec.additionalBlockDevices : [])"
    message: "spec.template.spec.additionalBlockDevices: cannot change"
  - expression: "((has(object.spec.template.spec.configDrive)) ? object.spec.template.spec.configDrive : false) == ((has(oldObject.spec.template.spec.configDrive)) ? oldObject.spec.template.spec.configDrive : false)"
    message: "spec.template.spec.configDrive: cannot change"
  - expression: "((has(object.spec.template.spec.flavor)) ? object.spec.template.spec.flavor : '') == ((has(oldObject.spec.template.spec.flavor)) ? oldObject.spec.template.spec.flavor : '')"
    message: "spec.template.spec.flavor: cannot change"
  - expression: "((has(object.spec.template.spec.flavorID)) ? object.spec.template.spec.flavorID : '') == ((has(oldObject.spec.template.spec.flavorID)) ? oldObject.spec.template.spec.flavorID : '')"
    message: "spec.template.spec.flavorID: cannot change"
  - expression: "((has(object.spec.template.spec.floatingIPPoolRef)) ? (has(oldObject.spec.template.spec.floatingIPPoolRef)) && object.spec.template.spec.floatingIPPoolRef == oldObject.spec.template.spec.floatingIPPoolRef : !(has(oldObject.spec.template.spec.floatingIPPoolRef)))"
    message: "spec.template.spec.floatingIPPoolRef: cannot change"
  - expression: "((has(object.spec.template.spec.identityRef)) ? (has(oldObject.spec.template.spec.identityRef)) && object.spec.template.spec.identityRef == oldObject.spec.template.spec.identityRef : !(has(oldObject.spec.template.spec.identityRef)))"
    message: "spec.template.spec.identityRef: cannot change"
  - expression: "((has(object.spec.template.spec.image)) ? (has(oldObject.spec.template.spec.image)) && object.spec.template.spec.image == oldObject.spec.template.spec.image : !(has(oldObject.spec.template.spec.image)))"
    message: "spec.template.spec.image: cannot change"
  - expression: "((has(object.spec.template.spec.providerID)) ? object.spec.template.spec.providerID : '') == ((has(oldObject.spec.template.spec.providerID)) ? oldObject.spec.template.spec.providerID : '')"
    message: "spec.template.spec.providerID: cannot change"
  - expression: "((has(object.spec.template.spec.rootVolume)) ? (has(oldObject.spec.template.spec.rootVolume)) && object.spec.template.spec.rootVolume == oldObject.spec.template.spec.rootVolume : !(has(oldObject.spec.template.spec.rootVolume)))"
    message: "spec.template.spec.rootVolume: cannot change"
  - expression: "((has(object.spec.template.spec.schedulerHintAdditionalProperties)) ? object.spec.template.spec.schedulerHintAdditionalProperties : []) == ((has(oldObject.spec.template.spec.schedulerHintAdditionalProperties)) ? oldObject.spec.template.spec.schedulerHintAdditionalProperties : [])"
    message: "spec.template.spec.schedulerHintAdditionalProperties: cannot change"
  - expression: "((has(object.spec.template.spec.securityGroups)) ? object.spec.template.spec.securityGroups : []) == ((has(oldObject.spec.template.spec.securityGroups)) ? oldObject.spec.template.spec.securityGroups : [])"
    message: "spec.template.spec.securityGroups: cannot change"
  - expression: "((has(object.spec.template.spec.serverGroup)) ? (has(oldObject.spec.template.spec.serverGroup)) && object.spec.template.spec.serverGroup == oldObject.spec.template.spec.serverGroup : !(has(oldObject.spec.template.spec.serverGroup)))"
    message: "spec.template.spec.serverGroup: cannot change"
  - expression: "((has(object.spec.template.spec.serverMetadata)) ? object.spec.template.spec.serverMetadata : []) == ((has(oldObject.spec.template.spec.serverMetadata)) ? oldObject.spec.template.spec.serverMetadata : [])"
    message: "spec.template.spec.serverMetadata: cannot change"
  - expression: "((has(object.spec.template.spec.sshKeyName)) ? object.spec.template.spec.sshKeyName : '') == ((has(oldObject.spec.template.spec.sshKeyName)) ? oldObject.spec.template.spec.sshKeyName : '')"
    message: "spec.template.spec.sshKeyName: cannot change"
  - expression: "((has(object.spec.template.spec.tags)) ? object.spec.template.spec.tags : []) == ((has(oldObject.spec.template.spec.tags)) ? oldObject.spec.template.spec.tags : [])"
    message: "spec.template.spec.tags: cannot change"
  - expression: "((has(object.spec.template.spec.trunk)) ? object.spec.template.spec.trunk : false) == ((has(oldObject.spec.template.spec.trunk)) ? oldObject.spec.template.spec.trunk : false)"
    message: "spec.template.spec.trunk: cannot change"
  - expression: "object.spec.template.spec.?ports.orValue([]).map(it, has(it.adminStateUp) ? [it.adminStateUp] : [false]) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.adminStateUp) ? [it.adminStateUp] : [false]) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.description) ? [it.description] : ['']) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.description) ? [it.description] : ['']) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.disablePortSecurity) ? [it.disablePortSecurity] : [false]) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.disablePortSecurity) ? [it.disablePortSecurity] : [false]) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.fixedIPs) ? [it.fixedIPs] : [[]]) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.fixedIPs) ? [it.fixedIPs] : [[]]) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.hostID) ? [it.hostID] : ['']) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.hostID) ? [it.hostID] : ['']) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.macAddress) ? [it.macAddress] : ['']) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.macAddress) ? [it.macAddress] : ['']) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.nameSuffix) ? [it.nameSuffix] : ['']) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.nameSuffix) ? [it.nameSuffix] : ['']) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.network) ? [it.network] : []) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.network) ? [it.network] : []) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.profile) ? [it.profile] : []) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.profile) ? [it.profile] : []) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.propagateUplinkStatus) ? [it.propagateUplinkStatus] : [false]) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.propagateUplinkStatus) ? [it.propagateUplinkStatus] : [false]) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.securityGroups) ? [it.securityGroups] : [[]]) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.securityGroups) ? [it.securityGroups] : [[]]) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.tags) ? [it.tags] : [[]]) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.tags) ? [it.tags] : [[]]) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.trunk) ? [it.trunk] : [false]) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.trunk) ? [it.trunk] : [false]) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.valueSpecs) ? [it.valueSpecs] : [[]]) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.valueSpecs) ? [it.valueSpecs] : [[]]) && object.spec.template.spec.?ports.orValue([]).map(it, has(it.vnicType) ? [it.vnicType] : ['']) == oldObject.spec.template.spec.?ports.orValue([]).map(it, has(it.vnicType) ? [it.vnicType] : [''])"
    message: "spec.template.spec.ports: cannot change"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: openstackmachinetemplates.infrastructure.cluster.x-k8s.io
spec:
  policyName: openstackmachinetemplates.infrastructure.cluster.x-k8s.io
  validationActions:
  - Deny
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: images.openstack.k-orc.cloud
spec:
  group: openstack.k-orc.cloud
  names:
    categories:
    - openstack
    kind: Image
    listKind: ImageList
    plural: images
    singular: image
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.id
      name: ID
      type: string
    - jsonPath: .status.conditions[?(@.type=='Available')].status
      name: Available
      type: string
    - jsonPath: .status.conditions[?(@.type=='Progressing')].message
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: An image in Glance, either created from a URL or found there.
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
              cloudCredentialsRef:
                description: The credentials to reach Glance with.
                properties:
                  cloudName:
                    description: The entry to use.
                    maxLength: 256
                    minLength: 1
                    type: string
                  secretName:
                    description: A Secret in this namespace with the key `clouds.yaml`.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - secretName
                - cloudName
                type: object
              import:
                description: The image to find.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A search that must find one image. It is repeated while it finds none.
                    minProperties: 1
                    properties:
                      name:
                        description: The exact name.
                        maxLength: 255
                        minLength: 1
                        pattern: ^[^,]+$
                        type: string
                      tags:
                        description: It has all of these tags.
                        items:
                          maxLength: 255
                          minLength: 1
                          type: string
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: set
                      visibility:
                        description: Who can see it.
                        enum:
                        - public
                        - private
                        - shared
                        - community
                        type: string
                    type: object
                  id:
                    description: The image's ID.
                    format: uuid
                    type: string
                type: object
              managedOptions:
                description: Settings for a managed image.
                properties:
                  onDelete:
                    default: delete
                    description: Whether deleting this object deletes the image or leaves it in Glance.
                    enum:
                    - delete
                    - detach
                    type: string
                type: object
              managementPolicy:
                default: managed
                description: "`managed` creates the image in `resource`; `unmanaged` only finds the one in `import`."
                enum:
                - managed
                - unmanaged
                type: string
                x-kubernetes-validations:
                - message: cannot change
                  rule: self == oldSelf
              resource:
                description: The image to create.
                properties:
                  content:
                    description: Its data.
                    properties:
                      containerFormat:
                        default: bare
                        description: What the disk is wrapped in.
                        enum:
                        - bare
                        - ami
                        - ari
                        - aki
                        - ovf
                        - ova
                        - docker
                        - compressed
                        type: string
                      diskFormat:
                        description: The format of the disk.
                        enum:
                        - raw
                        - ami
                        - ari
                        - aki
                        - vhd
                        - vhdx
                        - vmdk
                        - qcow2
                        - vdi
                        - ploop
                        - iso
                        type: string
                      download:
                        description: Where the data comes from.
                        properties:
                          decompress:
                            description: The compression to undo on the way to Glance.
                            enum:
                            - xz
                            - gz
                            - bz2
                            type: string
                          hash:
                            description: The hash of the file as it is downloaded, before decompression.
                            properties:
                              algorithm:
                                description: The hash function.
                                enum:
                                - md5
                                - sha1
                                - sha256
                                - sha512
                                type: string
                              value:
                                description: The hash, in lower-case hexadecimal.
                                maxLength: 1024
                                minLength: 1
                                pattern: ^[0-9a-f]+$
                                type: string
                            required:
                            - algorithm
                            - value
                            type: object
                            x-kubernetes-validations:
                            - message: cannot change
                              rule: self == oldSelf
                          url:
                            description: Its URL.
                            format: uri
                            maxLength: 2048
                            type: string
                        required:
                        - url
                        type: object
                    required:
                    - diskFormat
                    - download
                    type: object
                    x-kubernetes-validations:
                    - message: cannot change
                      rule: self == oldSelf
                  name:
                    description: Its name in Glance; by default the object's.
                    maxLength: 255
                    minLength: 1
                    pattern: ^[^,]+$
                    type: string
                  properties:
                    description: What Nova needs to know to run it.
                    properties:
                      architecture:
                        description: The processor that it is built for.
                        enum:
                        - aarch64
                        - alpha
                        - armv7l
                        - cris
                        - i686
                        - ia64
                        - lm32
                        - m68k
                        - microblaze
                        - microblazeel
                        - mips
                        - mipsel
                        - mips64
                        - mips64el
                        - openrisc
                        - parisc
                        - parisc64
                        - ppc
                        - ppc64
                        - ppcemb
                        - s390
                        - s390x
                        - sh4
                        - sh4eb
                        - sparc
                        - sparc64
                        - unicore32
                        - x86_64
                        - xtensa
                        - xtensaeb
                        type: string
                      hardware:
                        description: The virtual hardware that it wants.
                        properties:
                          cdromBus:
                            description: The bus of CD-ROM drives.
                            enum:
                            - scsi
                            - virtio
                            - uml
                            - xen
                            - ide
                            - usb
                            - lxc
                            type: string
                          cpuCores:
                            description: The number of cores in a socket.
                            format: int32
                            minimum: 1
                            type: integer
                          cpuPolicy:
                            description: Whether its processors are pinned to the host's.
                            enum:
                            - shared
                            - dedicated
                            type: string
                          cpuSockets:
                            description: The number of sockets.
                            format: int32
                            minimum: 1
                            type: integer
                          cpuThreadPolicy:
                            description: How pinned processors use the host's hardware threads.
                            enum:
                            - prefer
                            - isolate
                            - require
                            type: string
                          cpuThreads:
                            description: The number of threads in a core.
                            format: int32
                            minimum: 1
                            type: integer
                          diskBus:
                            description: The bus of disks.
                            enum:
                            - scsi
                            - virtio
                            - uml
                            - xen
                            - ide
                            - usb
                            - lxc
                            type: string
                          qemuGuestAgent:
                            description: Whether it runs QEMU's guest agent.
                            type: boolean
                          rngModel:
                            description: The model of the random number generator.
                            maxLength: 255
                            type: string
                          scsiModel:
                            description: The model of the SCSI controller.
                            enum:
                            - virtio-scsi
                            type: string
                          vifModel:
                            description: The model of network cards.
                            enum:
                            - e1000
                            - e1000e
                            - ne2k_pci
                            - pcnet
                            - rtl8139
                            - virtio
                            - vmxnet3
                            type: string
                        type: object
                      hypervisorType:
                        description: The hypervisor that it needs.
                        enum:
                        - hyperv
                        - ironic
                        - lxc
                        - qemu
                        - uml
                        - vmware
                        - xen
                        type: string
                      minDiskGB:
                        description: The smallest disk that it boots on, in GB.
                        format: int32
                        minimum: 1
                        type: integer
                      minMemoryMB:
                        description: The least memory that it boots with, in MB.
                        format: int32
                        minimum: 1
                        type: integer
                      operatingSystem:
                        description: What is installed on it.
                        properties:
                          distro:
                            description: The distribution.
                            enum:
                            - arch
                            - centos
                            - debian
                            - fedora
                            - freebsd
                            - gentoo
                            - mandrake
                            - mandriva
                            - mes
                            - msdos
                            - netbsd
                            - netware
                            - openbsd
                            - opensolaris
                            - opensuse
                            - rocky
                            - rhel
                            - sled
                            - ubuntu
                            - windows
                            type: string
                          version:
                            description: The distribution's version.
                            maxLength: 255
                            type: string
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: cannot change
                      rule: self == oldSelf
                  protected:
                    description: Whether Glance refuses to delete it.
                    type: boolean
                  tags:
                    description: Its tags.
                    items:
                      maxLength: 255
                      minLength: 1
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: set
                  visibility:
                    description: Who can see it.
                    enum:
                    - public
                    - private
                    - shared
                    - community
                    type: string
                type: object
            required:
            - cloudCredentialsRef
            type: object
            x-kubernetes-validations:
            - message: a managed image needs resource, and an unmanaged one takes none
              rule: has(self.resource) == (self.managementPolicy == 'managed')
            - message: an unmanaged image needs import, and a managed one takes none
              rule: has(self.__import__) == (self.managementPolicy == 'unmanaged')
            - message: managedOptions is for managed images
              rule: self.managementPolicy == 'managed' || !has(self.managedOptions)
            - message: an image to be created needs resource.content
              rule: has(self.__import__) || self.?resource.?content.hasValue()
          status:
            description: What was last observed.
            properties:
              conditions:
                description: Its state, aspect by aspect.
                items:
                  description: One aspect of an object's state, in the shape that Kubernetes itself uses.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause, for people.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: The generation of the spec that this is about.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: The cause, as one word for programs.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect, such as `Available`.
                      maxLength: 316
                      pattern: >-
                        ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              downloadAttempts:
                description: How often supplying its data was begun.
                format: int32
                type: integer
              id:
                description: Its ID in Glance.
                type: string
              resource:
                description: What Glance says of it.
                properties:
                  hash:
                    description: Glance's hash of the stored data.
                    properties:
                      algorithm:
                        description: The hash function.
                        enum:
                        - md5
                        - sha1
                        - sha256
                        - sha512
                        type: string
                      value:
                        description: The hash, in lower-case hexadecimal.
                        maxLength: 1024
                        minLength: 1
                        pattern: ^[0-9a-f]+$
                        type: string
                    required:
                    - algorithm
                    - value
                    type: object
                  name:
                    description: Its name.
                    maxLength: 1024
                    type: string
                  protected:
                    description: Whether Glance refuses to delete it.
                    type: boolean
                  sizeB:
                    description: The size of the stored data in bytes.
                    format: int64
                    type: integer
                  status:
                    description: Its status, such as `active`.
                    maxLength: 1024
                    type: string
                  tags:
                    description: Its tags.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  virtualSizeB:
                    description: The size of the disk that it describes in bytes.
                    format: int64
                    type: integer
                  visibility:
                    description: Who can see it.
                    maxLength: 1024
                    type: string
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}

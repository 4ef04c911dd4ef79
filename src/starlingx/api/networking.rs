//! A profile's interfaces, addresses and routes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{INTERFACE_NAME, NAME, items};

/// Network interfaces, by type.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Interfaces {
    /// One for each port, and those that sit on an SR-IOV port.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ethernet: Option<Vec<Ethernet>>,
    /// Aggregates of ports.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bond: Option<Vec<Bond>>,
    /// Tagged interfaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vlan: Option<Vec<Vlan>>,
    /// Shares of an SR-IOV port's virtual functions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vf: Option<Vec<Vf>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Common {
    /// The interface's name.
    #[schemars(length(max = 255), pattern(INTERFACE_NAME))]
    pub name: String,
    /// What it is for.
    #[schemars(extend("enum" = ["platform", "data", "pci-sriov", "pci-passthrough", "none"]))]
    pub class: String,
    /// Its MTU. A bond's members have the bond's.
    #[schemars(range(min = 576, max = 9216))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mtu: Option<i64>,
    /// The platform networks that it carries, or for the class `data`, the pools that its addresses come from.
    #[schemars(inner(length(max = 255), pattern(NAME)), extend("nullable" = true))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platform_networks: Option<Vec<String>>,
    /// The data networks that it carries.
    #[schemars(inner(length(max = 255), pattern(NAME)), extend("nullable" = true))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_networks: Option<Vec<String>>,
    /// Its part in PTP.
    #[schemars(extend("enum" = ["master", "slave", "none"]))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ptp_role: Option<String>,
    /// The PTP interfaces that it belongs to, by name.
    #[schemars(inner(length(max = 255), pattern(NAME)), extend("nullable" = true))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ptp_interfaces: Option<Vec<String>>,
    /// The most that it sends, in Mbit/s. 0 is no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_tx_rate: Option<i64>,
    /// The most that it receives, in Mbit/s. 0 is no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_rx_rate: Option<i64>,
    /// Its UUID in sysinv. Captured defaults have it; in a profile it means nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uuid: Option<String>,
}

/// An ethernet interface.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ethernet {
    #[serde(flatten)]
    pub common: Common,
    /// Its port. With `lower`, any name will do.
    pub port: Port,
    /// The SR-IOV interface that it sits on, if it has no port of its own.
    #[schemars(pattern(INTERFACE_NAME))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower: Option<String>,
    /// Whether Open vSwitch reaches the network through it. It needs `lower`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ovs_access: Option<bool>,
    /// How many virtual functions a port of the class `pci-sriov` has.
    #[schemars(range(min = 1, max = 128))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vf_count: Option<i64>,
    /// Their driver: `netdevice` or `vfio`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vf_driver: Option<String>,
}

/// A physical port.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Port {
    /// Its name, such as `enp0s3`, or `lo`.
    #[schemars(length(max = 255), pattern(NAME))]
    pub name: String,
}

/// A bond.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Bond {
    #[serde(flatten)]
    pub common: Common,
    /// The ethernet interfaces that it joins, by name.
    pub members: Vec<String>,
    /// How they share the traffic.
    #[schemars(extend("enum" = ["balanced", "active_standby", "802.3ad"]))]
    pub mode: String,
    /// How a member is chosen for a packet, in any mode but `active_standby`.
    #[schemars(extend("enum" = ["layer2", "layer2+3"]))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transmit_hash_policy: Option<String>,
    /// When the primary member takes over again in `active_standby`: `always`, `better` or `failure`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub primary_reselect: Option<String>,
}

/// A VLAN interface.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Vlan {
    #[serde(flatten)]
    pub common: Common,
    /// The interface that it sits on.
    #[schemars(pattern(INTERFACE_NAME))]
    pub lower: String,
    /// Its tag.
    #[schemars(range(min = 1, max = 4095))]
    pub vid: i64,
}

/// An interface of virtual functions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Vf {
    #[serde(flatten)]
    pub common: Common,
    /// The SR-IOV interface that they are taken from. It must keep one.
    #[schemars(pattern(INTERFACE_NAME))]
    pub lower: String,
    /// How many it takes.
    #[schemars(range(min = 1, max = 256))]
    pub vf_count: i64,
    /// Their driver: `netdevice` or `vfio`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vf_driver: Option<String>,
}

/// A static address.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Address {
    /// The name of its interface.
    #[schemars(length(max = 255), pattern(INTERFACE_NAME))]
    pub interface: String,
    /// An IPv4 or IPv6 address.
    pub address: String,
    /// The length of its subnet's prefix.
    #[schemars(range(min = 1, max = 128))]
    pub prefix: i64,
}

/// A static route.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    /// The name of its interface.
    #[schemars(length(max = 255), pattern(INTERFACE_NAME))]
    pub interface: String,
    /// The destination's address.
    pub subnet: String,
    /// The length of the destination's prefix.
    #[schemars(range(min = 0, max = 128))]
    pub prefix: i64,
    /// The next hop, in one of the interface's subnets.
    pub gateway: String,
    /// Its cost, by default 1.
    #[schemars(range(min = 1, max = 255))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metric: Option<i64>,
}

impl Interfaces {
    pub fn all(&self) -> impl Iterator<Item = &Common> {
        (items(&self.ethernet).iter().map(|it| &it.common))
            .chain(items(&self.bond).iter().map(|it| &it.common))
            .chain(items(&self.vlan).iter().map(|it| &it.common))
            .chain(items(&self.vf).iter().map(|it| &it.common))
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Common> {
        (self.ethernet.iter_mut().flatten().map(|it| &mut it.common))
            .chain(self.bond.iter_mut().flatten().map(|it| &mut it.common))
            .chain(self.vlan.iter_mut().flatten().map(|it| &mut it.common))
            .chain(self.vf.iter_mut().flatten().map(|it| &mut it.common))
    }
}

//! A host's interfaces, and the ports, networks, addresses and routes that go with them.

use std::net::IpAddr;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use crate::record::new_id;

pub const DEFAULT_MTU: i64 = 1500;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Interface {
    pub uuid: String,
    pub name: String,
    pub kind: String,
    pub class: Option<String>,
    pub mac: String,
    pub mtu: i64,
    /// The UUIDs of the interfaces below it.
    pub uses: Vec<String>,
    pub vlan: Option<i64>,
    pub bond_mode: Option<String>,
    pub hash_policy: Option<String>,
    pub reselect: Option<String>,
    pub vfs: Option<i64>,
    pub vf_driver: Option<String>,
    pub ptp_role: Option<String>,
    pub max_tx_rate: Option<i64>,
    pub max_rx_rate: Option<i64>,
    #[serde(default)]
    pub has_ovs_access: bool,
    /// For IPv4 and for IPv6.
    pub modes: [Mode; 2],
    /// The IDs of its PTP interfaces.
    pub ptp: Vec<usize>,
}
part!(Interface, "interface");

impl Interface {
    pub fn new(name: &str, kind: &str, mac: &str) -> Self {
        Self {
            uuid: new_id(),
            name: name.into(),
            kind: kind.into(),
            mac: mac.into(),
            mtu: DEFAULT_MTU,
            ..Self::default()
        }
    }

    /// Empty if it has none.
    pub fn class(&self) -> &str {
        self.class.as_deref().unwrap_or_default()
    }

    pub fn is_sriov(&self) -> bool {
        self.class() == "pci-sriov"
    }

    pub fn takes_addresses(&self) -> bool {
        matches!(self.class(), "platform" | "data")
    }

    pub fn has_ptp_role(&self) -> bool {
        self.ptp_role.as_deref().is_some_and(|role| role != "none")
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Mode {
    pub name: Option<String>,
    pub pool: Option<String>,
}

impl Mode {
    pub const OFF: &str = "disabled";
    pub const FIELDS: [(&str, &str); 2] = [("ipv4_mode", "ipv4_pool"), ("ipv6_mode", "ipv6_pool")];

    pub fn is(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name)
    }

    pub fn is_off(&self) -> bool {
        self.name.is_none() || self.is(Self::OFF)
    }
}

/// The index of an address's family among an interface's modes.
pub fn family(ip: IpAddr) -> usize {
    ip.is_ipv6().into()
}

#[derive(Serialize, Deserialize)]
pub struct Port {
    pub uuid: String,
    pub name: String,
    pub mac: String,
    pub interface: String,
    pub is_boot: bool,
    pub total_vfs: i64,
    /// The count that the host has reported, which lags behind the interface's.
    pub vfs: i64,
}

/// Networks never change, so an assignment keeps what it shows of its own.
#[derive(Serialize, Deserialize)]
pub struct Assignment {
    pub uuid: String,
    pub interface: String,
    pub network: String,
    pub network_id: usize,
    pub name: String,
    pub kind: String,
    pub pool: Option<String>,
}
part!(Assignment, "assignment of a network");

#[derive(Serialize, Deserialize)]
pub struct Address {
    pub uuid: String,
    pub interface: String,
    pub address: IpNet,
    pub pool: Option<String>,
}
part!(Address, "address");

#[derive(Serialize, Deserialize)]
pub struct Route {
    pub uuid: String,
    pub interface: String,
    pub destination: IpNet,
    pub gateway: IpAddr,
    pub metric: i64,
}
part!(Route, "route");

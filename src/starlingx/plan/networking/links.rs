//! A profile's interfaces of all types in one shape, with the lowest first.

use crate::starlingx::api::{Common, Interfaces, items};

pub const DEFAULT_MTU: i64 = 1500;

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// A port's own interface, or `lo`.
    Port(String),
    Bond {
        mode: String,
        hash_policy: Option<String>,
        reselect: Option<String>,
    },
    /// An ethernet on an SR-IOV port.
    Shared,
    Vf,
    Vlan(i64),
}

/// An interface as it is to be.
#[derive(Debug, Clone)]
pub struct Link {
    pub kind: Kind,
    pub common: Common,
    /// By name.
    pub lowers: Vec<String>,
    pub vf_count: Option<i64>,
    pub vf_driver: Option<String>,
    pub has_ovs_access: bool,
    /// The UUID of the interface that stays as this one, or a stand-in.
    pub id: String,
    pub is_new: bool,
    /// With the MTU that the profile leaves open settled.
    pub mtu: i64,
    /// Likewise, by name.
    pub networks: Vec<String>,
    pub data_networks: Vec<String>,
}

impl Link {
    pub fn new(kind: Kind, common: &Common, lowers: &[String]) -> Self {
        Self {
            kind,
            common: common.clone(),
            lowers: lowers.into(),
            vf_count: None,
            vf_driver: None,
            has_ovs_access: false,
            id: String::new(),
            is_new: true,
            mtu: DEFAULT_MTU,
            networks: Vec::new(),
            data_networks: Vec::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.common.name
    }

    pub fn class(&self) -> &str {
        &self.common.class
    }

    pub fn is_port(&self) -> bool {
        matches!(self.kind, Kind::Port(_))
    }

    pub fn is_bond(&self) -> bool {
        matches!(self.kind, Kind::Bond { .. })
    }

    pub fn is_sriov(&self) -> bool {
        self.class() == "pci-sriov"
    }

    pub fn takes_addresses(&self) -> bool {
        matches!(self.class(), "platform" | "data")
    }

    pub fn takes_a_ptp_role(&self) -> bool {
        matches!(self.class(), "platform" | "pci-sriov")
    }

    pub fn iftype(&self) -> &'static str {
        match self.kind {
            Kind::Port(_) | Kind::Shared => "ethernet",
            Kind::Bond { .. } => "ae",
            Kind::Vf => "vf",
            Kind::Vlan(_) => "vlan",
        }
    }
}

pub fn links(all: &Interfaces) -> Vec<Link> {
    let one = std::slice::from_ref;
    let ethernets = items(&all.ethernet).iter().map(|it| {
        let kind = if it.lower.is_some() { Kind::Shared } else { Kind::Port(it.port.name.clone()) };
        Link {
            vf_count: it.vf_count,
            vf_driver: it.vf_driver.clone(),
            has_ovs_access: it.ovs_access == Some(true),
            ..Link::new(kind, &it.common, it.lower.as_slice())
        }
    });
    let bonds = items(&all.bond).iter().map(|it| {
        let (hash_policy, reselect) = (it.transmit_hash_policy.clone(), it.primary_reselect.clone());
        Link::new(Kind::Bond { mode: it.mode.clone(), hash_policy, reselect }, &it.common, &it.members)
    });
    let vfs = items(&all.vf).iter().map(|it| Link {
        vf_count: Some(it.vf_count),
        vf_driver: it.vf_driver.clone(),
        ..Link::new(Kind::Vf, &it.common, one(&it.lower))
    });
    let vlans = items(&all.vlan).iter().map(|it| Link::new(Kind::Vlan(it.vid), &it.common, one(&it.lower)));
    bonds.chain(ethernets).chain(vfs).chain(vlans).collect()
}

/// In layers, each in the order given. The second list has those that stand on nothing, or on themselves.
pub fn lowest_first<T>(mut left: Vec<T>, stands_on: impl Fn(&T, &[T]) -> bool) -> (Vec<T>, Vec<T>) {
    let mut placed = Vec::new();
    loop {
        let layer: Vec<_> = left.extract_if(.., |it| stands_on(it, &placed)).collect();
        if layer.is_empty() {
            return (placed, left);
        }
        placed.extend(layer);
    }
}

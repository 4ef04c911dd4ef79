//! A server as Nova shows it.

use std::net::IpAddr;

use crate::cluster_api::api::{BastionStatus, NodeAddress};
use crate::openstack::neutron::Port;
use crate::openstack::nova::{Address, Server};
use crate::resources::{CloudResource, server};

/// A server at the moment that it was read.
#[derive(Debug, Clone)]
pub struct InstanceStatus(pub(crate) Server);

/// The port by which a cluster reaches a server.
#[derive(Debug, Clone)]
pub struct ManagementPort {
    pub(crate) port: Port,
    address: IpAddr,
}

impl InstanceStatus {
    /// Nova's ID.
    pub fn id(&self) -> &str {
        self.0.id()
    }

    /// The server's name.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// Nova's status, such as `BUILD`, `ACTIVE` or `ERROR`.
    pub fn state(&self) -> &str {
        &self.0.status
    }

    /// Why the state is `ERROR`, if it is.
    pub fn fault(&self) -> Option<&str> {
        (self.state() == "ERROR").then(|| server::fault(&self.0))
    }

    /// Empty until the server has been placed.
    pub fn availability_zone(&self) -> &str {
        &self.0.zone
    }

    /// The key pair that the server was made with.
    pub fn ssh_key_name(&self) -> Option<&str> {
        self.0.key_name.as_deref()
    }

    /// Fixed addresses as `InternalIP` and floating ones as `ExternalIP`, by network name, IPv4 first.
    pub fn addresses(&self) -> Vec<NodeAddress> {
        let typed = |address: &Address| {
            let kind = match address.kind.as_str() {
                "fixed" => "InternalIP",
                "floating" => "ExternalIP",
                _ => return None,
            };
            Some(NodeAddress { r#type: kind.into(), address: address.addr.clone() })
        };
        self.0.addresses.keys().flat_map(|network| self.on(network)).filter_map(typed).collect()
    }

    /// The first fixed address on the network of this name, IPv4 if there is one.
    pub fn fixed_ip(&self, network_name: &str) -> Option<&str> {
        self.first(network_name, "fixed")
    }

    /// The first floating address on the network of this name. Nova learns of a new one a moment after Neutron.
    pub fn floating_ip(&self, network_name: &str) -> Option<&str> {
        self.first(network_name, "floating")
    }

    /// The server as the bastion of a cluster on the network of this name.
    pub fn bastion_status(&self, network_name: &str) -> BastionStatus {
        BastionStatus {
            id: Some(self.id().into()),
            name: Some(self.name().into()),
            ssh_key_name: self.ssh_key_name().map(Into::into),
            state: Some(self.state().into()),
            ip: self.fixed_ip(network_name).map(Into::into),
            floating_ip: self.floating_ip(network_name).map(Into::into),
            ..BastionStatus::default()
        }
    }

    fn first(&self, network_name: &str, kind: &str) -> Option<&str> {
        self.on(network_name).into_iter().find(|address| address.kind == kind).map(|address| &*address.addr)
    }

    fn on(&self, network_name: &str) -> Vec<&Address> {
        let mut addresses: Vec<_> = self.0.addresses.get(network_name).into_iter().flatten().collect();
        addresses.sort_by_key(|address| address.version != 4);
        addresses
    }
}

impl ManagementPort {
    pub(super) fn of(port: Port) -> Option<Self> {
        let address = port.fixed_ips.iter().map(|fixed| fixed.ip_address).min_by_key(IpAddr::is_ipv6)?;
        Some(Self { port, address })
    }

    /// Neutron's ID.
    pub fn id(&self) -> &str {
        self.port.id()
    }

    /// The port's first address, IPv4 if there is one.
    pub fn address(&self) -> IpAddr {
        self.address
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn addresses_go_by_network_then_ipv4_first_and_unknown_types_are_dropped() {
        let at = |addr, version, kind| json!({"addr": addr, "version": version, "OS-EXT-IPS:type": kind});
        let addresses = json!({
            "b": [at("fd00::1", 6, "fixed"), at("192.0.2.9", 4, "floating"), at("10.0.0.2", 4, "fixed")],
            "a": [at("10.1.0.2", 4, "fixed"), at("10.1.0.3", 4, "shared")],
        });
        let instance = InstanceStatus(serde_json::from_value(json!({"id": "s", "addresses": addresses})).unwrap());
        let all: Vec<_> = instance.addresses().iter().map(|one| format!("{} {}", one.r#type, one.address)).collect();
        assert_eq!(all, ["InternalIP 10.1.0.2", "ExternalIP 192.0.2.9", "InternalIP 10.0.0.2", "InternalIP fd00::1"]);
        let bastion = instance.bastion_status("b");
        assert_eq!((bastion.ip.as_deref(), bastion.floating_ip.as_deref()), (Some("10.0.0.2"), Some("192.0.2.9")));
        assert_eq!((instance.floating_ip("a"), instance.fixed_ip("c")), (None, None));
    }
}

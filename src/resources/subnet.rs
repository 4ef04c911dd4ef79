//! Subnets.

use std::net::IpAddr;

use ipnet::IpNet;

use super::{Decision, Error, Owner, Scope};
use crate::engine::Field;
use crate::openstack::neutron::Subnet;

/// Where a subnet's addresses come from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Range {
    Cidr(IpNet),
    /// Without a length, the pool's default applies.
    Pool {
        id: String,
        prefix_length: Option<u8>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spec {
    pub name: String,
    pub ip_version: u8,
    pub slaac: bool,
    /// In the order in which they are to be asked. `None` leaves them as they are.
    pub dns_servers: Option<Vec<IpAddr>>,
}

/// `network_id` is `None` while the network is still to be made.
pub fn create(spec: &Spec, range: &Range, network_id: Option<&str>, owner: &Owner) -> Decision<Subnet> {
    let mut fields = vec![Field::reference("network_id", network_id), Field::set("ip_version", spec.ip_version)];
    match range {
        Range::Cidr(cidr) => fields.push(Field::set("cidr", cidr.to_string())),
        Range::Pool { id, prefix_length } => {
            fields.push(Field::set("subnetpool_id", id.as_str()));
            fields.extend(prefix_length.map(|length| Field::set("prefixlen", length)));
        }
    }
    if spec.slaac {
        fields.extend([Field::set("ipv6_ra_mode", "slaac"), Field::set("ipv6_address_mode", "slaac")]);
    }
    if let Some(servers @ [_, ..]) = spec.dns_servers.as_deref() {
        fields.push(Field::set("dns_nameservers", texts(servers)));
    }
    Decision::create(&spec.name, owner.description(), fields)
}

/// A subnet's range cannot change, so only its name and name servers are corrected.
pub fn correct(spec: &Spec, subnet: &Subnet) -> Decision<Subnet> {
    let observed = subnet.dns_nameservers.iter().map(|server| server.parse::<IpAddr>().ok());
    let differing = spec.dns_servers.as_deref().filter(|wanted| !observed.eq(wanted.iter().copied().map(Some)));
    let dns = differing.map(|wanted| Field::changed("dns_nameservers", subnet.dns_nameservers.clone(), texts(wanted)));
    Decision::correct(subnet, &spec.name, dns)
}

pub async fn apply(decision: &Decision<Subnet>, scope: &Scope, network_id: &str) -> Result<Subnet, Error> {
    decision.apply_with(scope, &[("network_id", network_id.into())], |subnet| subnet.network_id == network_id).await
}

impl Range {
    /// Whether `subnet` could have been made from this range.
    pub fn describes(&self, subnet: &Subnet) -> bool {
        match self {
            Self::Cidr(cidr) => cidr.trunc() == subnet.cidr,
            Self::Pool { id, prefix_length } => {
                subnet.subnetpool_id.as_ref() == Some(id)
                    && prefix_length.is_none_or(|length| length == subnet.cidr.prefix_len())
            }
        }
    }
}

fn texts(servers: &[IpAddr]) -> Vec<String> {
    servers.iter().map(ToString::to_string).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(wanted: &[&str], observed: &[&str]) -> bool {
        let dns_servers = Some(wanted.iter().map(|server| server.parse().unwrap()).collect());
        let spec = Spec { name: String::new(), ip_version: 4, slaac: false, dns_servers };
        let dns_nameservers = observed.iter().map(ToString::to_string).collect();
        correct(&spec, &Subnet { dns_nameservers, ..Subnet::default() }).change().is_some()
    }

    #[test]
    fn name_servers_compare_by_address_and_order() {
        assert!(!changes(&[], &[]));
        assert!(!changes(&["2001:db8::1"], &["2001:DB8:0::1"]));
        assert!(changes(&["192.0.2.1", "192.0.2.2"], &["192.0.2.2", "192.0.2.1"]));
        assert!(changes(&[], &["192.0.2.1"]));
    }
}

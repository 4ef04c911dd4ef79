//! What a shoot has, as both backends return it, and how Gardener is told.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::{Map, Value, json};

use super::api::PROVIDER_API_VERSION;
use super::wanted::{Purpose, Wanted};
use crate::resources::Named;
use crate::resources::subnet::Range;

/// The oldest release of upstream's extension that has to read `providerStatus`.
///
/// Its Worker and ControlPlane controllers fail on any key that they do not know.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
#[non_exhaustive]
pub enum ProviderStatusVersion {
    /// v1.44 and older: no `externalFixedIP` and no `cidr`.
    #[value(name = "v1.44")]
    V1_44,
    /// v1.45 and newer: `cidr` only where a subnet pool chose it.
    #[default]
    #[value(name = "v1.45")]
    V1_45,
    /// v1.55 and newer: every key.
    #[value(name = "v1.55")]
    V1_55,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub id: String,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SubnetItem {
    pub purpose: Purpose,
    pub id: String,
    pub cidr: IpNet,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inventory {
    pub floating_pool: Item,
    pub router_id: String,
    /// IPv4 first.
    pub router_addresses: Vec<IpAddr>,
    pub network: Item,
    /// In the order of `Purpose::ALL`.
    pub subnets: Vec<SubnetItem>,
    pub security_group: Item,
    pub key_name: String,
    pub share_network: Option<Item>,
    /// Where the cloud differs from the spec and is left so.
    pub drift: Vec<String>,
}

impl Item {
    pub fn of(resource: &impl Named) -> Self {
        Self { id: resource.id().into(), name: resource.name().into() }
    }

    fn to_json(&self) -> Value {
        json!({"id": self.id, "name": self.name})
    }
}

/// A subnet's range as Kubernetes is told it: services get only a /112 of theirs.
pub fn reported_range(purpose: Purpose, cidr: IpNet) -> IpNet {
    match purpose {
        Purpose::Services => IpNet::new(cidr.network(), cidr.prefix_len().max(112)).unwrap_or(cidr),
        _ => cidr,
    }
}

impl Inventory {
    /// The fields of the Infrastructure's status that describe the cloud.
    pub fn status(&self, wanted: &Wanted, version: ProviderStatusVersion) -> Map<String, Value> {
        let from_pool = wanted.subnets.first().is_some_and(|nodes| matches!(nodes.range, Some(Range::Pool { .. })));
        let egress: Vec<_> = self.router_addresses.iter().map(|address| IpNet::from(*address)).collect();
        Map::from_iter([
            ("providerStatus".into(), self.provider_status(from_pool, version)),
            ("egressCIDRs".into(), if egress.is_empty() { Value::Null } else { json!(egress) }),
            ("networking".into(), self.networking(wanted, from_pool)),
        ])
    }

    fn provider_status(&self, from_pool: bool, version: ProviderStatusVersion) -> Value {
        let first_address = self.router_addresses.first().map(ToString::to_string).unwrap_or_default();
        let mut router = json!({"id": self.router_id, "ip": first_address});
        if version >= ProviderStatusVersion::V1_45 {
            router["externalFixedIP"] = json!(self.router_addresses);
        }
        // Only v1.55 knows pools, so a shoot that uses one has a reader that knows `cidr`.
        let with_cidr =
            version >= ProviderStatusVersion::V1_55 || (from_pool && version > ProviderStatusVersion::V1_44);
        let subnet = |subnet: &SubnetItem| {
            let mut entry = json!({"purpose": subnet.purpose.name(), "id": subnet.id});
            if with_cidr && subnet.purpose == Purpose::Nodes {
                entry["cidr"] = json!(subnet.cidr);
            }
            entry
        };
        let mut networks = self.network.to_json();
        networks["floatingPool"] = self.floating_pool.to_json();
        networks["router"] = router;
        networks["subnets"] = self.subnets.iter().map(subnet).collect();
        if let Some(share_network) = &self.share_network {
            networks["shareNetwork"] = share_network.to_json();
        }
        let Item { id, name } = &self.security_group;
        json!({
            "apiVersion": PROVIDER_API_VERSION,
            "kind": "InfrastructureStatus",
            "networks": networks,
            "node": {"keyName": self.key_name},
            "securityGroups": [{"purpose": "nodes", "id": id, "name": name}],
        })
    }

    fn networking(&self, wanted: &Wanted, from_pool: bool) -> Value {
        let shoot = &wanted.shoot;
        // gardenlet copies the first node range into a Shoot that has none, so there must be an IPv4 one.
        let nodes = (from_pool || shoot.nodes.is_none()).then_some(Purpose::Nodes);
        let lists = [
            ("nodes", self.ranges(&shoot.nodes, &[nodes, Some(Purpose::NodesIpv6)])),
            ("pods", self.ranges(&shoot.pods, &[Some(Purpose::Pods)])),
            ("services", self.ranges(&shoot.services, &[Some(Purpose::Services)])),
        ];
        lists.into_iter().filter(|(_, ranges)| !ranges.is_empty()).collect()
    }

    fn ranges(&self, from_shoot: &Option<String>, purposes: &[Option<Purpose>]) -> Vec<String> {
        let mut ranges: Vec<_> = from_shoot.iter().filter(|range| !range.is_empty()).cloned().collect();
        for subnet in self.subnets.iter().filter(|subnet| purposes.contains(&Some(subnet.purpose))) {
            let range = reported_range(subnet.purpose, subnet.cidr);
            if !ranges.iter().any(|listed| listed.parse() == Ok(range)) {
                ranges.push(range.to_string());
            }
        }
        ranges.sort_by_key(|range| range.contains(':'));
        ranges
    }
}

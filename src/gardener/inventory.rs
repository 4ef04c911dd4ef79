//! What a shoot has, as both backends return it, and how Gardener is told.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::{Map, Value, json};

use super::ProviderStatusVersion;
use super::api::PROVIDER_API_VERSION;
use super::desired::{Desired, Purpose};
use crate::resources::CloudResource;
use crate::resources::subnet::Range;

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
    /// By their fields.
    pub optional: Vec<(&'static str, Item)>,
    /// Where the cloud differs from the spec and is left so.
    pub drift: Vec<String>,
}

impl Item {
    pub fn of(resource: &impl CloudResource) -> Self {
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
    /// The fields of the Infrastructure's status that describe the cloud. `before` is the present `providerStatus`.
    pub fn status(
        &self,
        desired: &Desired,
        version: ProviderStatusVersion,
        before: Option<&Value>,
    ) -> Map<String, Value> {
        let from_pool = desired.subnets.first().is_some_and(|nodes| matches!(nodes.range, Some(Range::Pool { .. })));
        let egress: Vec<_> = self.router_addresses.iter().map(|address| IpNet::from(*address)).collect();
        Map::from_iter([
            ("providerStatus".into(), self.provider_status(from_pool, version, before)),
            ("egressCIDRs".into(), if egress.is_empty() { Value::Null } else { json!(egress) }),
            ("networking".into(), self.networking(desired, from_pool)),
        ])
    }

    fn provider_status(&self, from_pool: bool, version: ProviderStatusVersion, before: Option<&Value>) -> Value {
        // Upstream reports whichever address Neutron lists first, and a take-over is to change nothing.
        let reported = before.and_then(|status| status["networks"]["router"]["ip"].as_str()?.parse::<IpAddr>().ok());
        let first_address = reported.filter(|address| self.router_addresses.contains(address));
        let first_address = first_address.or(self.router_addresses.first().copied());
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
        for (field, item) in &self.optional {
            networks[field] = item.to_json();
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

    fn networking(&self, desired: &Desired, from_pool: bool) -> Value {
        let shoot = &desired.shoot;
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

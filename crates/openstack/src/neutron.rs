//! Networking.

use std::collections::HashMap;
use std::net::IpAddr;

use ipnet::IpNet;
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cloud::absent_as_none;
use super::{Cloud, Error, Kind, Resource, Service, null_as_default};

/// What every named resource has.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Header {
    pub id: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub name: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub description: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub project_id: String,
    /// `None` where the service keeps no tags.
    pub tags: Option<Vec<String>>,
    /// In UTC, which only some services say.
    pub created_at: Option<String>,
}

impl Header {
    pub fn tags(&self) -> &[String] {
        self.tags.as_deref().unwrap_or_default()
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Network {
    #[serde(flatten)]
    pub header: Header,
    #[serde(default, deserialize_with = "null_as_default")]
    pub admin_state_up: bool,
    /// `None` on a cloud without port security.
    pub port_security_enabled: Option<bool>,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Subnet {
    #[serde(flatten)]
    pub header: Header,
    pub network_id: String,
    pub cidr: IpNet,
    pub subnetpool_id: Option<String>,
    pub enable_dhcp: Option<bool>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub dns_nameservers: Vec<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct SubnetPool {
    pub ip_version: u8,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Router {
    #[serde(flatten)]
    pub header: Header,
    #[serde(rename = "external_gateway_info")]
    pub gateway: Option<Gateway>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub routes: Vec<Route>,
    pub admin_state_up: Option<bool>,
    pub revision_number: Option<u64>,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Gateway {
    pub network_id: String,
    pub enable_snat: Option<bool>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub external_fixed_ips: Vec<FixedIp>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct FixedIp {
    pub subnet_id: String,
    pub ip_address: IpAddr,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    pub destination: String,
    pub nexthop: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Port {
    #[serde(flatten)]
    pub header: Header,
    #[serde(default, deserialize_with = "null_as_default")]
    pub network_id: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub device_id: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub device_owner: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub status: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub fixed_ips: Vec<FixedIp>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub security_groups: Vec<String>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub mac_address: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub allowed_address_pairs: Vec<AddressPair>,
    pub port_security_enabled: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, serde::Serialize)]
pub struct AddressPair {
    pub ip_address: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub mac_address: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Trunk {
    #[serde(flatten)]
    pub header: Header,
    pub port_id: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub sub_ports: Vec<SubPort>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SubPort {
    pub port_id: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct FloatingIp {
    /// It has no name.
    #[serde(flatten)]
    pub header: Header,
    pub floating_ip_address: String,
    pub port_id: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
struct Extension {
    alias: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct SecurityGroup {
    #[serde(flatten)]
    pub header: Header,
    #[serde(rename = "security_group_rules", default, deserialize_with = "null_as_default")]
    pub rules: Vec<SecurityGroupRule>,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct SecurityGroupRule {
    pub id: String,
    pub direction: String,
    pub ethertype: String,
    /// A name, or a number as text or as a number.
    #[serde(default)]
    pub protocol: Value,
    pub port_range_min: Option<u16>,
    pub port_range_max: Option<u16>,
    pub remote_ip_prefix: Option<String>,
    pub remote_group_id: Option<String>,
    pub remote_address_group_id: Option<String>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Quota {
    #[serde(deserialize_with = "number_or_text")]
    limit: i64,
    #[serde(default, deserialize_with = "number_or_text")]
    used: i64,
    #[serde(default, deserialize_with = "number_or_text")]
    reserved: i64,
}

/// Neutron sends a sum from its database, such as `reserved`, as text.
fn number_or_text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<i64, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(text) => text.parse().map_err(serde::de::Error::custom),
        other => i64::deserialize(other).map_err(serde::de::Error::custom),
    }
}

impl Quota {
    /// `None` if there is no limit.
    pub fn free(self) -> Option<usize> {
        let free = self.limit.saturating_sub(self.used).saturating_sub(self.reserved);
        (self.limit >= 0).then(|| free.try_into().unwrap_or(0))
    }
}

macro_rules! resource {
    ($type:ty, $path:literal, $one:literal, $label:literal) => {
        impl Resource for $type {
            const SERVICE: Service = Service::Neutron;
            const PATH: &'static [&'static str] = &[$path];
            const ONE: &'static str = $one;
            const MANY: &'static str = concat!($one, "s");
            const LABEL: &'static str = $label;
        }
    };
}

resource!(Network, "networks", "network", "network");
resource!(Subnet, "subnets", "subnet", "subnet");
resource!(SubnetPool, "subnetpools", "subnetpool", "subnet pool");
resource!(Router, "routers", "router", "router");
resource!(Quota, "quotas", "quota", "quota");
resource!(Port, "ports", "port", "port");
resource!(Trunk, "trunks", "trunk", "trunk");
resource!(Extension, "extensions", "extension", "extension");
resource!(FloatingIp, "floatingips", "floatingip", "floating IP");
resource!(SecurityGroup, "security-groups", "security_group", "security group");
resource!(SecurityGroupRule, "security-group-rules", "security_group_rule", "security group rule");

impl Router {
    /// The gateway's addresses, IPv4 first. Neutron's own order varies between reads.
    pub fn external_addresses(&self) -> Vec<IpAddr> {
        let fixed_ips = self.gateway.iter().flat_map(|gateway| &gateway.external_fixed_ips);
        let mut addresses: Vec<_> = fixed_ips.map(|fixed| fixed.ip_address).collect();
        addresses.sort_unstable();
        addresses
    }
}

impl Port {
    pub fn is_on(&self, subnet_id: &str) -> bool {
        self.fixed_ips.iter().any(|fixed| fixed.subnet_id == subnet_id)
    }
}

impl Cloud {
    pub async fn has_network_extension(&self, alias: &str) -> Result<bool, Error> {
        Ok(self.list::<Extension>(&[]).await?.iter().any(|extension| extension.alias == alias))
    }

    /// Replaces all tags of a Neutron resource.
    pub async fn set_tags<T: Resource>(&self, id: &str, tags: &[String]) -> Result<(), Error> {
        self.perform(self.request::<T>(Method::PUT, &[id, "tags"])?.body(json!({"tags": tags}))).await
    }

    /// Returns the new port's ID. Like a create, it is not repeated after an unknown outcome.
    pub async fn add_router_interface(&self, router_id: &str, subnet_id: &str) -> Result<String, Error> {
        let request = self.request::<Router>(Method::PUT, &[router_id, "add_router_interface"])?;
        self.fetch(request.body(json!({"subnet_id": subnet_id})).repeatable(false), "port_id").await
    }

    /// Absent means done.
    pub async fn remove_router_interface(&self, router_id: &str, subnet_id: &str) -> Result<(), Error> {
        let request = self.request::<Router>(Method::PUT, &[router_id, "remove_router_interface"])?;
        absent_as_none(self.perform(request.body(json!({"subnet_id": subnet_id}))).await).map(drop)
    }

    /// Removes just these routes, whatever others do to the router meanwhile.
    pub async fn remove_routes(&self, router_id: &str, routes: &[Route]) -> Result<(), Error> {
        let request = self.request::<Router>(Method::PUT, &[router_id, "remove_extraroutes"])?;
        match self.perform(request.body(json!({"router": {"routes": routes}}))).await {
            Err(error) if error.kind() == Kind::NotFound => self.rewrite_routes(router_id, routes).await,
            result => result,
        }
    }

    /// For a Neutron without `extraroute-atomic`: the whole list is written
    /// back, on condition that the router has not changed since it was read.
    async fn rewrite_routes(&self, router_id: &str, unwanted: &[Route]) -> Result<(), Error> {
        let mut retries = self.retry_policy().start();
        while let Some(mut router) = self.get::<Router>(router_id).await? {
            router.routes.retain(|route| !unwanted.contains(route));
            let mut request = self.request::<Router>(Method::PUT, &[router_id])?;
            if let Some(revision) = router.revision_number {
                request = request.header("if-match", format!("revision_number={revision}"));
            }
            match self.perform(request.body(json!({"router": {"routes": router.routes}}))).await {
                Err(error) if error.kind() == Kind::Conflict => retries.pause(error).await?,
                result => return result,
            }
        }
        Ok(())
    }

    /// The project's, by the name of what they limit.
    pub async fn network_quotas(&self) -> Result<HashMap<String, Quota>, Error> {
        self.fetch(self.request::<Quota>(Method::GET, &[self.project_id(), "details"])?, Quota::ONE).await
    }

    /// Creates all of the rules or none, in one request.
    pub async fn create_rules(&self, rules: &[Value]) -> Result<(), Error> {
        let request = self.request::<SecurityGroupRule>(Method::POST, &[])?;
        self.perform(request.body(json!({SecurityGroupRule::MANY: rules}))).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reservation_counts_when_it_comes_as_text() {
        let quota: Quota = serde_json::from_str(r#"{"limit": 5, "used": 2, "reserved": "3"}"#).unwrap();
        assert_eq!(quota.free(), Some(0));
    }
}

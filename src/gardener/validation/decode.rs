//! Strict decoding of `spec.providerConfig`.

use std::sync::LazyLock;

use serde_json::Value;

use super::{CONFIG, Fields, Problems};
use crate::gardener::api::{Config, Ipv6Config, PROVIDER_API_VERSION, SubnetPool};
use crate::gardener::optional;

const TOP: &[&str] = &["apiVersion", "kind", "floatingPoolName", "floatingPoolSubnetName", "networks"];
static NETWORKS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let optional = optional::ALL.iter().map(|kind| kind.field);
    ["worker", "workers", "subnetPool", "id", "router"].into_iter().chain(optional).chain(["ipv6"]).collect()
});
const IPV6: &[&str] = &["subnetPoolID", "nodeCIDR", "podCIDR", "serviceCIDR"];

/// Returns whatever could be read.
pub fn config(value: Option<&Value>, problems: &mut Problems) -> Config {
    let Some(value) = value else {
        problems.add(CONFIG, "is required");
        return Config::default();
    };
    let Some(top) = Fields::new(CONFIG, value, TOP, problems) else { return Config::default() };
    for (key, expected) in [("apiVersion", PROVIDER_API_VERSION), ("kind", "InfrastructureConfig")] {
        if top.text(key, problems).is_some_and(|given| given != expected) {
            problems.in_config(key, format!("must be {expected:?}"));
        }
    }
    Config {
        floating_pool: top.text("floatingPoolName", problems).unwrap_or_default(),
        floating_pool_subnet: top.text("floatingPoolSubnetName", problems),
        ..top.object("networks", &NETWORKS, problems).map(|fields| networks(&fields, problems)).unwrap_or_default()
    }
}

fn networks(fields: &Fields<'_>, problems: &mut Problems) -> Config {
    let pool = fields.object("subnetPool", &["id", "prefixLength"], problems);
    let router = fields.object("router", &["id"], problems);
    let is_enabled = |field: &&str| {
        fields.object(field, &["enabled"], problems).and_then(|entry| entry.boolean("enabled", problems)) == Some(true)
    };
    let enabled = optional::ALL.iter().map(|kind| kind.field).filter(is_enabled).collect();
    let ipv6 = fields.object("ipv6", IPV6, problems);
    Config {
        workers: fields.non_empty_text("workers", problems),
        worker: fields.non_empty_text("worker", problems),
        subnet_pool: pool.map(|pool| SubnetPool {
            id: pool.text("id", problems).unwrap_or_default(),
            prefix_length: pool.integer("prefixLength", problems).unwrap_or_default(),
        }),
        network_id: fields.text("id", problems),
        router_id: router.map(|router| router.text("id", problems).unwrap_or_default()),
        enabled,
        ipv6: ipv6.map(|ipv6| Ipv6Config {
            subnet_pool_id: ipv6.non_empty_text("subnetPoolID", problems),
            cidrs: Ipv6Config::CIDR_FIELDS.map(|key| ipv6.non_empty_text(key, problems)),
        }),
        ..Config::default()
    }
}

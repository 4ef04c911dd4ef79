//! What a new cloud holds, and what can be added to suit a manifest.

use ipnet::IpNet;
use serde_json::{Value, json};

use super::accounts::{ADMIN, DEMO, PASSWORD, project_id, user_id};
use super::call::Caller;
use super::cloud::Cloud;
use super::neutron::{Kind, NETWORK, Neutron, ROUTER, SUBNET, SUBNET_POOL, addresses};
use super::record::{Record, new_id};
use super::reply::{Outcome, Refusal};

pub const REGION: &str = "RegionOne";

/// Set aside for benchmarks, so no cluster uses it, and large enough for thousands of routers.
const EXTERNAL_RANGE: &str = "198.18.0.0/15";

pub fn cloud() -> Outcome<Cloud> {
    let mut cloud = Cloud::default();
    for (name, role) in [(ADMIN, "admin"), (DEMO, "member")] {
        cloud.keystone.add_project(&project_id(name), name);
        cloud.keystone.add_user(&user_id(name), name, PASSWORD);
        cloud.keystone.grant(&project_id(name), &user_id(name), role);
    }
    let neutron = region(&mut cloud, REGION)?;
    add_external_network(neutron, "public", ["198.51.100.0/24", "203.0.113.0/24"])?;
    let prefixes = ["2001:db8:1::/48"];
    let pool = json!({"name": "shared-v6", "shared": true, "prefixes": prefixes});
    add(neutron, &SUBNET_POOL, &new_id(), pool)?;
    Ok(cloud)
}

pub fn gateway_role(cloud: &mut Cloud) {
    cloud.keystone.grant(&project_id(DEMO), &user_id(DEMO), "gateway");
}

pub fn region<'a>(cloud: &'a mut Cloud, name: &str) -> Outcome<&'a mut Neutron> {
    if matches!(name, "" | "." | "..") {
        return Err(Refusal::new(400, format!("{name:?} cannot be the name of a region")));
    }
    Ok(&mut cloud.regions.entry(name.into()).or_default().neutron)
}

/// Returns the network's ID.
pub fn external_network(neutron: &mut Neutron, name: &str) -> Outcome<String> {
    match neutron.networks.having("name", name).iter().find(|it| it.flag("router:external")) {
        Some(network) => Ok(network.id().into()),
        None => add_external_network(neutron, name, ["198.18.0.0/18", "198.18.64.0/18"]),
    }
}

pub fn external_subnet(neutron: &mut Neutron, network_name: &str, name: &str) -> Outcome<()> {
    let network = external_network(neutron, network_name)?;
    let subnets = neutron.subnets.having("network_id", &network);
    if subnets.iter().any(|it| it.text("name") == name && it.get("ip_version") == 4) {
        return Ok(());
    }
    let taken: Vec<IpNet> = subnets.into_iter().filter_map(addresses::cidr_of).collect();
    let range = EXTERNAL_RANGE.parse().ok();
    let cidr = range.and_then(|range| addresses::free_block(range, 20, &taken));
    let cidr = cidr.ok_or_else(|| Refusal::new(409, "the network has no room for it"))?;
    add_external_subnet(neutron, &network, name, &cidr.to_string())
}

pub fn router(neutron: &mut Neutron, id: &str, external_network_name: &str) -> Outcome<()> {
    let gateway = json!({"network_id": external_network(neutron, external_network_name)?});
    let fields = json!({
        "name": "given-router", "project_id": project_id(DEMO), "external_gateway_info": gateway,
    });
    add(neutron, &ROUTER, id, fields)
}

pub fn network(neutron: &mut Neutron, id: &str) -> Outcome<()> {
    add(neutron, &NETWORK, id, json!({"name": "given-network", "project_id": project_id(DEMO)}))
}

pub fn subnet(neutron: &mut Neutron, network_id: &str, name: &str, cidr: &str) -> Outcome<()> {
    network(neutron, network_id)?;
    if neutron.subnets.having("network_id", network_id).iter().any(|it| it.text("name") == name) {
        return Ok(());
    }
    let fields = json!({
        "name": name, "network_id": network_id, "cidr": cidr, "project_id": project_id(DEMO),
        "ip_version": if cidr.contains(':') { 6 } else { 4 },
    });
    add(neutron, &SUBNET, &new_id(), fields)
}

pub fn subnet_pool(neutron: &mut Neutron, id: &str, ip_version: u8) -> Outcome<()> {
    let (prefix, length) = match ip_version {
        4 => ("10.0.0.0/8".into(), 24),
        // A range for each pool, so that subnets from two pools can share a router.
        6 => (format!("2001:db8:{:x}::/48", neutron.subnet_pools.all().count() + 2), 64),
        _ => return Err(Refusal::new(400, format!("there is no IP version {ip_version}"))),
    };
    let fields = json!({
        "name": format!("given-v{ip_version}"), "shared": true,
        "prefixes": [prefix], "default_prefixlen": length,
    });
    add(neutron, &SUBNET_POOL, id, fields)
}

fn add_external_network(neutron: &mut Neutron, name: &str, ipv4: [&str; 2]) -> Outcome<String> {
    let id = new_id();
    add(neutron, &NETWORK, &id, json!({"name": name, "router:external": true, "mtu": 1500}))?;
    // Cut short, so that the suffix cannot make a valid name too long.
    let stem: String = name.chars().take(250).collect();
    for (suffix, cidr) in [("v4-a", ipv4[0]), ("v4-b", ipv4[1]), ("v6", "2001:db8:ffff::/64")] {
        add_external_subnet(neutron, &id, &format!("{stem}-{suffix}"), cidr)?;
    }
    Ok(id)
}

fn add_external_subnet(neutron: &mut Neutron, network: &str, name: &str, cidr: &str) -> Outcome<()> {
    let fields = json!({
        "name": name, "network_id": network, "cidr": cidr, "enable_dhcp": false,
        "ip_version": if cidr.contains(':') { 6 } else { 4 },
    });
    add(neutron, &SUBNET, &new_id(), fields)
}

/// Creates a resource as the administrator would, unless its ID is taken.
fn add(neutron: &mut Neutron, kind: &Kind, id: &str, fields: Value) -> Outcome<()> {
    if id.is_empty() {
        return Err(Refusal::new(400, "its ID is empty"));
    }
    if (kind.table)(neutron).get(id).is_some() {
        return Ok(());
    }
    let roles = ["admin".into()].into();
    let admin = Caller { user: user_id(ADMIN), project: project_id(ADMIN), roles };
    neutron.create(kind, &admin, id, Record::of(fields))
}

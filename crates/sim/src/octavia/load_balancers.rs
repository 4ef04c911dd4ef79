//! Load balancers. Each holds a Neutron port for its address.

use serde_json::json;

use super::errors::{forbidden, invalid};
use super::fields::{Shape, changeable, fixed};
use super::kind::references;
use super::{Kind, Octavia};
use crate::call::{Call, Caller};
use crate::neutron::{NETWORK, Neutron, PORT, SUBNET};
use crate::record::{Record, new_id};
use crate::reply::{Outcome, Refusal};

pub const PROVIDER: &str = "sim";
/// It differs only in its name.
pub const OVN: &str = "ovn";

pub static LOAD_BALANCER: Kind = Kind {
    name: "loadbalancer",
    title: "Load Balancer",
    fields: &[
        changeable("description", Shape::Text),
        fixed("vip_network_id", Shape::Optional),
        fixed("vip_subnet_id", Shape::Optional),
        fixed("vip_address", Shape::Address),
        fixed("provider", Shape::Optional),
        fixed("flavor_id", Shape::Optional),
        fixed("availability_zone", Shape::Optional),
    ],
    table: |octavia| &octavia.load_balancers,
    table_mut: |octavia| &mut octavia.load_balancers,
    links: |octavia, balancer| {
        let [listeners, pools] = children(octavia, balancer).map(references);
        json!({"listeners": listeners, "pools": pools})
    },
    create,
    update: |_, _, changes| Ok(changes),
};

/// The listeners and the pools.
fn children<'a>(octavia: &'a Octavia, balancer: &Record) -> [Vec<&'a Record>; 2] {
    [&octavia.listeners, &octavia.pools].map(|table| table.having("loadbalancer_id", balancer.id()))
}

/// Refuses to delete a load balancer with children, unless by a cascade. Any other resource passes.
pub fn check_childless(octavia: &Octavia, record: &Record, call: &Call) -> Outcome<()> {
    if call.is_set("cascade") || children(octavia, record).iter().all(Vec::is_empty) {
        return Ok(());
    }
    Err(invalid(&format!("Cannot delete Load Balancer {} - it has children", record.id())))
}

pub fn fail_over(octavia: &Octavia, caller: &Caller, id: &str) -> Outcome {
    octavia.find(&LOAD_BALANCER, caller, id)?;
    let message = format!("Provider '{PROVIDER}' does not support a requested action: failing over load balancers.");
    Err(if caller.is_admin() { Refusal::new(501, message) } else { forbidden() })
}

fn create(_: &Octavia, neutron: &mut Neutron, caller: &Caller, mut balancer: Record) -> Outcome<Record> {
    if balancer.given("project_id").is_none() {
        balancer.set("project_id", caller.project.as_str());
    }
    if !caller.may_manage(&balancer) {
        return Err(forbidden());
    }
    check_offered(&balancer)?;
    let port = create_port(neutron, caller, &balancer)?;
    let address = &port.get("fixed_ips")[0];
    let provider = balancer.given("provider").unwrap_or(PROVIDER).to_owned();
    Ok(balancer.with(json!({
        "vip_port_id": port.id(), "vip_network_id": port.get("network_id"),
        "vip_subnet_id": address["subnet_id"], "vip_address": address["ip_address"],
        "vip_qos_policy_id": null, "additional_vips": [], "provider": provider,
    })))
}

/// There are neither flavors nor zones.
fn check_offered(balancer: &Record) -> Outcome<()> {
    match (balancer.given("provider"), balancer.given("flavor_id"), balancer.given("availability_zone")) {
        (Some(name), ..) if name != PROVIDER && name != OVN => {
            Err(Refusal::new(400, format!("Provider '{name}' is not enabled.")))
        }
        (_, Some(_), _) => Err(invalid("Invalid flavor_id.")),
        (.., Some(_)) => Err(invalid("Invalid availability zone.")),
        _ => Ok(()),
    }
}

fn create_port(neutron: &mut Neutron, caller: &Caller, balancer: &Record) -> Outcome<Record> {
    let subnet = vip_subnet(neutron, caller, balancer)?;
    let port = Record::of(json!({
        "name": format!("octavia-lb-{}", balancer.id()), "project_id": balancer.project(),
        "device_id": format!("lb-{}", balancer.id()), "device_owner": "Octavia",
        "network_id": subnet.get("network_id"), "admin_state_up": false,
        "fixed_ips": [{"subnet_id": subnet.id(), "ip_address": balancer.given("vip_address")}],
    }));
    let (id, service) = (new_id(), Caller { roles: ["admin".into()].into(), ..caller.clone() });
    // Octavia reports an address that is taken as a failure of its own.
    neutron.create(&PORT, &service, &id, port).map_err(|refusal| match refusal.kind {
        Some("IpAddressAlreadyAllocated") => Refusal::new(500, "Error creating neutron port due to ConflictException."),
        _ => refusal,
    })?;
    neutron.find(&PORT, &service, &id).cloned()
}

fn vip_subnet<'a>(neutron: &'a Neutron, caller: &Caller, fields: &Record) -> Outcome<&'a Record> {
    let refuse = |message: String| Refusal::new(400, message);
    if let Some(id) = fields.given("vip_subnet_id") {
        let subnet = neutron.find(&SUBNET, caller, id).ok();
        let is_on_network = |it: &&Record| fields.given("vip_network_id").is_none_or(|id| id == it.text("network_id"));
        return subnet.filter(is_on_network).ok_or_else(|| refuse(format!("Subnet {id} not found.")));
    }
    let id = fields.given("vip_network_id").ok_or_else(|| {
        let choices = "vip_port_id, vip_network_id, vip_subnet_id";
        refuse(format!("Validation failure: VIP must contain one of: {choices}."))
    })?;
    neutron.find(&NETWORK, caller, id).map_err(|_| refuse(format!("Network {id} not found.")))?;
    let subnets = neutron.subnets.having("network_id", id).into_iter();
    subnets
        .min_by_key(|subnet| subnet.number("ip_version"))
        .ok_or_else(|| refuse("Validation failure: Supplied network does not contain a subnet.".into()))
}

//! A router's interfaces: its ports on the subnets that it connects.

use serde_json::{Value, json};

use super::addresses::{cidr_of, holds, overlap, parse};
use super::allocation::Allocator;
use super::errors::bad_request;
use super::port_records::{self, ROUTER_INTERFACE, is_interface};
use super::revisions::{bump, revise};
use super::{Neutron, PORT, SUBNET};
use crate::call::Caller;
use crate::record::{Record, plain, text};
use crate::reply::{Outcome, Refusal};

pub fn of<'a>(neutron: &'a Neutron, router: &str) -> Vec<&'a Record> {
    neutron.ports.having("device_id", router).into_iter().filter(|it| is_interface(it)).collect()
}

pub fn subnets_of<'a>(neutron: &'a Neutron, port: &'a Record) -> impl Iterator<Item = &'a Record> {
    port.list("fixed_ips").iter().filter_map(|it| neutron.subnets.get(text(&it["subnet_id"])))
}

pub fn add(neutron: &mut Neutron, caller: &Caller, router: &Record, body: &Value) -> Outcome<Value> {
    let (port, subnet) = match (body["subnet_id"].as_str(), body["port_id"].as_str()) {
        (Some(id), None) => (port_for_subnet(neutron, caller, router, id)?, id.to_owned()),
        (None, Some(id)) => {
            let port = given_port(neutron, caller, router, id)?;
            let subnet = plain(&port.get("fixed_ips")[0]["subnet_id"]);
            (port, subnet)
        }
        (None, None) => return Err(neither()),
        _ => return Err(bad_request("router", "Cannot specify both subnet-id and port-id")),
    };
    let reply = describe(router, &port, &subnet);
    if !neutron.ports.get(port.id()).is_some_and(is_interface) {
        neutron.transitions.begin(port.id());
        bump(&mut neutron.routers, router.id());
    }
    match neutron.ports.get(port.id()) {
        Some(_) => revise(&mut neutron.ports, port.id(), port.clone()),
        None => neutron.ports.insert(port),
    }
    Ok(reply)
}

fn port_for_subnet(neutron: &Neutron, caller: &Caller, router: &Record, id: &str) -> Outcome<Record> {
    let subnet = neutron.find(&SUBNET, caller, id)?;
    if !caller.may_manage(subnet) {
        let reason = "Cannot add interface to router because subnet is not owned by project";
        return Err(bad_request("router", reason));
    }
    let gateway = subnet
        .given("gateway_ip")
        .ok_or_else(|| bad_request("router", "Subnet for router interface must have a gateway IP"))?;
    check_overlap(neutron, router, subnet)?;
    let network = subnet.text("network_id");
    let mut allocator = Allocator::new(neutron, network, None);
    let added = allocator.these(&[json!({"subnet_id": id, "ip_address": gateway})])?;
    // The IPv6 subnets of one network share a port.
    let is_ipv6 = |subnet: &Record| subnet.get("ip_version") == 6;
    let shared = of(neutron, router.id())
        .into_iter()
        .find(|port| is_ipv6(subnet) && port.text("network_id") == network && subnets_of(neutron, port).any(is_ipv6));
    Ok(match shared {
        Some(port) => port.clone().with(json!({"fixed_ips": ([port.list("fixed_ips"), &added].concat())})),
        None => {
            port_records::service_port(router.project(), ROUTER_INTERFACE, router.id(), allocator.port_fields(&added))
        }
    })
}

fn given_port(neutron: &Neutron, caller: &Caller, router: &Record, id: &str) -> Outcome<Record> {
    let port = neutron.find(&PORT, caller, id)?;
    if let Some(device) = port.given("device_id") {
        let message = format!(
            "Unable to complete operation on port {id} for network {}. \
             Port already has an attached device {device}.",
            port.text("network_id")
        );
        return Err(Refusal::typed(409, "PortInUse", message));
    }
    if port.list("fixed_ips").is_empty() {
        return Err(bad_request("router", "Router port must have at least one fixed IP"));
    }
    subnets_of(neutron, port).try_for_each(|subnet| check_overlap(neutron, router, subnet))?;
    Ok(port.clone().with(json!({"device_id": router.id(), "device_owner": ROUTER_INTERFACE})))
}

/// The gateway's subnets count too.
fn check_overlap(neutron: &Neutron, router: &Record, subnet: &Record) -> Outcome<()> {
    let ports = neutron.ports.having("device_id", router.id());
    for other in ports.into_iter().flat_map(|port| subnets_of(neutron, port)) {
        let (id, other_id) = (subnet.id(), other.id());
        if id == other_id {
            return Err(bad_request("router", &format!("Router already has a port on subnet {id}")));
        }
        if let Some((new, old)) = cidr_of(subnet).zip(cidr_of(other))
            && overlap(new, old)
        {
            let reason = format!("Cidr {new} of subnet {id} overlaps with cidr {old} of subnet {other_id}");
            return Err(bad_request("router", &reason));
        }
    }
    Ok(())
}

pub fn remove(neutron: &mut Neutron, caller: &Caller, router: &Record, body: &Value) -> Outcome<Value> {
    let (port, subnets) = match (body["subnet_id"].as_str(), body["port_id"].as_str()) {
        (subnet, Some(port)) => by_port(neutron, router, port, subnet)?,
        (Some(subnet), None) => by_subnet(neutron, caller, router, subnet)?,
        (None, None) => return Err(neither()),
    };
    subnets.iter().try_for_each(|subnet| check_unused(neutron, router, subnet))?;
    let subnet = subnets.first().map_or("", |subnet| subnet.id());
    let reply = describe(router, port, subnet);
    let (id, kept) = (port.id().to_owned(), port_records::addresses_outside(port, subnet));
    if subnets.len() < port.list("fixed_ips").len() {
        revise(&mut neutron.ports, &id, json!({"fixed_ips": kept}));
    } else {
        neutron.remove_port(&id);
        bump(&mut neutron.routers, router.id());
    }
    Ok(reply)
}

/// An interface's port, and the subnets that are to leave it.
type Removal<'a> = (&'a Record, Vec<&'a Record>);

fn by_port<'a>(neutron: &'a Neutron, router: &Record, id: &str, subnet: Option<&str>) -> Outcome<Removal<'a>> {
    let port = of(neutron, router.id()).into_iter().find(|port| port.id() == id).ok_or_else(|| {
        let message = format!("Router {} does not have an interface with id {id}", router.id());
        Refusal::typed(404, "RouterInterfaceNotFound", message)
    })?;
    if let Some(subnet) = subnet.filter(|subnet| !port_records::is_on(port, subnet)) {
        let message = format!("Subnet on port {id} does not match the requested subnet {subnet}.");
        return Err(Refusal::typed(400, "SubnetMismatchForPort", message));
    }
    Ok((port, subnets_of(neutron, port).collect()))
}

fn by_subnet<'a>(neutron: &'a Neutron, caller: &Caller, router: &Record, id: &str) -> Outcome<Removal<'a>> {
    let subnet = neutron.find(&SUBNET, caller, id)?;
    let port = of(neutron, router.id()).into_iter().find(|it| port_records::is_on(it, id)).ok_or_else(|| {
        let message = format!("Router {} has no interface on subnet {id}", router.id());
        Refusal::typed(404, "RouterInterfaceNotFoundForSubnet", message)
    })?;
    Ok((port, vec![subnet]))
}

fn check_unused(neutron: &Neutron, router: &Record, subnet: &Record) -> Outcome<()> {
    let is_inside = |address: &Value| parse(address).is_some_and(|it| holds(subnet, it));
    let floating_ips = neutron.floating_ips.having("router_id", router.id());
    let (kind, users) = if floating_ips.iter().any(|it| is_inside(it.get("fixed_ip_address"))) {
        ("RouterInterfaceInUseByFloatingIP", "floating IPs")
    } else if router.list("routes").iter().any(|route| is_inside(&route["nexthop"])) {
        ("RouterInterfaceInUseByRoute", "routes")
    } else {
        return Ok(());
    };
    let message = format!(
        "Router interface for subnet {} on router {} cannot be deleted, \
         as it is required by one or more {users}.",
        subnet.id(),
        router.id()
    );
    Err(Refusal::typed(409, kind, message))
}

fn describe(router: &Record, port: &Record, subnet: &str) -> Value {
    json!({
        "id": router.id(), "project_id": router.project(), "port_id": port.id(),
        "network_id": port.get("network_id"), "subnet_id": subnet, "subnet_ids": [subnet],
    })
}

fn neither() -> Refusal {
    bad_request("router", "Either subnet_id or port_id must be specified")
}

//! Ports.

use serde_json::{Value, json};

use super::allocation::Allocator;
use super::attributes::{computed, flag, list, open, open_flag, optional, text};
use super::errors::{forbidden, invalid_attribute};
use super::port_records::{checked_mac, keeping_addresses};
use super::revisions::revise;
use super::{
    Kind, NETWORK, Neutron, associations, bindings, networks, port_security, security_groups, tags, trunk_ports,
};
use crate::call::Caller;
use crate::record::{Record, plain};
use crate::reply::{Outcome, Refusal};

pub static PORT: Kind = Kind {
    name: "port",
    path: "ports",
    missing: ("PortNotFound", "Port {id} could not be found."),
    attributes: &[
        text("name"),
        text("network_id").required(),
        flag("admin_state_up", true),
        open_flag("port_security_enabled"),
        open_flag("propagate_uplink_status"),
        text("device_id"),
        text("device_owner"),
        optional("mac_address"),
        open("fixed_ips"),
        open("security_groups"),
        list("allowed_address_pairs"),
        list("extra_dhcp_opts"),
        list("tags").fixed(),
        optional("binding:vnic_type"),
        open("binding:host_id"),
        open("binding:profile"),
        computed("status"),
    ],
    table: |neutron| &neutron.ports,
    is_shared: |neutron, caller, port| {
        neutron.networks.get(port.text("network_id")).is_some_and(|it| caller.may_manage(it))
    },
    view: trunk_ports::with_details,
    create,
    update,
    delete,
};

fn create(neutron: &mut Neutron, caller: &Caller, mut port: Record) -> Outcome<()> {
    let network = neutron.find(&NETWORK, caller, port.text("network_id"))?;
    networks::check_use(network, caller, "port")?;
    check_policy(caller, network, &port, "create")?;
    let tags = tags::checked(port.get("tags")).map_err(|refusal| invalid_attribute("tags", &refusal.message))?;
    let mut allocator = Allocator::new(neutron, network.id(), None);
    let fixed_ips = allocate(&mut allocator, port.get("fixed_ips"))?;
    let mut addresses = allocator.port_fields(&fixed_ips);
    if port.given("mac_address").is_some() {
        addresses.set("mac_address", free_mac(neutron, &port)?);
    }
    if !port.has("port_security_enabled") {
        port.set("port_security_enabled", network.flag("port_security_enabled"));
    }
    if port.given("binding:vnic_type").is_none() {
        port.set("binding:vnic_type", "normal");
    }
    let port = port.with(addresses);
    let mut security = port_security::checked(neutron, caller, &port, &port)?;
    if !security.has("security_groups") {
        let default = || security_groups::ensure_default(neutron, port.project());
        security.set("security_groups", Vec::from_iter(port.flag("port_security_enabled").then(default)));
    }
    neutron.ports.insert(port.with(security).with(json!({"tags": tags, "status": "DOWN", "revision_number": 1})));
    Ok(())
}

fn allocate(allocator: &mut Allocator, wanted: &Value) -> Outcome<Vec<Value>> {
    let mut fixed_ips = match wanted {
        Value::Null => allocator.any(&[4, 6])?,
        Value::Array(wanted) => allocator.these(wanted)?,
        _ => return Err(invalid_attribute("fixed_ips", "it is not a list")),
    };
    fixed_ips.sort_by_key(|address| plain(&address["ip_address"]));
    Ok(fixed_ips)
}

/// On a shared network, what could impersonate a neighbour is for the network's owner alone.
fn check_policy(caller: &Caller, network: &Record, fields: &Record, verb: &str) -> Outcome<()> {
    bindings::check(caller, fields, verb)?;
    let is_guest = !caller.may_manage(network);
    let refused = [
        (
            "mac_address",
            fields.given("mac_address").is_some() && (is_guest || (verb == "update" && !caller.is_admin())),
        ),
        ("port_security_enabled", is_guest && fields.has("port_security_enabled")),
        ("allowed_address_pairs", is_guest && !fields.list("allowed_address_pairs").is_empty()),
        ("fixed_ips:ip_address", is_guest && fields.list("fixed_ips").iter().any(|it| !it["ip_address"].is_null())),
    ];
    match refused.into_iter().find(|(_, is_refused)| *is_refused) {
        Some((name, _)) => Err(forbidden(&format!("(rule:{verb}_port and rule:{verb}_port:{name})"))),
        None => Ok(()),
    }
}

fn free_mac(neutron: &Neutron, port: &Record) -> Outcome<String> {
    let (mac, network) = (checked_mac(port.get("mac_address"))?, port.text("network_id"));
    if neutron
        .ports
        .having("network_id", network)
        .iter()
        .any(|it| it.id() != port.id() && it.text("mac_address") == mac)
    {
        let message = format!("Unable to complete operation for network {network}. The mac address {mac} is in use.");
        return Err(Refusal::typed(409, "MacAddressInUse", message));
    }
    Ok(mac)
}

fn update(neutron: &mut Neutron, caller: &Caller, port: &Record, mut changes: Record) -> Outcome<()> {
    let network = neutron.find(&NETWORK, caller, port.text("network_id"))?;
    check_policy(caller, network, &changes, "update")?;
    let updated = port.clone().with(changes.clone());
    if changes.has("mac_address") {
        changes.set("mac_address", free_mac(neutron, &updated)?);
    }
    if changes.has("fixed_ips") {
        let wanted = changes.get("fixed_ips").as_array().map(|wanted| keeping_addresses(port, wanted));
        let wanted = wanted.ok_or_else(|| invalid_attribute("fixed_ips", "it is not a list"))?;
        changes
            .set("fixed_ips", allocate(&mut Allocator::new(neutron, network.id(), Some(port.id())), &wanted.into())?);
    }
    let security = port_security::checked(neutron, caller, &updated, &changes)?;
    revise(&mut neutron.ports, port.id(), changes.with(security));
    Ok(())
}

fn delete(neutron: &mut Neutron, caller: &Caller, port: &Record) -> Outcome<()> {
    let (owner, device) = (port.text("device_owner"), port.text("device_id"));
    if owner.starts_with("compute:") && !caller.is_admin() {
        return Err(forbidden("rule:delete_port"));
    }
    trunk_ports::check_unused(neutron, port.id())?;
    let is_held = neutron.routers.get(device).or(neutron.floating_ips.get(device)).is_some();
    if is_held && owner.starts_with("network:") {
        let message =
            format!("Port {} cannot be deleted directly via the port API: has device owner {owner}.", port.id());
        return Err(Refusal::typed(409, "ServicePortInUse", message));
    }
    neutron.remove_port(port.id());
    Ok(())
}

impl Neutron {
    /// Removes a port, whoever holds it.
    pub fn remove_port(&mut self, id: &str) {
        associations::release_port(self, id);
        self.ports.remove(id);
    }
}

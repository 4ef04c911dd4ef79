//! Floating IPs. Each holds its address through a port on the external network, which its
//! project cannot see.

use serde_json::{Value, json};

use super::allocation::Allocator;
use super::associations::detached;
use super::attributes::{computed, optional, text};
use super::errors::bad_request;
use super::revisions::revise;
use super::{Kind, NETWORK, Neutron, PORT, port_records};
use crate::call::Caller;
use crate::record::{Record, plain};
use crate::reply::{Outcome, Refusal};

pub static FLOATING_IP: Kind = Kind {
    name: "floatingip",
    path: "floatingips",
    missing: ("FloatingIPNotFound", "Floating IP {id} could not be found"),
    attributes: &[
        text("floating_network_id").required(),
        optional("subnet_id").fixed(),
        optional("floating_ip_address").fixed().admin_only(),
        optional("port_id"),
        optional("fixed_ip_address"),
        computed("router_id"),
        computed("status"),
    ],
    table: |neutron| &neutron.floating_ips,
    is_shared: |_, _, _| false,
    view,
    create,
    update,
    delete: |neutron, _, floating_ip| {
        neutron.ports.remove_having("device_id", floating_ip.id());
        neutron.floating_ips.remove(floating_ip.id());
        Ok(())
    },
};

fn view(neutron: &Neutron, floating_ip: Record) -> Record {
    let shown = ["name", "network_id", "mac_address", "admin_state_up", "status", "device_id", "device_owner"];
    let port = neutron.ports.get(floating_ip.text("port_id"));
    floating_ip.with(json!({"port_details": port.map(|port| port.clone().keeping(|key| shown.contains(&key)))}))
}

fn create(neutron: &mut Neutron, caller: &Caller, mut record: Record) -> Outcome<()> {
    let network = neutron.find(&NETWORK, caller, record.text("floating_network_id"))?;
    let refuse = |reason| bad_request("floatingip", &format!("Network {} {reason}", network.id()));
    if !network.flag("router:external") {
        return Err(refuse("is not a valid external network"));
    }
    let mut allocator = Allocator::new(neutron, network.id(), None);
    let fixed_ips = match (record.given("subnet_id"), record.given("floating_ip_address")) {
        (None, None) => allocator.any(&[4])?,
        (subnet, ip) => allocator.these(&[json!({"subnet_id": subnet, "ip_address": ip})])?,
    };
    let address = fixed_ips.first().ok_or_else(|| refuse("does not contain any IPv4 subnet"))?;
    record.take("subnet_id");
    record.set("floating_ip_address", address["ip_address"].clone());
    let association = associate(neutron, caller, &record, &record)?;
    let addresses = allocator.port_fields(&fixed_ips);
    let port = port_records::service_port("", "network:floatingip", record.id(), addresses);
    neutron.ports.insert(port.with(json!({"status": "N/A"})));
    neutron.transitions.begin(record.id());
    neutron.floating_ips.insert(record.with(association).with(json!({"status": "DOWN"})));
    Ok(())
}

fn update(neutron: &mut Neutron, caller: &Caller, record: &Record, mut changes: Record) -> Outcome<()> {
    // An empty request detaches, too.
    if changes.has("port_id") || changes.fields().next().is_none() {
        let association = associate(neutron, caller, record, &changes)?;
        neutron.transitions.begin(record.id());
        changes = changes.with(association);
    } else {
        changes.take("fixed_ip_address");
    }
    revise(&mut neutron.floating_ips, record.id(), changes);
    Ok(())
}

/// The fields that tie a floating IP to the port that is wanted, or to none.
fn associate(neutron: &Neutron, caller: &Caller, record: &Record, wanted: &Record) -> Outcome<Value> {
    let Some(id) = wanted.given("port_id") else { return Ok(detached()) };
    let port = neutron.find(&PORT, caller, id)?;
    let suits = |ip: String| wanted.given("fixed_ip_address").map_or(!ip.contains(':'), |it| it == ip);
    let address = port.list("fixed_ips").iter().find(|it| suits(plain(&it["ip_address"])));
    let address =
        address.ok_or_else(|| bad_request("floatingip", &format!("Port {id} does not have such an IPv4 address")))?;
    let (network, ip) = (record.text("floating_network_id"), plain(&address["ip_address"]));
    let router = router_between(neutron, network, port, &plain(&address["subnet_id"]))?;
    let is_rival = |it: &&Record| it.id() != record.id() && it.text("fixed_ip_address") == ip;
    if neutron.floating_ips.having("port_id", id).iter().any(is_rival) {
        let message = format!(
            "Cannot associate floating IP {} ({}) with port {id} using fixed IP {ip}, as that \
             fixed IP already has a floating IP on external network {network}.",
            record.text("floating_ip_address"),
            record.id()
        );
        return Err(Refusal::typed(409, "FloatingIPPortAlreadyAssociated", message));
    }
    Ok(json!({"port_id": id, "fixed_ip_address": ip, "router_id": router}))
}

fn router_between(neutron: &Neutron, external: &str, port: &Record, subnet: &str) -> Outcome<String> {
    let neighbours = neutron.ports.having("network_id", port.text("network_id"));
    let router = neighbours
        .into_iter()
        .filter(|it| port_records::is_interface(it) && port_records::is_on(it, subnet))
        .filter_map(|interface| neutron.routers.get(interface.text("device_id")))
        .find(|router| router.get("external_gateway_info")["network_id"] == external);
    router.map(|router| router.id().into()).ok_or_else(|| {
        let message = format!(
            "External network {external} is not reachable from subnet {subnet}.  \
             Therefore, cannot associate Port {} with a Floating IP.",
            port.id()
        );
        Refusal::typed(404, "ExternalGatewayForFloatingIPNotFound", message)
    })
}

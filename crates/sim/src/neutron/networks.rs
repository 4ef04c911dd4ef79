//! Networks.

use serde_json::json;

use super::attributes::{computed, flag, list, number, open, text};
use super::errors::{forbidden, invalid_input};
use super::revisions::revise;
use super::{Kind, Neutron, security_groups};
use crate::call::Caller;
use crate::record::Record;
use crate::reply::{Outcome, Refusal};

/// An external network is flat, and any other is a tunnel within it.
const FLAT_MTU: i64 = 1500;
const TUNNEL_MTU: i64 = 1450;

pub static NETWORK: Kind = Kind {
    name: "network",
    path: "networks",
    missing: ("NetworkNotFound", "Network {id} could not be found."),
    attributes: &[
        text("name"),
        flag("admin_state_up", true),
        flag("port_security_enabled", true),
        number("mtu"),
        list("availability_zone_hints").fixed(),
        flag("shared", false).admin_only(),
        flag("router:external", false).admin_only(),
        flag("is_default", false).admin_only(),
        open("provider:network_type").fixed().admin_only(),
        open("provider:physical_network").fixed().admin_only(),
        open("provider:segmentation_id").fixed().admin_only(),
        computed("status"),
        computed("subnets"),
    ],
    table: |neutron| &neutron.networks,
    is_shared: |_, _, network| network.flag("shared") || network.flag("router:external"),
    view: |neutron, network| {
        let subnets = neutron.subnets.ids_having("network_id", network.id());
        network.with(json!({"subnets": subnets}))
    },
    create,
    update: |neutron, _, network, changes| {
        check_mtu(&network.clone().with(changes.clone()))?;
        revise(&mut neutron.networks, network.id(), changes);
        Ok(())
    },
    delete,
};

fn create(neutron: &mut Neutron, _: &Caller, network: Record) -> Outcome<()> {
    check_mtu(&network)?;
    security_groups::ensure_default(neutron, network.project());
    let mtu = network.number("mtu").filter(|mtu| *mtu != 0).unwrap_or(TUNNEL_MTU);
    neutron.networks.insert(network.keeping(|key| !key.starts_with("provider:")).with(json!({
        "status": "ACTIVE", "mtu": mtu, "availability_zones": [], "revision_number": 1,
        "ipv4_address_scope": null, "ipv6_address_scope": null,
        "vlan_transparent": false, "qinq": false,
    })));
    Ok(())
}

fn check_mtu(network: &Record) -> Outcome<()> {
    let most = if network.flag("router:external") { FLAT_MTU } else { TUNNEL_MTU };
    if network.number("mtu") > Some(most) {
        return Err(invalid_input(&format!("Requested MTU is too big, maximum is {most}")));
    }
    Ok(())
}

fn delete(neutron: &mut Neutron, _: &Caller, network: &Record) -> Outcome<()> {
    let id = network.id();
    let ports = neutron.ports.ids_having("network_id", id);
    if !ports.is_empty() {
        let message = format!(
            "Unable to complete operation on network {id}. There are one or more ports still \
             in use on the network, id for these ports is: {}.",
            ports.join(",")
        );
        return Err(Refusal::typed(409, "NetworkInUse", message));
    }
    neutron.subnets.remove_having("network_id", id);
    neutron.networks.remove(id);
    Ok(())
}

/// Checks that the caller may put a subnet or a port on a network.
pub fn check_use(network: &Record, caller: &Caller, resource: &str) -> Outcome<()> {
    if caller.may_manage(network) || (resource == "port" && network.flag("shared")) {
        return Ok(());
    }
    Err(forbidden(&format!("rule:create_{resource}")))
}
